//! Properties that the parsers of a request's fields must have for any input.

use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use chrono::{DateTime, Datelike, SecondsFormat};
use preference::unstable::{
    input::{
        CursorTime, DateOrTime, InviteCode, Paging, PlayerRef, Username, name_key, search_key,
    },
    rules::{Card, Cards, Time},
};
use serde::{Serialize, de::DeserializeOwned};
use unicode_normalization::UnicodeNormalization;
use uuid::Uuid;

/// A text is a card exactly if it is one of that card's spellings.
pub fn card(input: &[u8]) -> bool {
    let text = String::from_utf8_lossy(input);
    let mut plain = text
        .trim()
        .to_ascii_uppercase()
        .replace(['\u{fe0e}', '\u{fe0f}'], "")
        .replace("10", "T");
    for (symbols, suit) in [
        (['♠', '♤'], "S"),
        (['♥', '♡'], "H"),
        (['♦', '♢'], "D"),
        (['♣', '♧'], "C"),
    ] {
        plain = plain.replace(symbols, suit);
    }
    let spelled = Cards::ALL
        .iter()
        .find(|card| card.name() == plain || card.name().chars().rev().eq(plain.chars()));
    assert_eq!(text.parse::<Card>().ok(), spelled);
    if let Ok(cards) = text.parse::<Cards>() {
        assert_eq!(cards.to_string().parse(), Ok(cards));
    }
    spelled.is_some()
}

/// The input is tried as a cursor, and as what a cursor encodes, with each type of sort key that a
/// list has.
pub fn cursor(input: &[u8]) -> bool {
    let mut accepted = false;
    for cursor in [
        String::from_utf8_lossy(input).into_owned(),
        URL_SAFE_NO_PAD.encode(input),
    ] {
        if let Some((CursorTime(at), _)) = key::<(CursorTime, Uuid)>(&cursor) {
            assert!(
                (1970..294_276).contains(&at.year()),
                "Postgres takes no {at}"
            );
            accepted = true;
        }
        accepted |= key::<u32>(&cursor).is_some()
            | key::<i64>(&cursor).is_some()
            | key::<Uuid>(&cursor).is_some()
            | key::<(String, Uuid)>(&cursor).is_some()
            | key::<(bool, Option<CursorTime>, Uuid)>(&cursor).is_some()
            | key::<(u32, bool, f64, Uuid)>(&cursor).is_some();
    }
    accepted
}

/// A sort key that was parsed must survive a round trip through a new cursor, and another list must
/// refuse both cursors.
fn key<K: Clone + PartialEq + Serialize + DeserializeOwned>(cursor: &str) -> Option<K> {
    let paging = |list: &str, cursor: &str| Paging {
        list: list.into(),
        limit: 1,
        cursor: Some(cursor.into()),
    };
    let key: K = paging("list", cursor).after().ok()?.unwrap();
    let next = paging("list", cursor)
        .page(vec![key.clone(); 2], K::clone)
        .next_cursor
        .unwrap();
    assert!(
        paging("list", &next).after().ok().flatten() == Some(key.clone()),
        "{next}"
    );
    assert!(
        [cursor, &next]
            .iter()
            .all(|cursor| paging("other", cursor).after::<K>().is_err())
    );
    Some(key)
}

pub fn time(input: &[u8]) -> bool {
    let read = |text: &str| {
        serde_json::from_value(text.into())
            .ok()
            .map(|DateOrTime(time)| time)
    };
    let text = String::from_utf8_lossy(input);
    let time = read(&text);
    let has_four_digits = |time: &Time| (0..=9999).contains(&time.year());
    if let Ok(strict) = DateTime::parse_from_rfc3339(&text) {
        assert_eq!(time, Some(strict.to_utc()).filter(has_four_digits));
        assert_eq!(read(&text.replace('+', " ")), time);
    }
    if let Some(time) = time {
        assert!(
            text.trim()
                .bytes()
                .take(4)
                .all(|byte| byte.is_ascii_digit()),
            "a year was guessed: {time}"
        );
        assert_eq!(
            read(&time.to_rfc3339_opts(SecondsFormat::Nanos, true)),
            Some(time)
        );
    }
    time.is_some()
}

/// Every spelling of a name that was accepted leads to its account, and to no other.
pub fn name(input: &[u8]) -> bool {
    let text = String::from_utf8_lossy(input);
    let key = name_key(&text);
    assert!(
        !key.contains('\0') && !search_key(&text).contains('\0'),
        "Postgres takes no NUL"
    );
    let Ok(name) = text.parse::<Username>() else {
        return false;
    };
    let name = name.as_str();
    assert_eq!(name.parse::<Username>().unwrap().as_str(), name);
    assert!(!name.contains(|symbol: char| symbol.is_control()
        || symbol.is_whitespace()
        || "/?#%,\"".contains(symbol)));
    for spelling in [
        name,
        &key,
        &name.nfd().collect::<String>(),
        &name.to_lowercase(),
        &format!(" {name}\n"),
    ] {
        assert!(
            matches!(spelling.parse(), Ok(PlayerRef::NameKey(found)) if found == key),
            "{spelling:?}"
        );
    }
    true
}

/// An input counts as accepted if it parses as a code that the server could have generated.
pub fn invite(input: &[u8]) -> bool {
    let text = String::from_utf8_lossy(input);
    let code = InviteCode::read(&text);
    let code = code.as_str();
    assert!(!code.contains(['\0', 'I', 'L', 'O']), "{code:?}");
    let spaced = String::from_iter(code.chars().flat_map(|symbol| [symbol, '-', ' ']));
    for spelling in [
        code,
        &spaced,
        &text.to_ascii_lowercase(),
        &text.replace('0', "o").replace('1', "l"),
    ] {
        assert_eq!(InviteCode::read(spelling).as_str(), code);
    }
    code.len() == 10 && code.is_ascii() && !code.contains('U')
}
