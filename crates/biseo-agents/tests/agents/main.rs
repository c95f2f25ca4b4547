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

#[path = "../../../biseo-store/tests/place/mod.rs"]
mod place;

fn empty_store() -> biseo::Store {
    let place = place::of(tempfile::tempdir().unwrap().path());
    if biseo::host::is_url(&place) { biseo::Store::open(place) } else { biseo::Store::in_memory() }
        .unwrap()
}
