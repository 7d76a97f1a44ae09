//! The append-only log of what moderators and the operator have done.

use uuid::Uuid;

use crate::{
    model::{AccountId, Action, ActionKind, Authority, Page, Paging, Result},
    rules::Time,
    store::{
        Conn,
        sql::{Sql, sql},
        types::row,
    },
};

pub fn append(tx: &mut Conn, action: Action) -> Result<()> {
    sql("INSERT INTO moderation_log VALUES ($1, $2, $3, $4, $5, $6, $7, $8)")
        .bind(action.id)
        .bind(action.at)
        .bind(action.by.moderator)
        .bind(action.kind.into_str())
        .bind(action.by.reason)
        .bind(action.player)
        .bind(action.subject)
        .bind(action.time)
        .run(tx)?;
    Ok(())
}

row! {
    struct ActionRow {
        id: Uuid,
        at: Time,
        moderator: Option<AccountId>,
        kind: ActionKind,
        reason: Option<String>,
        player: Option<AccountId>,
        subject: Option<Uuid>,
        time: Option<Time>,
    }
}

/// All actions, newest first.
pub fn list(conn: &mut Conn, paging: &Paging) -> Result<Page<Action>> {
    let query = sql(
        "SELECT id, at, moderator, action, reason, player, subject, time FROM moderation_log
         WHERE id < $1 ORDER BY id DESC LIMIT $2",
    );
    page(conn, query, paging)
}

/// The actions that concern a player, newest first.
pub fn of_player(conn: &mut Conn, player: AccountId, paging: &Paging) -> Result<Page<Action>> {
    let query = sql(
        "SELECT id, at, moderator, action, reason, player, subject, time FROM moderation_log
         WHERE player = $1 AND id < $2 ORDER BY id DESC LIMIT $3",
    );
    page(conn, query.bind(player), paging)
}

/// The reason given for the latest action of a kind against a player. It is empty if there was none.
pub fn latest_reason(conn: &mut Conn, player: AccountId, kind: ActionKind) -> Result<String> {
    sql("SELECT coalesce((
             SELECT reason FROM moderation_log WHERE player = $1 AND action = $2 ORDER BY id DESC LIMIT 1
         ), '')")
    .bind(player)
    .bind(kind.into_str())
    .row(conn)
}

fn page(conn: &mut Conn, query: Sql, paging: &Paging) -> Result<Page<Action>> {
    let rows: Vec<ActionRow> = query
        .bind(paging.after()?.unwrap_or(Uuid::max()))
        .bind(i64::from(paging.rows()))
        .rows(conn)?;
    Ok(paging.page(rows, |row| row.id).map(|row| Action {
        id: row.id,
        at: row.at,
        by: Authority {
            moderator: row.moderator,
            reason: row.reason,
        },
        kind: row.kind,
        player: row.player,
        subject: row.subject,
        time: row.time,
    }))
}
