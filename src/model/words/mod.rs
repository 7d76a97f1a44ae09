//! The filter for offensive words, and for names that pose as staff.
//!
//! It judges whole words. Looking inside them would refuse many people's names, such as Kumar and
//! Yamashita. For English it asks `rustrict`, which sees through spellings such as `sh1t`. That
//! library drops accents, without which ordinary Vietnamese is full of English insults, so it gets
//! only words in ASCII. Vietnamese is covered by a list of our own.

use rustrict::{Censor, Type};
use unicode_normalization::UnicodeNormalization;

use super::{BadName, Error, NameFault, Result, Username};

const STAFF: &str = "admin\nadm1n\nadministrator\nmoderator\nm0derator\nofficial\nstaff\nsupport\nsysop\n\
                     quản trị viên\nquan tri vien\nquảntrịviên\nquantrivien";

#[derive(Default)]
pub struct WordFilter {
    /// It is `None` if the filter is off.
    lists: Option<Lists>,
}

struct Lists {
    offensive: List,
    staff: List,
}

/// Words and phrases, in lower case and with one space between words.
#[derive(Default)]
struct List {
    refused: Vec<String>,
    /// These are refused inside a word too.
    refused_anywhere: Vec<String>,
    allowed: Vec<String>,
}

impl WordFilter {
    /// `own_list` is the operator's, in the format that `words.txt` describes.
    pub fn new(own_list: &str) -> Self {
        let mut offensive = List::default();
        offensive.read(include_str!("words.txt"));
        offensive.read(own_list);
        let mut staff = List::default();
        staff.read(STAFF);
        staff.allowed.clone_from(&offensive.allowed);
        Self {
            lists: Some(Lists { offensive, staff }),
        }
    }

    pub fn check(&self, field: &'static str, text: &str) -> Result<()> {
        let Some(Lists { offensive, .. }) = &self.lists else {
            return Ok(());
        };
        let is_offensive = |words: &String| {
            let words = offensive.without_allowed(words);
            offensive.refuses(&words) || words.split_whitespace().any(is_english_insult)
        };
        if readings(text).iter().any(is_offensive) {
            let problem = BadName::new(
                NameFault::Offensive,
                "leave out words that others may find offensive",
            );
            return Err(Error::InvalidName { field, problem });
        }
        Ok(())
    }

    pub fn check_username(&self, name: &Username) -> Result<()> {
        let Some(Lists { staff, .. }) = &self.lists else {
            return Ok(());
        };
        let poses = |words: &String| staff.refuses(&staff.without_allowed(words));
        if readings(name.as_str()).iter().any(poses) {
            let problem = BadName::new(
                NameFault::Reserved,
                "choose a name that does not look like the staff's",
            );
            return Err(Error::InvalidName {
                field: "username",
                problem,
            });
        }
        self.check("username", name.as_str())
    }
}

impl List {
    /// Adds a list's lines. A later line overrides an earlier one about the same word.
    fn read(&mut self, text: &str) {
        let lines = text.split(['\r', '\n']);
        let uncommented = lines.filter_map(|line| line.split('#').next());
        for line in uncommented.flat_map(|line| line.split(',')).map(str::trim) {
            let entry = split(line, |_, _| false).trim().to_owned();
            if entry.is_empty() {
                continue;
            }
            for entries in [
                &mut self.refused,
                &mut self.refused_anywhere,
                &mut self.allowed,
            ] {
                entries.retain(|other| other.trim() != entry);
            }
            match line.chars().next() {
                Some('!') => self.allowed.push(format!(" {entry} ")),
                Some('*') => self.refused_anywhere.push(entry),
                _ => self.refused.push(format!(" {entry} ")),
            }
        }
    }

    fn without_allowed(&self, words: &str) -> String {
        let mut words = words.to_owned();
        for allowed in &self.allowed {
            while words.contains(allowed) {
                words = words.replace(allowed, " - ");
            }
        }
        words
    }

    fn refuses(&self, words: &str) -> bool {
        let mut entries = self.refused.iter().chain(&self.refused_anywhere);
        entries.any(|entry| words.contains(entry))
    }
}

/// The ways to read a text as words: as it is spaced, with words also ending at capitals and digits
/// as in `BigName7`, and with single letters joined as in `n.a.m.e`.
fn readings(text: &str) -> [String; 3] {
    let spaced = split(text, |_, _| false);
    let humped = split(text, |last, next| {
        last.is_lowercase() && next.is_uppercase() || last.is_numeric() != next.is_numeric()
    });
    let words: Vec<_> = spaced.split_whitespace().collect();
    let is_letter = |word: &str| word.chars().count() == 1 && word.starts_with(char::is_alphabetic);
    let runs = words.chunk_by(|one, next| is_letter(one) && is_letter(next));
    let joined: Vec<_> = runs.map(<[_]>::concat).collect();
    let joined = format!(" {} ", joined.join(" "));
    [spaced, humped, joined]
}

/// A text's words in lower case, each with one space on either side.
fn split(text: &str, ends_word: impl Fn(char, char) -> bool) -> String {
    let mut words = String::from(" ");
    let mut last = None;
    for symbol in text.nfkc() {
        let is_in_word = symbol.is_alphanumeric() || "@$".contains(symbol);
        if last.is_some_and(|last| !is_in_word || ends_word(last, symbol)) {
            words.push(' ');
        }
        last = is_in_word.then_some(symbol);
        words.extend(last.into_iter().flat_map(char::to_lowercase));
    }
    words + if last.is_some() { " " } else { "" }
}

fn is_english_insult(word: &str) -> bool {
    // The library reads digits as letters, so it would find words in numbers and in cards.
    let letters = word.bytes().filter(u8::is_ascii_alphabetic).count();
    let digits = word.bytes().filter(u8::is_ascii_digit).count();
    // In Vietnamese chat, a row of the letter k is laughter.
    let is_laughter = word.bytes().all(|letter| letter == b'k');
    if !word.is_ascii() || word.len() < 3 || digits >= letters || is_laughter {
        return false;
    }
    let coarse = (Type::PROFANE | Type::OFFENSIVE | Type::SEXUAL) & Type::MODERATE_OR_HIGHER;
    let censored = Censor::from_str(word)
        .with_censor_threshold(coarse)
        .with_censor_first_character_threshold(Type::ANY)
        .censor();
    censored.chars().all(|symbol| symbol == '*')
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fault(filter: &WordFilter, name: &str) -> Option<NameFault> {
        match filter.check_username(&name.parse().unwrap()) {
            Err(Error::InvalidName { problem, .. }) => Some(problem.fault),
            _ => None,
        }
    }

    #[test]
    fn peoples_names_and_talk_at_the_table_pass() {
        let filter = WordFilter::new("");
        let names = "Phuc Bich Dung Phúc_Bích Hoa Ho Ji-ho Kumar Yamashita Somporn van_Dijk Nga Dong Fuchs Dick_Smith \
                     Scunthorpe badminton Stafford София ანდრია Lộc Long Dư_Mai linh455 Đức";
        for name in names.split(' ') {
            assert_eq!(fault(&filter, name), None, "{name}");
        }
        for text in [
            "Damn, you killed me with that ace of spades",
            "I had AS 8S 7S and KD, and then 10 5 5",
            "Con át bích của bạn lớn quá. Ngủ ngon nhé!",
            "cac ban choi di, buoi toi minh danh con bich",
            "Mình đang ăn hạt óc chó",
            "Đủ mà, du lịch về rồi, chơi đi",
            "thua rồi kkk, kkkk",
            "Lesbian bridge night, from Niger",
        ] {
            assert!(filter.check("text", text).is_ok(), "{text}");
        }
    }

    #[test]
    fn insults_and_posing_as_staff_are_refused_however_they_are_spelled() {
        let filter = WordFilter::new("");
        for name in
            "BigBitch69 sh1t f.u.c.k xxfuckxx n1gg3r Hitler88 địt_mẹ dit.me DitMeMay con_cặc"
                .split(' ')
        {
            assert_eq!(fault(&filter, name), Some(NameFault::Offensive), "{name}");
        }
        for name in "admin Admin_2 TheModerator real.staff Quản_trị_viên".split(' ') {
            assert_eq!(fault(&filter, name), Some(NameFault::Reserved), "{name}");
        }
        for text in ["You a$$hole!", "𝐟𝐮𝐜𝐤", "ĐU\u{323} má", "kill  yourself"] {
            assert!(filter.check("text", text).is_err(), "{text}");
        }
    }

    #[test]
    fn the_operators_list_adds_and_allows_words_and_no_filter_refuses_nothing() {
        let filter =
            WordFilter::new("# ours\r\n Rival Club # next door\r*zork\n!shit, !staff\r\ndick\r\n");
        for name in ["rival_club", "bazorka", "Dick"] {
            assert_eq!(fault(&filter, name), Some(NameFault::Offensive), "{name}");
        }
        for name in ["rival", "ours", "shit", "staff"] {
            assert_eq!(fault(&filter, name), None, "{name}");
        }
        assert_eq!(fault(&WordFilter::default(), "admin_shit"), None);
    }
}
