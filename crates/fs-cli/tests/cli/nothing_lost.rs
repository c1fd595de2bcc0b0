//! Runs that meet in one folder, are stopped, or ask for too much.
#![cfg(unix)]

use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use fs_files::FolderLock;

use crate::experiments::{GENESIFT, trial};
use crate::support::Desk;

const SELECT: &str = "select example:wdbc --size 2 --assess 2 --out out";

fn start(desk: &Desk, line: &str) -> Child {
    let mut command = Command::new(GENESIFT);
    command.args(line.split(' ')).current_dir(desk.path(""));
    command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()
}

fn has_temporary_file(folder: &Path) -> bool {
    let mut entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    entries.any(|entry| {
        entry.file_name().to_string_lossy().starts_with(".tmp") || has_temporary_file(&entry.path())
    })
}

#[test]
fn a_folder_in_use_admits_only_shards_among_shards() {
    let (desk, _) = trial();
    let shard = "run trial.toml --out plain --shard 1/2";
    let others = [
        "run trial.toml --out plain",
        "report plain",
        "compare example:wdbc --methods hho --force --out plain",
        "select example:wdbc --force --out plain",
    ];
    let held = FolderLock::shared(&desk.path("plain")).unwrap();
    desk.run(shard);
    others.iter().for_each(|line| assert!(desk.error(line).contains("another run is writing"), "{line}"));
    drop(held);
    let _alone = FolderLock::exclusive(&desk.path("plain")).unwrap();
    assert!(desk.error(shard).contains("another run is writing"));
}

#[test]
fn of_two_selections_into_one_folder_exactly_one_succeeds() {
    let desk = Desk::new();
    let runs = [1, 2].map(|seed| start(&desk, &format!("{SELECT} --seed {seed}")));
    let succeeded = runs.map(|mut run| run.wait().unwrap().success());
    assert_ne!(succeeded[0], succeeded[1]);
    assert!(desk.read("out/summary.json").contains(if succeeded[0] { "--seed 1" } else { "--seed 2" }));
}

#[test]
fn ctrl_c_while_saving_leaves_whole_files_and_no_others() {
    let desk = Desk::new();
    // The shell is ready beforehand, so that the signal comes while the files are still being written.
    let mut run = start(&desk, SELECT);
    let script = format!("read go; kill -INT {}", run.id());
    let mut interrupter = Command::new("sh").args(["-c", &script]).stdin(Stdio::piped()).spawn().unwrap();
    while !has_temporary_file(&desk.path("out")) && !desk.path("out/report.html").exists() {
        assert!(run.try_wait().unwrap().is_none_or(|status| status.success()));
        std::thread::sleep(std::time::Duration::from_micros(200));
    }
    // Waiting closes its input, which ends the `read`.
    interrupter.wait().unwrap();
    let status = run.wait().unwrap();
    assert!(status.signal() == Some(2) || status.success(), "{status}");
    assert!(!has_temporary_file(&desk.path("out")));
    desk.run("report out");
}

#[test]
fn absurd_counts_are_refused_before_any_memory_is_taken() {
    let desk = Desk::new();
    assert!(desk.error("select example:wdbc --permutations 4000000000").contains("too many"));
    assert!(desk.error("compare example:wdbc --methods gwo --runs 4000000000").contains("must be from 1 to"));
}

#[test]
fn a_report_of_no_results_creates_no_folder() {
    let desk = Desk::new();
    assert!(desk.error("report absent/deeper").contains("holds no results"));
    assert!(!desk.path("absent").exists());
}
