//! Random streams that derive from a task's identity, never from the order in which tasks run.

use rand::SeedableRng;
use serde::{Deserialize, Serialize};

/// The generator behind every draw. Unlike `StdRng`, its output is fixed across releases of `rand`.
pub type Stream = rand_xoshiro::Xoshiro256PlusPlus;

/// The root of a tree of independent random streams.
///
/// ```
/// # use fs_core::Seed;
/// let run = |index| Seed(1).named("run").child(index);
/// assert_eq!(run(17), run(17));
/// assert_ne!(run(17), run(18));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Seed(pub u64);

impl Seed {
    /// The seed of the `index`-th of several like tasks, such as folds, runs or trees.
    #[must_use]
    pub fn child(self, index: usize) -> Self {
        Self(split_mix(split_mix(self.0) ^ index as u64))
    }

    /// The seed of the task with this name.
    #[must_use]
    pub fn named(self, name: &str) -> Self {
        name.bytes().fold(self.child(usize::from(u16::MAX)), |seed, byte| seed.child(byte.into()))
    }

    /// The stream that this seed starts.
    pub fn stream(self) -> Stream {
        Stream::seed_from_u64(self.0)
    }
}

/// One step of SplitMix64 (Steele, Lea and Flood 2014).
fn split_mix(state: u64) -> u64 {
    let z = state.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    z ^ (z >> 31)
}
