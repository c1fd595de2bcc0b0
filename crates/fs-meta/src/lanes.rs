//! Equations over whole positions, sixteen coordinates at a time.

use fs_core::math::{cos_turns, exp, ln};
use fs_core::simd::*;

use crate::mask::Mask;
use crate::{Bounds, Position, Random};

/// `update!(position, rng, |x, at| formula)` replaces each coordinate `x` of a position by a formula.
/// `at`, a [`Lanes`], reads the same coordinate of other positions and makes a fresh draw for each.
///
/// It is a macro because the formula is compiled once for each instruction set.
macro_rules! update {
    ($position:expr, $rng:expr, |$x:pat_param, $at:ident| $formula:expr) => {{
        let position: &mut $crate::Position = &mut $position;
        fs_core::vectorized!(simd => {
            let mut $at = $crate::lanes::Lanes::new(simd, $rng);
            for (block, values) in position.blocks_mut().iter_mut().enumerate() {
                $at.block = block;
                let $x = $at.load(values);
                let moved = $formula;
                *values = *moved;
            }
            $at.finish($rng);
        });
        position.clear_padding();
    }};
}
pub(crate) use update;

/// Sixteen neighbouring coordinates, and a random number generator for each, held in registers.
pub(crate) struct Lanes<S: Simd> {
    simd: S,
    state: [u32x16<S>; 4],
    /// Which sixteen coordinates.
    pub block: usize,
}

impl<S: Simd> Lanes<S> {
    #[inline(always)]
    pub fn new(simd: S, rng: &Random) -> Self {
        let [a, b, c, d] = rng.lanes;
        let state = [a.simd_into(simd), b.simd_into(simd), c.simd_into(simd), d.simd_into(simd)];
        Self { simd, state, block: 0 }
    }

    /// Hands the generators back, so that the next pass draws other numbers.
    #[inline(always)]
    pub fn finish(self, rng: &mut Random) {
        let [a, b, c, d] = self.state;
        rng.lanes = [*a, *b, *c, *d];
    }

    #[inline(always)]
    pub fn load(&self, values: &[f32; LANES]) -> f32x16<S> {
        f32x16::load_array_ref(self.simd, values)
    }

    /// The same value in every lane.
    #[inline(always)]
    pub fn all(&self, value: f32) -> f32x16<S> {
        f32x16::splat(self.simd, value)
    }

    /// These coordinates of `position`.
    #[inline(always)]
    pub fn of(&self, position: &Position) -> f32x16<S> {
        self.load(&position.blocks()[self.block])
    }

    /// Overwrites these coordinates of a second result, such as a velocity. Its padding is not kept at zero.
    #[inline(always)]
    pub fn store(&self, values: f32x16<S>, position: &mut Position) {
        position.blocks_mut()[self.block] = *values;
    }

    /// These bits of `mask`; off beyond its end.
    #[inline(always)]
    pub fn bits_of(&self, mask: &Mask) -> mask32x16<S> {
        mask32x16::from_bitmask(self.simd, mask.block(self.block).into())
    }

    /// Overwrites these bits of `mask`. Call [`Mask::clear_tail`] after the last.
    #[inline(always)]
    pub fn store_bits(&self, bits: mask32x16<S>, mask: &mut Mask) {
        mask.set_block(self.block, bits.to_bitmask() as u16);
    }

    /// Which of these coordinates are among the first `count`.
    #[inline(always)]
    pub fn among_first(&self, count: usize) -> mask32x16<S> {
        let inside = count.saturating_sub(self.block * LANES).min(LANES);
        mask32x16::from_bitmask(self.simd, (1 << inside) - 1)
    }

    /// Which of these coordinates has this index.
    #[inline(always)]
    pub fn is(&self, index: usize) -> mask32x16<S> {
        mask32x16::from_bitmask(self.simd, u64::from(index / LANES == self.block) << (index % LANES))
    }

    /// One step of xoshiro128++ (Blackman and Vigna 2021).
    #[inline(always)]
    pub fn random_bits(&mut self) -> u32x16<S> {
        let [a, b, c, d] = self.state;
        let (sum, mixed_c, mixed_d) = (a + d, c ^ a, d ^ b);
        self.state = [a ^ mixed_d, b ^ mixed_c, mixed_c ^ (b << 9), (mixed_d << 11) | (mixed_d >> 21)];
        ((sum << 7) | (sum >> 25)) + a
    }

    /// Uniform between 0 and 1, and never either.
    #[inline(always)]
    pub fn unit(&mut self) -> f32x16<S> {
        let from_one_to_two: f32x16<S> = ((self.random_bits() >> 9) | 1f32.to_bits()).bitcast();
        from_one_to_two - (1.0 - f32::EPSILON / 2.0)
    }

    /// Uniform between -1 and 1.
    #[inline(always)]
    pub fn signed(&mut self) -> f32x16<S> {
        self.unit().mul_add(2.0, -1.0)
    }

    /// Uniform within `bounds`.
    #[inline(always)]
    pub fn uniform(&mut self, bounds: Bounds) -> f32x16<S> {
        self.unit() * bounds.width() + bounds.lower
    }

    /// True with this probability.
    #[inline(always)]
    pub fn chance(&mut self, probability: f32) -> mask32x16<S> {
        self.unit().simd_lt(probability)
    }

    /// Standard normal, by the Box-Muller transform.
    #[inline(always)]
    pub fn normal(&mut self) -> f32x16<S> {
        (ln(self.unit()) * -2.0).sqrt() * cos_turns(self.unit())
    }

    /// A Lévy step of index 1.5 (Mantegna 1994): `σ n1 / |n2|^(1/1.5)` for two standard normals.
    #[inline(always)]
    pub fn levy(&mut self) -> f32x16<S> {
        const SIGMA: f32 = 0.696_574_5;
        // One radius and one angle give both normals.
        let (radius, angle) = ((ln(self.unit()) * -2.0).sqrt(), self.unit());
        let (n1, n2) = (radius * cos_turns(angle), radius * cos_turns(angle - 0.25));
        n1 * SIGMA * exp(ln(n2.abs()) * (-1.0 / 1.5))
    }

    /// `x` brought within `bounds`. NaN becomes the lower bound, on every instruction set.
    #[inline(always)]
    pub fn clip(&self, x: f32x16<S>, bounds: Bounds) -> f32x16<S> {
        x.simd_gt(bounds.lower).select(x, self.all(bounds.lower)).min(bounds.upper)
    }

    /// `x` where it is within `bounds`, and a uniform draw elsewhere.
    #[inline(always)]
    pub fn redraw_outside(&mut self, x: f32x16<S>, bounds: Bounds) -> f32x16<S> {
        (x.simd_ge(bounds.lower) & x.simd_le(bounds.upper)).select(x, self.uniform(bounds))
    }
}

/// The next `N` uniform draws of the first lane, for tests that work a step by hand.
#[cfg(test)]
pub(crate) fn upcoming_draws<const N: usize>(rng: &Random) -> [f32; N] {
    let (mut rng, mut draw) = (rng.clone(), Position::zeros(1));
    std::array::from_fn(|_| {
        update!(draw, &mut rng, |_, at| at.unit());
        draw[0]
    })
}

#[cfg(test)]
mod tests {
    use approx::assert_abs_diff_eq;
    use fs_core::Seed;

    use super::*;

    #[test]
    fn each_lane_gives_the_published_xoshiro128_plus_plus_sequence() {
        let mut rng = Random::new(Seed(0));
        rng.lanes = [[1; LANES], [2; LANES], [3; LANES], [4; LANES]];
        let outputs = fs_core::vectorized!(simd => {
            let mut lanes = Lanes::new(simd, &rng);
            [0, 5, 10, 15].map(|lane| lanes.random_bits()[lane])
        });
        assert_eq!(outputs, [641, 1_573_767, 3_222_811_527, 3_517_856_514]);
    }

    fn share_below(draws: &[f32], limit: f32) -> f32 {
        draws.iter().filter(|&&draw| draw < limit).count() as f32 / draws.len() as f32
    }

    #[test]
    fn normal_draws_match_the_normal_table() {
        let (mut draws, rng) = (Position::zeros(200_000), &mut Random::new(Seed(1)));
        update!(draws, rng, |_, at| at.normal());
        for (z, tabulated) in [(-1.96, 0.025), (0.0, 0.5), (1.0, 0.8413)] {
            assert_abs_diff_eq!(share_below(&draws, z), tabulated, epsilon = 0.004);
        }
    }

    #[test]
    fn levy_steps_match_mantegnas_ratio_of_two_normals() {
        let (mut steps, rng) = (Position::zeros(200_000), &mut Random::new(Seed(1)));
        update!(steps, rng, |_, at| at.levy());
        let plain: Vec<_> =
            steps.iter().map(|_| 0.696_574_5 * rng.normal() / rng.normal().abs().powf(1.0 / 1.5)).collect();
        for limit in [-5.0, -0.5, 0.1, 1.0] {
            assert_abs_diff_eq!(share_below(&steps, limit), share_below(&plain, limit), epsilon = 0.005);
        }
    }
}
