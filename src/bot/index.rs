//! Numbers the positions at the start of a trick, with no gaps.
//!
//! Only the order of the two players' cards within a suit matters, so a suit is one of 511
//! patterns. Suits are interchangeable, so a position is four patterns in falling order, and its
//! number is the count of those before it.

use crate::rules::Cards;

/// A full deal is valued from the positions after its first trick, so none with ten cards each is
/// ever looked up.
const MAX_CARDS: usize = 9;

/// One bit a card from the lowest up, set for the leader's, under a leading 1. So 0 is no pattern.
const PATTERNS: usize = 512;

/// A pattern with its number of cards for the leader and for the follower, ordered by the pattern.
type Entry = u32;

type ByCards<T> = [[T; MAX_CARDS + 1]; MAX_CARDS + 1];

pub struct Index {
    /// By the leader's byte of a suit, then the follower's.
    entries: Vec<Entry>,
    /// `ways[suits][leader][follower][bound]` counts the ways to lay that many cards in that many
    /// suits, in falling order and with every pattern below `bound`.
    ways: Box<[ByCards<[u32; PATTERNS + 1]>]>,
    /// The first number of the positions with each count of cards, and then the total.
    starts: [usize; MAX_CARDS + 2],
}

impl Index {
    pub fn new() -> Self {
        let mut ways =
            vec![[[[0; PATTERNS + 1]; MAX_CARDS + 1]; MAX_CARDS + 1]; 5].into_boxed_slice();
        ways[0][0][0].fill(1);
        for suits in 1..=4 {
            for pattern in 1..PATTERNS {
                let (led, followed) = lengths(pattern);
                for leader in 0..=MAX_CARDS {
                    for follower in 0..=MAX_CARDS {
                        let fits = led <= leader && followed <= follower;
                        let with = if fits {
                            ways[suits - 1][leader - led][follower - followed][pattern + 1]
                        } else {
                            0
                        };
                        let row = &mut ways[suits][leader][follower];
                        row[pattern + 1] = row[pattern] + with;
                    }
                }
            }
        }
        let mut starts = [0; MAX_CARDS + 2];
        for cards in 0..=MAX_CARDS {
            starts[cards + 1] = starts[cards] + ways[4][cards][cards][PATTERNS] as usize;
        }
        Self {
            entries: (0..=u16::MAX)
                .map(|bytes| entry(bytes.to_be_bytes()))
                .collect(),
            ways,
            starts,
        }
    }

    pub fn positions(&self) -> usize {
        self.starts[MAX_CARDS + 1]
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.entries) + size_of_val(&*self.ways)
    }

    /// The hands are equally long, share no card, and have nine cards at most.
    ///
    /// This is the innermost step of all solving, and is spelled out so that it is quick in a debug
    /// build too.
    pub fn number(&self, leader: Cards, follower: Cards) -> usize {
        let (leader, follower, entries) = (
            leader.bits() as usize,
            follower.bits() as usize,
            &*self.entries,
        );
        let suit =
            |shift: u32| entries[(leader >> shift & 0xff) << 8 | follower >> shift & 0xff] as usize;
        let order = |a: usize, b: usize| if a < b { (b, a) } else { (a, b) };
        let ((a, b), (c, d)) = (order(suit(0), suit(8)), order(suit(16), suit(24)));
        let ((a, c), (b, d)) = (order(a, c), order(b, d));
        let (b, c) = order(b, c);

        // The counts of cards add up in the entries' low bits, four bits for each player.
        let before = |ways: &ByCards<[u32; PATTERNS + 1]>, suit: usize, sum: usize| {
            ways[sum >> 4 & 0xf][sum & 0xf][suit >> 8] as usize
        };
        self.starts[(a + b + c + d) & 0xf]
            + before(&self.ways[4], a, a + b + c + d)
            + before(&self.ways[3], b, b + c + d)
            + before(&self.ways[2], c, c + d)
            + before(&self.ways[1], d, d)
    }

    /// Hands for the leader and the follower that have this number.
    pub fn position(&self, number: usize) -> (Cards, Cards) {
        let cards = self.starts.partition_point(|&start| start <= number) - 1;
        let mut rest = (number - self.starts[cards]) as u32;
        let (mut to_lead, mut to_follow) = (cards, cards);
        let (mut leader, mut follower) = (0, 0);
        for suits in (1..=4).rev() {
            let row = &self.ways[suits][to_lead][to_follow];
            let pattern = row.partition_point(|&before| before <= rest) - 1;
            let (led, followed) = lengths(pattern);
            let in_play = (1 << (led + followed)) - 1;
            rest -= row[pattern];
            (to_lead, to_follow) = (to_lead - led, to_follow - followed);
            (leader, follower) = (
                leader << 8 | pattern as u32 & in_play,
                follower << 8 | !pattern as u32 & in_play,
            );
        }
        (Cards::from_bits(leader), Cards::from_bits(follower))
    }
}

fn entry([leader, follower]: [u8; 2]) -> Entry {
    if leader & follower != 0 {
        return 0;
    }
    let in_play = (0..8)
        .rev()
        .filter(|rank| (leader | follower) >> rank & 1 == 1);
    let pattern = in_play.fold(1, |pattern, rank| {
        pattern << 1 | u32::from(leader >> rank & 1)
    });
    pattern << 8 | leader.count_ones() << 4 | follower.count_ones()
}

/// How many cards the leader and the follower have in a pattern.
fn lengths(pattern: usize) -> (usize, usize) {
    let leader = pattern.count_ones() as usize - 1;
    (leader, pattern.ilog2() as usize - leader)
}
