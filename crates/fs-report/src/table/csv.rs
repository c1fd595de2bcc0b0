//! CSV that is safe to open in a spreadsheet.

use std::borrow::Cow;

use crate::document::Table;

const IN_MEMORY: &str = "writing text to memory cannot fail";

/// A CSV file under construction.
pub(crate) struct Csv(csv::Writer<Vec<u8>>);

impl Csv {
    pub(crate) fn new(headings: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let mut file = Self(csv::WriterBuilder::new().flexible(true).from_writer(Vec::new()));
        file.row(headings);
        file
    }

    pub(crate) fn row(&mut self, cells: impl IntoIterator<Item = impl AsRef<str>>) {
        cells.into_iter().for_each(|cell| self.cell(cell.as_ref()));
        self.end_row();
    }

    pub(crate) fn cell(&mut self, text: &str) {
        self.0.write_field(inert(text).as_bytes()).expect(IN_MEMORY);
    }

    pub(crate) fn end_row(&mut self) {
        self.0.write_record(None::<&[u8]>).expect(IN_MEMORY);
    }

    pub(crate) fn finish(self) -> String {
        String::from_utf8(self.0.into_inner().expect(IN_MEMORY)).expect(IN_MEMORY)
    }
}

/// The table, with the profile of the experiment that made it, if one did, as a last column.
pub(crate) fn render(table: &Table, profile: Option<&str>) -> String {
    let mut file = Csv::new(table.columns.iter().map(String::as_str).chain(profile.map(|_| "profile")));
    for row in &table.rows {
        file.row(row.iter().map(ToString::to_string).chain(profile.map(str::to_owned)));
    }
    file.finish()
}

/// Puts an apostrophe before text that a spreadsheet would run as a formula. Numbers such as `-1`, and the
/// bare signs that name classes such as `+`, are no formulas and stay as they are.
fn inert(text: &str) -> Cow<'_, str> {
    let start = text.trim_start();
    let is_harmless = || matches!(start, "+" | "-") || start.parse().is_ok_and(f64::is_finite);
    if start.starts_with(['=', '+', '-', '@']) && !is_harmless() {
        format!("'{text}").into()
    } else {
        text.into()
    }
}
