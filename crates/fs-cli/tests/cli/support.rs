use std::path::{Path, PathBuf};

use assert_cmd::Command;

/// A scratch folder to run commands in.
pub struct Desk(tempfile::TempDir);

pub fn bundled(name: &str) -> String {
    format!("{}/../../data/{name}.csv.gz", env!("CARGO_MANIFEST_DIR"))
}

impl Desk {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs_files::write_whole(&self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// `genesift` with these words; `@colon` stands for a bundled data set.
    pub fn command(&self, line: &str) -> Command {
        let mut command = assert_cmd::cargo::cargo_bin_cmd!("genesift");
        let word = |word: &str| word.strip_prefix('@').map_or(word.to_owned(), bundled);
        command.current_dir(self.0.path()).args(line.split_whitespace().map(word));
        command
    }

    /// The stdout and stderr of a command that succeeds.
    pub fn run(&self, line: &str) -> (String, String) {
        let output = self.command(line).assert().success().get_output().clone();
        (String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap())
    }

    pub fn json(&self, line: &str) -> serde_json::Value {
        serde_json::from_str(&self.run(&format!("{line} --json")).0).unwrap()
    }

    /// The stderr of a command that fails without a panic and prints no result.
    pub fn error(&self, line: &str) -> String {
        let output = self.command(line).output().unwrap();
        let message = String::from_utf8(output.stderr).unwrap();
        assert!(matches!(output.status.code(), Some(1 | 2)) && output.stdout.is_empty(), "{line}: {message}");
        message
    }
}
