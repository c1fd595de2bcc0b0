//! What callers ask to have minimised, and what they get back.

mod continuous;
mod objective;
mod subset;

pub use continuous::{ContinuousProblem, Minimum};
pub use objective::{Objective, Worker};
pub use subset::{Solution, SubsetProblem};
