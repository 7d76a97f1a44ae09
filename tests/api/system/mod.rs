//! Tests that need more than Postgres: nginx, curl, jq, Python and Node. `scripts/test` installs
//! those and runs them.

mod clients;
mod docs;
mod examples;
mod nginx;
mod sign_in;
mod web_push;
