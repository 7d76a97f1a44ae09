//! The text of each mail, in each language.

use super::content::{Block, Mail};
use crate::{
    delivery::wording::Message,
    model::{EmailCode, Language, Notice, NoticeKind, Zone},
    rules::Time,
};

/// Gmail cuts a much longer mail.
const MAX_LINES: usize = 100;

fn pick<T>(language: Language, english: T, vietnamese: T) -> T {
    match language {
        Language::English => english,
        Language::Vietnamese => vietnamese,
    }
}

impl Mail {
    fn new(
        kind: &'static str,
        language: Language,
        subject: impl Into<String>,
        blocks: Vec<Block>,
    ) -> Self {
        Self {
            kind,
            language,
            subject: subject.into(),
            blocks,
            unsubscribe_url: None,
        }
    }

    /// Anybody can have this sent to any address, so it has no text of theirs, not even their name.
    pub fn verification(language: Language, code: &str, site: &str) -> Self {
        let subject = pick(
            language,
            format!("{code} is your code to add this address to Preference"),
            format!("{code} là mã để thêm địa chỉ này vào Ưu tiên"),
        );
        let request = pick(
            language,
            format!("To add this address to your account at {site}, type this code there:"),
            format!("Để thêm địa chỉ này vào tài khoản của bạn tại {site}, hãy nhập mã này ở đó:"),
        );
        Self::new(
            "email.verify",
            language,
            subject,
            vec![
                Block::Text(request),
                Block::Code(code.to_owned()),
                terms(language),
            ],
        )
    }

    pub fn sign_in(language: Language, code: &str, name: &str, url: String) -> Self {
        let subject = pick(
            language,
            format!("{code} is your code to sign in to Preference"),
            format!("{code} là mã đăng nhập Ưu tiên của bạn"),
        );
        let request = pick(
            language,
            format!("To sign in as {name}, type this code:"),
            format!("Để đăng nhập vào tài khoản {name}, hãy nhập mã này:"),
        );
        let label = pick(language, "Or sign in with a tap", "Hoặc chạm để đăng nhập");
        let blocks = vec![
            Block::Text(request),
            Block::Code(code.to_owned()),
            Block::Button { label, url },
            terms(language),
        ];
        Self::new("email.sign_in", language, subject, blocks)
    }

    pub fn removal(language: Language, name: &str, site: &str, contact: Option<&str>) -> Self {
        let subject = pick(
            language,
            "This address was removed from your Preference account",
            "Địa chỉ này đã được gỡ khỏi tài khoản Ưu tiên của bạn",
        );
        let news = pick(
            language,
            format!(
                "This address was replaced or removed on the account {name} at {site}. It no longer signs in or gets mail."
            ),
            format!(
                "Địa chỉ này đã được thay hoặc gỡ khỏi tài khoản {name} tại {site}. Nó không còn dùng để đăng nhập hay nhận thư."
            ),
        );
        let contact = contact.map_or(String::new(), |contact| {
            format!(" ({})", contact.trim_start_matches("mailto:"))
        });
        let advice = pick(
            language,
            format!(
                "If that was not you, use your password or recovery code to take the account back, or ask the server’s operator{contact}."
            ),
            format!(
                "Nếu đó không phải là bạn, hãy dùng mật khẩu hoặc mã khôi phục để lấy lại tài khoản, hoặc hỏi người vận hành máy chủ{contact}."
            ),
        );
        Self::new(
            "email.removed",
            language,
            subject,
            vec![Block::Text(news), Block::Text(advice)],
        )
    }

    pub fn test() -> Self {
        let text = "Preference can send mail through your mail server.";
        Self::new(
            "email.test",
            Language::English,
            "A test mail from Preference",
            vec![Block::Text(text.to_owned())],
        )
    }

    /// The first of `notices` gives the subject.
    pub fn digest(
        language: Language,
        notices: &[Notice],
        zone: &Zone,
        unsubscribe_url: String,
        now: Time,
    ) -> Self {
        let word = |notice| Message::new(notice, language, now, str::to_owned);
        let mut blocks = Vec::new();
        for notice in notices.iter().take(MAX_LINES) {
            let Message { title, line } = word(notice);
            let deadline = notice.about.deadline();
            blocks.push(Block::Item {
                title,
                line,
                due: deadline.map(|deadline| due(language, notice.kind, deadline, zone)),
                url: notice.about.url().unwrap_or_default().to_owned(),
            });
        }
        if let more @ 1.. = notices.len().saturating_sub(MAX_LINES) {
            blocks.push(Block::Text(pick(
                language,
                format!("There are {more} more at the table."),
                format!("Còn {more} tin khác tại bàn chơi."),
            )));
        }
        blocks.push(Block::Footnote {
            text: pick(
                language,
                "You get these mails because your account has this address.",
                "Bạn nhận thư này vì tài khoản của bạn có địa chỉ này.",
            ),
            label: pick(language, "Unsubscribe", "Ngừng nhận thư"),
            url: unsubscribe_url.clone(),
        });
        let kind = match notices.first().map(|notice| notice.kind) {
            Some(kind @ NoticeKind::Reminder) => kind.into_str(),
            _ => "email.digest",
        };
        let first = notices.first().map_or("", |notice| word(notice).title);
        let subject = match notices.len().saturating_sub(1) {
            0 => pick(
                language,
                format!("Preference: {first}"),
                format!("Ưu tiên: {first}"),
            ),
            more => pick(
                language,
                format!("Preference: {first}, and {more} more"),
                format!("Ưu tiên: {first}, và {more} tin khác"),
            ),
        };
        Self {
            unsubscribe_url: Some(unsubscribe_url),
            ..Self::new(kind, language, subject, blocks)
        }
    }
}

fn terms(language: Language) -> Block {
    let minutes = EmailCode::LIFETIME.num_minutes();
    Block::Text(pick(
        language,
        format!(
            "It works once, for {minutes} minutes. Give it to nobody. If you did not ask for it, ignore this mail."
        ),
        format!(
            "Mã dùng được một lần, trong {minutes} phút. Đừng đưa mã cho ai. Nếu bạn không yêu cầu, hãy bỏ qua thư này."
        ),
    ))
}

fn due(language: Language, kind: NoticeKind, deadline: Time, zone: &Zone) -> String {
    let pattern = pick(language, "%a %-d %b, %H:%M", "%H:%M ngày %-d/%-m");
    let time = zone.wall_clock()(deadline).format(pattern).to_string();
    let label = match kind {
        NoticeKind::Challenged => pick(language, "Answer by", "Trả lời trước"),
        _ => pick(language, "Play by", "Ra bài trước"),
    };
    format!(
        "{label} {time} ({})",
        zone.clone().into_name().replace('_', " ")
    )
}
