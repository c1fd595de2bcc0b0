//! Several cohorts, new cohorts, panels of pairs, and matching features between platforms.

use fs_core::Seed;
use fs_data::Planted;
use serde_json::{Value, json};

use crate::support::Desk;

const GENES: usize = 24;

/// Simulated patients. Genes come in blocks of three, and a class has its own block raised by `effect`.
#[derive(Clone)]
struct Cohort {
    classes: Vec<usize>,
    values: Vec<Vec<f64>>,
}

impl Cohort {
    fn new(sizes: &[usize], effect: f64, seed: u64) -> Self {
        let classes = Vec::from_iter(sizes.iter().enumerate().flat_map(|(class, &size)| vec![class; size]));
        let planted =
            Planted { samples: classes.len(), features: GENES, informative: 0, ..Planted::default() };
        let noise = planted.generate(Seed(seed)).unwrap();
        let value = |row: usize, gene: usize| {
            8.0 + noise.table().column(gene)[row] + if gene / 3 == classes[row] { effect } else { 0.0 }
        };
        let values =
            (0..classes.len()).map(|row| (0..GENES).map(|gene| value(row, gene)).collect()).collect();
        Self { classes, values }
    }

    /// With `new(row, gene, value)` for each value.
    fn measured(&self, new: impl Fn(usize, usize, f64) -> f64) -> Self {
        let profile = |(row, values): (usize, &Vec<f64>)| {
            values.iter().enumerate().map(|(gene, &value)| new(row, gene, value)).collect()
        };
        Self { values: self.values.iter().enumerate().map(profile).collect(), ..self.clone() }
    }

    /// As intensities, with a level and a gain for each gene.
    fn on_another_platform(&self) -> Self {
        self.measured(|_, gene, value| (value * (0.5 + 0.02 * gene as f64) + (gene % 5) as f64).exp2())
    }

    fn csv(&self) -> String {
        let row = |(row, values): (usize, &Vec<f64>)| {
            let values = String::from_iter(values.iter().map(|value| format!("{value},")));
            format!("s{row},{values}{}\n", ["normal", "tumor", "metastasis"][self.classes[row]])
        };
        let genes = String::from_iter((0..GENES).map(|gene| format!("G{gene},")));
        format!("sample,{genes}class\n{}", String::from_iter(self.values.iter().enumerate().map(row)))
    }
}

fn accuracy(document: &Value) -> f64 {
    document["validation"]["balanced_accuracy"].as_f64().unwrap()
}

fn calls(document: &Value) -> Vec<&Value> {
    document["predictions"].as_array().unwrap().iter().map(|row| &row["predicted"]).collect()
}

/// A desk with `home.csv`, and the panel `o` from it.
fn trained(flags: &str) -> Desk {
    let desk = Desk::new();
    desk.write("home.csv", Cohort::new(&[30, 30], 2.0, 1).csv());
    desk.run(&format!("select home.csv --size 6 --assess 3 --out o {flags}"));
    desk
}

#[test]
fn a_held_out_cohort_scores_what_predict_gives_it() {
    let desk = Desk::new();
    desk.write("a.csv", Cohort::new(&[20, 20], 1.2, 1).csv());
    desk.write("b.csv", Cohort::new(&[8, 30], 1.2, 2).on_another_platform().csv());
    desk.write("c.csv", Cohort::new(&[25, 12], 1.2, 3).measured(|_, _, value| 3.0 * value - 40.0).csv());
    let flags = "--size 6 --method lasso";
    let answer = desk.json(&format!("select a.csv b.csv c.csv {flags} --out all"));
    assert_eq!((&answer["held_out"]["cv"], &answer["signal"]), (&json!("cohorts"), &json!(true)));
    assert_eq!(answer["cohorts"][1]["class_counts"], json!([8, 30]));
    assert!(desk.read("all/figures/cohorts.svg").contains("c (37 samples)"));

    desk.run(&format!("select a.csv b.csv {flags} --assess none --out two"));
    let predicted = accuracy(&desk.json("predict two c.csv --align cohort"));
    assert!((answer["cohorts"][2]["score"].as_f64().unwrap() - predicted).abs() < 1e-3, "{answer}");
    assert!(0.7 < predicted && predicted < 1.0, "{predicted}");

    let reordered = desk.json(&format!("select c.csv a.csv b.csv {flags}"));
    assert_eq!((&reordered["features"], &reordered["held_out"]), (&answer["features"], &answer["held_out"]));
    // A training cohort's own scale is recognised.
    assert!(accuracy(&desk.json("predict all b.csv")) > 0.8);
}

#[test]
fn opposite_class_mixes_on_other_scales_are_no_signal() {
    let desk = Desk::new();
    desk.write("a.csv", Cohort::new(&[45, 10], 0.0, 4).csv());
    desk.write("b.csv", Cohort::new(&[10, 45], 0.0, 5).measured(|_, _, value| value + 5.0).csv());
    let answer = desk.json("select a.csv b.csv --size 4 --permutations 0");
    assert_eq!(answer["signal"], false);
    assert!(answer["ordinary"]["balanced_accuracy"].as_f64().unwrap() < 0.7, "{answer}");
}

#[test]
fn a_gene_that_acts_in_one_cohort_alone_is_passed_over() {
    let desk = Desk::new();
    for (index, name) in ["a.csv", "b.csv", "c.csv"].into_iter().enumerate() {
        let cohort = Cohort::new(&[30, 30], 1.0, 6 + index as u64);
        let is_local = |row: usize, gene: usize| index == 0 && gene == 20 && cohort.classes[row] == 1;
        desk.write(
            name,
            cohort.measured(|row, gene, value| value + if is_local(row, gene) { 30.0 } else { 0.0 }).csv(),
        );
    }
    let answer = desk.json("select a.csv b.csv c.csv --size 5 --assess none");
    assert!(!answer["features"].as_array().unwrap().contains(&json!("G20")), "{answer}");
}

#[test]
fn cohorts_that_cannot_be_joined_say_why() {
    let desk = Desk::new();
    let cohort = Cohort::new(&[10, 10], 1.0, 1);
    desk.write("a.csv", cohort.csv());
    desk.write("copy.csv", cohort.measured(|_, _, value| value.exp2()).csv());
    assert!(desk.error("select a.csv copy.csv").contains("is a copy of"));
    let noise = Cohort::new(&[10, 10], 0.0, 7).values;
    let again = cohort.measured(|row, gene, value| value + 0.3 * noise[row][gene]).on_another_platform();
    desk.write("again.csv", again.csv());
    assert!(desk.error("select a.csv again.csv").contains("share patients"));
    let other = Cohort::new(&[10, 10], 1.0, 2).csv();
    desk.write("probes.csv", other.replace(",G", ",P"));
    assert!(desk.error("select a.csv probes.csv").contains("no feature in common"));
    desk.write("words.csv", other.replace("tumor", "cancer"));
    assert!(desk.error("select a.csv words.csv").contains("outcomes differ"));
    assert!(desk.error("select a.csv --assess cohorts").contains("no cohort that can be held out"));
}

#[test]
fn another_scale_stops_predict_until_it_is_aligned() {
    let (desk, away) = (trained(""), Cohort::new(&[12, 36], 2.0, 2).on_another_platform());
    desk.write("away.csv", away.csv());
    let message = desk.error("predict o away.csv");
    assert!(
        ["--align cohort", "--align none", "--method pairs"].iter().all(|flag| message.contains(flag)),
        "{message}"
    );
    assert!(accuracy(&desk.json("predict o away.csv --align none")) < 0.8);
    let aligned = desk.json("predict o away.csv --align cohort");
    assert!(
        accuracy(&aligned) > 0.9 && aligned["warnings"].to_string().contains("several classes"),
        "{aligned}"
    );

    // Aligning reads no label.
    desk.write("blind.csv", away.csv().replace("tumor", "normal"));
    assert_eq!(calls(&desk.json("predict o blind.csv --align cohort")), calls(&aligned));
    desk.write("few.csv", Cohort::new(&[4, 5], 2.0, 3).csv());
    assert!(desk.error("predict o few.csv --align cohort").contains("at least 10 samples"));
}

#[test]
fn patients_on_the_training_scale_are_never_stopped() {
    let desk = trained("");
    let new = Cohort::new(&[40, 40], 2.0, 9);
    for rows in [0..80, 0..40, 40..80, 3..4, 50..53] {
        let part = Cohort { classes: new.classes[rows.clone()].to_vec(), values: new.values[rows].to_vec() };
        desk.write("new.csv", part.csv());
        desk.run("predict o new.csv");
    }
    let gene: usize = desk.json("report o")["features"][0].as_str().unwrap()[1..].parse().unwrap();
    desk.write(
        "slip.csv",
        new.measured(|row, own, value| if (row, own) == (5, gene) { 1e4 } else { value }).csv(),
    );
    assert!(desk.run("predict o slip.csv").1.contains("for sample s5"));
}

#[test]
fn pairs_ignore_any_increasing_transform_of_a_sample() {
    for sizes in [&[20, 20][..], &[15, 15, 15]] {
        let desk = Desk::new();
        let warp = |row: usize, _, value: f64| [value.exp2(), value - 100.0, (value / 9.0).powi(3)][row % 3];
        let (home, new) = (Cohort::new(sizes, 2.0, 1), Cohort::new(sizes, 2.0, 2));
        desk.write("home.csv", home.csv());
        desk.write("warped_home.csv", home.measured(warp).csv());
        let answer = desk.json("select home.csv --method pairs --size 6 --assess 3 --out o");
        assert_eq!(
            desk.json("select warped_home.csv --method pairs --size 6 --assess none")["rule"],
            answer["rule"]
        );
        desk.write("new.csv", new.csv());
        desk.write("warped.csv", new.measured(warp).csv());
        let (plain, warped) = (desk.json("predict o new.csv"), desk.json("predict o warped.csv"));
        assert!(plain["predictions"] == warped["predictions"] && warped["warnings"] == json!([]));
        assert!(accuracy(&plain) > 0.8, "{plain}");
    }
}

#[test]
fn the_rule_in_words_gives_the_calls_of_predict() {
    let (desk, new) = (trained("--method pairs"), Cohort::new(&[25, 25], 0.5, 2));
    desk.write("new.csv", new.csv());
    let answer = desk.json("report o");
    let rule = answer["rule"].as_str().unwrap();
    assert!(desk.read("o/report.html").contains(rule));
    let between = |start: &str, end: &str| rule.split_once(start).unwrap().1.split_once(end).unwrap().0;
    let genes = |list: &str| Vec::from_iter(list.split(", ").map(|name| name[1..].parse::<usize>().unwrap()));
    let (first, second) = (genes(between("compare each of ", " with")), genes(between("with each of ", ":")));
    let cut: f64 = between("Above ", " points").parse().unwrap();
    let by_hand = |values: &Vec<f64>| {
        let points: usize =
            first.iter().map(|&a| second.iter().filter(|&&b| values[a] > values[b]).count()).sum();
        json!(if points as f64 > cut {
            between("points, call ", ";")
        } else {
            between("otherwise call ", ".")
        })
    };
    let by_hand = Vec::from_iter(new.values.iter().map(by_hand));
    assert_eq!(calls(&desk.json("predict o new.csv")), Vec::from_iter(&by_hand));
}

#[test]
fn probes_become_genes_on_either_platform() {
    let (desk, cohort) = (Desk::new(), Cohort::new(&[20, 20], 2.0, 1));
    desk.write("genes.csv", cohort.csv());
    // Gene n has the probes n_at and n_s_at, which lie 1 below and 1 above it.
    let (below, above) =
        (cohort.measured(|_, _, value| value - 1.0).csv(), cohort.measured(|_, _, value| value + 1.0).csv());
    let (mut probes, mut pairs) = (String::new(), String::new());
    for (below, above) in below.lines().zip(above.lines()) {
        probes += &format!("{},{}\n", below.rsplit_once(',').unwrap().0, above.split_once(',').unwrap().1);
    }
    let names = Vec::from_iter(
        ["at", "s_at"].iter().flat_map(|kind| (0..GENES).map(move |gene| format!("{gene}_{kind}"))),
    );
    desk.write(
        "probes.csv",
        format!("sample,{},class\n{}", names.join(","), probes.split_once('\n').unwrap().1),
    );
    names.iter().enumerate().for_each(|(place, probe)| pairs += &format!("{probe}\tG{}\n", place % GENES));
    desk.write("two.tsv", &pairs);
    let platform = pairs.replace('\t', "\tsome protein\t");
    desk.write(
        "GPL1.txt",
        format!("#ID = probe set\n#Gene Symbol = symbol\nID\tGene Title\tGene Symbol\n{platform}"),
    );

    let direct = desk.json("select genes.csv --size 4 --assess 3 --out direct");
    let expected = desk.json("predict direct genes.csv");
    for annotation in ["two.tsv", "GPL1.txt"] {
        let mapped = desk.json(&format!(
            "select probes.csv --annotation {annotation} --size 4 --assess 3 --out o --force"
        ));
        assert_eq!(mapped["features"], direct["features"]);
        for line in ["o probes.csv", "o genes.csv", &format!("direct probes.csv --annotation {annotation}")] {
            assert_eq!(calls(&desk.json(&format!("predict {line}"))), calls(&expected), "{line}");
        }
    }
}

#[test]
fn candidates_are_the_remedy_for_a_gene_that_the_next_cohort_lacks() {
    let desk = trained("");
    let renamed =
        Cohort::new(&[10, 10], 2.0, 2).csv().replace("G0,G1,", "X0,X1,").replace("G3,G4,", "X3,X4,");
    desk.write("next.csv", renamed);
    assert!(desk.error("predict o next.csv").contains("--candidates next.csv"));
    desk.run("select home.csv --candidates next.csv --size 2 --assess none --out again");
    assert!(accuracy(&desk.json("predict again next.csv")) > 0.7);

    desk.write("list.txt", "G7\ng9\nABSENT\n");
    let mut features =
        desk.json("select home.csv --candidates list.txt --size 2 --assess none")["features"].take();
    features.as_array_mut().unwrap().sort_by_key(Value::to_string);
    assert_eq!(features, json!(["G7", "G9"]));
    desk.write("none.txt", "BRCA1\nTP53\n");
    assert!(desk.error("select home.csv --candidates none.txt").contains("names none of the features"));
}
