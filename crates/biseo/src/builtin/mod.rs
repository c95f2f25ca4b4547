//! The tools behind import and undo. No model is offered them, but they plan like any other, so
//! previews, receipts and a collection's checks cover them too.

mod import;
mod undo;

pub(crate) use self::import::{IMPORT, Import};
pub(crate) use self::undo::{UNDO, Undo};
use crate::Tool;

pub(crate) fn tool(name: &str) -> Option<Tool> {
    match name {
        IMPORT => Some(Tool::new(IMPORT, "Store the rows of a file.", import::plan).all_users()),
        UNDO => Some(Tool::new(UNDO, "Reverse a receipt.", undo::plan)),
        _ => None,
    }
}
