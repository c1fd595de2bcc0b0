//! Simulated tables of the shapes that users bring, written row by row as CSV.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::Result;
use fs_core::Stream;
use rand::Rng;
use rand_distr::{Exp1, StandardNormal};

use super::inputs::SEED;

/// What a table's rows are like. Unless it says otherwise, the values are normal noise.
#[derive(Clone, Copy)]
pub enum Shape {
    /// So many classes, each with four genes that are raised by this many standard deviations.
    Classes(usize, f64),
    /// Two classes that follow three columns and the product of two more, so that a forest is chosen.
    Interaction,
    /// Two classes, beside a meaningless category of so many levels.
    Category(usize),
    /// Counts of eight cell types, 93% of them zero. One gene in twenty is three times as often seen in one type.
    Cells,
    /// Thirty genes follow a hidden log hazard, and about a third of the times are censored.
    Survival,
    /// Thirty genes follow a hidden cause, and the outcome is that plus noise.
    Number,
}

impl Shape {
    pub fn write(self, (n_rows, n_columns): (usize, usize), path: &Path) -> Result<()> {
        let (mut file, mut stream) = (BufWriter::new(File::create(path)?), SEED.stream());
        (0..n_columns).try_for_each(|column| write!(file, "g{column},"))?;
        writeln!(file, "{}", self.last_headings())?;
        let mut values = vec![0.0; n_columns];
        for row in 0..n_rows {
            let last = self.draw(row, &mut values, &mut stream);
            values.iter().try_for_each(|value| write!(file, "{},", (value * 1000.0).round() / 1000.0))?;
            writeln!(file, "{last}")?;
        }
        Ok(file.flush()?)
    }

    fn last_headings(self) -> &'static str {
        match self {
            Self::Category(_) => "code,class",
            Self::Survival => "time,event",
            Self::Number => "response",
            _ => "class",
        }
    }

    /// Fills in one row's `values`, and returns its last cells.
    fn draw(self, row: usize, values: &mut [f64], stream: &mut Stream) -> String {
        let [cause, noise]: [f64; 2] = [(); 2].map(|()| stream.sample(StandardNormal));
        if !matches!(self, Self::Cells) {
            values.fill_with(|| stream.sample(StandardNormal));
        }
        let mut raise =
            |genes: std::ops::Range<usize>, by: f64| values[genes].iter_mut().for_each(|value| *value += by);
        match self {
            Self::Classes(classes, effect) => {
                raise(4 * (row % classes)..4 * (row % classes + 1), effect);
                format!("c{}", row % classes)
            }
            Self::Interaction => {
                format!(
                    "c{}",
                    u8::from(values[..3].iter().sum::<f64>() + 2.0 * values[3] * values[4] > noise)
                )
            }
            Self::Category(levels) => {
                format!(
                    "s{},c{}",
                    stream.random_range(0..levels),
                    u8::from(values[..3].iter().sum::<f64>() > noise)
                )
            }
            Self::Cells => {
                for (gene, value) in values.iter_mut().enumerate() {
                    let is_seen = stream.random_bool(if gene % 160 == row % 8 { 0.21 } else { 0.07 });
                    *value = if is_seen { stream.random_range(1..4).into() } else { 0.0 };
                }
                format!("c{}", row % 8)
            }
            Self::Survival => {
                raise(0..30, 0.5 * cause);
                let (lifetime, followed) =
                    (stream.sample::<f64, _>(Exp1) / cause.exp(), stream.random_range(0.0..3.0));
                format!("{:.4},{}", lifetime.min(followed), u8::from(lifetime <= followed))
            }
            Self::Number => {
                raise(0..30, 0.5 * cause);
                format!("{:.3}", cause + noise)
            }
        }
    }
}
