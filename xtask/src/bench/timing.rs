//! The stopwatch. `rivals/timing.py` follows the same rule.

use std::hint::black_box;

use anyhow::Result;
use cpu_time::ProcessTime;

/// The seconds that a round lasts in a comparison.
const ROUND: f64 = 0.08;
const ROUNDS: usize = 3;
/// Work this slow is steady enough to be run once more at most, and work this much slower only once.
const SLOW: f64 = 0.3;
const VERY_SLOW: f64 = 2.0;

/// The CPU seconds of one call of `work`: after a call to warm up, the mean over the best of three rounds.
pub fn seconds<T>(work: impl FnMut() -> Result<T>) -> Result<f64> {
    seconds_in_rounds_of(ROUND, work)
}

pub fn seconds_in_rounds_of<T>(round: f64, mut work: impl FnMut() -> Result<T>) -> Result<f64> {
    let mut best = mean_over(0.0, &mut work)?;
    if best > VERY_SLOW {
        return Ok(best);
    }
    best = f64::INFINITY;
    for _ in 0..ROUNDS {
        best = best.min(mean_over(round, &mut work)?);
        if best > SLOW {
            break;
        }
    }
    Ok(best)
}

/// Calls `work` in growing batches, so that reading the clock costs next to nothing.
fn mean_over<T>(least_seconds: f64, work: &mut impl FnMut() -> Result<T>) -> Result<f64> {
    let (start, mut calls) = (ProcessTime::try_now()?, 0_u32);
    loop {
        for _ in 0..=calls / 4 {
            black_box(work()?);
            calls += 1;
        }
        let spent = start.try_elapsed()?.as_secs_f64();
        if spent >= least_seconds {
            return Ok(spent / f64::from(calls));
        }
    }
}
