//! The agents that ship with Biseo.
