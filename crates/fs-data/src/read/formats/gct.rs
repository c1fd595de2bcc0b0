//! GenePattern's GCT 1.2 and 1.3: genes in rows, under a line that gives the shape.

use super::Format;
use crate::read::error::{ReadError, Result};
use crate::read::grid::{Column, Grid, Role};
use crate::read::number::Decimal;
use crate::read::source::Source;
use crate::read::text::{Body, Dialect, Layout};
use crate::read::{ReadOptions, orient};

pub(super) const FORMAT: Format = Format { name: "GCT", has_sheets: false, recognises, parse };

fn recognises(head: &[u8]) -> bool {
    matches!(head, [b'#', b'1', b'.', b'2' | b'3', b'\t' | b'\r' | b'\n', ..])
}

fn parse(source: &mut Source<'_>, options: &ReadOptions) -> Result<Grid> {
    source.next_line()?;
    let (line, shape) = source.next_line()?.unwrap_or_default();
    let shape: Result<Vec<u32>, _> = shape.split_whitespace().map(str::parse).collect();
    let [n_genes, n_samples, n_gene_facts, n_sample_facts] = match shape.as_deref() {
        Ok(&[genes, samples]) => [genes, samples, 1, 0],
        Ok(&[genes, samples, gene_facts, sample_facts]) => [genes, samples, gene_facts, sample_facts],
        _ => return Err(ReadError::damaged("the numbers of genes and samples are not given").at(line.max(2))),
    }
    .map(|count| count as usize);

    let width = 1 + n_gene_facts + n_samples;
    let mut next = || {
        let mut record =
            source.next_record(Dialect::TABS)?.ok_or_else(|| ReadError::damaged("it has no table"))?;
        if record.fields.get(width..).is_none_or(|extra| !extra.concat().is_empty()) {
            let problem =
                format!("the row has {} fields where line {line} calls for {width}", record.fields.len());
            return Err(ReadError::new(problem)
                .at(record.line)
                .help("correct the number of samples, or the row"));
        }
        record.fields.truncate(width);
        Ok(record.fields)
    };
    let header = next()?;
    let facts = (0..n_sample_facts).map(|_| next()).collect::<Result<Vec<_>>>()?;
    let mut grid = Body::read(source, &Layout::new(Dialect::TABS, width))?.into_grid(
        header,
        Decimal::Point,
        &options.missing,
    );
    if grid.rows.len() != n_genes {
        return Err(ReadError::new(format!(
            "the file announces {n_genes} genes but holds {}",
            grid.rows.len()
        ))
        .at(line)
        .help("if it was cut short, copy it again; if you edited it, correct the number"));
    }
    grid.columns.drain(1..=n_gene_facts);
    let mut grid = orient::transpose_at(grid, 0);
    grid.columns
        .extend(facts.into_iter().map(|texts| Column::annotation(texts[0].clone(), Role::Unknown, texts)));
    Ok(grid)
}
