//! The Python side: a worker process for each interpreter, asked for one time after another.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};

use anyhow::{Context, Result};
use serde_json::{Value, json};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/rivals");
/// The module whose packages are those of `requirements-mafese.txt`.
const MAFESE_MODULE: &str = "swarms.";
const THREAD_LIMITS: [&str; 5] =
    ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NUMBA_NUM_THREADS", "POLARS_MAX_THREADS"];
/// Settings that would keep OpenBLAS from its best kernels.
const HANDICAPS: [&str; 2] = ["OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"];

/// A Python function that times a rival and returns seconds.
pub struct Job {
    /// What the table calls the rival.
    pub name: &'static str,
    /// `module.function`, in the folder of rivals.
    pub function: &'static str,
    /// Its keyword arguments.
    pub arguments: Value,
}

pub struct Rivals {
    python: PathBuf,
    mafese_python: PathBuf,
    workers: BTreeMap<PathBuf, Worker>,
    /// The answer to each request so far, since two groups share their rivals.
    answers: BTreeMap<String, f64>,
}

impl Rivals {
    pub fn new(python: &Path, mafese_python: Option<&Path>) -> Self {
        let mafese_python = mafese_python.unwrap_or(python).to_owned();
        Self { python: python.to_owned(), mafese_python, workers: BTreeMap::new(), answers: BTreeMap::new() }
    }

    pub fn seconds(&mut self, job: &Job) -> Result<f64> {
        let request = json!({ "function": job.function, "arguments": job.arguments }).to_string();
        if let Some(&seconds) = self.answers.get(&request) {
            return Ok(seconds);
        }
        let (python, requirements, flag) = if job.function.starts_with(MAFESE_MODULE) {
            (&self.mafese_python, "requirements-mafese.txt", "--mafese-python")
        } else {
            (&self.python, "requirements.txt", "--python")
        };
        let answer = match self.workers.entry(python.clone()) {
            Entry::Occupied(worker) => worker.into_mut().ask(&request),
            Entry::Vacant(place) => {
                Worker::start(python).and_then(|worker| place.insert(worker).ask(&request))
            }
        };
        let seconds = answer.map_err(|error| {
            anyhow::anyhow!(
                "`{}` could not time {}: {error}\nhelp: install xtask/rivals/{requirements}, and name that interpreter with {flag}",
                python.display(),
                job.name
            )
        })?;
        self.answers.insert(request, seconds);
        Ok(seconds)
    }
}

struct Worker {
    process: Child,
    answers: BufReader<ChildStdout>,
}

impl Worker {
    fn start(python: &Path) -> Result<Self> {
        let mut command = Command::new(python);
        command.arg(Path::new(FOLDER).join("worker.py")).envs(THREAD_LIMITS.map(|limit| (limit, "1")));
        for handicap in HANDICAPS {
            command.env_remove(handicap);
        }
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let answers = BufReader::new(process.stdout.take().context("it has no output")?);
        Ok(Self { process, answers })
    }

    fn ask(&mut self, request: &str) -> Result<f64> {
        writeln!(self.process.stdin.as_mut().context("it takes no input")?, "{request}")?;
        let mut answer = String::new();
        self.answers.read_line(&mut answer)?;
        answer.trim().parse().context("it gave no answer")
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        // Waiting closes the worker's input, which ends it.
        self.process.wait().ok();
    }
}
