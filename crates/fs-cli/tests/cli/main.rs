//! The real binary, run as users run it.

mod cohorts;
mod commands;
mod experiments;
mod manual;
mod nothing_lost;
mod predict;
mod select;
mod slurm;
mod stored;
mod support;
mod validate;
