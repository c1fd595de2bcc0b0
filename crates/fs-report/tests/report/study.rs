use fs_report::document::{
    BarSeries, Document, Figure, Origin, Plot, Protocol, Section, Series, Table, Value,
};
use fs_report::{File, claims_markdown, index_page, study_files};

use crate::sample::{figure, plots, study};
use crate::{AWKWARD, contents, csv_rows, parse, visible_text};

fn drawn(figures: Vec<Figure>) -> Vec<File> {
    study_files(&Document {
        sections: vec![Section { figures, ..Section::default() }],
        ..Document::default()
    })
}

#[test]
fn only_files_named_time_change_with_the_timings() {
    let (fast, slow) = (study_files(&study("gwo", 1.0)), study_files(&study("gwo", 2.0)));
    for (fast, slow) in fast.iter().zip(&slow) {
        assert_eq!(fast != slow, fast.name.contains("time"), "{}", fast.name);
    }
}

#[test]
fn every_link_leads_to_a_file_and_every_file_is_linked() {
    let files = study_files(&study("gwo", 1.0));
    let mut links = Vec::new();
    for page in ["report.html", "time.html"] {
        let page = parse(contents(&files, page));
        links.extend(page.descendants().filter_map(|node| node.attribute("href")).map(str::to_owned));
    }
    links.retain(|link| !link.starts_with('#'));
    links.sort();
    let mut names: Vec<String> = files.into_iter().map(|file| file.name).collect();
    names.sort();
    assert_eq!(links, names);
    assert!(index_page(&[study("gwo", 1.0)]).contents.contains(r#"href="invented/report.html""#));
}

#[test]
fn every_table_names_its_profile() {
    for file in study_files(&study("gwo", 1.0)).iter().filter(|file| !file.name.ends_with(".svg")) {
        assert!(file.contents.contains("smoke"), "{}", file.name);
    }
}

#[test]
fn names_stay_text_in_pages_and_figures() {
    let study = study(AWKWARD, 1.0);
    let files = study_files(&study);
    for name in ["report.html", "figures/lines.svg", "figures/boxes.svg", "figures/ranks.svg"] {
        assert!(visible_text(contents(&files, name)).contains(AWKWARD), "{name}");
    }
    assert!(visible_text(&index_page(&[study]).contents).contains(AWKWARD));
    let unprintable = drawn(plots(&["bell\u{7}"], |_, x| x as f64));
    assert!(visible_text(contents(&unprintable, "figures/boxes.svg")).contains("bell"));
}

#[test]
fn csv_disarms_formulas_and_leaves_numbers_alone() {
    let first_row =
        |name| csv_rows(contents(&study_files(&study(name, 1.0)), "tables/accuracy.csv")).remove(1);
    assert_eq!(first_row(AWKWARD), ["colon", &format!("'{AWKWARD}"), "-1.0", "2.0e-5", "smoke"]);
    for formula in ["+A1", "-1+A1", "@SUM(A1)", "\t=1", " =1", "-inf"] {
        assert_eq!(first_row(formula)[1], format!("'{formula}"));
    }
    for harmless in ["-1", "+1", "-2.5e-3", "+", "-", "ER+", "a=b"] {
        assert_eq!(first_row(harmless)[1], harmless);
    }
}

#[test]
fn latex_and_markdown_escape_what_they_must() {
    let study = study(AWKWARD, 1.0);
    let files = study_files(&study);
    let rows: Vec<&str> =
        contents(&files, "tables/accuracy.tex").lines().filter(|line| line.contains(" & ")).collect();
    let first = r#"colon & =$<$b$>$"A"\&B\_1,$|$50\%\textbackslash{}x & $-$1.0 & $2.0 \times 10^{-5}$ \\"#;
    assert_eq!(rows, [r"set & method & change & p \\", first, r" & -1 & \textbf{3} & -- \\"]);
    let claim =
        r#"| =\<b\>"A"\&B\_1,\|50%\\x is best | **reproduces and holds** | 98.5 | 97.0 |  |  |  | 71.0 |"#;
    assert!(claims_markdown(&[study]).lines().any(|line| line.starts_with(claim)));
}

#[test]
fn figures_survive_empty_flat_and_extreme_data() {
    let many: Vec<String> = (0..40).map(|method| "long name ".repeat(method)).collect();
    let many: Vec<&str> = many.iter().map(String::as_str).collect();
    for names in [&[], &many[1..2], &many[..]] {
        for (base, step) in [(0.0, 0.0), (0.7, 0.0), (0.3, 1e-17), (-5.0, 1.0), (0.0, 1e-30), (1e30, 1e29)] {
            for file in drawn(plots(names, |_, x| base + step * x as f64)) {
                assert!(parse(&file.contents).descendants().count() > 3);
            }
        }
    }
}

#[test]
fn a_far_outlier_is_drawn_inside_the_figure() {
    let files = drawn(plots(&["gwo"], |_, x| if x == 0 { 0.1 } else { 0.9 + x as f64 / 100.0 }));
    let picture = parse(contents(&files, "figures/boxes.svg"));
    let number = |node: roxmltree::Node, name| node.attribute(name).unwrap().parse::<f64>().unwrap();
    let outlier = picture.descendants().find(|node| node.has_tag_name("circle")).unwrap();
    assert!((0.0..number(picture.root_element(), "width") / 4.0).contains(&number(outlier, "cx")));
}

#[test]
fn a_protocol_has_one_colour_in_every_figure_and_no_method_takes_it() {
    let colours = |figures| {
        let files = drawn(figures);
        let pictures = files.iter().filter(|file| file.name.ends_with(".svg"));
        Vec::from_iter(pictures.map(|file| ["#0072b2", "#d55e00"].map(|ink| file.contents.contains(ink))))
    };
    let plain = || plots(&["a", "b", "c"], |method, x| (method + x) as f64);
    assert!(colours(plain()).iter().all(|found| *found == [false, false]));
    for (protocol, expected) in [(Protocol::Nested, [true, false]), (Protocol::AsPublished, [false, true])] {
        let origin = Some(Origin::Ours(protocol));
        let bar = |origin| BarSeries { name: String::new(), origin, values: vec![Some(1.0)] };
        let bars = |series| figure("bars", Plot::Bars { categories: vec![String::new()], series });
        let mut figures = plain();
        figures.retain(|figure| ["boxes", "histogram", "ranks"].contains(&figure.id.as_str()));
        figures.iter_mut().for_each(|figure| figure.origin = origin);
        figures.extend([bars(vec![bar(origin)]), bars(vec![bar(Some(Origin::Published)), bar(origin)])]);
        assert_eq!(colours(figures), [expected; 5]);
    }
}

#[test]
fn a_long_curve_makes_a_small_file() {
    let points = (1..=200_000).map(|x| (f64::from(x), 1.0 / f64::from(x))).collect();
    let files = drawn(vec![figure("long", Plot::Lines(vec![Series { name: String::new(), points }]))]);
    assert!(contents(&files, "figures/long.svg").len() < 20_000);
}

#[test]
fn a_measure_is_named_once_over_its_protocols_and_a_long_table_continues() {
    let table = Table {
        id: "long".to_owned(),
        columns: ["set", "run", "error, published", "error, nested"].map(str::to_owned).into(),
        key_columns: 2,
        rows: (0..50).map(|run| [vec![Value::text("colon")], vec![Value::Count(run); 3]].concat()).collect(),
        ..Table::default()
    };
    let sections = vec![Section { tables: vec![table], ..Section::default() }];
    let files = study_files(&Document { sections, ..Document::default() });
    assert_eq!(visible_text(contents(&files, "report.html")).matches("error").count(), 1);
    assert_eq!(csv_rows(contents(&files, "tables/long.csv"))[0][3], "error, nested");
    let latex = contents(&files, "tables/long.tex");
    for on_each_page in [r"\begin{table}", r"\multicolumn{2}{c}{error}", r"\cmidrule(lr){3-4}", "colon"] {
        assert_eq!(latex.matches(on_each_page).count(), 2, "{on_each_page}");
    }
    assert_eq!(latex.lines().filter(|line| line.matches(" & ").count() == 3).count(), 2 + 50);
}
