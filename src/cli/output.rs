//! What subcommands print.

use std::io::Write;

use anyhow::Result;

use crate::model;

/// Prints to standard output. A closed pipe, as when the reader is `head`, is not an error.
pub fn print(text: impl std::fmt::Display) -> Result<()> {
    match write!(std::io::stdout(), "{text}") {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

/// Converts an error of the lower layers, using the cause that API clients are not shown.
pub fn for_operator(error: model::Error) -> anyhow::Error {
    anyhow::anyhow!(error.cause())
}
