//! Threads for the methods in which each move waits for the last one's fitness.
//!
//! Most moves fail, and so leave the next ones as they would have been anyway. A few turns are therefore
//! rehearsed on a copy of the optimiser's state, and the candidates that they meet are scored together into
//! the cache. The real turns follow and mostly find their fitnesses there. A wrong guess costs only time.

use std::time::Duration;

use super::Search;
use crate::{Random, Stop};

/// Scoring ahead pays if an evaluation takes longer than it does to wake the threads...
const WAKING: Duration = Duration::from_micros(100);
/// ...and to copy a usual population, which takes this long for each coordinate.
const COPYING: Duration = Duration::from_nanos(40);
/// Guesses further ahead than this are too seldom right.
const MOST_TURNS_AHEAD: usize = 8;

impl Search<'_> {
    /// Calls `turn` with each index below `count` in order. All that a turn changes must be in `state`.
    pub(crate) fn take_turns<State: Clone>(
        &mut self,
        count: usize,
        state: &mut State,
        rng: &mut Random,
        turn: impl Fn(&mut State, usize, &mut Search<'_>, &mut Random) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let ahead = self.turns_ahead();
        for index in 0..count {
            if ahead > 1 && index % ahead == 0 && index + 1 < count {
                let (mut state, mut rng) = (state.clone(), rng.clone());
                let mut upcoming = index..count.min(index + ahead);
                self.rehearse(&mut |search| {
                    upcoming.try_for_each(|index| turn(&mut state, index, search, &mut rng))
                })?;
            }
            turn(state, index, self, rng)?;
        }
        Ok(())
    }

    /// How many turns to score together.
    fn turns_ahead(&self) -> usize {
        if !self.evaluator.caching {
            return 1;
        }
        let overhead = WAKING + COPYING * self.dimension() as u32;
        self.evaluator.scorer.threads_for_guesses(overhead).min(MOST_TURNS_AHEAD)
    }

    /// Runs `turns` on guessed fitnesses, undoes them, and caches the true fitnesses of their candidates.
    fn rehearse(&mut self, turns: &mut dyn FnMut(&mut Self) -> Result<(), Stop>) -> Result<(), Stop> {
        let before = (self.decoder.clone(), self.best.clone(), self.evaluator.meter);
        self.evaluator.foreseen = Some(Vec::new());
        // If they run out of budget, the real turns will say so.
        turns(self).ok();
        (self.decoder, self.best, self.evaluator.meter) = before;
        self.evaluator.score_foreseen()
    }
}
