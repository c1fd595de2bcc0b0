//! Preferring genes that act alike in every cohort.

use fs_data::View;

use super::algebra::combine_each;
use super::design::Design;

/// The trust in each column of `design`: from 1 if its correlation with the outcome differs among the cohorts of `rows` by no
/// more than chance, towards 0 if those differences dwarf it.
pub fn of_columns(design: &Design, rows: &View<'_>) -> Vec<f32> {
    let (mut strengths, mut scatter) = (vec![0.0; design.n_columns()], vec![0.0; design.n_columns()]);
    let mut n_cohorts = 0.0;
    for (_, members) in rows.cohorts().members() {
        let share: f32 = members.iter().map(|&row| design.root_shares[row].powi(2)).sum();
        if share == 0.0 {
            continue;
        }
        n_cohorts += 1.0;
        let within = |target: &Vec<f32>| {
            let mut own = vec![0.0; target.len()];
            members.iter().for_each(|&row| own[row] = target[row] / share);
            own
        };
        let own = combine_each(&design.profiles, &Vec::from_iter(design.targets.iter().map(within)), 0);
        for (own, overall) in own.iter().zip(&design.covariances) {
            for column in 0..design.n_columns() {
                strengths[column] += share * overall[column].powi(2);
                scatter[column] += share * (own[column] - overall[column]).powi(2);
            }
        }
    }
    let by_chance = (n_cohorts - 1.0) / design.effective_rows;
    let consistency = |(strength, scatter): (f32, f32)| {
        (1.0 + (scatter - by_chance).max(0.0) / strength.max(f32::EPSILON)).sqrt().recip()
    };
    strengths.into_iter().zip(scatter).map(consistency).collect()
}
