//! Grey wolves with velocities: the leaders' candidates pull on a wolf as in a particle swarm.
//!
//! `binary=true` is the form of Al-Tashi et al. (2019), whose OR favours large subsets. Both sources reuse some
//! of their random draws; we draw afresh.

use super::prelude::*;
use crate::Transfer::Steep;
use crate::blocks::wolves::Leaders;

pub(super) const ENTRY: Entry<dyn Optimizer> = Entry {
    name: "gwo-pso",
    summary: "Grey wolf optimiser with particle velocities",
    citation: "Singh and Singh (2017); binary form: Al-Tashi et al. (2019)",
    reconstruction: false,
    params: with_encoding![population("20"), Param::new("binary", "false", "use the binary form")],
    build: |params| {
        let gwo_pso = GwoPso { population: population_of(params, 3)?, binary: params.flag("binary")? };
        Encoding::configure(params, gwo_pso)
    },
};

struct GwoPso {
    population: usize,
    binary: bool,
}

impl Optimizer for GwoPso {
    fn run(&self, search: &mut Search<'_>, rng: &mut Random) -> Result<(), Stop> {
        let mut wolves = search.random_population(self.population, rng)?;
        let mut leaders = Leaders::among(&wolves);
        let mut velocities = vec![Position::zeros(search.dimension()); wolves.len()];
        for velocity in &mut velocities {
            update!(*velocity, rng, |_, at| 0.3 * at.normal());
        }
        let inertia = 0.5 + rng.unit() / 2.0;
        let n_bits = if self.binary { search.n_bits() } else { 0 };
        loop {
            let a = 2.0 - 2.0 * search.next_iteration()?;
            for (wolf, velocity) in wolves.iter_mut().zip(&mut velocities) {
                update!(wolf.position, rng, |x, at| {
                    let (is_bit, on, off) = (at.among_first(n_bits), at.all(1.0), at.all(0.0));
                    let (mut pull, mut total) = (off, off);
                    for leader in &leaders.0 {
                        let l = at.of(&leader.position);
                        let step = -a * at.signed() * (0.5 * l - inertia * x).abs();
                        let mut y = l + step;
                        if self.binary {
                            y = is_bit.select(at.unit().simd_lt(Steep.of(step)).select(on, l), y);
                        }
                        pull += 0.5 * at.unit() * (y - x);
                        total += y;
                    }
                    let v = inertia * (at.of(velocity) + pull);
                    at.store(v, velocity);
                    if self.binary {
                        is_bit.select(at.unit().simd_lt(Steep.of(total / 3.0) + v).select(on, off), x + v)
                    } else {
                        x + v
                    }
                });
            }
            leaders.review(&mut wolves, search)?;
        }
    }

    fn encoding(&self) -> Encoding {
        if self.binary { Encoding::BITS } else { Encoding::THRESHOLD }
    }
}
