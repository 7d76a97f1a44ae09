//! The durable job queue.

use strum::VariantArray;
use uuid::Uuid;

use super::{Conn, sql::sql, types::row};
use crate::{
    model::{Job, JobKind, Result},
    rules::Time,
};

/// Queues a job that the caller is about to run, in the transaction that makes it necessary. It
/// starts out leased for a few seconds, so that no other node runs it too.
pub fn enqueue(tx: &mut Conn, kind: JobKind, subject: Uuid, now: Time) -> Result<Job> {
    insert(tx, kind, subject, now, true)
}

/// Queues a job for any node to run from `due_at` on.
pub fn schedule(tx: &mut Conn, kind: JobKind, subject: Uuid, due_at: Time) -> Result<()> {
    insert(tx, kind, subject, due_at, false)?;
    Ok(())
}

/// Inserts a job, which replaces any with the same kind and subject.
fn insert(
    tx: &mut Conn,
    kind: JobKind,
    subject: Uuid,
    due_at: Time,
    is_leased: bool,
) -> Result<Job> {
    let generation = sql("INSERT INTO jobs (kind, subject, due_at, leased_until)
         VALUES ($1, $2, $3, CASE WHEN $4 THEN clock_timestamp() + interval '5 seconds' END)
         ON CONFLICT (kind, subject) DO UPDATE
         SET generation = DEFAULT, due_at = excluded.due_at, leased_until = excluded.leased_until
         RETURNING generation")
    .bind(kind.into_str())
    .bind(subject)
    .bind(due_at)
    .bind(is_leased)
    .row(tx)?;
    Ok(Job {
        kind,
        subject,
        generation,
        cursor: Uuid::nil(),
    })
}

pub fn cancel(tx: &mut Conn, kind: JobKind, subject: Uuid) -> Result<()> {
    sql("DELETE FROM jobs WHERE kind = $1 AND subject = $2")
        .bind(kind.into_str())
        .bind(subject)
        .run(tx)?;
    Ok(())
}

row! {
    struct JobRow {
        kind: JobKind,
        subject: Uuid,
        generation: Uuid,
        cursor: Uuid,
    }
}

/// Leases up to `limit` jobs that are due. A job whose node dies, or whose step fails, is taken
/// again when its lease runs out. Kinds that only a newer release knows are left alone.
pub fn lease_due(conn: &mut Conn, now: Time, limit: usize) -> Result<Vec<Job>> {
    let rows: Vec<JobRow> = sql("UPDATE jobs SET leased_until = clock_timestamp() + interval '10 seconds'
         WHERE (kind, subject) IN (
             SELECT kind, subject FROM jobs
             WHERE due_at <= $1 AND kind = ANY($2) AND (leased_until > clock_timestamp()) IS NOT TRUE
             ORDER BY due_at LIMIT $3 FOR NO KEY UPDATE SKIP LOCKED
         )
         RETURNING kind, subject, generation, cursor")
    .bind(now)
    .column(JobKind::VARIANTS, |kind| kind.into_str())
    .bind(limit as i64)
    .rows(conn)?;
    let job = |row: JobRow| Job {
        kind: row.kind,
        subject: row.subject,
        generation: row.generation,
        cursor: row.cursor,
    };
    Ok(rows.into_iter().map(job).collect())
}

/// Ends a job's lease, and makes its next step due at `due_at`.
pub fn reschedule(conn: &mut Conn, job: Job, due_at: Time) -> Result<()> {
    sql("UPDATE jobs SET due_at = $4, leased_until = NULL
         WHERE kind = $1 AND subject = $2 AND generation = $3")
    .bind(job.kind.into_str())
    .bind(job.subject)
    .bind(job.generation)
    .bind(due_at)
    .run(conn)?;
    Ok(())
}

pub fn set_cursor(conn: &mut Conn, job: Job, cursor: Uuid) -> Result<()> {
    sql("UPDATE jobs SET cursor = $3 WHERE kind = $1 AND subject = $2")
        .bind(job.kind.into_str())
        .bind(job.subject)
        .bind(cursor)
        .run(conn)?;
    Ok(())
}

/// Deletes a job that is done, unless it has been queued again since. Returns whether it did.
pub fn finish(conn: &mut Conn, job: Job) -> Result<bool> {
    let deleted = sql("DELETE FROM jobs WHERE kind = $1 AND subject = $2 AND generation = $3")
        .bind(job.kind.into_str())
        .bind(job.subject)
        .bind(job.generation)
        .run(conn)?;
    Ok(deleted == 1)
}
