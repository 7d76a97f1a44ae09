//! What must be true of `preference check`, whatever file it is given.

use std::sync::LazyLock;

use preference::unstable::input::check_records;
use serde_json::Value;

/// Real records, which are the first seeds. None ends within a trick, where another card could as well have been led.
static REAL: LazyLock<Vec<Value>> = LazyLock::new(|| {
    include_str!("seeds/records.txt")
        .lines()
        .take(3)
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
});

/// What a record is taken at its word for.
const UNPROVED: &str = "sequence id username bot guest rating bank_seconds_left settings \
                        at created_at started_at updated_at ended_at";

/// Each value that is proved, with its record.
static PROVED: LazyLock<Vec<(&Value, String)>> = LazyLock::new(|| {
    REAL.iter()
        .flat_map(|record| {
            pointers(record, "")
                .into_iter()
                .map(move |pointer| (record, pointer))
        })
        .collect()
});

fn pointers(value: &Value, path: &str) -> Vec<String> {
    match value {
        Value::Object(fields) => (fields
            .iter()
            .filter(|(name, _)| !UNPROVED.split(' ').any(|other| other == *name)))
        .flat_map(|(name, field)| pointers(field, &format!("{path}/{name}")))
        .collect(),
        Value::Array(items) => items
            .iter()
            .enumerate()
            .flat_map(|(index, item)| pointers(item, &format!("{path}/{index}")))
            .collect(),
        _ => vec![path.to_owned()],
    }
}

fn check(file: &[u8]) -> Option<u64> {
    check_records(file, |_| Ok(())).ok()
}

/// Hex may be in either case, and a whole number may have a point.
fn means_the_same(pointer: &str, real: &Value, other: &Value) -> bool {
    match (real, other) {
        (Value::String(real), Value::String(other)) if pointer.ends_with("/secret") => {
            real.eq_ignore_ascii_case(other)
        }
        (Value::Number(real), Value::Number(other)) => real.as_f64() == other.as_f64(),
        _ => real == other,
    }
}

/// A file that passes also passes as UTF-16, and each record that another reader sees in it has a real one's deal.
pub fn file(input: &[u8]) -> bool {
    let Some(count) = check(input) else {
        return false;
    };
    if let Ok(text) = str::from_utf8(input) {
        let utf16 = Vec::from_iter(
            format!("\u{feff}{text}")
                .encode_utf16()
                .flat_map(u16::to_le_bytes),
        );
        assert_eq!(check(&utf16), Some(count));
    }
    let seen = serde_json::Deserializer::from_slice(input)
        .into_iter::<Value>()
        .map_while(Result::ok);
    for record in seen.filter(|value| value.get("match").is_some()) {
        let deal = "/events/2/deals/0/cards";
        assert!(
            REAL.iter()
                .any(|real| real.pointer(deal) == record.pointer(deal)),
            "{record}"
        );
    }
    true
}

/// The input is a number, which picks a proved value, and the JSON to put there. It passes exactly if that is no change.
pub fn change(input: &[u8]) -> bool {
    let parts = str::from_utf8(input)
        .ok()
        .and_then(|text| text.split_once(' '));
    let parts = parts.and_then(|(number, json)| {
        Some((number.parse::<usize>().ok()?, json.parse::<Value>().ok()?))
    });
    let Some((number, value)) = parts else {
        return false;
    };
    let (real, pointer) = &PROVED[number % PROVED.len()];
    let is_same = means_the_same(pointer, real.pointer(pointer).unwrap(), &value);
    let mut changed = (*real).clone();
    *changed.pointer_mut(pointer).unwrap() = value.clone();
    assert_eq!(
        check(changed.to_string().as_bytes()).is_some(),
        is_same,
        "{pointer} as {value}"
    );
    is_same
}

#[test]
fn no_proved_value_can_be_changed() {
    assert!(REAL.iter().all(|real| file(real.to_string().as_bytes())));
    for (number, (real, pointer)) in PROVED.iter().enumerate() {
        let other: Value = match real.pointer(pointer).unwrap() {
            Value::Number(real) => (real.as_i64().unwrap() ^ 1).into(),
            card if card == "7S" => "8S".into(),
            _ => "7S".into(),
        };
        assert!(!change(format!("{number} {other}").as_bytes()));
    }
}

#[test]
fn a_list_of_records_within_a_record_hides_neither() {
    let (real, forged) = (&REAL[0], r#"{"match": {}, "events": []}"#);
    assert_eq!(
        check(format!(r#"{real} {{"match": {{}}, "records": []}}"#).as_bytes()),
        None
    );
    assert_eq!(
        check(format!(r#"{{"match": {{}}, "records": [{real}]}}"#).as_bytes()),
        None
    );
    assert_eq!(
        check(
            real.to_string()
                .replacen('{', &format!(r#"{{"records": [{forged}],"#), 1)
                .as_bytes()
        ),
        None
    );
}

#[test]
fn a_length_that_no_match_can_have_is_refused() {
    let mut resigned = REAL[1].clone();
    for (hands, passes) in [(0, false), (100, true), (101, false)] {
        resigned["match"]["settings"]["hands"] = hands.into();
        assert_eq!(file(resigned.to_string().as_bytes()), passes, "{hands}");
    }
}
