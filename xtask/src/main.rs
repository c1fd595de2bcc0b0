//! Project tasks: reproduce the studies, fetch data, benchmark.

mod bench;

use clap::Parser;

/// Tasks for working on genesift.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Time genesift, alone or beside its Python rivals
    Bench(bench::Args),
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Bench(args) => bench::run(&args),
    }
}
