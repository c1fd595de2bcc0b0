//! A simulated study, and the files that it is saved as.

use anyhow::Result;
use fs_core::Stream;
use fs_data::{Dataset, ReadOptions};
use ndarray::Array2;
use rand::Rng;
use rand_distr::{Poisson, StandardNormal};

pub const GENES: usize = 120;
/// The first so many genes carry any marker.
const MARKERS: usize = 10;

/// A table of genes, and other columns that stand before them or in a sample sheet.
pub struct Study {
    pub genes: Array2<f64>,
    columns: Vec<(&'static str, Vec<String>)>,
    /// These columns are in the file only when flags are given, which may then name them.
    hidden: Vec<&'static str>,
    has_sheet: bool,
    /// The flags that name the outcome, as in an experiment file.
    outcome: &'static str,
}

impl Study {
    /// Standard normal genes, of which the markers rise by `effect` times each row's `cause`.
    pub fn new(causes: &[f64], n_genes: usize, effect: f64, stream: &mut Stream) -> Self {
        let value = |(row, gene)| normal(stream) + if gene < MARKERS { effect * causes[row] } else { 0.0 };
        let genes = Array2::from_shape_fn((causes.len(), n_genes), value);
        Self { genes, columns: Vec::new(), hidden: Vec::new(), has_sheet: false, outcome: "" }
    }

    /// Controls and then as many cases, as tables are often sorted.
    pub fn of_classes(n_rows: usize, n_genes: usize, effect: f64, stream: &mut Stream) -> Self {
        let classes = Vec::from_iter((0..n_rows).map(|row| 2 * row / n_rows));
        Self::new(&Vec::from_iter(classes.iter().map(|&class| class as f64)), n_genes, effect, stream)
            .with("class", |row| ["control", "case"][classes[row]])
    }

    pub fn with<T: ToString>(mut self, heading: &'static str, cell: impl FnMut(usize) -> T) -> Self {
        self.columns.retain(|(other, _)| *other != heading);
        self.columns
            .push((heading, (0..self.genes.nrows()).map(cell).map(|cell| cell.to_string()).collect()));
        self
    }

    pub fn hiding(mut self, heading: &'static str) -> Self {
        self.hidden.push(heading);
        self
    }

    pub fn predicting(self, outcome: &'static str) -> Self {
        Self { outcome, ..self }
    }

    pub fn with_sheet(self) -> Self {
        Self { has_sheet: true, ..self }
    }

    /// A noisy sample from each of these rows.
    pub fn sampled(mut self, rows: &[usize], noise: f64, stream: &mut Stream) -> Self {
        self.genes = self.genes.select(ndarray::Axis(0), rows).mapv(|value| value + noise * normal(stream));
        self.columns
            .iter_mut()
            .for_each(|(_, cells)| *cells = rows.iter().map(|&row| cells[row].clone()).collect());
        self
    }

    /// Shifts every gene by its own amount in each batch.
    pub fn in_batches(mut self, batch: impl Fn(usize) -> usize, stream: &mut Stream) -> Self {
        let shifts = Array2::from_shape_simple_fn(self.genes.dim(), || 0.7 * normal(stream));
        self.genes.indexed_iter_mut().for_each(|((row, gene), value)| *value += shifts[[batch(row), gene]]);
        self.with("batch", |row| format!("B{}", batch(row)))
    }

    /// Reads of genes whose levels lie around `e^level`. The later half of the rows is sequenced twice as deep.
    pub fn counted(mut self, level: f64, stream: &mut Stream) -> Self {
        let (n_rows, n_genes) = self.genes.dim();
        let levels = Vec::from_iter((0..n_genes).map(|_| level + 1.2 * normal(stream)));
        let depths =
            Vec::from_iter((0..n_rows).map(|row| 0.7 * (2 * row / n_rows) as f64 + 0.2 * normal(stream)));
        for ((row, gene), value) in self.genes.indexed_iter_mut() {
            let mean = (levels[gene] + depths[row] + 0.4 * *value).exp();
            *value = stream.sample(Poisson::new(mean).expect("the mean is positive"));
        }
        self
    }

    /// Saves the study and reads it with these `flags`, which are written as in an experiment file.
    pub fn read(&self, flags: &str) -> Result<Dataset> {
        let mut options: ReadOptions = toml::from_str(&format!("{}\n{flags}", self.outcome))?;
        let is_shown = |heading| !flags.is_empty() || !self.hidden.contains(heading);
        let columns = Vec::from_iter(self.columns.iter().filter(|(heading, _)| is_shown(heading)).cloned());
        let named = |(heading, cells): (&str, Vec<String>)| [vec![heading.to_owned()], cells].concat();
        let mut columns = Vec::from_iter(columns.into_iter().map(named));
        let sheet = tempfile::NamedTempFile::new()?;
        if self.has_sheet {
            let ids = named(("sample", (0..self.genes.nrows()).map(|row| format!("S{row}")).collect()));
            columns.insert(0, ids);
            std::fs::write(&sheet, csv(&columns))?;
            options.labels = Some(sheet.path().to_owned());
            columns.truncate(1);
        }
        for (gene, values) in self.genes.columns().into_iter().enumerate() {
            let rounded = values.iter().map(|value| ((1000.0 * value).round() / 1000.0).to_string());
            columns.push(named((&format!("G{gene}"), rounded.collect())));
        }
        Ok(fs_data::read_bytes("study", csv(&columns).as_bytes(), &options)?.data)
    }
}

pub fn normal(stream: &mut Stream) -> f64 {
    stream.sample(StandardNormal)
}

fn csv(columns: &[Vec<String>]) -> String {
    let line = |row: usize| Vec::from_iter(columns.iter().map(|cells| cells[row].as_str())).join(",") + "\n";
    (0..columns[0].len()).map(line).collect()
}
