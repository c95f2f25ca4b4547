//! The HTTP API, accounts and web UI of Biseo. `docs/server.md` and `docs/api.md` describe them.
//!
//! A request passes `http::edge`, is given its `Caller`, and reaches a handler in `routes`. Whatever
//! changes data is a turn, which `turns` runs apart from the connection that asked for it.
//!
//! The `biseo` binary is this crate's only intended user: its Rust API is not promised.

mod accounts;
mod adk;
mod app;
mod data_folder;
mod http;
mod laya;
mod metrics;
mod preparation;
mod problem;
mod reload;
mod routes;
mod server;
mod settings;
mod takeover;
mod telemetry;
mod throttle;
mod timekeeping;
mod transfers;
mod turns;

pub use self::accounts::{Invitation, NewToken, NewUser, TokenInfo, UserChange, UserInfo, Users};
pub use self::data_folder::{added_examples, keep_report};
pub use self::preparation::Preparation;
pub use self::problem::Problem;
pub use self::reload::Reloader;
pub use self::server::{Server, Setup};
pub use self::settings::{LogFormat, Settings};
pub use self::telemetry::Telemetry;
