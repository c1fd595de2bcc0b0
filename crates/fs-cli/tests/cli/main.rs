//! The real binary, run as users run it.

mod commands;
mod select;
mod support;
