//! What subcommands print.

use std::io::Write;

use anyhow::Result;

use crate::model;

/// Prints to standard output. A reader that has had enough, such as `head`, is no error.
pub fn say(text: impl std::fmt::Display) -> Result<()> {
    match write!(std::io::stdout(), "{text}") {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

/// An error of the layers below, in the words that are meant for an operator.
pub fn explain(error: model::Error) -> anyhow::Error {
    anyhow::anyhow!(error.cause())
}
