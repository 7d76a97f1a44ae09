//! What subcommands print.

use std::io::Write;

use anyhow::Result;

/// Prints to standard output. A closed pipe, as when the reader is `head`, is not an error.
pub fn print(text: impl std::fmt::Display) -> Result<()> {
    match write!(std::io::stdout(), "{text}") {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}
