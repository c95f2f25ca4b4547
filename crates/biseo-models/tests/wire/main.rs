//! `openai-chat` against a loopback server that plays scripted bytes.

mod failures;
mod replies;
mod requests;
mod server;
