//! The ways to read a text, so that one entry of a list covers its common disguises.

use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

use crate::model::text::is_invisible;

pub fn is_in_word(symbol: char) -> bool {
    symbol.is_alphanumeric() || is_combining_mark(symbol)
}

/// A text in lower case and in Unicode's compatible form, with single spaces, straight apostrophes and
/// no invisible characters.
pub fn normalised(text: &str) -> String {
    let visible: String = text
        .chars()
        .filter(|&symbol| symbol.is_whitespace() || !is_invisible(symbol))
        .nfkc()
        .collect();
    let words: Vec<_> = visible.split_whitespace().collect();
    words.join(" ").replace('’', "'").to_lowercase()
}

/// Reads a text as it is written, and then as words: plainly, with `sh1t` and `shiiit` spelled out, and
/// with `n.a.m.e` joined.
pub fn readings(text: &str) -> Vec<String> {
    let written = normalised(text);
    let plain: Vec<_> = words(&written, is_in_word).collect();
    let is_letter = |word: &str| word.chars().count() == 1 && word.starts_with(char::is_alphabetic);
    let runs = plain.chunk_by(|one, next| is_letter(one) && is_letter(next));
    let joined: Vec<_> = runs.map(<[_]>::concat).collect();
    let disguised = words(&written, |symbol| {
        is_in_word(symbol) || "@$".contains(symbol)
    });
    let spelled = disguised.map(spelled_out).collect::<Vec<_>>().join(" ");

    let mut all = vec![
        plain.join(" "),
        joined.join(" "),
        unstretched(&spelled, 1),
        unstretched(&spelled, 2),
        written,
    ];
    all.sort_unstable();
    all.dedup();
    all
}

/// Puts a space before each capital and around each number, as in `BigName7`.
pub fn split_at_humps(name: &str) -> String {
    let mut words = String::new();
    for next in name.chars() {
        let ends_word = |last: char| {
            last.is_lowercase() && next.is_uppercase() || last.is_numeric() != next.is_numeric()
        };
        if words.ends_with(ends_word) {
            words.push(' ');
        }
        words.push(next);
    }
    words
}

fn words(text: &str, belongs: impl Fn(char) -> bool) -> impl Iterator<Item = &str> {
    let parts = text.split(move |symbol| !belongs(symbol));
    parts.filter(|word| !word.is_empty())
}

/// Reads digits and signs as the letters that they resemble. A number or a card stays as it is.
fn spelled_out(word: &str) -> String {
    let letters = word.chars().filter(|symbol| symbol.is_alphabetic()).count();
    if 2 * letters <= word.chars().count() {
        return word.to_owned();
    }
    let letter = |symbol| match symbol {
        '0' => 'o',
        '1' => 'i',
        '3' => 'e',
        '4' | '@' => 'a',
        '5' | '$' => 's',
        '7' => 't',
        other => other,
    };
    word.chars().map(letter).collect()
}

/// Shortens every run of three or more of one letter to `length`.
fn unstretched(text: &str, length: usize) -> String {
    let symbols: Vec<_> = text.chars().collect();
    let runs = symbols.chunk_by(|one, next| one == next && one.is_alphabetic());
    runs.flat_map(|run| if run.len() < 3 { run } else { &run[..length] })
        .collect()
}
