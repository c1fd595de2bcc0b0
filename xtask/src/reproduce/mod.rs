//! `cargo xtask reproduce`: every file in `experiments/` is a study, run by the steps of `genesift run`.

pub mod claims;
mod seeds;

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use fs_cli::study;
use fs_files::FolderLock;
use fs_select::Toolbox;
use fs_study::document::{Document, Verdict};
use fs_study::{Choices, Experiment, Plan, Shard, Store};

use crate::{data, root};

#[derive(clap::Args)]
pub struct Args {
    /// `all`, or the name of a file in experiments/
    study: String,
    /// A quick check that everything runs
    #[arg(long, conflicts_with_all = ["full", "publish"])]
    smoke: bool,
    /// The papers' budgets
    #[arg(long)]
    full: bool,
    /// Download nothing; claims whose data are absent then get no verdict
    #[arg(long)]
    offline: bool,
    /// Judge the claims again under further root seeds, this many in all, and fail if a verdict flips
    #[arg(long, value_name = "N", default_value_t = 1, conflicts_with = "dry_run", value_parser = clap::value_parser!(u64).range(1..=100))]
    seeds: u64,
    /// Where results go; an interrupted run resumes [default: results, results/smoke or results/full]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Use your own file for a data set; may be repeated
    #[arg(long, value_name = "NAME=FILE", value_parser = study::named_file)]
    data: Vec<(String, PathBuf)>,
    /// List the cells that remain and estimate their time; run and write nothing
    #[arg(long)]
    dry_run: bool,
    /// Write into a folder that holds something else
    #[arg(long)]
    force: bool,
    /// Copy the summary tables to experiments/results/, and rewrite the claims in the docs
    #[arg(long, conflicts_with_all = ["dry_run", "data"])]
    publish: bool,
}

impl Args {
    fn profile(&self) -> Option<&'static str> {
        [(self.smoke, "smoke"), (self.full, "full")].into_iter().find_map(|(on, name)| on.then_some(name))
    }

    fn may_download(&self) -> bool {
        !(self.offline || self.smoke || self.dry_run)
    }

    fn choices(&self, study: &Experiment) -> Choices {
        let own = self.data.iter().filter(|(name, _)| study.data_names().contains(&name.as_str()));
        Choices { profile: self.profile().map(str::to_owned), data: own.cloned().collect() }
    }

    fn plan(&self, study: &Experiment) -> Result<Plan> {
        study::plan(study, &self.choices(study), &Toolbox::default())
    }
}

pub fn run(args: &Args) -> Result<()> {
    let out =
        args.out.clone().unwrap_or_else(|| Path::new("results").join(args.profile().unwrap_or_default()));
    let studies = chosen_studies(args)?;
    if args.may_download() {
        let absent = studies.iter().map(|study| study.absent_files(&args.choices(study)));
        let absent = absent.collect::<Result<Vec<_>, _>>()?.concat();
        data::fetch_absent(&data::folder(), &absent, &data::Origin::github())?;
    }
    let plans = studies.iter().map(|study| args.plan(study)).collect::<Result<Vec<_>>>()?;
    if args.dry_run {
        return estimate(&plans, &out);
    }
    // Every folder is claimed first, so that no refusal comes after an hour's work.
    let stores = plans.iter().map(|plan| claim(&out, plan, args.force)).collect::<Result<Vec<_>>>()?;
    let (mut documents, mut outcomes) = (Vec::new(), Vec::new());
    for (plan, (store, _)) in plans.iter().zip(&stores) {
        study::warn_of_data(plan);
        study::execute(plan, store, Shard::default())?;
        let (results, document) = study::sum_up(store.folder())?;
        study::write_report(&document, store.folder())?;
        study::print_overview(&document)?;
        list_claims_without_data(&document, args);
        println!();
        outcomes.push(study::check_complete(&results));
        documents.push(document);
    }
    write_index(&out, &documents)?;
    outcomes.into_iter().collect::<Result<()>>()?;
    let checks = studies.iter().zip(&documents).filter(|_| args.seeds > 1);
    let checks = checks
        .map(|(study, document)| seeds::check(args, &out, study, document))
        .collect::<Result<Vec<_>>>()?;
    if args.publish {
        claims::publish(&documents, &checks)?;
    }
    ensure!(checks.iter().all(|check| check.flips().next().is_none()), "a verdict turns on the seed");
    Ok(())
}

/// Takes a study's folder within `out`, and holds it against other runs.
fn claim(out: &Path, plan: &Plan, force: bool) -> Result<(Store, FolderLock)> {
    let folder = out.join(plan.name());
    let lock = FolderLock::exclusive(&folder)?;
    Ok((study::claim(&folder, plan, force)?, lock))
}

/// The smoke profile leaves out most data on purpose.
fn list_claims_without_data(document: &Document, args: &Args) {
    let lacking = Vec::from_iter(document.claims.iter().filter(|claim| !claim.absent_data.is_empty()));
    if args.smoke || lacking.is_empty() {
        return;
    }
    println!("\nThese claims lack data:");
    for claim in lacking {
        let how = if claim.verdict == Verdict::NotRun { "not run" } else { "judged in part" };
        println!("- {} ({how}; needs {})", claim.text, claim.absent_data.join(", "));
    }
}

/// Every study, by name.
fn studies() -> Result<Vec<Experiment>> {
    let entries = std::fs::read_dir(root().join("experiments"))?;
    let mut paths = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "toml"));
    paths.sort();
    Ok(paths.iter().map(Experiment::read).collect::<Result<_, _>>()?)
}

fn chosen_studies(args: &Args) -> Result<Vec<Experiment>> {
    let mut studies = studies()?;
    let known = Vec::from_iter(studies.iter().map(Experiment::name)).join(", ");
    studies.retain(|study| args.study == "all" || study.name() == args.study);
    ensure!(!studies.is_empty(), "there is no study `{}`\nhelp: choose from all, {known}", args.study);
    let names = Vec::from_iter(studies.iter().flat_map(Experiment::data_names));
    for (name, _) in &args.data {
        ensure!(
            names.contains(&name.as_str()),
            "there is no data set `{name}`\nhelp: choose from {}",
            names.join(", ")
        );
    }
    Ok(studies)
}

fn estimate(plans: &[Plan], out: &Path) -> Result<()> {
    let mut estimates = Vec::new();
    for plan in plans {
        study::warn_of_data(plan);
        let cells = plan.pending(&Store::at(out.join(plan.name())), Shard::default());
        estimates.push((format!("{}, {} cells", plan.name(), cells.len()), study::list_cells(&cells)?));
    }
    estimates.iter().try_for_each(|(what, seconds)| study::print_estimate(what, *seconds))?;
    study::print_estimate("in all", estimates.iter().map(|(_, seconds)| seconds).sum())
}

/// The index lists the `fresh` findings, and those of every other study that has results in `out`.
fn write_index(out: &Path, fresh: &[Document]) -> Result<()> {
    let mut documents = Vec::new();
    for study in studies()? {
        let store = Store::at(out.join(study.name()));
        match fresh.iter().find(|document| document.name == study.name()) {
            Some(document) => documents.push(document.clone()),
            None if store.has_plan() => documents.push(study::sum_up(store.folder())?.1),
            None => {}
        }
    }
    let index = fs_report::index_page(&documents);
    let path = out.join(index.name);
    fs_files::write_whole(&path, index.contents)?;
    eprintln!("note: every study's claims are in {}", path.display());
    Ok(())
}

#[cfg(test)]
mod tests {
    use clap::Parser;
    use fs_study::document::Value;

    use super::*;

    #[test]
    fn nothing_is_downloaded_offline_or_for_a_smoke_or_dry_run() {
        let may_download = |flags: &[&str]| match crate::Task::parse_from(
            [&["xtask", "reproduce", "all"], flags].concat(),
        ) {
            crate::Task::Reproduce(args) => args.may_download(),
            _ => unreachable!(),
        };
        assert!(may_download(&[]) && may_download(&["--full"]));
        assert!(["--offline", "--smoke", "--dry-run"].iter().all(|flag| !may_download(&[flag])));
    }

    #[test]
    fn every_profile_of_every_study_can_be_planned() {
        for (study, profile) in
            studies().unwrap().iter().flat_map(|study| ["default", "full"].map(|name| (study, name)))
        {
            let choices = Choices { profile: Some(profile.to_owned()), ..Choices::default() };
            let plan = Plan::new(study, &choices, &Toolbox::default()).unwrap();
            assert!(plan.cells(Shard::default()).len() > 20, "{} has hardly any cells", study.name());
        }
    }

    #[test]
    fn the_smoke_profile_sets_our_figures_beside_each_studys_claims() {
        let choices = Choices { profile: Some("smoke".to_owned()), ..Choices::default() };
        for study in studies().unwrap() {
            let results = Plan::new(&study, &choices, &Toolbox::default()).unwrap().run(|_| {});
            assert_eq!(results.failures(), [] as [String; 0]);
            let document = results.document();
            assert!(document.claims.iter().any(|claim| claim.verdict != Verdict::NotRun), "{}", study.name());
            for claim in &document.claims {
                let [ours, shuffled] =
                    [&claim.as_published, &claim.shuffled].map(|figure| *figure == Value::Missing);
                assert_eq!(ours, shuffled, "{}", claim.text);
            }
            assert!(document.overview.len() == 2 && document.headline.is_some(), "{}", study.name());
            assert!(document.tables().any(|table| table.id == "summary"), "{}", study.name());
        }
    }
}
