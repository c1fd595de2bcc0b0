//! GenePattern's GCT 1.2 and 1.3: genes in rows, under a line that gives the shape.

use super::Format;
use crate::ParseOptions;
use crate::cell::Cell;
use crate::column::{Column, Declared};
use crate::error::{FormatError, Result};
use crate::grid::Grid;
use crate::number::Decimal;
use crate::source::Source;
use crate::text::{Body, Dialect, Layout};

pub(super) const FORMAT: Format = Format { name: "GCT", has_sheets: false, recognises, parse };

/// What the Connectivity Map, whose format version 1.3 is, writes for a missing value.
const NULL: f64 = -666.0;

fn recognises(head: &[u8]) -> bool {
    matches!(head, [b'#', b'1', b'.', b'2' | b'3', b'\t' | b'\r' | b'\n', ..])
}

fn parse(source: &mut Source<'_>, options: &ParseOptions<'_>) -> Result<Grid> {
    let has_null = source.next_line()?.is_some_and(|(_, version)| version.starts_with("#1.3"));
    let (line, shape) = source.next_line()?.unwrap_or_default();
    let shape: Result<Vec<u32>, _> = shape.split_whitespace().map(str::parse).collect();
    let [n_genes, n_samples, n_gene_facts, n_sample_facts] = match shape.as_deref() {
        Ok(&[genes, samples]) => [genes, samples, 1, 0],
        Ok(&[genes, samples, gene_facts, sample_facts]) => [genes, samples, gene_facts, sample_facts],
        _ => {
            return Err(
                FormatError::damaged("the numbers of genes and samples are not given").at(line.max(2))
            );
        }
    }
    .map(|count| count as usize);

    let width = 1 + n_gene_facts + n_samples;
    let mut next = || {
        let mut record =
            source.next_record(Dialect::TABS)?.ok_or_else(|| FormatError::damaged("it has no table"))?;
        if record.fields.get(width..).is_none_or(|extra| !extra.concat().is_empty()) {
            let problem =
                format!("the row has {} fields where line {line} calls for {width}", record.fields.len());
            return Err(FormatError::malformed(problem)
                .at(record.line)
                .help("correct the number of samples, or the row"));
        }
        record.fields.truncate(width);
        Ok(record.fields)
    };
    let header = next()?;
    let mut facts = (0..n_sample_facts).map(|_| next()).collect::<Result<Vec<_>>>()?;
    facts.iter_mut().flatten().filter(|text| text.parse() == Ok(NULL)).for_each(String::clear);
    let mut grid = Body::read(source, &Layout::new(Dialect::TABS, width))?.into_grid(
        header,
        Decimal::Point,
        options.missing,
    );
    if grid.rows.len() != n_genes {
        return Err(FormatError::malformed(format!(
            "the file announces {n_genes} genes but holds {}",
            grid.rows.len()
        ))
        .at(line)
        .help("if it was cut short, copy it again; if you edited it, correct the number"));
    }
    if has_null {
        clear_nulls(&mut grid, 1 + n_gene_facts);
    }
    let mut grid = grid.turned_after(1 + n_gene_facts);
    grid.columns.extend(
        facts.into_iter().map(|texts| Column::annotation(texts[0].clone(), Declared::Nothing, texts)),
    );
    Ok(grid)
}

/// Makes gaps of the nulls among the first `n_facts` columns. Among the measurements too, unless others come
/// close to it, as the differences of old Affymetrix arrays do.
fn clear_nulls(grid: &mut Grid, n_facts: usize) {
    let is_close = |cell: Cell| cell.value() < NULL / 2.0 && cell.value() != NULL;
    let may_be_measured = (n_facts..grid.columns.len()).any(|column| grid.cells(column).any(is_close));
    let columns = Vec::from_iter(1..if may_be_measured { n_facts } else { grid.columns.len() });
    grid.rewrite(&columns, |cell, _| if cell.value() == NULL { Cell::GAP } else { cell });
}
