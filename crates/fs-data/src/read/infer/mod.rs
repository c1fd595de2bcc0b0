//! From a grid with samples in rows to its [`Schema`].
//!
//! A column keeps the first role that it is given, so the order in [`infer`] is the order of rank: the user's options,
//! the format, the values, and last the headings. Which class a row has decides nothing here.

mod batch;
pub(super) mod contents;
mod follow_up;
pub(super) mod heading;
mod ids;
mod outcome;
mod patients;

use fs_core::Remedy;
use fs_core::wording::quoted;
use fs_formats::{Column, Declared, Grid, Note};
use rayon::prelude::*;

use super::ReadOptions;
use super::error::ReadErrorKind::Conflict;
use super::error::Result;
use super::names::{matching, require};
use crate::{ColumnSchema, Kind, Orientation, Reason, Role, Schema};
use heading::{SHORT_WORD, Says};
pub(super) use outcome::Target;
pub(super) use patients::of_column as patients_in;

/// More columns of whole numbers than this, or of other numbers, are a block of measurements.
const BLOCK: usize = 50;
/// Ids and labels that look like their block are among this many first or last columns.
const EDGE: usize = 5;

/// A schema, and what was worked out on the way to it. Columns are given by their place in both grid and schema.
pub(super) struct Inferred {
    pub schema: Schema,
    pub target: Target,
    /// The column that names the samples best.
    pub names: Option<usize>,
    /// Each row's patient, if the rows were grouped.
    pub patients: Option<Vec<usize>>,
    pub notes: Vec<Note>,
}

/// Gives every column its role. `layout` holds what is known of the table as a whole.
pub(super) fn infer(grid: &Grid, layout: Schema, options: &ReadOptions) -> Result<Inferred> {
    let _span = tracing::info_span!("infer", columns = grid.columns.len()).entered();
    let mut inference = Inference::new(grid, layout, options);
    inference.obey_options()?;
    inference.obey_format();
    inference.find_dates_and_ids();
    let target = inference.find_outcome()?;
    inference.leave_out_sister_labels(target);
    if !options.literal {
        inference.leave_out_what_follows(target);
    }
    inference.find_batches(target)?;
    let patients = inference.find_patients(target)?;
    inference.settle_the_rest();
    let names = inference.best_names()?;

    let Inference { mut schema, columns, notes, .. } = inference;
    let describe = |(column, known): (&Column, Evidence)| {
        let (role, reason) = known.verdict.unwrap_or((Role::Feature, Reason::Default));
        ColumnSchema { name: column.name.clone(), role, kind: known.kind, reason }
    };
    schema.columns = grid.columns.iter().zip(columns).map(describe).collect();
    Ok(Inferred { schema, target, names, patients, notes })
}

/// The column that names the rows best, in a file whose other roles do not matter.
pub(super) fn sample_names(grid: &Grid, options: &ReadOptions) -> Result<Option<usize>> {
    let mut inference = Inference::new(grid, Schema::default(), options);
    inference.obey_format();
    inference.find_dates_and_ids();
    inference.settle_the_rest();
    inference.best_names()
}

struct Inference<'a> {
    grid: &'a Grid,
    options: &'a ReadOptions,
    schema: Schema,
    columns: Vec<Evidence>,
    notes: Vec<Note>,
}

/// What is known of a column so far.
#[derive(Clone, Copy)]
struct Evidence {
    kind: Kind,
    is_whole: bool,
    says: Says,
    /// It is one of a block of measurements, so neither its name nor its values give it a role.
    is_gene: bool,
    verdict: Option<(Role, Reason)>,
}

impl<'a> Inference<'a> {
    fn new(grid: &'a Grid, schema: Schema, options: &'a ReadOptions) -> Self {
        let contents: Vec<_> = grid.columns.par_iter().map(|column| contents::of(grid, column)).collect();
        let in_block = [false, true]
            .map(|whole| contents.iter().filter(|&&of| of == (Kind::Numbers, whole)).count() > BLOCK);
        let n_stored = grid.stored_columns().count();
        let all_are_genes =
            schema.orientation == Orientation::FeaturesInRows && grid.columns.iter().any(is_annotation);
        let judge = |(index, (column, (kind, is_whole))): (usize, (&Column, (Kind, bool)))| {
            let is_measured = kind == Kind::Numbers && column.stored().is_some();
            let is_gene = is_measured && (all_are_genes || column.declared == Declared::Numbers);
            let is_among_its_kind = is_measured && in_block[usize::from(is_whole)];
            let lies_within = |margin| is_among_its_kind && index >= margin && index + margin < n_stored;
            let is_inside = lies_within(EDGE);
            let is_symbol =
                column.name.len() <= SHORT_WORD || column.name.contains(|c: char| c.is_ascii_digit());
            let says = Some(&column.name)
                .filter(|_| !(is_gene || is_inside && is_symbol))
                .map(|heading| Says::of(heading))
                .filter(|says| !lies_within(BLOCK) || says.is_unmistakable())
                .unwrap_or(Says::Nothing);
            Evidence {
                kind,
                is_whole,
                says,
                is_gene: is_gene || is_inside && says == Says::Nothing,
                verdict: None,
            }
        };
        let columns = grid.columns.par_iter().zip(contents).enumerate().map(judge).collect();
        Self { grid, options, schema, columns, notes: Vec::new() }
    }

    /// Gives a column a role, unless it has one.
    fn claim(&mut self, index: usize, role: Role, reason: Reason) {
        self.columns[index].verdict.get_or_insert((role, reason));
    }

    /// The columns that are no genes and have no role yet.
    fn open(&self) -> Vec<(usize, &'a Column, Evidence)> {
        let all = self.grid.columns.iter().zip(&self.columns).enumerate();
        let open = all.filter(|(_, (_, known))| known.verdict.is_none() && !known.is_gene);
        open.map(|(index, (column, &known))| (index, column, known)).collect()
    }

    fn with_role(&self, role: Role) -> impl Iterator<Item = usize> + Clone {
        (0..self.columns.len())
            .filter(move |&index| self.columns[index].verdict.is_some_and(|(own, _)| own == role))
    }

    fn obey_options(&mut self) -> Result<()> {
        let options = self.options;
        let named: [(&str, &[String], Role); 9] = [
            ("label", options.label.as_slice(), Role::Outcome),
            ("time", options.time.as_slice(), Role::Outcome),
            ("event", options.event.as_slice(), Role::Outcome),
            ("group", options.group.as_slice(), Role::Patient),
            ("batch", options.batch.as_slice(), Role::Batch),
            ("id", options.id.as_slice(), Role::Sample),
            ("covariates", &options.covariates, Role::Covariate),
            ("as-feature", &options.as_feature, Role::Feature),
            ("categorical", &options.categorical, Role::Feature),
        ];
        let mut earlier: Vec<(usize, &str)> = Vec::new();
        for (setting, names, role) in named {
            for name in names {
                let index = require(self.grid, name, setting)?;
                let may_share = |other: &str| {
                    let pair = (other, setting);
                    other == setting
                        || matches!(pair, (_, "categorical") | ("group", "id") | ("covariates", "as-feature"))
                };
                if let Some((_, other)) =
                    earlier.iter().find(|&&(taken, other)| taken == index && !may_share(other))
                {
                    let remedy =
                        Remedy::new("name it in either ").setting(other).text(" or ").setting(setting);
                    return Err(Conflict
                        .because(format!("{} is given two roles", quoted(name)))
                        .help(remedy));
                }
                earlier.push((index, setting));
                self.claim(index, role, Reason::Asked);
                if setting == "categorical" {
                    self.columns[index].kind = Kind::Categories;
                }
            }
        }
        // A pattern may well cover the label too, but dropping outranks keeping.
        for pattern in &options.drop {
            for index in matching(self.grid, pattern)? {
                self.columns[index].verdict.take_if(|(role, _)| *role == Role::Feature);
                self.claim(index, Role::Ignored, Reason::Asked);
            }
        }
        Ok(())
    }

    fn obey_format(&mut self) {
        let has_outcome = self.with_role(Role::Outcome).next().is_some();
        for (index, column) in self.grid.columns.iter().enumerate() {
            let role = match column.declared {
                Declared::Label if !has_outcome => Role::Outcome,
                Declared::RowNames => Role::Sample,
                Declared::Patients => Role::Patient,
                Declared::Batches if !self.options.literal && self.options.batch.is_none() => Role::Batch,
                Declared::Batches | Declared::Ignored(_) => Role::Ignored,
                _ => continue,
            };
            self.claim(index, role, Reason::Declared);
        }
    }

    fn settle_the_rest(&mut self) {
        for (index, column, known) in self.open() {
            if column.stored().is_none() {
                self.claim(index, Role::Ignored, Reason::Annotation);
            } else if known.kind == Kind::Text {
                self.claim(index, Role::Ignored, Reason::DistinctText);
            }
        }
    }
}

/// Whether a column describes the samples from outside the table, as those of a sample sheet do.
fn is_annotation(column: &Column) -> bool {
    column.stored().is_none() && column.declared != Declared::RowNames
}
