//! Project tasks: reproduce the studies, fetch data, benchmark.

mod bench;
mod data;
mod reproduce;

use std::path::PathBuf;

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

/// The checkout that Cargo runs us in, which need not be the one that this program was built in.
fn root() -> PathBuf {
    let xtask = std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or_else(|| env!("CARGO_MANIFEST_DIR").into());
    PathBuf::from(xtask).with_file_name("")
}

fn main() -> anyhow::Result<()> {
    fs_cli::finish_files_on_signals();
    match Task::parse() {
        Task::Reproduce(args) => reproduce::run(&args),
        Task::Claims => reproduce::claims::rewrite_docs(),
        Task::Bench(args) => bench::run(&args),
        Task::Data(args) => data::run(&args),
    }
}
