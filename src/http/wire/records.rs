//! Records of finished matches.

use serde::Serialize;
use utoipa::ToSchema;

use super::{events::Event, matches::Match};
use crate::model;

/// A finished match, whole. `preference check` proves one without the server.
#[derive(Serialize, ToSchema)]
pub struct Record {
    /// Grows in the order in which matches finish, with gaps.
    sequence: i64,
    r#match: Match,
    events: Vec<Event>,
}

impl From<model::Record> for Record {
    fn from(record: model::Record) -> Self {
        let events = record.events.into_iter().map(Event::from).collect();
        Self {
            sequence: record.sequence,
            r#match: (&record.view).into(),
            events,
        }
    }
}
