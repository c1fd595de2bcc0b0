//! Splitting a plan into parts of equal estimated cost.

use std::fmt;
use std::str::FromStr;

use super::Cell;
use crate::{Mistake, StudyError};

/// One of several parts of a plan, written `3/16` and counted from 1. The default is the whole plan.
///
/// ```
/// assert_eq!("3/16".parse::<fs_study::Shard>()?.to_string(), "3/16");
/// assert!("0/16".parse::<fs_study::Shard>().is_err());
/// # Ok::<(), fs_study::StudyError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    number: usize,
    count: usize,
}

impl Default for Shard {
    fn default() -> Self {
        Self { number: 1, count: 1 }
    }
}

impl Shard {
    /// Its share of `cells`, which come longest first: each goes to the shard that has least so far. Finished
    /// cells count too, so that shards agree however far each has got.
    pub(super) fn pick(self, cells: &[Cell]) -> Vec<&Cell> {
        let mut loads = vec![0.0_f64; self.count.min(cells.len())];
        let is_mine = |cell: &&Cell| {
            let lightest = (0..loads.len()).min_by(|&a, &b| loads[a].total_cmp(&loads[b])).unwrap_or(0);
            loads[lightest] += cell.seconds;
            lightest + 1 == self.number
        };
        cells.iter().filter(is_mine).collect()
    }
}

impl FromStr for Shard {
    type Err = StudyError;

    fn from_str(text: &str) -> Result<Self, StudyError> {
        let numbers =
            text.split_once('/').and_then(|(a, b)| a.trim().parse().ok().zip(b.trim().parse().ok()));
        match numbers {
            Some((number, count)) if (1..=count).contains(&number) => Ok(Self { number, count }),
            _ => Err(Mistake::new(format!("`{text}` is not a shard"))
                .help("write the third of 16 as 3/16; they count from 1")
                .into()),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.count)
    }
}
