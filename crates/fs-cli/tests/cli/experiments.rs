//! `compare`, `run` and `report`.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use crate::support::{Desk, bundled};

pub const GENESIFT: &str = env!("CARGO_BIN_EXE_genesift");

/// A desk with `trial.toml`, of 32 cells, and the files that a plain run of it reports.
pub fn trial() -> (Desk, BTreeMap<String, String>) {
    let desk = Desk::new();
    let experiment = format!(
        "format = 1\nruns = 20\nprotocols = {{ as-published = {{}}, nested = {{}} }}\n\
         data = [{{ name = 'wdbc', path = '{}' }}]\ngrid.search = ['gwo', 'hho', 'de', 'random']\n\
         [[methods]]\nname = '{{search}}'\n\
         recipe.stages = [{{ search = '{{search}}', evaluations = 40, inner = 'holdout:0.3' }}]",
        bundled("wdbc")
    );
    desk.write("trial.toml", experiment);
    desk.run("run trial.toml --out plain --threads 2");
    let plain = reported(&desk.path("plain"));
    (desk, plain)
}

/// The page, tables and figures in a folder, less those of timings.
pub fn reported(folder: &Path) -> BTreeMap<String, String> {
    let within =
        ["tables", "figures"].into_iter().flat_map(|name| std::fs::read_dir(folder.join(name)).unwrap());
    let paths = within.map(|entry| entry.unwrap().path()).chain([folder.join("report.html")]);
    let named = paths.map(|path| (path.file_name().unwrap().to_string_lossy().into_owned(), path));
    let files = named.filter(|(name, _)| !name.contains("time"));
    let files = BTreeMap::from_iter(files.map(|(name, path)| (name, std::fs::read_to_string(path).unwrap())));
    assert!(files.len() > 10);
    files
}

fn stored_cells(desk: &Desk) -> usize {
    let entries = std::fs::read_dir(desk.path("out/cells")).into_iter().flatten().flatten();
    entries.filter(|entry| entry.path().extension().is_some()).count()
}

#[test]
fn a_killed_run_resumes_to_the_same_tables() {
    let (desk, plain) = trial();
    let mut command = Command::new(GENESIFT);
    command.args(["run", "trial.toml", "--out", "out", "--threads", "1"]).current_dir(desk.path(""));
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    while stored_cells(&desk) < 2 && child.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_millis(1));
    }
    child.kill().unwrap();
    assert!(!child.wait().unwrap().success());

    let kept = stored_cells(&desk);
    let (_, notes) = desk.run("run trial.toml --out out");
    assert!(
        kept >= 2 && notes.contains(&format!("{} cells run, {kept} already stored", 32 - kept)),
        "{notes}"
    );
    assert!(reported(&desk.path("out")) == plain);
}

#[test]
fn four_shards_at_once_give_the_same_tables() {
    let (desk, plain) = trial();
    let shard = |number: usize| desk.run(&format!("run trial.toml --out out --shard {number}/4 --threads 1"));
    std::thread::scope(|scope| (1..=3).for_each(|number| drop(scope.spawn(move || shard(number)))));
    let early = desk.command("report out").output().unwrap();
    assert!(!early.status.success() && String::from_utf8_lossy(&early.stderr).contains("cells not yet run"));
    shard(4);
    desk.run("report out");
    assert!(reported(&desk.path("out")) == plain);
}

#[cfg(unix)]
#[test]
fn a_full_disk_loses_no_finished_cell() {
    let (desk, plain) = trial();
    desk.run("run trial.toml --out out --shard 1/2");
    let kept = stored_cells(&desk);
    // A limit on file size fails each write part of the way through, as a full disk does.
    let script = r#"trap '' XFSZ; ulimit -f 1; exec "$0" run trial.toml --out out"#;
    let output =
        Command::new("sh").args(["-c", script, GENESIFT]).current_dir(desk.path("")).output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(1) && message.contains("cannot write out/cells/"), "{message}");
    assert_eq!(std::fs::read_dir(desk.path("out/cells")).unwrap().count(), kept);
    assert!(desk.run("run trial.toml --out out").1.contains(&format!("{kept} already stored")));
    assert!(reported(&desk.path("out")) == plain);
}

#[test]
fn a_dry_run_lists_what_remains_and_writes_nothing() {
    let (desk, _) = trial();
    let (listed, _) = desk.run("run trial.toml --out out --dry-run");
    assert!(listed.contains("hho on wdbc, nested, runs 16-20") && listed.contains("32 cells: roughly"));
    assert!(!desk.path("out").exists());
    assert!(desk.run("run trial.toml --out plain --dry-run").0.contains("\n0 cells"));
}

#[test]
fn compare_ranks_methods_and_saves_an_experiment_that_repeats_it() {
    let desk = Desk::new();
    let line =
        "compare @hepatitis --methods de:population=5,crossover=0.5,gwo --runs 5 --evaluations 20 --out out";
    let (ranking, _) = desk.run(line);
    for expected in ["de:crossover=0.5,population=5", "random", "anova", "held-out", "stability", "ms a run"]
    {
        assert!(ranking.contains(expected), "{ranking}");
    }
    desk.run("run out/experiment.toml --out again");
    assert!(reported(&desk.path("again")) == reported(&desk.path("out")));

    assert!(desk.run(line).1.contains("0 cells run"));
    assert!(desk.error(&format!("{line} --seed 1")).contains("holds another comparison"));
    assert!(
        desk.run(&format!("{} --force", line.replace("gwo", "hho")))
            .1
            .contains("1 cells run, 3 already stored")
    );
}

#[test]
fn the_manuals_experiment_file_runs() {
    let manual =
        std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/experiments.md")).unwrap();
    let (example, _) = manual.split_once("```toml").and_then(|(_, rest)| rest.split_once("```")).unwrap();
    let desk = Desk::new();
    desk.write(
        "example.toml",
        example.replace("\"../data/colon.csv.gz\"", &format!("'{}'", bundled("colon"))),
    );
    let document = desk.json("run example.toml --out out");
    assert_eq!(document["sections"][0]["tables"][0]["rows"].as_array().unwrap().len(), 6);
}

const COMPARE: &str = "compare @hepatitis --methods hho --runs 5 --evaluations 10";

#[test]
fn a_selection_and_an_experiment_never_share_a_folder() {
    let desk = Desk::new();
    let select = "select @hepatitis --assess none --force --out";
    desk.run(&format!("{COMPARE} --out comparison"));
    desk.run(&format!("{select} panel"));
    let reports = || [desk.read("comparison/report.html"), desk.read("panel/report.html")];
    let before = reports();

    assert!(desk.error(&format!("{select} comparison")).contains("holds an experiment"));
    assert!(desk.error(&format!("{COMPARE} --force --out panel")).contains("holds a selection"));
    assert!(desk.error("run comparison/experiment.toml --force --out panel").contains("holds a selection"));
    desk.write("panel/plan.json", desk.read("comparison/plan.json"));
    assert!(desk.error("report panel").contains("holds both"));
    assert!(reports() == before);
}

#[test]
fn a_new_report_leaves_no_table_of_the_old_one_and_spares_the_users_files() {
    let desk = Desk::new();
    desk.run(&format!("{COMPARE} --out out"));
    desk.write("out/tables/mine.csv", "kept");
    assert!(desk.path("out/tables/ranking-hepatitis.csv").exists());
    desk.run(&format!("{} --out out --force", COMPARE.replace("hepatitis", "wobc")));
    assert!(!desk.path("out/tables/ranking-hepatitis.csv").exists());
    assert_eq!(desk.read("out/tables/mine.csv"), "kept");
}

#[test]
fn compare_runs_the_recipe_of_select_with_balanced_accuracy() {
    let desk = Desk::new();
    desk.run(&format!("{COMPARE} --out out"));
    let experiment: toml::Table = desk.read("out/experiment.toml").parse().unwrap();
    let flags = "--search hho --evaluations 10 --model knn --metric balanced-accuracy";
    let selected = desk.json(&format!("select @hepatitis {flags} --assess none"));
    assert_eq!(serde_json::json!(experiment["methods"][0]["recipe"]), selected["recipe"]);
}

/// 60 patients with two samples each, in two batches. `g0` sets both the time to the event and the dose.
fn cohort() -> String {
    let noise =
        |row: usize, column: usize| ((row * 37 + column * 101) * (row + 3 * column + 7) % 211) as f64 / 211.0;
    let row = |row: usize| {
        let signal = noise(row / 2, 20);
        let genes = String::from_iter((1..12).map(|column| format!(",{:.3}", noise(row, column))));
        let (months, dose) =
            (60.0 * (1.1 - signal) + noise(row / 2, 21), 3.0 * signal + 0.3 * noise(row, 22));
        let (patient, plate, died) = (row / 2, row / 60, u8::from(row % 8 > 1));
        format!(
            "s{row},p{patient},b{plate},{months:.2},{died},{dose:.3},{:.3}{genes}\n",
            signal + 0.05 * noise(row, 0)
        )
    };
    let genes = String::from_iter((0..12).map(|column| format!(",g{column}")));
    format!("sample,patient,plate,months,died,dose{genes}\n{}", String::from_iter((0..120).map(row)))
}

#[test]
fn survival_and_numbers_are_compared_with_patients_kept_whole() {
    let desk = Desk::new();
    desk.write("cohort.csv", cohort());
    let common = "compare cohort.csv --methods gwo --size 2 --runs 10 --evaluations 40 --group patient --batch plate --force --out out";
    for (outcome, measure, filter) in [
        ("--time months --event died --drop dose", "concordance", "cox-score"),
        ("--label dose --drop months,died", "R²", "f-regression"),
    ] {
        desk.run(&format!("{common} {outcome}"));
        let ranking = desk.read("out/tables/ranking-cohort.csv");
        assert!(ranking.contains(&format!("held-out {measure}")), "{ranking}");
        let row = ranking.lines().find(|line| line.contains(filter)).unwrap();
        assert!(row.split(',').nth(2).unwrap().parse::<f64>().unwrap() > 0.85, "{ranking}");

        let folds = desk.read("out/folds.csv");
        let places = Vec::from_iter(folds.lines().skip(1).map(|line| line.split_once(',').unwrap().1));
        assert!(folds.starts_with("sample,repeat_1,repeat_2\ns0,") && places.len() == 120, "{folds}");
        assert!(places.chunks(2).all(|patient| patient[0] == patient[1]));
    }
}

#[test]
fn a_comparison_still_runs_after_it_moves_with_its_data() {
    let desk = Desk::new();
    desk.write("here/data.csv", cohort());
    desk.write("here/genes.txt", "g0\ng1\ng2\n");
    let flags = "--label dose --drop months,died --candidates here/genes.txt";
    desk.run(&format!(
        "compare here/data.csv {flags} --methods hho --runs 5 --evaluations 10 --out here/out"
    ));
    std::fs::rename(desk.path("here"), desk.path("there")).unwrap();
    let again = || desk.run("run there/out/experiment.toml --out there/out").1;
    assert!(again().contains("0 cells run, 3 already stored"));
    // The list is part of the data, so its cells no longer serve once it changes.
    desk.write("there/genes.txt", "g1\ng2\ng3\n");
    assert!(again().contains("3 cells run, 0 already stored"));
}

#[test]
fn the_survival_example_can_be_compared_on() {
    let line = "compare example:melanoma --time time --event event --methods random --runs 1 --evaluations 5";
    assert!(Desk::new().run(line).0.contains("random"));
}
