//! Tests of cleaning and reading, through the public API.

mod cleaning;
mod mailbox;
mod properties;
mod reading;
