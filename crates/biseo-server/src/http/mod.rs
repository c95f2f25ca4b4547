//! What all routes have in common: who is calling, how input is read, and how answers are written.

mod caller;
mod cookies;
pub(crate) mod edge;
mod input;
mod list;
pub(crate) mod openapi;
mod output;
mod stream;

pub(crate) use self::caller::{Admin, Author, Caller, Via, check_csrf};
pub(crate) use self::cookies::{cookie_of, set_cookie};
pub(crate) use self::input::{Address, Body, Delivery, JsonText, Key, Path, Query, Upload};
pub(crate) use self::list::{List, Order, PageQuery, cursor};
pub(crate) use self::output::{Created, WithHeader, detail_of};
pub(crate) use self::stream::{Streamable, follow_session, stream_place, turn_answer};
