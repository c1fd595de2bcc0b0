//! Subset evaluations as a user meets them: the `genesift` program, timed from outside.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Result, ensure};
use wait4::Wait4;

use super::Case;
use super::subsets::Question;

/// How long a search should last, so that starting, reading and the final fit add little to it.
const SEARCH_SECONDS: f64 = 0.4;
const FEWEST_EVALUATIONS: f64 = 10.0;
/// More than this, and a search of 15 features of 30 would start to meet subsets twice.
const MOST_EVALUATIONS: f64 = 500_000.0;

pub fn cases(questions: &[Question], plain: bool) -> Result<Vec<Case>> {
    let program = build()?;
    let case = |question: &Question| {
        let program = program.clone();
        question.case(plain, move |question| seconds(&program, question))
    };
    Ok(questions.iter().map(case).collect())
}

pub fn build() -> Result<PathBuf> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo
        .args(["build", "--release", "--quiet", "--bin", "genesift"])
        .current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/.."));
    ensure!(cargo.status()?.success(), "the genesift program did not build");
    let name = format!("../release/genesift{}", std::env::consts::EXE_SUFFIX);
    Ok(std::env::current_exe()?.with_file_name(name))
}

/// The CPU time of the whole process, over its evaluations.
fn seconds(program: &Path, question: &Question) -> Result<f64> {
    let evaluations =
        (SEARCH_SECONDS / question.seconds()?).clamp(FEWEST_EVALUATIONS, MOST_EVALUATIONS).round();
    let mut command = Command::new(program);
    command.arg("select").arg(&question.input.path);
    command.args(["--search", "random", "--scale", "standard", "--assess", "none", "--threads", "1"]);
    command.args(["--model", question.model, "--inner", question.cv]);
    command.args(["--size", &question.size.to_string(), "--evaluations", &evaluations.to_string()]);
    let ended = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn()?.wait4()?;
    ensure!(ended.status.success(), "{command:?} failed\nhelp: run it to see why");
    Ok((ended.rusage.utime + ended.rusage.stime).as_secs_f64() / evaluations)
}
