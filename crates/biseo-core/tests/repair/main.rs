//! Model output is repaired where it has one reading, and sent back otherwise.

mod cases;
mod properties;
mod schemas;
