//! Each run has a stream of its own, so any one of them can be replayed alone.

use fs_core::Seed;
use rand::Rng;

fn main() {
    let draw = |run: usize| Seed(1).named("runs").child(run).stream().random_range(0..1000);
    println!("five runs: {:?}", Vec::from_iter((0..5).map(draw)));
    println!("the fourth again: {}", draw(3));
}
