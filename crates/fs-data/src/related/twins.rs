//! Near-twins: rows that are far closer to each other than to the rest of their neighbourhood.

use rayon::prelude::*;

use super::Sets;
use super::profiles::{AT_ONCE, Profiles};

/// A row's neighbourhood ends at this neighbour, or at this share of a small table. No set grows larger, so a
/// tight class is not taken for one patient.
const NEIGHBOUR: usize = 10;
const ROWS_PER_NEIGHBOUR: usize = 4;
/// Twins lie within this share of the squared distance at which the neighbourhood of each ends.
const TWIN_SHARE: f32 = 0.5;
/// Noisier replicates still stand out: they lie inside the neighbourhood's end by this many times the usual step
/// from there to a neighbourhood of twice the rows.
const OUTLYING_STEPS: f32 = 8.0;
/// With this many features, no two rows are twins by chance. With fewer, and for noisier replicates, twins count
/// only if they are the rule: most rows have one, in at least this many sets.
const WIDE: usize = 100;
const MIN_SETS: usize = 8;
/// Below this many finely measured features, strangers are often alike.
const MIN_FEATURES: usize = 16;
/// The search takes time in the square of the rows. So in a tall table it first tries some rows, and goes on only
/// if enough of those have a twin to move an estimate; and there is a limit.
const TALL: usize = 1000;
const ROWS_TRIED: usize = 128;
const MIN_TRIED_WITH_TWIN: usize = 3;
const MAX_ROWS: usize = 50_000;

pub fn can_tell(n_rows: usize, n_features: usize) -> bool {
    (2 * ROWS_PER_NEIGHBOUR..=MAX_ROWS).contains(&n_rows) && n_features >= MIN_FEATURES
}

pub fn find(profiles: &Profiles) -> Option<Vec<usize>> {
    let (n_rows, is_wide) =
        (profiles.n_rows(), profiles.n_features() >= WIDE && profiles.has_enough_raised());
    if !is_wide && profiles.n_graded() < MIN_FEATURES {
        return None;
    }
    let size = NEIGHBOUR.min(n_rows / ROWS_PER_NEIGHBOUR);
    if n_rows > if is_wide { TALL } else { 2 * ROWS_TRIED } {
        let tried = Vec::from_iter((0..ROWS_TRIED).map(|turn| turn * n_rows / ROWS_TRIED));
        let tried = Neighbourhood::of_each(profiles, &tried, size);
        let margin = outlying_margin(&tried);
        let n_with_twin = tried.iter().filter(|own| own.nearest[0].0 < own.reach(margin)).count();
        if n_with_twin < if is_wide { MIN_TRIED_WITH_TWIN } else { ROWS_TRIED / 3 } {
            return None;
        }
    }
    let all = Neighbourhood::of_each(profiles, &Vec::from_iter(0..n_rows), size);
    let noisy = link(&all, outlying_margin(&all), size);
    if noisy.shared_sizes().count() >= MIN_SETS && 2 * noisy.shared_sizes().sum::<usize>() > n_rows {
        return Some(noisy.numbered());
    }
    let close = link(&all, f32::INFINITY, size);
    (is_wide && close.shared_sizes().count() > 0).then(|| close.numbered())
}

struct Neighbourhood {
    /// The squared distance and the row of each neighbour, nearest first.
    nearest: Vec<(f32, usize)>,
    /// How much further off a neighbourhood of twice the rows would end.
    step: f32,
}

impl Neighbourhood {
    fn of_each(profiles: &Profiles, rows: &[usize], size: usize) -> Vec<Self> {
        let of_some = |rows: &[usize]| {
            let distances = profiles.distances_to_all(std::array::from_fn(|place| rows[place % rows.len()]));
            Vec::from_iter(
                rows.iter().zip(&distances).map(|(&row, distances)| Self::new(row, distances, size)),
            )
        };
        rows.par_chunks(AT_ONCE).flat_map_iter(of_some).collect()
    }

    fn new(row: usize, distances: &[f32], size: usize) -> Self {
        let (mut nearest, mut farthest) = (Vec::with_capacity(2 * size + 1), f32::INFINITY);
        for (other, &distance) in distances.iter().enumerate() {
            if distance < farthest && other != row {
                nearest.insert(nearest.partition_point(|&(nearer, _)| nearer <= distance), (distance, other));
                nearest.truncate(2 * size);
                farthest = nearest.get(2 * size - 1).map_or(farthest, |last| last.0);
            }
        }
        nearest.truncate(size);
        Self { step: farthest - nearest[size - 1].0, nearest }
    }

    /// The distance within which a row is a twin, if it is enough to lie `margin` inside the neighbourhood's end.
    fn reach(&self, margin: f32) -> f32 {
        let end = self.nearest[self.nearest.len() - 1].0;
        (TWIN_SHARE * end).max(end - margin)
    }
}

fn outlying_margin(neighbourhoods: &[Neighbourhood]) -> f32 {
    let mut steps = Vec::from_iter(neighbourhoods.iter().map(|own| own.step));
    OUTLYING_STEPS * *steps.select_nth_unstable_by(neighbourhoods.len() / 2, f32::total_cmp).1
}

/// Joins rows that are within each other's reach, closest first.
fn link(all: &[Neighbourhood], margin: f32, max_size: usize) -> Sets {
    let mut links = Vec::new();
    for (row, own) in all.iter().enumerate() {
        let is_twin =
            |&&(distance, other): &&(f32, usize)| distance < own.reach(margin).min(all[other].reach(margin));
        links.extend(own.nearest.iter().filter(is_twin).map(|&(distance, other)| (distance, row, other)));
    }
    links.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut sets = Sets::new(all.len());
    links.into_iter().for_each(|(_, row, other)| sets.join(row, other, max_size));
    sets
}
