//! Accounts: signing in, tokens, passwords, blocks, bans and erasure.

pub mod authentication;
pub mod blocks;
pub mod export;
pub mod logins;
pub mod operator;
mod passwords;
pub mod players;
pub mod profile;
pub mod removal;
pub mod revocation;
pub mod settings;
pub mod tokens;
pub mod vacation;
