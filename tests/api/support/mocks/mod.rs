//! Mocks of webhook receivers and push providers. Each serves on loopback, on a thread of its own,
//! until dropped.

mod apns;
mod browser;
mod fcm;
mod keys;
mod providers;
mod receiver;
mod server;
mod tls;

pub use browser::Browser;
pub use providers::{Providers, Push};
pub use receiver::Receiver;
pub use server::{Answer, Request};
pub use tls::Authority;
