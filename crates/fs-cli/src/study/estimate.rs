//! What `--dry-run` prints.

use anyhow::Result;
use fs_study::Cell;

use crate::output::{self, print};

/// Lists `cells` with their estimated times, and returns the sum in seconds.
pub fn list_cells(cells: &[&Cell]) -> Result<f64> {
    let row = |cell: &&Cell| vec![format!("{:.2}", cell.estimated_seconds()), cell.label().to_owned()];
    print(output::table(&["seconds", "cell"], cells.iter().map(row)))?;
    Ok(cells.iter().map(|cell| cell.estimated_seconds()).sum())
}

/// Prints an estimate of `seconds` on one core, and what it comes to on all threads.
pub fn print_estimate(what: &str, seconds: f64) -> Result<()> {
    let threads = rayon::current_num_threads();
    let (alone, shared) = (duration(seconds), duration(seconds / threads as f64));
    print(format_args!("{what}: roughly {alone} on one core, or {shared} on {threads}"))
}

fn duration(seconds: f64) -> String {
    match seconds {
        ..100.0 => format!("{:.0} s", seconds.ceil().abs()),
        ..6000.0 => format!("{:.0} min", seconds / 60.0),
        _ => format!("{:.1} h", seconds / 3600.0),
    }
}
