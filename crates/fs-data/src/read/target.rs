//! The values of the outcome's columns.

use fs_core::Remedy;
use fs_core::wording::{listed, quoted};
use fs_formats::spelling::is_in;
use fs_formats::{Coded, Column, Declared, ErrorKind, Grid, Meaning, Note};

use super::ReadOptions;
use super::error::ReadErrorKind::{Ambiguous, BadValue, Format, Unusable};
use super::error::Result;
use super::infer::contents::are_mostly_distinct;
use super::infer::heading::marks_censoring;
use crate::{EventCodes, find_name, positive};

/// An error offers this many of the values that may mark the event.
const OFFERED: usize = 4;

/// A column as classes: `1.0` is `1`, and spellings that differ in case or spacing are one.
pub(super) fn classes(grid: &Grid, column: &Column, notes: &mut Vec<Note>) -> Coded {
    let mut coded = grid.coded(column);
    for level in coded.levels.iter_mut().filter(|level| level.ends_with(".0")) {
        *level = level.parse::<f64>().map_or_else(|_| level.clone(), |number| number.to_string());
    }
    // A dash is a class only beside a plus, or where the format lists it.
    let has_plus = coded.levels.iter().any(|level| level.starts_with('+'));
    let is_class = |level: &&String| {
        has_plus || column.levels.contains(level) || !is_in("- -- \u{2013} \u{2014}", level)
    };
    let coded = Coded::new(coded.codes.iter().copied(), |code| {
        coded.levels.get(code? as usize).filter(is_class).cloned()
    });
    let (coded, mut given_up) = coded.tidy();
    given_up.retain(|spelling| !coded.levels.contains(spelling));
    if !given_up.is_empty() {
        notes.push(
            format!("merged labels that differ from a class only in case or spacing: {}", listed(given_up))
                .into(),
        );
    }
    coded
}

/// Refuses classes that cannot be learnt, or that a file which was cut short has gained.
pub(super) fn check_classes(grid: &Grid, column: &Column, coded: &Coded) -> Result<()> {
    let (name, distinct) = (quoted(&column.name), coded.levels.len());
    let another = Remedy::new("choose another column with ").setting("label");
    if distinct == 0 {
        return Err(Unusable.because(format!("the label {name} is empty")).help(another));
    }
    if column.declared != Declared::Categories && are_mostly_distinct(coded) {
        let problem =
            format!("the label {name} has {distinct} different values in {} samples", coded.n_present());
        return Err(Unusable.because(problem + ": it is continuous, or names them").help(another));
    }
    let Some(&Some(code)) = coded.codes.last().filter(|_| grid.ends_abruptly) else { return Ok(()) };
    let last = &coded.levels[code as usize];
    let is_longer =
        |class: &String| class.len() > last.len() && class.starts_with(last) && class.parse::<f64>().is_err();
    if coded.counts()[code as usize] == 1 && coded.levels.iter().any(is_longer) {
        return Err(Format(ErrorKind::Damaged)
            .because(format!("the file is truncated: it ends within the label {}", quoted(last)))
            .at(grid.rows.last().and_then(|&row| grid.line(row)))
            .help("copy, download or export it again"));
    }
    Ok(())
}

/// A column of quantities or of follow-up times, with `None` for a gap.
pub(super) fn numbers(grid: &Grid, column: &Column) -> Result<Vec<Option<f64>>> {
    let number = |&row: &usize| match grid.meaning(row, column) {
        Meaning::Gap | Meaning::Nothing => Ok(None),
        Meaning::Number(value) => Ok(Some(value)),
        _ => {
            let text = grid.text(row, column);
            let remedy = Remedy::new("correct it, or pass ").set("missing", &text).text(" if it marks a gap");
            let problem = format!(
                "the outcome {} holds {}, which is not a number",
                quoted(&column.name),
                quoted(&text)
            );
            Err(BadValue.because(problem).at(grid.line(row).or(column.line)).help(remedy))
        }
    };
    grid.rows.iter().map(number).collect()
}

/// Whether each row had the event, and how that is written. The `usual` codes, of training, hold if they fit.
pub(super) fn events(
    grid: &Grid,
    column: &Column,
    options: &ReadOptions,
    usual: Option<&EventCodes>,
    notes: &mut Vec<Note>,
) -> Result<(Vec<Option<bool>>, EventCodes)> {
    let coded = classes(grid, column, notes);
    let (name, levels) = (quoted(&column.name), Vec::from_iter(coded.levels.iter().map(String::as_str)));
    let fits = |usual: &&EventCodes| {
        levels.iter().all(|level| find_name(usual.censored.iter().chain([&usual.event]), level).is_some())
    };
    let spelled = |value: &str| find_name(&levels, value).map(|place| levels[place]);
    let event = if let Some(asked) = &options.positive {
        let absent = || BadValue.because(format!("{name} never holds {}", quoted(asked)));
        spelled(asked).ok_or_else(|| absent().help(format!("it holds {}", listed(&levels))))?
    } else if let Some(usual) = usual.filter(fits) {
        spelled(&usual.event).unwrap_or(&usual.event)
    } else {
        let offer = |remedy: Remedy, level| remedy.text("\n  ").set("positive", level);
        let event = plain_event(&column.name, &levels).ok_or_else(|| {
            let start = Remedy::new("name it with one of these; all other values count as censored");
            Ambiguous
                .because(format!(
                    "it is not plain which value of {name} marks the event: {}",
                    listed(&levels)
                ))
                .help(levels.iter().take(OFFERED).fold(start, offer))
        })?;
        if let [first, second] = levels[..]
            && levels != ["0", "1"]
        {
            let other = quoted(if first == event { second } else { first });
            let text = format!("in {name}, {} marks the event and {other} a censored time", quoted(event));
            notes.push(Note::new(text, Remedy::default().setting("positive").text(" chooses the other")));
        }
        event
    };
    let censored = levels.iter().filter(|&&level| level != event).map(|&level| level.to_owned()).collect();
    let events = coded.codes.iter().map(|code| code.map(|code| levels[code as usize] == event));
    Ok((events.collect(), EventCodes { event: event.to_owned(), censored }))
}

/// The value that marks an event, if the codes leave no doubt. It need not occur.
fn plain_event<'a>(heading: &str, levels: &[&'a str]) -> Option<&'a str> {
    // Under `censored`, trials write 1 for no event, and many other tables 1 for an event.
    let is_flag = levels.iter().all(|level| is_in("0 1 2 yes no y n true false t f", level));
    match *levels {
        _ if is_flag && marks_censoring(heading) && !levels.is_empty() => None,
        [] | ["0" | "1"] | ["0", "1"] => Some("1"),
        // As R's survival package reads them.
        ["1", "2"] => Some("2"),
        [only] => positive::by_name(["", only]).map(|event| ["1", only][event]),
        [first, second] => positive::by_name([first, second]).map(|event| levels[event]),
        _ => None,
    }
}
