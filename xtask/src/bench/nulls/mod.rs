//! How often the default claims signal in a flawed study with nothing to find, and how often it finds a real marker.
//!
//! Each study is written as a user would save it, and read with no flags.

mod flaws;
mod study;

use anyhow::Result;
use flaws::{FLAWS, Flaw};
use fs_core::Seed;
use fs_data::Dataset;
use fs_select::{Recipe, Request, Toolbox, each_answer, select_any};
use rayon::prelude::*;

use super::inputs::SEED;
use super::table::{print_header, print_row};

/// How much to simulate.
#[derive(clap::Args)]
pub struct Args {
    /// Studies to draw for each row, with nothing to find and again with a marker
    #[arg(long, default_value_t = 100, value_parser = clap::value_parser!(u16).range(1..))]
    runs: u16,
    /// Only rows whose name contains this text
    #[arg(long, value_name = "TEXT", default_value = "", hide_default_value = true)]
    matching: String,
}

/// Prints a Markdown table with a row for each flaw.
pub fn run(args: &Args) -> Result<()> {
    print_header(&["study", "false signal", "marker found", "found with flags"]);
    let print = |name: &str, verdicts: &[[bool; 3]]| {
        let count = |column: usize| verdicts.iter().filter(|verdict| verdict[column]).count();
        let share = |column| format!("{:.0}%", 100.0 * count(column) as f64 / verdicts.len().max(1) as f64);
        print_row(&[name.to_owned(), share(0), share(1), share(2)]);
    };
    let mut all = Vec::new();
    for flaw in FLAWS.iter().filter(|flaw| flaw.name.contains(&args.matching)) {
        let seeds = (0..usize::from(args.runs)).into_par_iter().map(|run| SEED.named(flaw.name).child(run));
        let own = seeds.map(|seed| verdicts(flaw, seed)).collect::<Result<Vec<_>>>()?;
        print(flaw.name, &own);
        all.extend(own);
    }
    print("**all**", &all);
    Ok(())
}

/// Whether signal is claimed with nothing to find, with a marker, and with a marker and the flags that tell the truth.
fn verdicts(flaw: &Flaw, seed: Seed) -> Result<[bool; 3]> {
    let [empty, marked] = [0.0, flaw.effect].map(|effect| (flaw.draw)(effect, &mut seed.stream()));
    let (guessed, told) = (marked.read("")?, marked.read(flaw.flags)?);
    let is_found = has_signal(&guessed)?;
    let is_found_if_told = if are_same(&guessed, &told) { is_found } else { has_signal(&told)? };
    Ok([has_signal(&empty.read("")?)?, is_found, is_found_if_told])
}

fn has_signal(data: &Dataset) -> Result<bool> {
    let (answer, _) = select_any(data, &Request::new(Recipe::preset("auto")?), &Toolbox::default())?;
    Ok(each_answer!(answer, answer => answer.signal == Some(true)))
}

fn are_same(a: &Dataset, b: &Dataset) -> bool {
    let patients = |data: &Dataset| data.groups().map(|groups| fs_data::merged(groups, groups));
    a.table().values() == b.table().values() && a.batches() == b.batches() && patients(a) == patients(b)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_flaw_but_depth_is_read_as_its_flags_would_have_it() {
        for flaw in FLAWS.iter().filter(|flaw| !flaw.flags.contains("cpm")) {
            let study = (flaw.draw)(flaw.effect, &mut SEED.stream());
            assert!(are_same(&study.read("").unwrap(), &study.read(flaw.flags).unwrap()), "{}", flaw.name);
        }
    }
}
