//! An error.

use super::{
    layout::Screen,
    words::{Words, phrase},
};
use crate::{
    http::problem::{Code, Problem},
    model::{Error, Language},
};

pub fn draw(error: &Error, words: Words) -> String {
    let (code, problem) = (Code::from(error), Problem::from(error));
    let (title, says_it_all) = match words.0 {
        Language::English => (code.title(), false),
        Language::Vietnamese => vietnamese(code),
    };
    let mut screen = Screen::default();
    screen.say(format!("{title} ({} {})", code.status(), code.into_str()));
    if !says_it_all {
        screen.say(error.to_string());
    }
    if let Some(legal) = problem.legal_cards.map(|cards| cards.join(" ")) {
        screen.say(phrase!(
            words,
            "You may play: {legal}",
            "Bạn có thể đánh: {legal}"
        ));
    }
    screen.text()
}

/// The second value is false for a code with several causes, which only the English `detail` tells apart.
fn vietnamese(code: Code) -> (&'static str, bool) {
    match code {
        Code::MalformedRequest => ("Không đọc được nội dung yêu cầu", false),
        Code::Unauthenticated => ("Chưa có token hợp lệ. Hãy đăng nhập", true),
        Code::TokenExpired => ("Token đã hết hạn. Hãy gọi POST /v1/auth/refresh", true),
        Code::InvalidCredentials => ("Thông tin đăng nhập không đúng", false),
        Code::NotAPlayer => ("Bạn không chơi trong trận này", true),
        Code::WrongPassword => ("Sai mật khẩu", true),
        Code::RegistrationClosed => ("Máy chủ không nhận đăng ký", false),
        Code::AccountBanned => ("Tài khoản đã bị cấm", false),
        Code::Forbidden => ("Không được phép", false),
        Code::NotFound => ("Không tìm thấy", false),
        Code::MethodNotAllowed => ("Địa chỉ này không nhận phương thức đó", false),
        Code::UsernameTaken => ("Tên này đã có người dùng", true),
        Code::IdentityTaken => ("Một tài khoản khác đã dùng danh tính này", true),
        Code::MatchNotWaiting => ("Trận này đã bắt đầu hoặc đã kết thúc", true),
        Code::MatchNotActive => ("Trận này không còn hoặc chưa diễn ra", false),
        Code::MatchNotFinished => ("Trận này chưa kết thúc", true),
        Code::MatchNotRated => ("Trận này không tính xếp hạng", true),
        Code::LeagueNotOpen => ("Giải đã bắt đầu hoặc đã bị hủy", true),
        Code::LeagueTooSmall => ("Giải chưa đủ người chơi", true),
        Code::LeagueNotFinished => ("Giải chưa kết thúc", true),
        Code::ChangesExpired => ("Các thay đổi đó đã quá 90 ngày và không còn", false),
        Code::OwnMatch => ("Bạn không thể tự đấu với mình", true),
        Code::NotYourTurn => ("Chưa đến lượt bạn", true),
        Code::StaleVersion => ("Trận đã thay đổi. Hãy xem lại rồi chọn lá bài", true),
        Code::LimitReached => ("Đã chạm giới hạn", false),
        Code::TooLarge => ("Nội dung yêu cầu quá lớn", false),
        Code::InvalidField => ("Một trường không hợp lệ", false),
        Code::CardNotHeld => ("Bạn không có lá bài đó", true),
        Code::MustFollowSuit => ("Bạn phải đánh cùng chất với lá đã ra", true),
        Code::IdempotencyKeyReused => ("Idempotency-Key này đã dùng cho yêu cầu khác", true),
        Code::RateLimited => ("Quá nhiều yêu cầu", false),
        Code::InternalError => ("Máy chủ gặp lỗi. Hãy báo cho người vận hành", true),
        Code::Unavailable => ("Máy chủ đang bận. Hãy thử lại sau giây lát", false),
    }
}
