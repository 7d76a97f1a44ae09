//! The outcome of one attempt at a delivery.

use std::time::Duration;

/// How an attempt ended. A webhook's owner can read `error`, so it must hold no secret, no IP
/// address and no free text from the reply.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Attempt {
    /// The receiver accepted the notice. The endpoint's next delivery must wait at least `pause`.
    Delivered { pause: Duration },
    /// The attempt should be retried, but no sooner than `retry_after`, which is at most a day.
    Failed {
        error: String,
        retry_after: Option<Duration>,
    },
    /// This notice must wait for `by`. The endpoint's other notices may be sent meanwhile.
    Postponed { error: String, by: Duration },
    /// The receiver will never accept this notice, but the endpoint is still valid.
    Rejected { error: String },
    /// The endpoint no longer exists.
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
