//! A context outside any turn, for views and files. Nothing that it stages is kept.

use std::sync::Arc;

use biseo_core::event::Request;
use biseo_core::store::SessionKey;
use jiff::tz::TimeZone;

use super::Scene;
use crate::agent::LoadedAgent;
use crate::{Effect, Language, Read, Runtime, User};

impl Runtime {
    pub(crate) fn look(&self, agent: &Arc<LoadedAgent>, user: &User, all_users: bool) -> Read {
        let zone = user.zone.clone().unwrap_or_else(TimeZone::system);
        let request = Request {
            id: 0,
            user: user.identity.clone(),
            asked_at: self.clock().now().to_zoned_datetime(zone),
            language: user.language.unwrap_or(Language::English),
            model: String::new(),
            folder: None,
            read_only: true,
            approved: false,
            records_per_session: false,
        };
        let scene = Scene {
            store: self.store().clone(),
            agent: agent.clone(),
            clock: self.clock().clone(),
            embedding: self.settings().embedding.clone(),
            stubs: self.settings().hosting.stubs.clone(),
            predictor: self.predictor(agent, Default::default()),
            may_run_again: false,
            session: SessionKey {
                agent: agent.name.clone(),
                user: user.name().into(),
                id: String::new(),
            },
            request,
            seed: String::new(),
            effect: Effect::Read,
            as_administrator: false,
            time_allowed: agent.limits.tool_time,
            records_session: String::new(),
            state: Default::default(),
        };
        Read::new(scene, all_users)
    }
}
