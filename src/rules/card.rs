//! The 32 cards, their notation, and sets of them.

use std::{
    fmt,
    ops::{BitAnd, BitOr, Not, Sub},
    str::FromStr,
};

/// A suit. Lists of cards are sorted in the order of these variants.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Suit {
    Spades,
    Hearts,
    Diamonds,
    Clubs,
}

impl Suit {
    pub const ALL: [Self; 4] = [Self::Spades, Self::Hearts, Self::Diamonds, Self::Clubs];

    fn from_symbol(symbol: char) -> Option<Self> {
        match symbol {
            'S' | '♠' | '♤' => Some(Self::Spades),
            'H' | '♥' | '♡' => Some(Self::Hearts),
            'D' | '♦' | '♢' => Some(Self::Diamonds),
            'C' | '♣' | '♧' => Some(Self::Clubs),
            _ => None,
        }
    }
}

/// One of the 32 cards. Cards are ordered by suit, and then from seven to ace.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Card(u8);

const RANKS: &str = "789TJQKA";
const NAMES: &str = "7S8S9STSJSQSKSAS7H8H9HTHJHQHKHAH7D8D9DTDJDQDKDAD7C8C9CTCJCQCKCAC";

impl Card {
    pub fn suit(self) -> Suit {
        Suit::ALL[usize::from(self.0 / 8)]
    }

    /// The card's place in the sorted deck, from 0 to 31.
    pub fn number(self) -> u8 {
        self.0
    }

    /// The card whose [`number`](Self::number) is the lowest five of these bits.
    pub fn from_number(bits: u8) -> Self {
        Self(bits & 31)
    }

    /// The rank, from 0 for a seven to 7 for an ace.
    pub fn rank(self) -> u8 {
        self.0 % 8
    }

    /// Whether this card, played in reply, takes the trick.
    pub fn beats(self, led: Self) -> bool {
        self.suit() == led.suit() && self.rank() > led.rank()
    }

    /// The card in the API's notation, such as `TH` for the ten of hearts.
    pub fn name(self) -> &'static str {
        &NAMES[usize::from(self.0) * 2..][..2]
    }

    fn from_symbols(rank: char, suit: char) -> Option<Self> {
        Some(Self(
            Suit::from_symbol(suit)? as u8 * 8 + RANKS.find(rank)? as u8,
        ))
    }
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "write a card as its rank (7 8 9 T J Q K A) and then its suit (S H D C), such as TH for the ten of hearts"
)]
pub struct BadCard;

/// Reads a card as people type it: in any case, with `10` for `T`, and with the suit as a symbol on
/// either side.
impl FromStr for Card {
    type Err = BadCard;

    fn from_str(text: &str) -> Result<Self, BadCard> {
        // A suit's emoji is its plain symbol followed by a variation selector, which is dropped.
        let mut symbols = text
            .trim()
            .chars()
            .filter(|symbol| !matches!(symbol, '\u{fe0e}' | '\u{fe0f}'))
            .map(|symbol| symbol.to_ascii_uppercase());
        let (first, second) = match [
            symbols.next(),
            symbols.next(),
            symbols.next(),
            symbols.next(),
        ] {
            [Some(first), Some(second), None, _] => (first, second),
            [Some('1'), Some('0'), Some(suit), None] | [Some(suit), Some('1'), Some('0'), None] => {
                ('T', suit)
            }
            _ => return Err(BadCard),
        };
        Self::from_symbols(first, second)
            .or_else(|| Self::from_symbols(second, first))
            .ok_or(BadCard)
    }
}

impl fmt::Display for Card {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl fmt::Debug for Card {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// A set of cards, which iterates in sorted order. Each suit is a byte, with the seven as its
/// lowest bit.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Cards(u32);

impl Cards {
    pub const NONE: Self = Self(0);
    pub const ALL: Self = Self(u32::MAX);

    pub const fn from_bits(bits: u32) -> Self {
        Self(bits)
    }

    pub const fn bits(self) -> u32 {
        self.0
    }

    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn contains(self, card: Card) -> bool {
        !(self & card.into()).is_empty()
    }

    pub fn with(self, card: Card) -> Self {
        self | card.into()
    }

    pub fn without(self, card: Card) -> Self {
        self - card.into()
    }

    pub fn of_suit(self, suit: Suit) -> Self {
        Self(self.0 & (0xff << (suit as u32 * 8)))
    }

    /// The only card in the set, or `None` if it has none or several.
    pub fn single(self) -> Option<Card> {
        if self.len() == 1 {
            self.iter().next()
        } else {
            None
        }
    }

    pub fn iter(self) -> impl Iterator<Item = Card> + Clone {
        let mut left = self.0;
        std::iter::from_fn(move || {
            let lowest = (left != 0).then(|| Card(left.trailing_zeros() as u8));
            left &= left.wrapping_sub(1);
            lowest
        })
    }
}

impl From<Card> for Cards {
    fn from(card: Card) -> Self {
        Self(1 << card.0)
    }
}

impl FromIterator<Card> for Cards {
    fn from_iter<I: IntoIterator<Item = Card>>(cards: I) -> Self {
        cards.into_iter().fold(Self::NONE, Self::with)
    }
}

impl BitOr for Cards {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for Cards {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Sub for Cards {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

impl Not for Cards {
    type Output = Self;

    fn not(self) -> Self {
        Self(!self.0)
    }
}

/// Reads cards that are separated by spaces, such as `7S TH AC`.
impl FromStr for Cards {
    type Err = BadCard;

    fn from_str(text: &str) -> Result<Self, BadCard> {
        text.split_whitespace().map(str::parse::<Card>).collect()
    }
}

impl fmt::Display for Cards {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.iter().map(Card::name).collect::<Vec<_>>().join(" "))
    }
}

/// Shows only the count, because a set is usually somebody's hand, and `Debug` output ends up in
/// logs.
impl fmt::Debug for Cards {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "<{} cards>", self.len())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_ten_of_hearts_is_read_however_it_is_typed() {
        for text in [
            "TH", "th", "10H", "10h", "10♥", "♥10", "10♡", "10♥️", "♥️10", "♥T", " TH\t",
            "\u{a0}th",
        ] {
            assert_eq!(text.parse().map(Card::name), Ok("TH"), "{text:?}");
        }
    }

    #[test]
    fn what_is_no_card_is_refused() {
        for text in [
            "6H", "1H", "HH", "", " ", "T", "TT", "THH", "100H", "10", "0H", "10HH", "T H", "♥️",
        ] {
            assert_eq!(text.parse::<Card>(), Err(BadCard), "{text:?}");
        }
    }

    #[test]
    fn every_card_reads_back_from_its_name() {
        assert_eq!(Cards::ALL.to_string().parse(), Ok(Cards::ALL));
    }

    #[test]
    fn cards_are_listed_by_suit_then_from_seven_to_ace() {
        assert_eq!(
            "7C AS TH 7S 9D JH".parse::<Cards>().unwrap().to_string(),
            "7S AS TH JH 9D 7C"
        );
    }
}
