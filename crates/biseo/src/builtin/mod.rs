//! The tools behind import, undo and new state. No model is offered them, but they plan like any
//! other, so previews, receipts and a collection's checks cover them too.

mod import;
mod state;
mod undo;

use biseo_core::event::{IMPORT, SET_DOCUMENT, SET_STATE, UNDO};
use biseo_core::record::Identity;
use biseo_core::store::CheckedCall;

pub(crate) use self::import::Import;
pub(crate) use self::state::SetState;
pub(crate) use self::undo::Undo;
use crate::agent::LoadedAgent;
use crate::{Scope, Tool};

/// The role that goes beyond a user's own rights in an import or a state upload.
pub const ADMIN: &str = "admin";

/// Whether a call comes from whoever runs the store, rather than from one of its users.
pub(crate) fn is_administrators(call: &CheckedCall) -> bool {
    // `own_rights` is left out of the stored call when it is false.
    call.direct && [IMPORT, SET_DOCUMENT].contains(&&*call.tool) && call.args["own_rights"] != true
}

/// The tool for a direct call, with the access that `user` has today.
pub(crate) fn tool(call: &CheckedCall, user: &Identity, agent: &LoadedAgent) -> Option<Tool> {
    match call.tool.as_str() {
        IMPORT => {
            let tool = Tool::new(IMPORT, "Store the rows of a file.", import::plan);
            let collection = agent.collection(call.args["collection"].as_str()?);
            let is_shared = collection.is_ok_and(|it| it.access.scope == Scope::Shared);
            let as_admin = is_shared && user.roles.iter().any(|role| role == ADMIN);
            Some(if is_administrators(call) || as_admin { tool.all_users() } else { tool })
        }
        SET_DOCUMENT => {
            let tool = crate::documents::direct();
            Some(if is_administrators(call) { tool.all_users() } else { tool })
        }
        SET_STATE => Some(Tool::new(SET_STATE, "Replace the state.", state::plan)),
        UNDO => Some(Tool::new(UNDO, "Reverse a receipt.", undo::plan)),
        biseo_core::memory::EDIT => Some(crate::memory::tools::direct()),
        _ => None,
    }
}
