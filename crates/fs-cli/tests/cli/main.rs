//! The real binary, run as users run it.

mod commands;
mod manual;
mod select;
mod support;
