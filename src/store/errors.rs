//! Converts Diesel's errors into ours.

use diesel::result::{DatabaseErrorInformation, DatabaseErrorKind, Error as DieselError};

use crate::model::Error;

const DISK_FULL: &str = "53100";

/// The SQLSTATE classes of failures that may pass: connection, transaction state, rollback,
/// resources, locks, shutdown or cancellation, and I/O.
const TEMPORARY_CLASSES: [&str; 7] = ["08", "25", "40", "53", "55", "57", "58"];

impl From<DieselError> for Error {
    fn from(error: DieselError) -> Self {
        match error {
            DieselError::DatabaseError(kind, info) => from_postgres(kind, info.as_ref()),
            DieselError::BrokenTransactionManager => Self::unavailable(error),
            _ => Self::internal(error),
        }
    }
}

fn from_postgres(kind: DatabaseErrorKind, info: &dyn DatabaseErrorInformation) -> Error {
    if matches!(kind, DatabaseErrorKind::UniqueViolation)
        && info.constraint_name() == Some("accounts_name_key_key")
    {
        return Error::UsernameTaken;
    }
    // Only the message is kept, because an error's detail can quote a row and with it a secret.
    let message = info.message().trim();
    // An error without a SQLSTATE comes from libpq, which means that the connection failed.
    let Some(state) = info.sqlstate().map(|state| state.to_string()) else {
        return Error::unavailable(message);
    };
    if state == DISK_FULL {
        Error::DiskFull
    } else if TEMPORARY_CLASSES.contains(&&state[..2]) {
        Error::unavailable(message)
    } else {
        Error::internal(message)
    }
}
