//! Grey wolves with velocities: the leaders' candidates pull on a wolf as in a particle swarm.
//!
//! `binary=true` is the form of Al-Tashi et al. (2019), whose OR favours large subsets. Both sources reuse
//! some of their random draws; we draw afresh.

use super::prelude::*;
use crate::Transfer::Steep;
use crate::blocks::wolves::{Leaders, Pack};
use crate::lanes::Lanes;

optimizer! {
    name: "gwo-pso",
    citation: "Singh and Singh (2017), J. Applied Mathematics; binary: Al-Tashi et al. (2019), IEEE Access 7",
    reconstruction: false,
    /// Grey wolf optimiser with particle velocities
    pub struct GwoPso {
        /// number of agents
        population: usize = 20 => agents(3),
        /// use the binary form
        binary: bool = false => FLAG,
    }
}

impl Optimizer for GwoPso {
    fn run(&self, search: &mut Search<'_>, rng: &mut Random) -> Result<(), Stop> {
        self.check()?;
        let mut pack = Pack::new(self.population, search, rng)?;
        let mut velocities = vec![Position::zeros(search.dimension()); self.population];
        for velocity in &mut velocities {
            update!(*velocity, rng, |_, at| 0.3 * at.normal());
        }
        let inertia = 0.5 + rng.unit() / 2.0;
        let (n_bits, bits) = (if self.binary { search.n_bits() } else { 0 }, search.encoding().bit_values());
        loop {
            let a = 2.0 - 2.0 * search.next_iteration()?;
            let chase = Chase { leaders: &pack.leaders, a, inertia, binary: self.binary, n_bits, bits };
            for (wolf, velocity) in pack.wolves.iter_mut().zip(&mut velocities) {
                update!(wolf.position, rng, |x, at| chase.moved(x, velocity, &mut at));
            }
            pack.review(search)?;
        }
    }

    fn encoding(&self) -> Encoding {
        if self.binary { Encoding::BITS } else { Encoding::THRESHOLD }
    }
}

/// What the moves of one iteration share.
struct Chase<'a> {
    leaders: &'a Leaders,
    a: f32,
    inertia: f32,
    binary: bool,
    /// How many of the first coordinates follow the binary form, and their values for off and on.
    n_bits: usize,
    bits: Bounds,
}

impl Chase<'_> {
    /// Updates a wolf's velocity, and returns where the wolf goes from `x`.
    #[inline(always)]
    fn moved<S: Simd>(&self, x: f32x16<S>, velocity: &mut Position, at: &mut Lanes<S>) -> f32x16<S> {
        let (is_bit, on, off) =
            (at.among_first(self.n_bits), at.all(self.bits.upper), at.all(self.bits.lower));
        let (mut pull, mut total) = (at.all(0.0), at.all(0.0));
        for leader in &self.leaders.0 {
            let l = at.of(&leader.position);
            let step = -self.a * at.signed() * (0.5 * l - self.inertia * x).abs();
            let mut candidate = l + step;
            if self.binary {
                let bit = at.unit().simd_lt(Steep.of(step)).select(on, l);
                candidate = is_bit.select(bit, candidate);
            }
            pull += 0.5 * at.unit() * (candidate - x);
            total += candidate;
        }
        let v = self.inertia * (at.of(velocity) + pull);
        at.store(v, velocity);
        if !self.binary {
            return x + v;
        }
        let bit = at.unit().simd_lt(Steep.of(total / 3.0) + v).select(on, off);
        is_bit.select(bit, x + v)
    }
}
