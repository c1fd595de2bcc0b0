//! Measures, curves and tests for times to an event, some of which are censored.
//!
//! At a tied time, events are taken to come before censorings. A higher risk means an earlier event.

mod brier;
mod concordance;
mod kaplan_meier;
mod log_rank;
mod pairs;

pub use brier::{brier_score, integrated_brier_score};
pub use concordance::{Concordance, harrell_c, pair_counts, uno_c};
pub use fs_data::Survival;
pub use kaplan_meier::{KaplanMeier, Step};
pub use log_rank::{LogRank, log_rank};
