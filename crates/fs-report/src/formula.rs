//! The model, written out.

pub(crate) mod calculator;

use fs_data::{Curve, Term};
use fs_select::formula::{Depth, Ending, Formula};

use crate::document::{Table, Value};
use crate::page::{Caption, Page};
use crate::selection::classes::class_name;
use crate::table::csv;
use crate::table::html::HtmlTable;
use crate::words::{grouped, significant};

/// As many digits as the model itself works with.
const DIGITS: usize = 7;
/// A longer table is cut short on the page; its file has every row.
const MOST_ROWS: usize = 60;

pub(crate) fn section(page: &mut Page, formula: &Formula) {
    page.section("The model, written out");
    page.link(
        "To work it out for a new patient, type their values into ",
        calculator::FILE,
        calculator::FILE,
    );
    let depth = formula.depth.as_ref().map(|depth| depth_in_words(formula, depth));
    depth.iter().for_each(|text| page.paragraph(text));
    if !formula.cohorts.is_empty() {
        let text = "A value v first becomes a standard score x, by the rule of the cohort in whose way it was measured. \
                    Another lab or platform needs a rule of its own, which aligning a cohort finds.";
        long_table(
            page,
            "cohort-scales",
            Caption::new("From each cohort's scale to the common one", text),
            scales(formula),
        );
    }
    let text = "x is the feature's value. Multiply what each row enters as by its weight, and add up.";
    let clips = |term: &Term| matches!(term, Term::Number { curve, .. } if curve.clips);
    let clip = formula.sums.iter().flat_map(|sum| &sum.terms).any(clips);
    let after = Vec::from_iter(
        clip.then(|| "clip(u) = u / sqrt(1 + u²)".to_owned()).into_iter().chain(ending(formula)),
    );
    let steps = depth.into_iter().chain([text.to_owned()]).chain(after.iter().cloned());
    let steps = csv::render(&Table::of(["Step"], steps.map(|step| vec![Value::Text(step)])), None);
    let caption = Caption::new("The terms of the model", text);
    let caption = page.attach(caption, "steps", "tables/formula-steps.csv".to_owned(), steps);
    long_table(page, "formula", caption, terms(formula));
    page.code(&after.join("\n"));
}

fn long_table(page: &mut Page, id: &str, caption: Caption, mut table: Table) {
    let mut caption = page.with_csv(id, caption, &table);
    if table.rows.len() > MOST_ROWS {
        caption.text += &format!(" These are the first {MOST_ROWS} rows of {}.", grouped(table.rows.len()));
        table.rows.truncate(MOST_ROWS);
    }
    page.html_table(caption, HtmlTable { class: "dense formula", ..HtmlTable::of(&table) });
}

fn number(value: f64) -> String {
    significant(value, DIGITS)
}

/// The `curve` of `x` before any clip, in a form that people and spreadsheets can both read.
fn unclipped(Curve { unit, centre, width, .. }: Curve, x: &str, number: fn(f64) -> String) -> String {
    let bent = unit.map_or(x.to_owned(), |unit| format!("asinh({x} / {})", number(unit)));
    let sign = if centre < 0.0 { '+' } else { '-' };
    let centred = if centre == 0.0 { bent } else { format!("({bent} {sign} {})", number(centre.abs())) };
    if width == 1.0 { centred } else { format!("{centred} / {}", number(width)) }
}

/// The heading of each sum's weights.
fn weight_headings(formula: &Formula) -> Vec<String> {
    match &formula.ending {
        Ending::Classes { classes, .. } if formula.sums.len() > 1 => {
            classes.iter().map(|class| format!("Weight for {class}")).collect()
        }
        _ => vec!["Weight".to_owned()],
    }
}

fn terms(formula: &Formula) -> Table {
    let weight = |value: f64| Value::significant(value, DIGITS);
    let row = |name: &str, form: String, fill: Value, weights: Vec<f64>| {
        Vec::from_iter(
            [Value::text(name), Value::Text(form), fill].into_iter().chain(weights.into_iter().map(weight)),
        )
    };
    let intercepts = formula.sums.iter().map(|sum| sum.intercept).collect();
    let mut rows = vec![row("(intercept)", "1".to_owned(), Value::Missing, intercepts)];
    for (place, input) in formula.inputs.iter().enumerate() {
        let terms = || formula.sums.iter().filter_map(|sum| sum.terms.get(place));
        let weights = |level: Option<usize>| terms().map(|term| term.weight(level)).collect();
        match terms().next() {
            Some(&Term::Number { fill, curve, .. }) => {
                let form = unclipped(curve, "x", number);
                let form = if curve.clips { format!("clip({form})") } else { form };
                rows.push(row(&input.name, form, weight(fill), weights(None)));
            }
            Some(Term::Category { points, .. }) => {
                let levels = points
                    .iter()
                    .enumerate()
                    .map(|(level, (name, _))| (Some(level), format!("1 if “{name}”")));
                let levels = levels.chain([(None, "1 if missing or other".to_owned())]);
                rows.extend(
                    levels.map(|(level, form)| row(&input.name, form, Value::Missing, weights(level))),
                );
            }
            None => {}
        }
    }
    let headings = ["Feature", "Enters as", "x if missing"].map(str::to_owned);
    Table::of(headings.into_iter().chain(weight_headings(formula)), rows)
}

fn scales(Formula { inputs, cohorts, .. }: &Formula) -> Table {
    let rows = inputs.iter().enumerate().filter_map(|(place, input)| {
        let rule = |(_, curves): &(String, Vec<Option<Curve>>)| {
            Some(standard_score((*curves.get(place)?)?, "v", number))
        };
        let cells = [Some(input.name.clone())].into_iter().chain(cohorts.iter().map(rule));
        cells.map(|cell| cell.map(Value::Text)).collect()
    });
    Table::of(["Feature"].into_iter().chain(cohorts.iter().map(|(name, _)| name.as_str())), rows)
}

/// A feature that never varied in a cohort has no width there, and tells nothing.
fn standard_score(curve: Curve, value: &str, number: fn(f64) -> String) -> String {
    if curve.width.is_normal() { unclipped(curve, value, number) } else { "0".to_owned() }
}

fn depth_in_words(formula: &Formula, depth: &Depth) -> String {
    let divisor = match depth {
        Depth::Reference(genes) => {
            let ratios = Vec::from_iter(genes.iter().map(|(name, level)| format!("{name} / {level}")));
            format!("the sample's depth, which is the mean of {}", ratios.join(", "))
        }
        Depth::PerMillion => "the sample's total count, in millions".to_owned(),
        Depth::Thinned(total) => format!(
            "the sample's total count over {total}. That only comes close to the panel, which draws so many counts at random"
        ),
    };
    let others =
        Vec::from_iter(formula.inputs.iter().filter(|input| !input.is_count).map(|input| &input.name[..]));
    let others =
        if others.is_empty() { String::new() } else { format!(" Not divided: {}.", others.join(", ")) };
    format!("First divide each count by {divisor}.{others}")
}

/// The steps from the sums to a prediction, one to a line.
fn ending(formula: &Formula) -> Vec<String> {
    match &formula.ending {
        Ending::Number { label } => vec![format!("predicted {label} = the sum")],
        &Ending::Survival { cuts: [low, high], horizon, baseline, slope } => vec![
            "risk = the sum".to_owned(),
            format!(
                "risk group = low up to {}, high above {}, and else intermediate",
                number(low),
                number(high)
            ),
            format!("survival to time {horizon} = {} ^ exp({} × risk)", number(baseline), number(slope)),
        ],
        Ending::Classes { classes, positive, threshold, calibration } => {
            let name = |class: usize| format!("“{}”", class_name(classes, class));
            let cut = number(threshold.map_or(0.0, |threshold| threshold.score));
            let mut lines = match (formula.sums.len(), *positive) {
                (1, Some(positive)) => {
                    let (own, other) = (name(positive), name(usize::from(positive == 0)));
                    vec![
                        "score = the sum".to_owned(),
                        format!("call {own} if score > {cut}, and else {other}"),
                        format!("e({own}) = 1 / (1 + exp(-score)), and e({other}) = 1 - e({own})"),
                    ]
                }
                _ => vec![
                    "e(class) = exp(its sum) / the total of exp(sum) over the classes".to_owned(),
                    threshold.map_or("call the class with the highest sum".to_owned(), |threshold| {
                        let own = name(threshold.positive);
                        format!("call {own} if ln(e / (1 - e)) > {cut} for it, and else the other class with the highest sum")
                    }),
                ],
            };
            let (floor, power) = (number(calibration.floor), number(calibration.power));
            let priors = calibration
                .prior
                .iter()
                .enumerate()
                .map(|(class, &prior)| format!("{} for {}", number(prior), name(class)));
            lines.push(format!(
                "p(class) = prior × (e + {floor}) ^ {power}, divided by the total of that over the classes"
            ));
            lines.push(format!("prior = {}", Vec::from_iter(priors).join(", ")));
            lines
        }
    }
}
