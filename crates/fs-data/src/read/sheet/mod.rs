//! Labels from a second file. A sample sheet is joined by id and never by position; where its ids turn up
//! also tells whether the samples are rows or columns.

mod likeness;
mod pairing;

use std::borrow::Cow;
use std::path::Path;

use foldhash::{HashMap, HashSet};
use fs_core::wording::{count, listed, quoted};
use fs_formats::spelling::decode;
use fs_formats::{Column, Declared, Grid, Meaning, Source};

use super::error::ReadErrorKind::Unmatched;
use super::error::Result;
use super::infer::heading::Says;
use super::{Purpose, ReadOptions, layout, names};
use pairing::{Pairing, id_columns};

/// A second file, and how it goes with the data.
pub(super) struct Sheet {
    name: String,
    checksum: String,
    content: Content,
}

enum Content {
    /// The labels of a CLS file. It has no ids; its format prescribes the order.
    Labels(Vec<String>),
    Table(Box<Grid>, Pairing),
}

impl Sheet {
    pub fn open(path: &Path, grid: &Grid, options: &ReadOptions) -> Result<Self> {
        let name = path.to_string_lossy().into_owned();
        let (content, checksum) = Content::read(path, grid, options).map_err(|error| error.in_file(&name))?;
        Ok(Self { name, checksum, content })
    }

    /// Whether it describes the columns of the grid that it was opened for, rather than its rows.
    pub fn names_columns(&self, grid: &Grid) -> bool {
        match &self.content {
            Content::Labels(labels) => labels.len() != grid.rows.len(),
            Content::Table(_, pairing) => pairing.ours.is_none(),
        }
    }

    /// Annotates the samples, which are in rows by now. The sheet's checksum joins the grid's.
    pub fn annotate(self, grid: &mut Grid, options: &ReadOptions) -> Result<()> {
        grid.checksum = fs_formats::checksum([&*grid.checksum, &self.checksum].concat().as_bytes());
        let annotated = match self.content {
            Content::Labels(labels) => label_by_position(grid, labels),
            Content::Table(sheet, pairing) => join(grid, &sheet, &pairing, options),
        };
        annotated.map_err(|error| error.in_file(&self.name))
    }
}

impl Content {
    fn read(path: &Path, grid: &Grid, options: &ReadOptions) -> Result<(Self, String)> {
        let source = Source::open(path)?;
        if fs_formats::is_cls(&source) {
            let (labels, checksum) = fs_formats::parse_cls(source)?;
            return Ok((Self::Labels(labels), checksum));
        }
        let ReadOptions { id, group, batch, missing, .. } = options.clone();
        let no_header = starts_with_sample(&source, grid, options);
        let own = ReadOptions { id, group, batch, missing, no_header, ..ReadOptions::default() };
        let mut sheet = super::parse(source, &own, Purpose::Sheet)?;
        names::settle(&mut sheet);
        let (pairing, checksum) = (Pairing::find(grid, &sheet, options)?, sheet.checksum.clone());
        Ok((Self::Table(Box::new(sheet), pairing), checksum))
    }
}

/// Whether the sheet's first field is a sample's id, so that it has no header.
fn starts_with_sample(sheet: &Source<'_>, grid: &Grid, options: &ReadOptions) -> bool {
    let first = sheet.peek().split(|byte| b",;\t \r\n".contains(byte)).next().unwrap_or_default();
    let first = decode(first);
    let first = first.trim_matches('"');
    let in_header = !grid.is_oriented && grid.columns.iter().skip(1).any(|column| column.name == first);
    let in_column =
        || id_columns(grid, options, false).iter().any(|ids| ids.texts.iter().any(|id| id == first));
    let is_named = [&options.id, &options.group].into_iter().flatten().any(|name| name == first);
    let is_heading =
        first.is_empty() || is_named || Says::of(first).names_rows() || layout::names_outcome(first, options);
    !is_heading && (in_header || in_column())
}

fn label_by_position(grid: &mut Grid, labels: Vec<String>) -> Result<()> {
    if grid.rows.len() != labels.len() {
        let (labels, samples) = (count(labels.len(), "label"), count(grid.rows.len(), "sample"));
        return Err(Unmatched
            .because(format!("there are {labels} for {samples}"))
            .help("a CLS file has one label for each sample, in the same order"));
    }
    for column in grid.columns.iter_mut().filter(|column| column.declared == Declared::Label) {
        column.declared = Declared::Ignored("the file's own label");
    }
    let column = annotation(grid, "class", Declared::Label, labels.into_iter());
    grid.columns.push(column);
    Ok(())
}

/// An annotation from one text for each remaining row.
fn annotation(grid: &Grid, name: &str, declared: Declared, texts: impl Iterator<Item = String>) -> Column {
    Column::annotation(name, declared, grid.by_stored_row(texts.collect()))
}

fn join(
    grid: &mut Grid,
    sheet: &Grid,
    Pairing { ours, theirs, likeness }: &Pairing,
    options: &ReadOptions,
) -> Result<()> {
    // Turning a grid puts the samples' names last.
    let ours = ours.unwrap_or(grid.columns.len() - 1);
    grid.columns[ours].declared = Declared::RowNames;
    let ids: Vec<String> = grid.texts(&grid.columns[ours]).map(Cow::into_owned).collect();
    let matches = likeness.rows(&ids, &theirs.texts);
    check_repeats(sheet, &theirs.texts, &matches)?;
    grid.notes.extend(join_notes(&ids, &theirs.texts, &matches).into_iter().map(Into::into));

    for (index, column) in sheet.columns.iter().enumerate() {
        let is_id = Some(index) == theirs.column;
        if is_id && grid.find(&column.name).is_some() && *likeness != likeness::Likeness::Patient {
            continue;
        }
        match grid.columns.iter().position(|other| other.name == column.name) {
            // A second copy of the label would be a feature that tells it.
            Some(copy) if layout::names_outcome(&column.name, options) => drop(grid.columns.remove(copy)),
            Some(_) if !is_id => continue,
            _ => {}
        }
        // The sheet may have another decimal mark and other words for a gap than the data.
        let text = |row: &Option<usize>| match row
            .map(|row| (sheet.rows[row], sheet.meaning(sheet.rows[row], column)))
        {
            None | Some((_, Meaning::Gap)) => String::new(),
            Some((_, Meaning::Number(value))) if value.fract() != 0.0 && !is_id => {
                value.to_string().replace('.', &grid.lexicon.decimal().mark().unwrap_or('.').to_string())
            }
            Some((row, _)) => sheet.text(row, column).into_owned(),
        };
        let declared = match column.declared {
            _ if is_id => Declared::RowNames,
            Declared::Label | Declared::RowNames => Declared::Nothing,
            declared => declared,
        };
        let joined = annotation(grid, &column.name, declared, matches.iter().map(text));
        grid.columns.push(Column { levels: column.levels.clone(), ..joined });
    }
    Ok(())
}

/// Fails if the sheet has two different rows for one of our samples.
fn check_repeats(sheet: &Grid, ids: &[String], matches: &[Option<usize>]) -> Result<()> {
    let first_rows: HashMap<&str, usize> =
        matches.iter().flatten().map(|&row| (ids[row].as_str(), row)).collect();
    for (&row, id) in sheet.rows.iter().zip(ids) {
        let Some(&first) = first_rows.get(id.as_str()) else { continue };
        let differs = |column| sheet.text(row, column) != sheet.text(sheet.rows[first], column);
        if sheet.columns.iter().any(differs) {
            return Err(Unmatched
                .because(format!("sample {} has a second row, which differs from its first", quoted(id)))
                .at(sheet.line(row))
                .help("keep one row for each sample"));
        }
    }
    Ok(())
}

fn join_notes(ours: &[String], theirs: &[String], matches: &[Option<usize>]) -> Vec<String> {
    let mut notes = Vec::new();
    let pairs = || ours.iter().zip(matches);
    let mut unlike =
        pairs().filter_map(|(id, row)| Some((id, &theirs[(*row)?]))).filter(|(ours, theirs)| ours != theirs);
    if let Some((ours, theirs)) = unlike.next() {
        notes.push(format!(
            "the sample sheet writes the ids another way: {} goes with {}, and so on",
            quoted(theirs),
            quoted(ours)
        ));
    }
    let absent: Vec<_> = pairs().filter(|(_, row)| row.is_none()).map(|(id, _)| id).collect();
    if !absent.is_empty() {
        notes.push(format!("the sample sheet lacks {}: {}", count(absent.len(), "sample"), listed(absent)));
    }
    let used: HashSet<&String> = matches.iter().flatten().map(|&row| &theirs[row]).collect();
    let unused: Vec<_> = theirs.iter().filter(|id| !used.contains(id) && !id.is_empty()).collect();
    if !unused.is_empty() {
        notes.push(format!(
            "the data lack {} of the sample sheet: {}",
            count(unused.len(), "sample"),
            listed(unused)
        ));
    }
    notes
}
