//! The text of a notice, in each language, for a push, a chat message or a line of a digest.

use crate::{
    model::{About, Language, MatchDetails, Notice, NoticeKind},
    rules::{Ending, Reason, Seat, Time},
};

pub struct Message {
    pub title: &'static str,
    pub line: String,
}

impl Message {
    /// Words a notice. `escape` is applied to all that a user wrote, so that the receiver does not
    /// read it as markup.
    pub fn new(notice: &Notice, language: Language, now: Time, escape: fn(&str) -> String) -> Self {
        let text;
        let subject = match &notice.about {
            About::Ping => Subject::Ping,
            About::Match(details) => Subject::of_match(notice.kind, details, now),
            About::Message { text: written, .. } => {
                text = written.as_ref().map(|text| escape(&text.0));
                Subject::Message(text.as_deref())
            }
            About::League { .. } => match notice.kind {
                NoticeKind::LeagueOpened => Subject::LeagueOpened,
                NoticeKind::LeagueStarted => Subject::LeagueStarted,
                _ => Subject::LeagueFinished,
            },
            About::Vacation { .. } => Subject::VacationEnding,
        };
        let name = match &notice.about {
            About::League { name, .. } => Some(name),
            about => about
                .as_match()
                .and_then(|about| Some(&about.opponent.as_ref()?.1)),
        };
        let name = name.map(|name| escape(&name.replace(char::is_control, " ")));
        let (title, line) = match language {
            Language::English => english(subject, name.as_deref().unwrap_or("your opponent")),
            Language::Vietnamese => vietnamese(subject, name.as_deref().unwrap_or("đối thủ")),
        };
        // A line may start with the name. Only the stand-in for a missing name may be capitalised.
        let line = if name.is_some() {
            line
        } else {
            capitalised(&line)
        };
        Self { title, line }
    }
}

/// What a message is about, from the recipient's point of view.
#[derive(Clone, Copy)]
enum Subject<'a> {
    Message(Option<&'a str>),
    LeagueOpened,
    LeagueStarted,
    LeagueFinished,
    Ping,
    Challenged,
    Started,
    YourTurn,
    Reminder(Option<TimeLeft>),
    Won(Reason),
    Lost(Reason),
    Drew,
    Declined,
    NobodyJoined,
    Expired,
    Over,
    VacationEnding,
}

#[derive(Clone, Copy)]
struct TimeLeft {
    count: i64,
    unit: Unit,
}

#[derive(Clone, Copy)]
enum Unit {
    Minute,
    Hour,
    Day,
}

impl Subject<'_> {
    fn of_match(kind: NoticeKind, about: &MatchDetails, now: Time) -> Self {
        match kind {
            NoticeKind::Challenged => Self::Challenged,
            NoticeKind::Started => Self::Started,
            NoticeKind::YourTurn => Self::YourTurn,
            NoticeKind::Reminder => {
                Self::Reminder(about.deadline.and_then(|deadline| time_left(deadline, now)))
            }
            _ => about
                .result
                .map_or(Self::Over, |ending| Self::ended(ending, about)),
        }
    }

    fn ended(Ending { reason, winner }: Ending, about: &MatchDetails) -> Self {
        match (reason, winner, about.seat) {
            (_, Some(winner), seat) if winner == seat => Self::Won(reason),
            (_, Some(_), _) => Self::Lost(reason),
            (Reason::Declined, _, Seat::Creator) => Self::Declined,
            (Reason::Expired, ..) if about.opponent.is_none() => Self::NobodyJoined,
            (Reason::Expired, ..) => Self::Expired,
            _ if reason.cancels() => Self::Over,
            _ => Self::Drew,
        }
    }
}

/// Gives the time left in the largest unit of which there are at least two, or `None` below two
/// minutes. It is rounded down, so that a player never expects more time than there is.
fn time_left(deadline: Time, now: Time) -> Option<TimeLeft> {
    let left = deadline - now;
    [
        (left.num_days(), Unit::Day),
        (left.num_hours(), Unit::Hour),
        (left.num_minutes(), Unit::Minute),
    ]
    .into_iter()
    .map(|(count, unit)| TimeLeft { count, unit })
    .find(|left| left.count >= 2)
}

fn english(subject: Subject, name: &str) -> (&'static str, String) {
    match subject {
        Subject::Ping => (
            "Test notice",
            "Notices from Preference will arrive here.".to_owned(),
        ),
        Subject::Challenged => (
            "New challenge",
            format!("{name} challenges you to a match."),
        ),
        Subject::Started => (
            "Match started",
            format!("Your match against {name} has started."),
        ),
        Subject::VacationEnding => (
            "Your vacation is ending",
            "Your clocks start again within a day.".to_owned(),
        ),
        Subject::Message(Some(text)) => ("New message", format!("{name}: {text}")),
        Subject::Message(None) => ("New message", format!("{name} wrote to you.")),
        Subject::LeagueOpened => (
            "A new season",
            format!("“{name}” is open. Join if you want to play again."),
        ),
        Subject::LeagueStarted => (
            "League started",
            format!("Your matches in “{name}” have started."),
        ),
        Subject::LeagueFinished => (
            "League finished",
            format!("The final table of “{name}” is in."),
        ),
        Subject::YourTurn => ("Your turn", format!("Play a card against {name}.")),
        Subject::Reminder(None) => (
            "Time is running out",
            format!("Play a card against {name} now."),
        ),
        Subject::Reminder(Some(TimeLeft { count, unit })) => {
            let units = ["minutes", "hours", "days"][unit as usize];
            (
                "Time is running out",
                format!("You have {count} {units} left to play a card against {name}."),
            )
        }
        Subject::Won(Reason::Resignation) => ("You won", format!("{name} resigned.")),
        Subject::Won(Reason::Timeout) => ("You won", format!("{name} ran out of time.")),
        Subject::Won(_) => ("You won", format!("You beat {name} on points.")),
        Subject::Lost(Reason::Resignation) => ("You lost", format!("You resigned against {name}.")),
        Subject::Lost(Reason::Timeout) => {
            ("You lost", format!("You ran out of time against {name}."))
        }
        Subject::Lost(_) => ("You lost", format!("{name} beat you on points.")),
        Subject::Drew => ("A draw", format!("You and {name} finished level.")),
        Subject::Declined => (
            "Challenge declined",
            format!("{name} declined your challenge."),
        ),
        Subject::NobodyJoined => (
            "Offer expired",
            "Nobody joined your match in time.".to_owned(),
        ),
        Subject::Expired => (
            "Challenge expired",
            format!("The challenge between you and {name} has expired."),
        ),
        Subject::Over => (
            "Match closed",
            format!("Your match against {name} is closed."),
        ),
    }
}

fn vietnamese(subject: Subject, name: &str) -> (&'static str, String) {
    match subject {
        Subject::Ping => (
            "Thông báo thử",
            "Thông báo của Ưu tiên sẽ hiện ở đây.".to_owned(),
        ),
        Subject::Challenged => (
            "Lời thách đấu mới",
            format!("{name} thách bạn đấu một trận."),
        ),
        Subject::Started => (
            "Trận đấu bắt đầu",
            format!("Trận của bạn với {name} đã bắt đầu."),
        ),
        Subject::VacationEnding => (
            "Kỳ nghỉ sắp kết thúc",
            "Đồng hồ của bạn sẽ chạy lại trong vòng một ngày.".to_owned(),
        ),
        Subject::Message(Some(text)) => ("Tin nhắn mới", format!("{name}: {text}")),
        Subject::Message(None) => ("Tin nhắn mới", format!("{name} đã nhắn tin cho bạn.")),
        Subject::LeagueOpened => (
            "Mùa giải mới",
            format!("“{name}” đã mở. Hãy tham gia nếu bạn muốn chơi tiếp."),
        ),
        Subject::LeagueStarted => (
            "Giải đấu bắt đầu",
            format!("Các trận của bạn trong “{name}” đã bắt đầu."),
        ),
        Subject::LeagueFinished => (
            "Giải đấu kết thúc",
            format!("“{name}” đã có bảng xếp hạng chung cuộc."),
        ),
        Subject::YourTurn => ("Đến lượt bạn", format!("Hãy ra bài trong trận với {name}.")),
        Subject::Reminder(None) => (
            "Sắp hết giờ",
            format!("Hãy ra bài ngay trong trận với {name}."),
        ),
        Subject::Reminder(Some(TimeLeft { count, unit })) => {
            let unit = ["phút", "giờ", "ngày"][unit as usize];
            (
                "Sắp hết giờ",
                format!("Bạn còn {count} {unit} để ra bài trong trận với {name}."),
            )
        }
        Subject::Won(Reason::Resignation) => ("Bạn thắng", format!("{name} đã xin thua.")),
        Subject::Won(Reason::Timeout) => ("Bạn thắng", format!("{name} đã hết giờ.")),
        Subject::Won(_) => ("Bạn thắng", format!("Bạn hơn điểm {name} và thắng trận.")),
        Subject::Lost(Reason::Resignation) => {
            ("Bạn thua", format!("Bạn đã xin thua trận với {name}."))
        }
        Subject::Lost(Reason::Timeout) => {
            ("Bạn thua", format!("Bạn đã hết giờ trong trận với {name}."))
        }
        Subject::Lost(_) => ("Bạn thua", format!("{name} hơn điểm bạn và thắng trận.")),
        Subject::Drew => ("Trận hòa", format!("Bạn và {name} bằng điểm nhau.")),
        Subject::Declined => (
            "Lời thách đấu bị từ chối",
            format!("{name} đã từ chối lời thách đấu của bạn."),
        ),
        Subject::NobodyJoined => (
            "Lời mời hết hạn",
            "Không có ai vào trận của bạn kịp giờ.".to_owned(),
        ),
        Subject::Expired => (
            "Lời thách đấu hết hạn",
            format!("Lời thách đấu giữa bạn và {name} đã hết hạn."),
        ),
        Subject::Over => ("Trận đã đóng", format!("Trận của bạn với {name} đã đóng.")),
    }
}

fn capitalised(line: &str) -> String {
    let mut letters = line.chars();
    letters
        .next()
        .into_iter()
        .flat_map(char::to_uppercase)
        .chain(letters)
        .collect()
}

#[cfg(test)]
mod tests {
    use chrono::TimeDelta;
    use uuid::Uuid;

    use super::*;
    use crate::model::{AccountId, MatchId};

    fn say(kind: NoticeKind, language: Language, change: impl FnOnce(&mut MatchDetails)) -> String {
        let mut about = MatchDetails {
            match_id: MatchId(Uuid::nil()),
            version: 1,
            seat: Seat::Creator,
            opponent: Some((AccountId(Uuid::nil()), "minh".to_owned())),
            deadline: None,
            url: String::new(),
            result: None,
        };
        change(&mut about);
        let notice = Notice {
            id: Uuid::nil().into(),
            kind,
            timestamp: Time::UNIX_EPOCH,
            about: About::Match(about),
            badge: 0,
        };
        let Message { title, line } =
            Message::new(&notice, language, Time::UNIX_EPOCH, str::to_owned);
        format!("{title}: {line}")
    }

    #[test]
    fn an_ending_is_told_from_the_recipients_side() {
        let creator = Seat::Creator;
        let joiner = Seat::Joiner;
        for (reason, winner, seat, words) in [
            (
                Reason::Score,
                Some(joiner),
                joiner,
                "You won: You beat minh on points.",
            ),
            (
                Reason::Score,
                Some(joiner),
                creator,
                "You lost: minh beat you on points.",
            ),
            (
                Reason::Score,
                None,
                creator,
                "A draw: You and minh finished level.",
            ),
            (
                Reason::Resignation,
                Some(creator),
                creator,
                "You won: minh resigned.",
            ),
            (
                Reason::Timeout,
                Some(creator),
                joiner,
                "You lost: You ran out of time against minh.",
            ),
            (
                Reason::Declined,
                None,
                creator,
                "Challenge declined: minh declined your challenge.",
            ),
            (
                Reason::Withdrawn,
                None,
                creator,
                "Match closed: Your match against minh is closed.",
            ),
        ] {
            let end = |about: &mut MatchDetails| {
                about.seat = seat;
                about.result = Some(Ending { reason, winner });
            };
            assert_eq!(say(NoticeKind::Ended, Language::English, end), words);
        }
    }

    #[test]
    fn a_reminder_never_promises_more_time_than_is_left() {
        for (minutes, words) in [
            (-5, "now"),
            (1, "now"),
            (119, "119 minutes"),
            (2879, "47 hours"),
            (4319, "2 days"),
        ] {
            let due = |about: &mut MatchDetails| {
                about.deadline = Some(Time::UNIX_EPOCH + TimeDelta::minutes(minutes))
            };
            assert!(
                say(NoticeKind::Reminder, Language::English, due).contains(words),
                "{minutes}"
            );
        }
    }

    #[test]
    fn a_line_that_starts_with_no_name_starts_with_a_capital() {
        let words = say(NoticeKind::Challenged, Language::Vietnamese, |about| {
            about.opponent = None
        });
        assert_eq!(words, "Lời thách đấu mới: Đối thủ thách bạn đấu một trận.");
    }
}
