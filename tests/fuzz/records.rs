//! Properties that `preference check` must have for any file.

use std::sync::LazyLock;

use preference::unstable::input::check_records;
use serde_json::Value;

/// Real records, which are the first seeds. None ends in the middle of a trick, where changing the
/// last lead would give another valid record.
static REAL: LazyLock<Vec<Value>> = LazyLock::new(|| {
    include_str!("seeds/records.txt")
        .lines()
        .take(3)
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
});

/// The fields that `check` takes on trust.
const UNPROVED: &str = "sequence id username bot guest rating bank_seconds_left settings \
                        at created_at started_at updated_at ended_at";

/// Each value that `check` verifies, as its record and a JSON pointer into that.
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

/// Hex may be in either case, and a whole number may be written with a decimal point.
fn means_the_same(pointer: &str, real: &Value, other: &Value) -> bool {
    match (real, other) {
        (Value::String(real), Value::String(other)) if pointer.ends_with("/secret") => {
            real.eq_ignore_ascii_case(other)
        }
        (Value::Number(real), Value::Number(other)) => real.as_f64() == other.as_f64(),
        _ => real == other,
    }
}

/// A file that passes must also pass as UTF-16, and each record that an independent parser finds in
/// it must have the deal of a real record.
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

/// The input is a number that picks a verified value, and the JSON to replace it with. The record
/// must pass exactly if the new value means the same.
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
