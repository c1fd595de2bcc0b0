//! `run --slurm`, against a one-node cluster that the test starts on the loopback interface.
#![cfg(target_os = "linux")]

use std::io::Write;
use std::net::{TcpListener, ToSocketAddrs};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use crate::experiments::{GENESIFT, reported, trial};

struct Cluster {
    folder: tempfile::TempDir,
    daemons: Vec<Child>,
}

fn find(program: &str) -> Option<PathBuf> {
    let folders = std::env::split_paths(&std::env::var_os("PATH")?).collect::<Vec<_>>();
    folders
        .into_iter()
        .chain(["/usr/sbin".into()])
        .map(|folder| folder.join(program))
        .find(|path| path.is_file())
}

fn answer(command: &mut Command) -> String {
    String::from_utf8_lossy(&command.output().unwrap().stdout).trim().to_owned()
}

fn wait_until(what: &str, mut done: impl FnMut() -> bool) {
    let start = Instant::now();
    while !done() {
        assert!(start.elapsed() < Duration::from_secs(180), "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(100));
    }
}

impl Cluster {
    /// `None` without Slurm, or where its daemons would listen beyond the loopback interface.
    fn start() -> Option<Self> {
        let programs = ["mungekey", "munged", "slurmctld", "slurmd", "sbatch", "sinfo", "squeue"];
        programs.into_iter().try_for_each(|program| find(program).map(drop))?;
        let host = answer(Command::new("uname").arg("-n"));
        let short = host.split('.').next()?;
        for name in [&host, short] {
            (name, 0).to_socket_addrs().ok()?.all(|address| address.ip().is_loopback()).then_some(())?;
        }
        let mut cluster = Self { folder: tempfile::tempdir().unwrap(), daemons: Vec::new() };
        let folder = cluster.folder.path().to_owned();
        std::fs::set_permissions(&folder, std::fs::Permissions::from_mode(0o755)).unwrap();
        std::fs::write(folder.join("slurm.conf"), configuration(&folder, short)).unwrap();
        let file = |option: &str, name: &str| format!("--{option}={}", folder.join(name).display());
        assert!(
            cluster.command("mungekey").args(["-c", &file("keyfile", "key")]).status().unwrap().success()
        );
        let files = [
            file("key-file", "key"),
            file("socket", "socket"),
            file("pid-file", "pid"),
            file("seed-file", "seed"),
        ];
        cluster.spawn("munged", &[&["-F".to_owned()], &files[..]].concat());
        wait_until("munged", || folder.join("socket").exists());
        cluster.spawn("slurmctld", &["-D".to_owned()]);
        cluster.spawn("slurmd", &["-D".to_owned()]);
        wait_until("the node", || answer(cluster.command("sinfo").args(["-h", "-o", "%t"])) == "idle");
        Some(cluster)
    }

    /// A program that knows only this cluster.
    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(find(program).unwrap());
        command.env_clear().env("PATH", std::env::var_os("PATH").unwrap());
        command.env("SLURM_CONF", self.folder.path().join("slurm.conf"));
        command
    }

    fn spawn(&mut self, program: &str, args: &[String]) {
        let daemon = self.command(program).args(args).stdout(Stdio::null()).stderr(Stdio::null()).spawn();
        self.daemons.push(daemon.unwrap());
    }
}

impl Drop for Cluster {
    fn drop(&mut self) {
        for daemon in self.daemons.iter_mut().rev() {
            // A daemon that has gone already needs no stopping.
            let _ = daemon.kill().and_then(|()| daemon.wait());
        }
    }
}

fn configuration(folder: &Path, host: &str) -> String {
    let listeners = [(); 2].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
    let [controller, node] = listeners.each_ref().map(|listener| listener.local_addr().unwrap().port());
    let (folder, user) = (folder.display(), answer(Command::new("id").arg("-un")));
    format!(
        "ClusterName=local
        SlurmctldHost={host}(127.0.0.1)
        SlurmctldPort={controller}
        SlurmdPort={node}
        SlurmUser={user}
        SlurmdUser={user}
        CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
        AuthInfo=socket={folder}/socket
        ProctrackType=proctrack/linuxproc
        SelectType=select/cons_tres
        SelectTypeParameters=CR_CPU
        SchedulerParameters=batch_sched_delay=0,sched_min_interval=0,sched_interval=1
        SlurmdParameters=config_overrides
        StateSaveLocation={folder}/state
        SlurmdSpoolDir={folder}/spool
        SlurmctldPidFile={folder}/controller.pid
        SlurmdPidFile={folder}/node.pid
        NodeName={host} NodeAddr=127.0.0.1 CPUs=2
        PartitionName=main Nodes=ALL Default=YES\n"
    )
}

#[test]
fn a_run_through_slurm_gives_the_same_tables() {
    let Some(cluster) = Cluster::start() else {
        // Written past the test harness, which hides what a passing test prints.
        return writeln!(std::io::stderr(), "SKIPPED: needs Slurm, munge and a host name on loopback")
            .unwrap();
    };
    let (desk, plain) = trial();
    let out = "it's 100%j \"$HOME\"; `x`";
    let submit = |option: &str| {
        let mut command = cluster.command(GENESIFT);
        command.current_dir(desk.path("")).args(["run", "trial.toml", "--out", out, "--slurm", "2", option]);
        command.output().unwrap()
    };
    let refused = submit("--sbatch=--partition=absent");
    assert!(!refused.status.success() && String::from_utf8_lossy(&refused.stderr).contains("Slurm refused"));

    let submitted = submit("--sbatch=--cpus-per-task=1");
    assert!(submitted.status.success(), "{}", String::from_utf8_lossy(&submitted.stderr));
    wait_until("the jobs", || answer(cluster.command("squeue").arg("-h")).is_empty());
    assert!(reported(&desk.path(out)) == plain);
    assert_eq!(
        std::fs::read_dir(desk.path(out).join("slurm")).unwrap().count(),
        5,
        "two scripts and three logs"
    );
}

/// A stand-in for `sbatch` accepts every job.
#[test]
fn the_scripts_can_be_run_and_take_the_cpus_that_slurm_gives() {
    let (desk, _) = trial();
    desk.write("bin/sbatch", "#!/bin/sh\necho 7\n");
    std::fs::set_permissions(desk.path("bin/sbatch"), std::fs::Permissions::from_mode(0o755)).unwrap();
    let submitted =
        desk.command("run trial.toml --out plain --slurm 2").env("PATH", desk.path("bin")).output().unwrap();
    assert!(submitted.status.success(), "{}", String::from_utf8_lossy(&submitted.stderr));
    assert!(Command::new(desk.path("plain/slurm/report.sh")).output().unwrap().status.success());

    let echoing = desk.read("plain/slurm/shard.sh").replace("exec ", "echo ");
    let threads = |variables: &[(&str, &str)]| {
        answer(Command::new("/bin/sh").args(["-c", &echoing]).env_clear().envs(variables.iter().copied()))
    };
    assert!(threads(&[("SLURM_CPUS_ON_NODE", "48")]).ends_with("--threads 48"));
    assert!(threads(&[("SLURM_CPUS_ON_NODE", "48"), ("SLURM_CPUS_PER_TASK", "4")]).ends_with("--threads 4"));
}
