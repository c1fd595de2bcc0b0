//! The leaders and the hunt of the grey wolf optimiser (Mirjalili, Mirjalili and Lewis 2014).

use fs_core::simd::*;

use crate::lanes::{Lanes, update};
use crate::{Agent, Random, Search, Stop};

/// The three best positions seen so far, best first, and the earlier first on ties.
///
/// The authors' code overwrites a leader that is beaten; their paper demotes it, and so do we.
pub struct Leaders(pub [Agent; 3]);

impl Leaders {
    fn among(wolves: &[Agent]) -> Self {
        let unproven = Agent { fitness: f64::INFINITY, ..wolves[0].clone() };
        let mut leaders = Self([unproven.clone(), unproven.clone(), unproven]);
        leaders.consider(wolves);
        leaders
    }

    pub fn consider(&mut self, wolves: &[Agent]) {
        for wolf in wolves {
            if let Some(rank) = self.0.iter().position(|leader| wolf.fitness < leader.fitness) {
                self.0[rank..].rotate_right(1);
                self.0[rank].clone_from(wolf);
            }
        }
    }

    /// Where each leader would send a wolf at `x`: `P - A |C P - x|`, eq. 3.5 and 3.6.
    #[inline(always)]
    pub fn candidates<S: Simd>(&self, x: f32x16<S>, a: f32, at: &mut Lanes<S>) -> [f32x16<S>; 3] {
        let mut candidates = [x; 3];
        for (candidate, leader) in candidates.iter_mut().zip(&self.0) {
            let p = at.of(&leader.position);
            *candidate = p - a * at.signed() * (2.0 * at.unit() * p - x).abs();
        }
        candidates
    }
}

/// Wolves and their leaders.
pub struct Pack {
    pub wolves: Vec<Agent>,
    pub leaders: Leaders,
}

impl Pack {
    pub fn new(size: usize, search: &mut Search<'_>, rng: &mut Random) -> Result<Self, Stop> {
        let wolves = search.random_population(size, rng)?;
        Ok(Self { leaders: Leaders::among(&wolves), wolves })
    }

    /// Starts an iteration, moves every wolf to the mean of its candidates (eq. 3.7), and scores it.
    pub fn hunt(&mut self, search: &mut Search<'_>, rng: &mut Random) -> Result<(), Stop> {
        let a = 2.0 - 2.0 * search.next_iteration()?;
        for wolf in &mut self.wolves {
            update!(wolf.position, rng, |x, at| {
                let [x1, x2, x3] = self.leaders.candidates(x, a, &mut at);
                (x1 + x2 + x3) * (1.0 / 3.0)
            });
        }
        self.review(search)
    }

    /// Scores the wolves, and promotes the best.
    pub fn review(&mut self, search: &mut Search<'_>) -> Result<(), Stop> {
        search.evaluate_all(&mut self.wolves)?;
        self.leaders.consider(&self.wolves);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use fs_core::Seed;

    use super::*;
    use crate::lanes::upcoming_draws;

    #[test]
    fn leaders_are_the_three_best_and_the_earlier_wins_a_tie() {
        let mut leaders = Leaders::among(&[Agent::at(0.1, 5.0), Agent::at(0.2, 3.0), Agent::at(0.3, 4.0)]);
        leaders.consider(&[Agent::at(0.4, 1.0), Agent::at(0.5, 3.0), Agent::at(0.6, 9.0)]);
        assert_eq!(leaders.0.map(|leader| leader.position[0]), [0.4, 0.2, 0.5]);
    }

    #[test]
    fn a_candidate_follows_the_papers_equation() {
        let leaders = Leaders::among(&[Agent::at(0.9, 1.0), Agent::at(0.6, 2.0), Agent::at(0.2, 3.0)]);
        let (mut wolf, a, rng) = (Agent::at(0.4, 9.0), 1.5, &mut Random::new(Seed(1)));
        let [_, _, r1, r2] = upcoming_draws(rng);
        update!(wolf.position, rng, |x, at| leaders.candidates(x, a, &mut at)[1]);
        let by_hand = 0.6 - (2.0 * a * r1 - a) * (2.0 * r2 * 0.6 - 0.4).abs();
        approx::assert_abs_diff_eq!(wolf.position[0], by_hand, epsilon = 1e-6);
    }
}
