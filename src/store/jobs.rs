//! The durable job queue.

use strum::VariantArray;
use uuid::Uuid;

use super::{Conn, sql::sql, types::row};
use crate::{
    model::{Job, JobKind, Result},
    rules::Time,
};

/// Queues a job, or queues it anew if it is there already. Call this in the transaction that makes
/// the job necessary.
///
/// The job starts out leased for a few seconds, in which the caller can run it without another node
/// doing the same.
pub fn enqueue(tx: &mut Conn, kind: JobKind, subject: Uuid, due_at: Time) -> Result<Job> {
    let generation = sql("INSERT INTO jobs (kind, subject, due_at, leased_until)
         VALUES ($1, $2, $3, clock_timestamp() + interval '5 seconds')
         ON CONFLICT (kind, subject) DO UPDATE
         SET generation = DEFAULT, due_at = excluded.due_at, leased_until = excluded.leased_until
         RETURNING generation")
    .bind(kind.into_str())
    .bind(subject)
    .bind(due_at)
    .row(tx)?;
    Ok(Job {
        kind,
        subject,
        generation,
    })
}

row! {
    struct JobRow {
        kind: JobKind,
        subject: Uuid,
        generation: Uuid,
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
         RETURNING kind, subject, generation")
    .bind(now)
    .column(JobKind::VARIANTS, |kind| kind.into_str())
    .bind(limit as i64)
    .rows(conn)?;
    let job = |row: JobRow| Job {
        kind: row.kind,
        subject: row.subject,
        generation: row.generation,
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

/// Deletes a job that is done, unless it has been queued again since.
pub fn finish(conn: &mut Conn, job: Job) -> Result<()> {
    sql("DELETE FROM jobs WHERE kind = $1 AND subject = $2 AND generation = $3")
        .bind(job.kind.into_str())
        .bind(job.subject)
        .bind(job.generation)
        .run(conn)?;
    Ok(())
}
