//! The shipped agents, through the library's public API.

mod calendar_files;
mod leave_balance;
mod leave_decisions;
mod leave_requests;
mod mail;
mod meetings;
mod office;
mod open_meteo;
mod reminders;
mod repeats;
mod rule_book;
mod schedule;
mod staff_files;
mod suites;
mod weather;
