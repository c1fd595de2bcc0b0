//! Columns that name the plate, run or centre.

use fs_core::Remedy;
use fs_core::wording::quoted;
use fs_formats::Coded;
use fs_formats::spelling::words;

use super::heading::Says;
use super::{Inference, Target};
use crate::read::error::ReadErrorKind::Ambiguous;
use crate::read::error::Result;
use crate::{Kind, Reason, Role};

/// A chi-squared statistic this many standard deviations above its mean has a p of about 0.05.
const CLEAR_DEVIATIONS: f64 = 2.0;

impl Inference<'_> {
    pub(super) fn find_batches(&mut self, target: Target) -> Result<()> {
        let (grid, options) = (self.grid, self.options);
        for (index, column) in grid.columns.iter().enumerate().filter(|_| !options.literal) {
            let known = self.columns[index];
            let says = match known.verdict {
                None if known.is_whole || known.kind == Kind::Categories => known.says,
                // Runs are often named by their day, under `run` or `run date`.
                Some((_, Reason::Dates))
                    if words(&column.name).iter().any(|word| Says::of(word) == Says::Batch) =>
                {
                    Says::Batch
                }
                _ => continue,
            };
            if !matches!(says, Says::Batch | Says::Site) {
                continue;
            }
            let coded = grid.coded(column);
            if coded.levels.len() < 2 || 2 * coded.levels.len() > coded.codes.len() {
                continue;
            }
            if says == Says::Batch {
                let role = if options.batch.is_none() { Role::Batch } else { Role::Ignored };
                self.columns[index].verdict = Some((role, Reason::Heading));
                continue;
            }
            // The outcome only decides whether to ask; what is done with the column is then the user's choice.
            let matters = matches!(target, Target::Number(_))
                || go_together(&coded, &grid.coded(&grid.columns[target.label()]));
            if matters && options.batch.is_none() {
                let name = &column.name;
                let remedy =
                    Remedy::new("if it is where the samples were collected, pass ").set("batch", name);
                let remedy = remedy.text("; if it is a part of the body, pass ").set("as-feature", name);
                return Err(Ambiguous
                    .because(format!(
                        "{} may follow the outcome, and may be a centre or anatomy",
                        quoted(name)
                    ))
                    .help(remedy.text(" or ").set("drop", name)));
            }
        }
        Ok(())
    }
}

/// Whether Pearson's test finds two columns of categories associated.
fn go_together(a: &Coded, b: &Coded) -> bool {
    let mut cells = std::collections::BTreeMap::new();
    let (mut of_a, mut of_b, mut n) = (vec![0.0; a.levels.len()], vec![0.0; b.levels.len()], 0.0);
    for (i, j) in a.codes.iter().zip(&b.codes).filter_map(|(i, j)| Some(((*i)? as usize, (*j)? as usize))) {
        *cells.entry((i, j)).or_insert(0.0) += 1.0;
        (of_a[i], of_b[j], n) = (of_a[i] + 1.0, of_b[j] + 1.0, n + 1.0);
    }
    let statistic =
        n * (cells.iter().map(|(&(i, j), seen)| seen * seen / (of_a[i] * of_b[j])).sum::<f64>() - 1.0);
    let freedom = (of_a.len().saturating_sub(1) * of_b.len().saturating_sub(1)) as f64;
    freedom > 0.0 && statistic > freedom + CLEAR_DEVIATIONS * (2.0 * freedom).sqrt()
}
