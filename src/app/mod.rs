//! The state that one process keeps in memory: threads, caches, subscribers and limits.
//!
//! None of it is authoritative. Any node may serve any request, and may die at any time.

mod cache;
mod executor;
mod limits;
mod live;
mod liveness;
mod metrics;
mod node;
mod sandbox;

pub use cache::VerifiedToken;
pub use executor::{QueueLimits, Workers};
pub use limits::{Charge, Permit, RateLimit};
pub use live::{Form, Rendered, Signal, Subscription, Update};
pub use liveness::{Arrival, declare_rewind};
pub use metrics::{Gauge, RequestLabels};
pub use node::{App, Parts};
pub use sandbox::Sandbox;
