//! Finding an opponent, playing, and reading matches.

pub mod messages;
pub mod offers;
pub mod play;
pub mod read;
pub mod wire;
