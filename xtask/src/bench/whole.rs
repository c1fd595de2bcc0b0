//! Whole commands as a user meets them: the time on one thread and on two, and the peak memory.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Result, ensure};
use wait4::Wait4;

use super::inputs::{DATA, TALL, WIDE};
use super::shapes::Shape;
use super::table::{duration, print_header, print_row};

/// A command is repeated until it has run for this many seconds, and its best time counts.
const PATIENCE: f64 = 1.5;
const OUT: &str = "select --out";

/// Which commands to time.
#[derive(clap::Args)]
pub struct Args {
    /// Only rows whose name contains this text
    #[arg(long, value_name = "TEXT", default_value = "", hide_default_value = true)]
    matching: String,
    /// Time this program, such as an earlier release [default: that of this checkout]
    #[arg(long, value_name = "FILE")]
    program: Option<PathBuf>,
}

enum Table {
    Packaged(&'static str),
    Simulated(Shape, (usize, usize)),
}

/// Each table's name, and the commands that are run on it.
fn rows() -> Vec<(&'static str, Table, Vec<&'static str>)> {
    use Table::{Packaged, Simulated};
    let search = "select --out --filter ig --keep 5% --search de --model knn";
    let compare = "compare --methods gwo,hho,de,ga,pso --runs 10 --evaluations 1000";
    let two = |effect: f64| Shape::Classes(2, effect);
    vec![
        ("colon (62 x 2,000)", Packaged("colon"), vec!["select", OUT, search, compare]),
        ("wdbc (569 x 30)", Packaged("wdbc"), vec![OUT]),
        ("97 x 24,481", Simulated(two(1.5), WIDE), vec!["select", OUT]),
        (
            "240 x 7,399, survival",
            Simulated(Shape::Survival, (240, 7399)),
            vec!["select --out --time time --event event"],
        ),
        (
            "240 x 7,399, a number",
            Simulated(Shape::Number, (240, 7399)),
            vec!["select --out --label response"],
        ),
        ("2,000 x 2,000", Simulated(two(0.7), (2000, 2000)), vec![OUT]),
        ("1,000 x 60,000", Simulated(two(0.7), (1000, 60_000)), vec!["inspect", OUT]),
        ("1,000 x 2,000, 10 classes", Simulated(Shape::Classes(10, 2.0), (1000, 2000)), vec![OUT]),
        ("1,000 x 2,000, 100 classes", Simulated(Shape::Classes(100, 2.0), (1000, 2000)), vec![OUT]),
        ("20,000 cells x 5,000 genes", Simulated(Shape::Cells, (20_000, 5000)), vec!["select", OUT]),
        (
            "5,000 x 20 and 20 categories",
            Simulated(Shape::Category(20), (5000, 20)),
            vec!["select --out --as-feature code"],
        ),
        (
            "5,000 x 20 and 2,000 categories",
            Simulated(Shape::Category(2000), (5000, 20)),
            vec!["select --out --as-feature code"],
        ),
        (
            "100,000 x 6 and 30,000 categories",
            Simulated(Shape::Category(30_000), (100_000, 6)),
            vec!["select --out --as-feature code"],
        ),
        ("137,386 x 17, with an interaction", Simulated(Shape::Interaction, TALL), vec![OUT]),
        ("1,000,000 x 20", Simulated(two(0.7), (1_000_000, 20)), vec![OUT]),
    ]
}

pub fn run(args: &Args) -> Result<()> {
    let program = args.program.clone().map_or_else(super::command::build, Ok)?;
    print_header(&["table", "command", "one thread", "two threads", "gain", "memory"]);
    for (name, table, commands) in rows().into_iter().filter(|(name, ..)| name.contains(&args.matching)) {
        let scratch = tempfile::tempdir()?;
        let mut path = scratch.path().join("table.csv");
        match table {
            Table::Packaged(name) => path = Path::new(DATA).join(format!("{name}.csv.gz")),
            Table::Simulated(shape, size) => shape.write(size, &path)?,
        }
        for words in commands {
            let on = |threads: usize| best(&mut command(&program, words, &path, scratch.path(), threads));
            let ((one, _), (two, bytes)) = (on(1)?, on(2)?);
            let (gain, memory) = (format!("{:.2}x", one / two), format!("{} MB", bytes / 1_000_000));
            print_row(&[name, &format!("`{words}`"), &duration(one), &duration(two), &gain, &memory]);
        }
    }
    Ok(())
}

fn command(program: &Path, words: &str, table: &Path, scratch: &Path, threads: usize) -> Command {
    let mut command = Command::new(program);
    for word in words.split(' ') {
        command.arg(word);
        if word == "--out" {
            command.arg(scratch.join("out")).arg("--force");
        }
    }
    command.arg(table).args(["--threads", &threads.to_string()]).stdout(Stdio::null()).stderr(Stdio::null());
    command
}

/// The least wall time in seconds, and the peak memory in bytes.
fn best(command: &mut Command) -> Result<(f64, u64)> {
    let (first, mut least) = (Instant::now(), f64::INFINITY);
    loop {
        let start = Instant::now();
        let ended = command.spawn()?.wait4()?;
        ensure!(ended.status.success(), "{command:?} failed\nhelp: run it to see why");
        least = least.min(start.elapsed().as_secs_f64());
        if first.elapsed().as_secs_f64() > PATIENCE {
            return Ok((least, ended.rusage.maxrss));
        }
    }
}
