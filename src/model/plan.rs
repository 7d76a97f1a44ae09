//! Plans, which play a player's cards while they are away.

use std::sync::Arc;

use strum::{EnumString, IntoStaticStr, VariantArray};

use super::{Error, Result};
use crate::rules::{Card, Cards, Hand, SeatView};

/// The standing rule for a player who holds the led suit.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, EnumString, IntoStaticStr, VariantArray,
)]
#[strum(serialize_all = "snake_case", const_into_str)]
pub enum Follow {
    #[default]
    Ask,
    /// Play the lowest card that wins, or else the lowest of the suit.
    Cheapest,
}

/// The standing rule for a player who holds none of the led suit.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, EnumString, IntoStaticStr, VariantArray,
)]
#[strum(serialize_all = "snake_case", const_into_str)]
pub enum Discard {
    #[default]
    Ask,
    /// Throw the lowest rank, and of equal ranks the first in the order of suits.
    Lowest,
}

/// A plan names hidden cards, so it has no `Debug` and cannot be logged.
///
/// Playing does not change a plan. What is left of it follows from the cards that have been played,
/// so using it needs no write of its own.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Plan {
    pub follow: Follow,
    pub discard: Discard,
    pub hand: Option<Arc<HandPlan>>,
}

/// The part of a plan that names cards, and so lasts for one hand.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct HandPlan {
    pub number: u8,
    pub replies: Vec<Reply>,
    /// The cards to throw, in order, when the player has none of the led suit.
    pub discards: Vec<Card>,
    /// The cards to lead, in order, until one of them loses its trick.
    pub leads: Vec<Card>,
}

/// Play `card` if the opponent leads `led`, provided that it is then legal.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Reply {
    pub led: Card,
    pub card: Card,
}

impl Plan {
    /// Whether the plan never plays a card.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// The plan without the part that names cards.
    pub fn standing_rules(&self) -> Self {
        Self {
            hand: None,
            ..*self
        }
    }

    /// The plan without what can no longer be used.
    pub fn remaining(&self, view: SeatView) -> Self {
        Self {
            hand: self.remaining_of_hand(view).map(Arc::new),
            ..*self
        }
    }

    fn remaining_of_hand(&self, view: SeatView) -> Option<HandPlan> {
        let hand = view.public.hand.as_ref()?;
        let plan = self.of_hand(hand)?;
        let is_held = |card: &Card| view.cards.contains(*card);
        let played = played_in(hand);
        let a_lead_lost = hand
            .tricks
            .iter()
            .any(|trick| plan.leads.contains(&trick.led) && trick.winner() != view.seat);

        let mut left = plan.clone();
        left.replies
            .retain(|reply| is_held(&reply.card) && !played.contains(reply.led));
        left.discards.retain(is_held);
        left.leads.retain(|card| is_held(card) && !a_lead_lost);
        let is_empty = left.replies.is_empty() && left.discards.is_empty() && left.leads.is_empty();
        (!is_empty).then_some(left)
    }

    fn of_hand(&self, hand: &Hand) -> Option<&HandPlan> {
        self.hand
            .as_deref()
            .filter(|plan| plan.number == hand.number)
    }

    /// The card that the plan plays for its owner, who is on turn, if it has one.
    pub fn choose(&self, view: SeatView) -> Option<Card> {
        let cards = self.remaining_of_hand(view).unwrap_or_default();
        let hand = view.public.hand.as_ref()?;
        let Some(led) = hand.led else {
            return cards.leads.first().copied();
        };
        let legal = view.legal_cards();
        // What remains has no reply to a card that has been played, so this reads the whole plan.
        let replies = self.of_hand(hand).map_or(&[][..], |plan| &plan.replies);
        if let Some(reply) = replies
            .iter()
            .find(|reply| reply.led == led && legal.contains(reply.card))
        {
            return Some(reply.card);
        }

        let same_suit = view.cards.of_suit(led.suit());
        if same_suit.is_empty() {
            let by_rule = match self.discard {
                Discard::Ask => None,
                Discard::Lowest => legal.iter().min_by_key(|card| card.rank()),
            };
            return cards.discards.first().copied().or(by_rule);
        }
        match self.follow {
            Follow::Ask => None,
            Follow::Cheapest => same_suit
                .iter()
                .find(|card| card.beats(led))
                .or(same_suit.iter().next()),
        }
    }
}

impl HandPlan {
    /// Checks a new plan against its owner's view. It sees no other cards, so its answer cannot
    /// reveal any.
    pub fn check(&self, view: SeatView) -> Result<()> {
        let Some(hand) = view
            .public
            .hand
            .as_ref()
            .filter(|hand| hand.number == self.number)
        else {
            return Err(Error::PlanForOtherHand {
                version: view.public.version,
            });
        };
        let own_cards = self.replies.iter().map(|reply| ("replies", reply.card));
        let own_cards = own_cards
            .chain(self.discards.iter().map(|&card| ("discards", card)))
            .chain(self.leads.iter().map(|&card| ("leads", card)));
        for (field, card) in own_cards {
            if !view.cards.contains(card) {
                return Err(Error::PlannedCardNotHeld {
                    field,
                    card,
                    held: view.cards,
                });
            }
        }

        let played = played_in(hand);
        for &Reply { led, .. } in &self.replies {
            if view.cards.contains(led) {
                return Err(Error::invalid(
                    "replies",
                    format_args!("your opponent cannot lead {led}, since you hold it"),
                ));
            }
            if played.contains(led) {
                return Err(Error::invalid(
                    "replies",
                    format_args!("{led} has already been played"),
                ));
            }
        }
        Ok(())
    }
}

/// The cards that have been played in a hand, including the one on the table.
fn played_in(hand: &Hand) -> Cards {
    hand.tricks
        .iter()
        .flat_map(|trick| [trick.led, trick.reply])
        .chain(hand.led)
        .collect()
}
