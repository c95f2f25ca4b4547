//! Who is asking.

use biseo_core::record::Identity;
use jiff::tz::TimeZone;

use crate::Language;

/// A user, as the calling program vouches for them. No model has a say in it (P7).
#[derive(Clone, Debug)]
pub struct User {
    pub(crate) identity: Identity,
    pub(crate) zone: Option<TimeZone>,
    pub(crate) language: Option<Language>,
}

impl User {
    /// A user with no roles, in the system's time zone, answered in the language of each message.
    pub fn new(name: impl Into<String>) -> Self {
        let identity = Identity { name: name.into(), roles: Vec::new() };
        Self { identity, zone: None, language: None }
    }

    /// Adds a role, which collections may grant access to.
    pub fn role(mut self, role: impl Into<String>) -> Self {
        self.identity.roles.push(role.into());
        self
    }

    /// The zone that the user's dates are in.
    pub fn zone(mut self, zone: TimeZone) -> Self {
        self.zone = Some(zone);
        self
    }

    /// The language of replies, whatever the message's.
    pub fn language(mut self, language: Language) -> Self {
        self.language = Some(language);
        self
    }

    /// The user's name.
    pub fn name(&self) -> &str {
        &self.identity.name
    }
}
