//! Finds equivalent cards. A run is a set of one player's cards in one suit with no rival card
//! between them, so it makes no difference which of them is played.

use crate::rules::{Card, Cards};

/// Returns the lowest card of each run.
pub fn lowest_of_each(held: Cards, rivals: Cards) -> Cards {
    // Each suit is one byte. Masking out the sevens keeps a carry from running into the next suit.
    const ABOVE_SEVEN: u32 = 0xfefe_fefe;
    let held = held.bits();
    let rivals = rivals.bits();
    let gaps = !(held | rivals) & ABOVE_SEVEN;
    // The addition carries each held card's bit up through the gaps, to the next card in play. If
    // that card is held too, it is not the lowest of its run.
    let next_up = gaps.wrapping_add(held << 1) & ABOVE_SEVEN;
    Cards::from_bits(held & !next_up)
}

/// Returns the run that `card` is in.
pub fn around(card: Card, held: Cards, rivals: Cards) -> Cards {
    let below_card = Cards::from(card).bits() - 1;
    let above = rivals.bits() & !below_card;
    let below = rivals.bits() & below_card;
    let under_next_rival = above.wrapping_sub(1) & !above;
    let up_to_last_rival = u32::MAX.unbounded_shr(below.leading_zeros());
    held.of_suit(card.suit()) & Cards::from_bits(under_next_rival & !up_to_last_rival)
}
