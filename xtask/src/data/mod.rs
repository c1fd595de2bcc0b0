//! `cargo xtask data`: the sets of `data/manifest.toml`.

mod convert;
mod manifest;
mod origin;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use fs_cli::progress::during;

use manifest::{Manifest, Set};
pub use origin::Origin;

pub fn folder() -> PathBuf {
    crate::root().join("data")
}

#[derive(clap::Subcommand)]
pub enum Args {
    /// Download the sets that are not bundled, check their hashes, and convert them into data/cache
    Fetch {
        /// Only these sets
        ids: Vec<String>,
        /// Take the upstream files from this folder, and download nothing
        #[arg(long, value_name = "DIR")]
        from: Option<PathBuf>,
    },
    /// List the sets, and whether each is present and intact
    List,
}

pub fn run(args: &Args) -> Result<()> {
    let folder = &folder();
    match args {
        Args::Fetch { ids, from } => {
            fetch(folder, ids, &from.clone().map_or_else(Origin::github, Origin::Folder))
        }
        Args::List => list(folder),
    }
}

/// Fetches the pinned sets that belong at any of these `paths`, and says so first. A failure is only reported.
pub fn fetch_absent(folder: &Path, paths: &[PathBuf], origin: &Origin) -> Result<()> {
    let is_wanted = |set: &Set| paths.iter().any(|path| path.file_name() == set.path(folder).file_name());
    let sets =
        Manifest::read(folder)?.sets.into_iter().filter(|set| set.upstream.is_some() && is_wanted(set));
    let ids = Vec::from_iter(sets.map(|set| set.id));
    if ids.is_empty() {
        return Ok(());
    }
    eprintln!(
        "note: downloading {} from {origin}, and checking their hashes; --offline forbids this",
        ids.join(", ")
    );
    if let Err(error) = fetch(folder, &ids, origin) {
        eprintln!("warning: going on without them: {error}");
    }
    Ok(())
}

/// Fetches the upstream sets named by `ids`, or all of them. One that fails does not stop the others, unless the
/// server is out of reach.
fn fetch(folder: &Path, ids: &[String], origin: &Origin) -> Result<()> {
    let manifest = Manifest::read(folder)?;
    let sets: Vec<_> = manifest.sets.iter().filter_map(|set| Some((set, set.upstream.as_ref()?))).collect();
    let known: Vec<&str> = sets.iter().map(|(set, _)| set.id.as_str()).collect();
    if let Some(unknown) = ids.iter().find(|id| !known.contains(&id.as_str())) {
        bail!("`{unknown}` is not a set to fetch\nhelp: those are {}", known.join(", "));
    }
    let (mut failed, mut is_cut_off) = (Vec::new(), false);
    for (set, upstream) in sets.into_iter().filter(|(set, _)| ids.is_empty() || ids.contains(&set.id)) {
        if check(set, folder).is_ok() {
            println!("{}: already there", set.id);
            continue;
        }
        if is_cut_off {
            failed.push(set.id.as_str());
            continue;
        }
        let fetched = during("fetching", || convert::convert(upstream, origin)).and_then(|stored| {
            set.verify(&stored)?;
            Ok(fs_files::write_whole(&set.path(folder), stored)?)
        });
        match fetched {
            Ok(()) => println!("{}: {} samples x {} features", set.id, set.shape.samples, set.shape.features),
            Err(error) => {
                eprintln!("{}: {error:#}", set.id);
                is_cut_off = Origin::is_out_of_reach(&error);
                failed.push(set.id.as_str());
            }
        }
    }
    ensure!(
        failed.is_empty(),
        "could not fetch {}\nhelp: put the files that data/manifest.toml pins into a folder, and run `cargo xtask data fetch --from FOLDER`",
        failed.join(", ")
    );
    Ok(())
}

fn list(folder: &Path) -> Result<()> {
    for set in Manifest::read(folder)?.sets {
        let state = match check(&set, folder) {
            Ok(()) if set.upstream.is_some() => "fetched",
            Ok(()) => "bundled",
            Err(_) if set.path(folder).exists() => "damaged",
            Err(_) => "absent",
        };
        println!(
            "{:<18} {:>5} x {:<6} {state:<8} {}",
            set.id, set.shape.samples, set.shape.features, set.citation
        );
    }
    Ok(())
}

fn check(set: &Set, folder: &Path) -> Result<()> {
    set.verify(&std::fs::read(set.path(folder))?)
}
