//! What the leave desk keeps and the schedule agent reads too: staff, days off and holidays.

mod directory;
mod employee;
mod holidays;
mod request;

pub(crate) use self::directory::{Colleague, Directory, Named, is_oneself};
pub(crate) use self::employee::Employee;
pub(crate) use self::holidays::{Calendar, Holiday, each_day};
pub(crate) use self::request::{Days, LeaveRequest, Part, Status};

/// The agent that keeps these records.
pub(crate) const KEEPER: &str = "leave";
