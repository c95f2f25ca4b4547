//! The SQLite store of Biseo.
