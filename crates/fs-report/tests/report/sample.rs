//! An invented study with every kind of table and figure.

use fs_report::document::*;

pub fn figure(id: &str, plot: Plot) -> Figure {
    let [id, title, caption, x_label, y_label] =
        [id, id, "What is drawn.", "Across", "Up"].map(str::to_owned);
    Figure { id, title, caption, x_label, y_label, timing: false, origin: None, range: None, plot }
}

/// Each kind of plot, of these methods; `value` gives a method's numbers.
pub fn plots(names: &[&str], value: impl Fn(usize, usize) -> f64) -> Vec<Figure> {
    let methods = || names.iter().map(ToString::to_string).enumerate();
    let lines: Vec<Series> = methods()
        .map(|(method, name)| Series { name, points: (0..9).map(|x| (x as f64, value(method, x))).collect() })
        .collect();
    let bars: Vec<BarSeries> = methods()
        .map(|(method, name)| BarSeries {
            name,
            origin: None,
            values: vec![Some(value(method, 0)), None, Some(value(method, 2))],
        })
        .collect();
    let boxes = methods().map(|(method, name)| BoxSummary {
        name,
        quartiles: [3, 4, 5].map(|x| value(method, x)),
        whiskers: [2, 6].map(|x| value(method, x)),
        outliers: vec![value(method, 0)],
    });
    let ranks = methods().map(|(method, name)| RankedMethod { name, mean_rank: 1.0 + 0.9 * method as f64 });
    let categories = ["brain", "colon", "lung"].map(str::to_owned).to_vec();
    let first = || bars.iter().take(1).cloned().collect();
    vec![
        figure("lines", Plot::Lines(lines.clone())),
        figure("scatter", Plot::Scatter { series: lines, reference: Some((0.0, 0.2)) }),
        figure("boxes", Plot::Boxes(boxes.collect())),
        figure("bars", Plot::Bars { categories: categories.clone(), series: bars.clone() }),
        figure("one-bar", Plot::Bars { categories, series: first() }),
        figure("one-histogram", Plot::Histogram { edges: vec![0.0, 0.1, 0.2, 0.3], series: first() }),
        figure("histogram", Plot::Histogram { edges: vec![0.0, 0.1, 0.2, 0.3], series: bars.clone() }),
        figure(
            "ranks",
            Plot::CriticalDifference {
                methods: ranks.collect(),
                critical_difference: 1.5,
                cliques: vec![(0, 1)],
            },
        ),
    ]
}

pub fn study(method: &str, seconds: f64) -> Document {
    let table = |id: &str, last: Value| Table {
        id: id.to_owned(),
        title: format!("Mean {id}"),
        columns: ["set", "method", "change", "p"].map(str::to_owned).into(),
        key_columns: 2,
        rows: vec![
            vec![Value::text("colon"), Value::text(method), Value::number(-1.0, 1), Value::P(0.00002)],
            vec![Value::text("colon"), Value::text("-1"), last, Value::Missing],
        ],
        best: vec![(1, 2)],
        timing: id == "time",
        ..Table::default()
    };
    let claim = |verdict| Claim {
        text: format!("{method} is best"),
        published: Value::number(98.5, 1),
        as_published: Value::number(97.0, 1),
        nested: Value::number(71.0, 1),
        shuffled: Value::Missing,
        verdict,
        remark: "By mean accuracy.".to_owned(),
        ..Claim::default()
    };
    let section = Section {
        title: "Results".to_owned(),
        text: vec!["Five runs each.".to_owned()],
        tables: vec![table("accuracy", Value::Count(3)), table("time", Value::number(seconds, 2))],
        figures: plots(&[method, "random", "ga"], |method, x| (method + x + 1) as f64 / 10.0),
    };
    Document {
        name: "invented".to_owned(),
        title: "An invented study".to_owned(),
        profile: "smoke".to_owned(),
        claims: [Verdict::Holds, Verdict::AsPublishedOnly, Verdict::NotReproduced, Verdict::NotRun]
            .map(claim)
            .into(),
        sections: vec![section],
        ..Document::default()
    }
}
