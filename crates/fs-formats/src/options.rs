//! What a caller may know about a file that its bytes do not tell.

use crate::NonDetect;

/// How to parse a file. The defaults leave everything to the file.
#[derive(Clone)]
pub struct ParseOptions<'a> {
    /// The first row is data; columns are named by number, from 1.
    pub no_header: bool,
    /// The file is a sample sheet, so it needs to hold no measurements.
    pub as_sheet: bool,
    /// An assay's export is left as the table that it is, and no long table is refused.
    pub as_written: bool,
    /// The rows are known to be repeated samples of patients, however much they look like a long table.
    pub has_repeated_samples: bool,
    /// A square matrix has features in rows.
    pub transpose: bool,
    /// The worksheet, R object or MATLAB variable to read, in a file that holds several.
    pub sheet: Option<&'a str>,
    /// The vector that labels an R or MATLAB matrix, if several fit it.
    pub label: Option<&'a str>,
    /// Words that mark a missing value, beside the usual ones.
    pub missing: &'a [String],
    /// The decimal mark, `.` or `,`, whatever the numbers look like.
    pub decimal: Option<char>,
    /// The decimal mark of an earlier file, which holds if this one's numbers show none.
    pub usual_decimal: Option<char>,
    /// The non-detects of an earlier file, which hold for this one too.
    pub non_detect: Option<NonDetect>,
    /// Whether a word is known as a heading, so that a first row that holds it is a header.
    pub is_heading: &'a dyn Fn(&str) -> bool,
    /// Whether the column under a heading holds names, in which `007` and `1.10` keep their spelling. They
    /// always do in the first column.
    pub holds_names: &'a dyn Fn(&str) -> bool,
}

impl Default for ParseOptions<'_> {
    fn default() -> Self {
        Self {
            no_header: false,
            as_sheet: false,
            as_written: false,
            has_repeated_samples: false,
            transpose: false,
            sheet: None,
            label: None,
            missing: &[],
            decimal: None,
            usual_decimal: None,
            non_detect: None,
            is_heading: &|_| false,
            holds_names: &|_| false,
        }
    }
}
