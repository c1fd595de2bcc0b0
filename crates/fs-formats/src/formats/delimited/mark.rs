//! The decimal mark of a text table.

use foldhash::HashSet;

use super::sample::Sampled;
use crate::ParseOptions;
use crate::error::{FormatError, Result};
use crate::number::{self, Decimal};
use crate::spelling::decode;
use crate::text::Dialect;
use fs_core::Remedy;
use fs_core::wording::quoted;

/// The mark that the user named, or else the one that most of the numbers in `rows` call for.
pub(super) fn find(
    rows: &[Sampled],
    dialect: Dialect,
    options: &ParseOptions<'_>,
    first_line: usize,
) -> Result<Decimal> {
    let named = |mark| match mark {
        '.' => Ok(Decimal::Point),
        ',' => Ok(Decimal::Comma),
        other => Err(FormatError::unsupported(format!("the decimal mark is `.` or `,`, not `{other}`"))),
    };
    let decimal = match options.decimal.map_or_else(|| Ok(majority(rows)), named)? {
        // Where commas separate, `1.234` has a decimal point whatever an earlier file had.
        Decimal::Unknown if dialect.separator() == b',' && options.usual_decimal == Some(',') => {
            Decimal::Unknown
        }
        Decimal::Unknown => options.usual_decimal.map_or(Ok(Decimal::Unknown), named)?,
        shown => shown,
    };
    // Where semicolons separate, points often group thousands.
    if decimal == Decimal::Unknown && dialect.separator() == b';' {
        check_points(rows, first_line)?;
    }
    Ok(decimal)
}

fn majority(rows: &[Sampled]) -> Decimal {
    let (mut points, mut commas) = (0, 0);
    for (_, text) in rows.iter().flat_map(Sampled::weighed).filter(|(_, text)| text.contains(['.', ','])) {
        match (number::parse(&text, Decimal::Point), number::parse(&text, Decimal::Comma)) {
            (Some(_), None) => points += 1,
            (None, Some(_)) => commas += 1,
            _ => {}
        }
    }
    match (points, commas) {
        (0, 0) => Decimal::Unknown,
        _ if commas > points => Decimal::Comma,
        _ => Decimal::Point,
    }
}

/// Fails on a number like `1.200` in a column that also has numbers with no point, where the difference
/// matters.
fn check_points(rows: &[Sampled], first_line: usize) -> Result<()> {
    let has_whole_number = |column: usize| {
        let mut fields = rows.iter().filter_map(|row| row.fields.get(column));
        fields.any(|field| decode(field).parse::<i64>().is_ok_and(|number| number != 0))
    };
    let mut checked = HashSet::default();
    for row in rows {
        for (column, text) in row.weighed() {
            if number::is_grouped(&text, '.') && checked.insert(column) && has_whole_number(column) {
                let problem = format!("{} may have a decimal point or a thousands separator", quoted(&text));
                return Err(FormatError::ambiguous(problem).at(first_line + row.start.1).help(
                    Remedy::new("name the decimal mark, with ")
                        .set("decimal", '.')
                        .text(" or ")
                        .set("decimal", ','),
                ));
            }
        }
    }
    Ok(())
}
