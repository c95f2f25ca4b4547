//! The calendar's present.

use std::sync::{Arc, Mutex, PoisonError};

use jiff::{SignedDuration, Timestamp};

/// The clock that dates are read against. Time limits always use the real one.
///
/// Clones of a fixed clock move together.
#[derive(Clone, Debug, Default)]
pub struct Clock {
    fixed: Option<Arc<Mutex<Timestamp>>>,
}

impl Clock {
    /// The system's clock.
    pub fn system() -> Self {
        Self::default()
    }

    /// A clock that stands still until it is [advanced](Self::advance).
    pub fn fixed(now: Timestamp) -> Self {
        Self { fixed: Some(Arc::new(Mutex::new(now))) }
    }

    /// The present.
    pub fn now(&self) -> Timestamp {
        self.fixed_now().unwrap_or_else(Timestamp::now)
    }

    /// Moves a fixed clock. The system's is not affected.
    pub fn advance(&self, by: SignedDuration) {
        if let Some(now) = &self.fixed {
            let mut now = now.lock().unwrap_or_else(PoisonError::into_inner);
            *now = now.checked_add(by).unwrap_or(*now);
        }
    }

    pub(crate) fn fixed_now(&self) -> Option<Timestamp> {
        let now = self.fixed.as_ref()?;
        Some(*now.lock().unwrap_or_else(PoisonError::into_inner))
    }
}
