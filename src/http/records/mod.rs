//! Past matches, and the statistics and reviews that follow from them.

pub mod analysis;
mod cut;
pub mod formats;
pub mod insights;
pub mod plays;
pub mod read;
pub mod stats;
pub mod wire;

/// A cell of a CSV file, which is empty for `None`.
fn cell(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}
