//! Puts functions in front of those with which Postgres tells the time, so that a test can step its clock.

use super::connect;

const FUNCTIONS: &str = "
    CREATE SCHEMA skew CREATE TABLE clock (seconds bigint);
    INSERT INTO skew.clock VALUES (0);
    CREATE FUNCTION skew.statement_timestamp() RETURNS timestamptz LANGUAGE sql STABLE
    RETURN pg_catalog.statement_timestamp() + (TABLE skew.clock) * interval '1 second';
    CREATE FUNCTION skew.clock_timestamp() RETURNS timestamptz LANGUAGE sql
    RETURN pg_catalog.clock_timestamp() + (TABLE skew.clock) * interval '1 second';
    CREATE FUNCTION skew.now() RETURNS timestamptz LANGUAGE sql STABLE
    RETURN pg_catalog.now() + (TABLE skew.clock) * interval '1 second';
    DO $$ BEGIN
        EXECUTE format('ALTER DATABASE %I SET search_path = public, skew, pg_catalog', current_database());
    END $$";

/// Only connections that open afterwards use the functions.
pub fn install(url: &str) {
    connect(url).batch_execute(FUNCTIONS).unwrap();
}

/// Makes the clock wrong by this many seconds.
pub fn set(url: &str, seconds: i64) {
    let step = format!("UPDATE skew.clock SET seconds = {seconds}");
    connect(url).batch_execute(&step).unwrap();
}
