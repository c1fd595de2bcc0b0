use fs_meta::{Entry, Optimizer, Random, Search, Stop};
use fs_select::Toolbox;
use fs_study::{Choices, Results, Shard, Store};

use crate::support::{HEAD, Lab, method, noise, repeatable};

fn two_methods() -> String {
    format!("{HEAD}{}{}", method("a", "gwo"), method("b", "de"))
}

#[test]
fn only_cells_that_changed_are_run_again() {
    let (lab, text) = (Lab::new(), two_methods());
    let counts = |text: &str| {
        let tally = lab.run(&lab.plan(text));
        (tally.run, tally.reused)
    };
    assert_eq!(counts(&text), (2, 0));
    assert_eq!(counts(&text.replace("'a'", "'renamed'")), (0, 2));
    assert_eq!(counts(&text.replace("'de'", "'de:population=5'")), (1, 1));
    assert_eq!(counts(&text.replace("runs = 5", "runs = 10")), (2, 2));
    assert_eq!(counts(&format!("seed = 1\n{text}")), (2, 0));
    lab.write("noise.csv", noise(1).replace('\n', "\r\n"));
    assert_eq!(counts(&text), (0, 2));
    lab.write("noise.csv", noise(1).replacen("normal", "tumor", 1));
    assert_eq!(counts(&text), (2, 0));
}

#[test]
fn a_truncated_file_costs_only_its_own_cell() {
    let lab = Lab::new();
    let plan = lab.plan(two_methods());
    lab.run(&plan);
    let before = repeatable(&lab.document());
    let truncate = |path| std::fs::File::options().write(true).open(path).unwrap().set_len(100).unwrap();

    truncate(lab.cells("a", "nested").remove(0));
    assert_eq!(Results::read(lab.path("out")).unwrap().n_pending(), 1);
    assert!(lab.document().warnings[0].starts_with("Cells not yet run, or damaged: 1."));
    truncate(lab.path("out/plan.json"));
    assert!(Results::read(lab.path("out")).unwrap_err().to_string().contains("plan.json"));

    let tally = lab.run(&plan);
    assert_eq!((tally.run, tally.reused), (1, 1));
    assert_eq!(repeatable(&lab.document()), before);
    assert_eq!(repeatable(&plan.run(|_| {}).document()), before);
}

#[test]
fn a_changed_digit_is_noticed_wherever_it_is() {
    let lab = Lab::new();
    let plan = lab.plan(two_methods());
    lab.run(&plan);
    let is_whole = || Results::read(lab.path("out")).is_ok_and(|results| results.n_pending() == 0);
    let [cell, other] = ["a", "b"].map(|name| lab.cells(name, "nested").remove(0));
    for path in [cell.clone(), lab.path("out/plan.json")] {
        let stored = std::fs::read(&path).unwrap();
        for place in (0..stored.len()).filter(|&place| stored[place].is_ascii_digit()).step_by(7) {
            let mut changed = stored.clone();
            changed[place] = if stored[place] == b'1' { b'2' } else { b'1' };
            std::fs::write(&path, changed).unwrap();
            assert!(!is_whole(), "byte {place} of {}", path.display());
        }
        std::fs::write(&path, stored).unwrap();
        assert!(is_whole());
    }
    std::fs::copy(other, cell).unwrap();
    assert_eq!(lab.run(&plan).run, 1, "one cell passed for another");
}

struct Broken;

impl Optimizer for Broken {
    fn run(&self, _: &mut Search<'_>, _: &mut Random) -> Result<(), Stop> {
        panic!("a bug of the user's own")
    }
}

#[test]
fn a_failed_cell_is_reported_stops_no_other_and_is_tried_again() {
    let (lab, mut toolbox) = (Lab::new(), Toolbox::default());
    let random = *toolbox.optimizers.find("random").unwrap();
    toolbox.optimizers.add(Entry { name: "broken", build: |_| Ok(Box::new(Broken)), ..random });
    let text = format!("{}{}{}recipe.size = 500\n", two_methods(), method("c", "broken"), method("d", "de"));
    let plan = lab.plan_with(text, &Choices::default(), &toolbox).unwrap();

    assert_eq!(lab.run(&plan).failures.len(), 2);
    let document = lab.document();
    assert_eq!(document.warnings[0], "c on noise, nested failed: it panicked: a bug of the user's own");
    assert!(document.warnings[1].starts_with("d on noise") && document.warnings[1].contains("500"));
    assert_eq!(document.tables().next().unwrap().rows.len(), 2);
    assert_eq!(lab.run(&plan).run, 2);
}

#[test]
fn a_folder_of_other_results_is_not_written_over_unasked() {
    let lab = Lab::new();
    let (plan, other) = (lab.plan(two_methods()), lab.plan(format!("name = 'other'\n{}", two_methods())));
    lab.run(&plan);
    let refusal = Store::create(lab.path("out"), &other, false).unwrap_err().to_string();
    assert!(refusal.contains("the results of `trial`") && refusal.contains("--force"));
    assert_eq!(lab.document().name, "trial");
    assert!(Store::create(lab.path(""), &plan, false).unwrap_err().to_string().contains("other files"));
    Store::create(lab.path("out"), &other, true).unwrap();
    assert_eq!(lab.document().name, "other");
}

#[test]
fn shards_take_every_cell_once_and_about_equal_time() {
    let lab = Lab::new();
    let grid = "grid.n = [10, 30, 100, 300, 1000, 3000]\n[[methods]]\nname = 'de {n}'\nruns = 40\n\
                recipe.stages = [{ search = 'de', evaluations = '{n}' }]";
    let plan = lab.plan(format!("{HEAD}{grid}"));
    let whole = plan.cells(Shard::default());
    assert!(whole.is_sorted_by(|a, b| a.estimated_seconds() >= b.estimated_seconds()));
    for count in [3, 4, 100] {
        let shards = Vec::from_iter(
            (1..=count).map(|number| plan.cells(format!("{number}/{count}").parse().unwrap())),
        );
        for cell in &whole {
            assert_eq!(shards.iter().flatten().filter(|other| other.label() == cell.label()).count(), 1);
        }
        let load =
            |cells: &Vec<&fs_study::Cell>| cells.iter().map(|cell| cell.estimated_seconds()).sum::<f64>();
        let ideal = (load(&whole) / count as f64).max(whole[0].estimated_seconds());
        assert!(shards.iter().all(|shard| load(shard) < 1.05 * ideal));
    }
}

#[test]
fn results_stored_in_format_1_can_still_be_reported() {
    let results = Results::read(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/format-1")).unwrap();
    assert_eq!(results.n_pending(), 0);
    assert_eq!(results.document().tables().next().unwrap().rows.len(), 2);
}
