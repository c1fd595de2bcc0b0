//! The manual is true: its commands run, its links lead somewhere, and its catalogue is current.

use std::path::{Path, PathBuf};

use crate::support::Desk;

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

fn pages() -> Vec<(PathBuf, String)> {
    let docs = std::fs::read_dir(root().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages =
        docs.chain([root().join("README.md")]).filter(|path| path.extension().is_some_and(|end| end == "md"));
    pages.map(|path| (path.clone(), std::fs::read_to_string(path).unwrap())).collect()
}

#[cfg(unix)]
#[test]
fn every_shell_block_runs() {
    let programs = Path::new(env!("CARGO_BIN_EXE_genesift")).parent().unwrap();
    let path = format!("{}:{}", programs.display(), std::env::var("PATH").unwrap());
    for (page, text) in pages() {
        let blocks = text.split("```sh\n").skip(1).map(|rest| rest.split("```").next().unwrap());
        // Cargo cannot be run from inside its own test; CI runs those lines itself.
        let script = String::from_iter(
            blocks.flat_map(|block| block.split_inclusive('\n')).filter(|line| !line.starts_with("cargo ")),
        );
        let desk = Desk::new();
        std::os::unix::fs::symlink(root().join("data"), desk.path("data")).unwrap();
        let mut shell = std::process::Command::new("bash");
        let output =
            shell.args(["-e", "-c", &script]).env("PATH", &path).current_dir(desk.path("")).output().unwrap();
        assert!(output.status.success(), "{}: {}", page.display(), String::from_utf8_lossy(&output.stderr));
    }
}

#[test]
fn every_relative_link_leads_to_a_file() {
    for (page, text) in pages() {
        let targets = text.split("](").skip(1).map(|rest| rest.split([')', '#']).next().unwrap());
        for target in targets.filter(|target| !target.contains("://")) {
            assert!(page.parent().unwrap().join(target).exists(), "{}: {target}", page.display());
        }
    }
}

#[test]
fn the_catalogue_is_what_list_prints() {
    let catalogue = std::fs::read_to_string(root().join("docs/catalogue.md")).unwrap();
    assert!(
        catalogue == Desk::new().run("list --markdown").0,
        "run `genesift list --markdown > docs/catalogue.md`"
    );
}
