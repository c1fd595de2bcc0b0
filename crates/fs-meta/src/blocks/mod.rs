//! Parts that several optimisers share.

pub(crate) mod genetic;
pub(crate) mod pool;
pub(crate) mod population;
pub(crate) mod roulette;
pub(crate) mod sampler;
pub(crate) mod swarm;
pub(crate) mod two_phase;
pub(crate) mod wolves;
