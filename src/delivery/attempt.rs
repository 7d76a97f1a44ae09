//! The outcome of one attempt at a delivery.

use std::time::Duration;

/// How an attempt ended. A webhook's owner reads `error`, so it holds no secret, no address and
/// none of the reply's own text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Attempt {
    /// `pause` is the least time before this endpoint's next delivery.
    Delivered { pause: Duration },
    /// Worth another try, but no sooner than `retry_after`, which is at most a day.
    Failed {
        error: String,
        retry_after: Option<Duration>,
    },
    /// Only this notice must wait that long, and others may go meanwhile.
    Postponed { error: String, by: Duration },
    /// This notice will never be taken, but the endpoint stays.
    Rejected { error: String },
    /// The endpoint is no more.
    Gone { error: String },
}

impl Attempt {
    pub(super) const DELIVERED: Self = Self::Delivered {
        pause: Duration::ZERO,
    };

    pub(super) fn failed(error: impl Into<String>) -> Self {
        Self::Failed {
            error: error.into(),
            retry_after: None,
        }
    }
}
