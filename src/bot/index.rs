//! A minimal perfect hash of the positions at the start of a trick, which indexes the solver's
//! table.
//!
//! Within a suit, only the order of the two players' cards matters, so a suit is one of 511
//! patterns. Suits are interchangeable, so a position is four patterns in descending order. Its
//! number is the count of such positions that sort before it.

use crate::rules::Cards;

/// The most cards that a player has in an indexed position. A full deal is valued from the
/// positions after its first trick, so it needs no number itself.
const MAX_CARDS: usize = 9;

/// The bound on patterns. A pattern has one bit for each card in play, from the lowest up, which is
/// set if the leader holds it. A 1 above those bits marks the length, so 0 is not a pattern.
const PATTERNS: usize = 512;

/// A suit, packed as `pattern << 8 | leader's count << 4 | follower's count`. Entries therefore
/// sort by pattern, and adding them adds up the counts.
type Entry = u32;

type ByCards<T> = [[T; MAX_CARDS + 1]; MAX_CARDS + 1];

pub struct Index {
    /// Each suit's entry, indexed by `leader's cards << 8 | follower's cards`.
    entries: Vec<Entry>,
    /// `ways[suits][leader][follower][bound]` counts the ways to distribute that many cards over
    /// that many suits, in descending order and with every pattern below `bound`.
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
                let (of_leader, of_follower) = lengths(pattern);
                for leader in 0..=MAX_CARDS {
                    for follower in 0..=MAX_CARDS {
                        let fits = of_leader <= leader && of_follower <= follower;
                        let with = if fits {
                            ways[suits - 1][leader - of_leader][follower - of_follower][pattern + 1]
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

    /// Returns a position's number. The hands must be equally long, share no card, and have at most
    /// nine cards each.
    ///
    /// This is the solver's innermost step. It avoids iterators so that it is fast in a debug build
    /// too.
    pub fn number(&self, leader: Cards, follower: Cards) -> usize {
        let leader = leader.bits() as usize;
        let follower = follower.bits() as usize;
        let entries = &*self.entries;
        let suit =
            |shift: u32| entries[(leader >> shift & 0xff) << 8 | follower >> shift & 0xff] as usize;
        // A sorting network puts the four suits in descending order.
        let order = |a: usize, b: usize| if a < b { (b, a) } else { (a, b) };
        let (a, b) = order(suit(0), suit(8));
        let (c, d) = order(suit(16), suit(24));
        let (a, c) = order(a, c);
        let (b, d) = order(b, d);
        let (b, c) = order(b, c);

        // `sum` is this suit's entry plus those after it, so its low byte has their counts of
        // cards.
        let before = |ways: &ByCards<[u32; PATTERNS + 1]>, suit: usize, sum: usize| {
            ways[sum >> 4 & 0xf][sum & 0xf][suit >> 8] as usize
        };
        self.starts[(a + b + c + d) & 0xf]
            + before(&self.ways[4], a, a + b + c + d)
            + before(&self.ways[3], b, b + c + d)
            + before(&self.ways[2], c, c + d)
            + before(&self.ways[1], d, d)
    }

    /// The inverse of [`Self::number`]. Returns the leader's hand and the follower's.
    pub fn position(&self, number: usize) -> (Cards, Cards) {
        let cards = self.starts.partition_point(|&start| start <= number) - 1;
        let mut rest = (number - self.starts[cards]) as u32;
        let mut leader_left = cards;
        let mut follower_left = cards;
        let mut leader = 0;
        let mut follower = 0;
        for suits in (1..=4).rev() {
            let row = &self.ways[suits][leader_left][follower_left];
            let pattern = row.partition_point(|&before| before <= rest) - 1;
            let (of_leader, of_follower) = lengths(pattern);
            let in_play = (1 << (of_leader + of_follower)) - 1;
            rest -= row[pattern];
            leader_left -= of_leader;
            follower_left -= of_follower;
            leader = leader << 8 | pattern as u32 & in_play;
            follower = follower << 8 | !pattern as u32 & in_play;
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
