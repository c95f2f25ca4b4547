//! The tool attribute of Biseo.
