//! Remote model providers for Biseo.
