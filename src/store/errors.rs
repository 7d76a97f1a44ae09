//! What a database error means to a caller.

use diesel::result::{DatabaseErrorKind, Error as DieselError};

use crate::model::Error;

pub const DISK_FULL: &str = "the database's disk is full";

pub fn is_disk_full(error: &Error) -> bool {
    matches!(error, Error::Unavailable { cause } if cause == DISK_FULL)
}

impl From<DieselError> for Error {
    fn from(error: DieselError) -> Self {
        // Only the message is kept: an error's detail can quote a row, and with it a secret.
        match error {
            DieselError::DatabaseError(kind, info) => {
                // Connection, transaction state, rollback, resources, locks, shutdown or cancel, and I/O.
                const PASSING: [&str; 7] = ["08", "25", "40", "53", "55", "57", "58"];
                match (kind, info.sqlstate().map(|state| state.to_string())) {
                    (DatabaseErrorKind::UniqueViolation, _)
                        if info.constraint_name() == Some("accounts_name_key_key") =>
                    {
                        Self::UsernameTaken
                    }
                    (_, Some(state)) if state == "53100" => Self::unavailable(DISK_FULL),
                    (_, Some(state)) if !PASSING.contains(&&state[..2]) => {
                        Self::internal(info.message().trim())
                    }
                    _ => Self::unavailable(info.message().trim()),
                }
            }
            DieselError::BrokenTransactionManager => Self::unavailable(error),
            _ => Self::internal(error),
        }
    }
}
