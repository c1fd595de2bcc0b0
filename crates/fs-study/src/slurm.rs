//! A run as Slurm jobs: an array of shards, and a report that waits for them.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use fs_core::Remedy;

use crate::{Mistake, StudyError};

/// A job array and the job that follows it.
#[derive(Clone, Debug)]
pub struct Submission {
    /// The jobs' name in the queue.
    pub name: String,
    /// Where the scripts and logs go; an absolute path.
    pub folder: PathBuf,
    /// The number of tasks in the array.
    pub tasks: usize,
    /// The program and arguments of a task, to which `--shard` and `--threads` are added. Paths in them
    /// must be absolute.
    pub task: Vec<OsString>,
    /// The program and arguments that run once every task has ended, however it ended.
    pub report: Vec<OsString>,
    /// Further options for `sbatch`, such as `--partition=short`.
    pub options: Vec<String>,
}

/// The ids that Slurm gave.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Jobs {
    /// The job array.
    pub array: u64,
    /// The report job.
    pub report: u64,
}

impl Submission {
    /// Writes both scripts and hands them to `sbatch`.
    pub fn submit(&self) -> Result<Jobs, StudyError> {
        // Slurm sets the first variable only if CPUs were asked for by task; under `--exclusive` the node is ours.
        let threads = "${SLURM_CPUS_PER_TASK:-${SLURM_CPUS_ON_NODE:-1}}";
        let shard = format!(r#" --shard "$SLURM_ARRAY_TASK_ID/{}" --threads "{threads}""#, self.tasks);
        let script = self.write_script("shard.sh", &self.task, &shard)?;
        let array = self
            .sbatch(&script, "shard-%A-%a.log", &format!("--array=1-{}", self.tasks))
            .map_err(StudyError::Slurm)?;
        let script = self.write_script("report.sh", &self.report, "")?;
        let report = self.sbatch(&script, "report-%j.log", &format!("--dependency=afterany:{array}"));
        let by_hand = format!("job {array} is queued; when it ends, run {}", script.display());
        let report = report.map_err(|refusal| StudyError::Slurm(refusal.help(by_hand)))?;
        Ok(Jobs { array, report })
    }

    fn write_script(&self, name: &str, words: &[OsString], tail: &str) -> Result<PathBuf, StudyError> {
        let mut script = b"#!/bin/sh\nexec".to_vec();
        for word in words {
            script.push(b' ');
            script.extend(quoted(word.as_encoded_bytes()));
        }
        script.extend(tail.bytes().chain([b'\n']));
        let path = self.folder.join(name);
        fs_files::write_whole(&path, script)
            .and_then(|()| make_executable(&path))
            .map_err(StudyError::Unwritable)?;
        Ok(path)
    }

    /// The folder as part of a Slurm file pattern, in which `%` is special and a backslash cannot be kept.
    fn log_folder(&self) -> Result<String, Mistake> {
        let folder = self.folder.to_str().filter(|folder| !folder.contains('\\'));
        folder.map(|folder| folder.replace('%', "%%")).ok_or_else(|| {
            let folder = self.folder.display();
            Mistake::new(format!("Slurm cannot write logs to {folder}")).help("choose a plainer path")
        })
    }

    /// Names reach `sbatch` as arguments, never as `#SBATCH` lines, so none can add an option.
    fn sbatch(&self, script: &Path, log: &str, role: &str) -> Result<u64, Mistake> {
        let output = Command::new("sbatch")
            .current_dir(&self.folder)
            .args(["--parsable", &format!("--job-name={}", self.name)])
            .arg(format!("--output={}/{log}", self.log_folder()?))
            .args(&self.options)
            .arg(role)
            .args(script.file_name())
            .output()
            .map_err(|error| {
                let remedy = Remedy::new("submit from a login node, or start each ")
                    .set("shard", "i/n")
                    .text(" yourself");
                Mistake::new(format!("cannot start sbatch: {error}")).help(remedy)
            })?;
        let answer = String::from_utf8_lossy(&output.stdout);
        let id = answer.lines().last().and_then(|line| line.split(';').next()?.trim().parse().ok());
        id.filter(|_| output.status.success()).ok_or_else(|| {
            let reason = String::from_utf8_lossy(&output.stderr);
            Mistake::new(format!("Slurm refused {}: {}", script.display(), reason.trim()))
        })
    }
}

/// Whoever may read the script may run it.
#[cfg(unix)]
fn make_executable(path: &Path) -> std::io::Result<()> {
    use std::os::unix::fs::PermissionsExt;
    let mode = path.metadata()?.permissions().mode();
    std::fs::set_permissions(path, std::fs::Permissions::from_mode(mode | (mode & 0o444) >> 2))
}

#[cfg(not(unix))]
fn make_executable(_: &Path) -> std::io::Result<()> {
    Ok(())
}

/// One word for the shell, in which nothing is expanded.
fn quoted(word: &[u8]) -> Vec<u8> {
    let pieces = Vec::from_iter(word.split(|&byte| byte == b'\''));
    [b"'", pieces.join(br"'\''".as_slice()).as_slice(), b"'"].concat()
}
