//! Project tasks: reproduce the studies, fetch data, benchmark.

mod bench;
mod data;
mod reproduce;

use clap::Parser;

/// Tasks for working on genesift.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Rerun the studies, as published and nested
    Reproduce(reproduce::Args),
    /// Rewrite the claims in the docs from the committed results
    Claims,
    /// Time genesift, alone or beside its Python rivals
    Bench(bench::Args),
    /// Fetch and check the data sets
    #[command(subcommand)]
    Data(data::Args),
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Reproduce(args) => reproduce::run(&args),
        Task::Claims => reproduce::claims::rewrite_docs(),
        Task::Bench(args) => bench::run(&args),
        Task::Data(args) => data::run(&args),
    }
}
