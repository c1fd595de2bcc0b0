//! A workbook whose formulas predict one patient from values that are typed in.
//!
//! Names and categories are only ever written as text, and formulas refer to their cells.

mod results;

use fs_data::Term;
use fs_select::formula::{Depth, Ending, Formula};
use rust_xlsxwriter::utility::{cell_range, row_col_to_cell};
use rust_xlsxwriter::{
    DataValidation, DataValidationRule, DocProperties, ExcelDateTime, Format, FormatBorder, Workbook,
    Worksheet, XlsxError,
};

use super::{standard_score, unclipped, weight_headings};
use crate::words::significant;

pub(crate) const FILE: &str = "calculator.xlsx";

type Done = Result<(), XlsxError>;

const NAME: u16 = 0;
const VALUE: u16 = 1;
const HINT: u16 = 2;
const CHECK: u16 = 3;
/// The working: the value on the model's scale, that value centred, and what is multiplied by the weights.
const X: u16 = 4;
const U: u16 = 5;
const ENTERS: u16 = 6;
const WEIGHTS: u16 = 7;
const FIRST_RESULT: u32 = 3;
const FARTHEST_SCORE: u8 = 5;

/// The contents of the `.xlsx` file.
pub(crate) fn workbook(formula: &Formula) -> Result<Vec<u8>, XlsxError> {
    let n_results = match &formula.ending {
        Ending::Classes { classes, .. } => classes.len() as u32 + 2,
        Ending::Number { .. } => 1,
        Ending::Survival { .. } => 3,
    };
    let (sheet, lists, first_input) = (Worksheet::new(), Worksheet::new(), FIRST_RESULT + n_results + 2);
    let mut book = Calculator { formula, sheet, lists, first_input, row: first_input, list_row: 0 };
    book.headings()?;
    let (depth, cohort) = (book.depth()?, book.cohort()?);
    let first_term = book.row;
    (0..formula.inputs.len()).try_for_each(|place| book.input(place, &depth, &cohort))?;
    let sums = book.sums(first_term)?;
    book.results(first_term, &sums)?;

    let mut workbook = Workbook::new();
    // With today's date in it, the same seed would not give the same file.
    workbook
        .set_properties(&DocProperties::new().set_creation_datetime(&ExcelDateTime::from_ymd(2000, 1, 1)?));
    workbook.push_worksheet(book.sheet);
    if book.list_row > 0 {
        workbook.push_worksheet(book.lists);
    }
    workbook.save_to_buffer()
}

struct Calculator<'a> {
    formula: &'a Formula,
    sheet: Worksheet,
    /// Each category with its points.
    lists: Worksheet,
    first_input: u32,
    /// The next free row of each sheet.
    row: u32,
    list_row: u32,
}

impl Calculator<'_> {
    fn cell(&self, column: u16) -> String {
        row_col_to_cell(self.row, column)
    }

    /// Puts a formula in the current row.
    fn compute(&mut self, column: u16, formula: &str) -> Done {
        self.sheet.write_formula(self.row, column, formula).map(drop)
    }

    fn heading_row(&mut self, row: u32, headings: impl IntoIterator<Item = impl Into<String>>) -> Done {
        let format = Format::new().set_bold().set_border_bottom(FormatBorder::Thin);
        self.sheet
            .write_row_with_format(row, NAME, headings.into_iter().map(Into::<String>::into), &format)
            .map(drop)
    }

    fn headings(&mut self) -> Done {
        self.lists.set_name("Categories")?.set_column_range_width(0, 1, 28)?;
        // With no stored results, every spreadsheet program works them out on opening.
        self.sheet
            .set_name("Calculator")?
            .set_formula_result_default("")
            .set_landscape()
            .set_print_fit_to_pages(1, 0);
        self.sheet.set_column_range_width(NAME, HINT, 28)?.set_column_range_width(CHECK, WEIGHTS + 9, 16)?;
        let working = Format::new().set_font_color(0x56_606B).set_num_format("0.0000");
        let last = WEIGHTS + self.formula.sums.len() as u16 - 1;
        self.sheet
            .set_column_range_format(X, last, &working)?
            .set_column_format(HINT, &Format::new().set_indent(1))?;
        self.sheet.write_with_format(
            0,
            NAME,
            "Panel calculator",
            &Format::new().set_bold().set_font_size(14),
        )?;
        self.sheet.write(
            1,
            NAME,
            "Type one sample's values into the yellow cells, in the units of the training data.",
        )?;
        let headings = ["Feature", "Value", "In training", "Check", "x", "u", "Enters as"].map(str::to_owned);
        self.heading_row(self.first_input - 1, headings.into_iter().chain(weight_headings(self.formula)))
    }

    /// Starts a row with a cell to type into.
    fn ask(&mut self, name: &str, hint: &str, allowed: &DataValidation) -> Done {
        let format = Format::new().set_background_color(0xFF_F5CC).set_border(FormatBorder::Thin);
        self.sheet
            .write(self.row, NAME, name)?
            .write_blank(self.row, VALUE, &format)?
            .write(self.row, HINT, hint)?;
        self.sheet.add_data_validation(self.row, VALUE, self.row, VALUE, allowed).map(drop)
    }

    /// Asks for what gives the depth, and returns the expression that divides a count by it.
    fn depth(&mut self) -> Result<String, XlsxError> {
        let total = |level: f64| (vec![("Total count of the sample".to_owned(), level)], "over all genes");
        let (parts, hint) = match &self.formula.depth {
            None => return Ok(String::new()),
            Some(Depth::Reference(genes)) => (genes.clone(), "reference gene: its count"),
            Some(Depth::PerMillion) => total(1e6),
            Some(Depth::Thinned(level)) => (total(*level as f64).0, "results are approximate"),
        };
        let first = self.row;
        for (name, level) in parts {
            self.ask(&name, hint, &any_number())?;
            self.compute(X, &format!("IF(ISBLANK({0}),\"\",{0}/{level})", self.cell(VALUE)))?;
            self.row += 1;
        }
        Ok(format!("/AVERAGE({})", cell_range(first, X, self.row - 1, X)))
    }

    /// Asks in which cohort's way the sample was measured, and returns that cell.
    fn cohort(&mut self) -> Result<String, XlsxError> {
        let (cohorts, cell) = (&self.formula.cohorts, self.cell(VALUE));
        if !cohorts.is_empty() {
            let choices =
                Vec::from_iter((1..).zip(cohorts).map(|(number, (name, _))| format!("{number} = {name}")));
            let allowed = DataValidation::new()
                .allow_whole_number(DataValidationRule::Between(1, cohorts.len() as i32));
            self.ask("Measured as in cohort", &choices.join(", "), &allowed)?;
            self.compute(CHECK, &format!("IF(ISBLANK({cell}),\"needed\",\"\")"))?;
            self.row += 1;
        }
        Ok(cell)
    }

    fn input(&mut self, place: usize, depth: &str, cohort: &str) -> Done {
        let (formula, value) = (self.formula, self.cell(VALUE));
        let (input, terms) =
            (&formula.inputs[place], Vec::from_iter(formula.sums.iter().map(|sum| &sum.terms[place])));
        match terms[0] {
            &Term::Number { fill, curve, .. } => {
                let measured = if input.is_count { format!("({value}{depth})") } else { value.clone() };
                let [low, high] = input.range.unwrap_or([fill; 2]);
                let unit = if input.is_count { " at the usual depth" } else { "" };
                self.ask(
                    &input.name,
                    &format!("{} to {}{unit}", significant(low, 4), significant(high, 4)),
                    &any_number(),
                )?;
                // The range spans all cohorts, so a value in the wrong cohort's units shows only in its standard score.
                let is_far = match formula.cohorts.iter().any(|(_, curves)| curves[place].is_some()) {
                    true => format!(",ABS({})>{FARTHEST_SCORE}", self.cell(X)),
                    false => String::new(),
                };
                let is_outside = format!("OR({measured}<{},{measured}>{}{is_far})", exact(low), exact(high));
                self.compute(
                    CHECK,
                    &format!("IF(ISBLANK({value}),\"filled in\",IF({is_outside},\"out of range\",\"\"))"),
                )?;

                let curves = formula.cohorts.iter().filter_map(|(_, curves)| curves[place]);
                let scores = Vec::from_iter(curves.map(|curve| standard_score(curve, &measured, exact)));
                let x = if scores.is_empty() {
                    measured
                } else {
                    format!("CHOOSE({cohort},{})", scores.join(","))
                };
                self.compute(X, &for_a_sheet(&format!("IF(ISBLANK({value}),{},{x})", exact(fill))))?;
                self.compute(U, &for_a_sheet(&unclipped(curve, &self.cell(X), exact)))?;
                let u = self.cell(U);
                self.compute(ENTERS, &if curve.clips { format!("{u}/SQRT(1+{u}^2)") } else { u })?;
                self.sheet.write_row(self.row, WEIGHTS, terms.iter().map(|term| term.weight(None)))?;
            }
            Term::Category { points, .. } => {
                let (first, last) = (self.list_row, self.list_row + points.len().max(1) as u32 - 1);
                for (level, (name, _)) in points.iter().enumerate() {
                    self.lists.write_row(self.list_row, 0, [&input.name, name])?;
                    self.lists.write_row(
                        self.list_row,
                        2,
                        terms.iter().map(|term| term.weight(Some(level))),
                    )?;
                    self.list_row += 1;
                }
                let list = |column: u16| {
                    format!(
                        "Categories!{}",
                        rust_xlsxwriter::utility::cell_range_absolute(first, column, last, column)
                    )
                };
                self.ask(
                    &input.name,
                    "choose from the list",
                    &DataValidation::new().allow_list_formula(list(1).as_str().into()),
                )?;
                // A look-up function would take `*` or `<5` in a category for a pattern.
                let matches = format!("(LOWER({})=LOWER(TRIM({value})))", list(1));
                let is_unknown = format!("SUMPRODUCT(1*{matches})=0");
                self.compute(CHECK, &format!("IF({is_unknown},\"filled in\",\"\")"))?;
                self.sheet.write(self.row, ENTERS, 1)?;
                for (sum, term) in (0..).zip(terms) {
                    let (otherwise, points) = (exact(term.weight(None)), list(2 + sum));
                    self.compute(
                        WEIGHTS + sum,
                        &format!("IF({is_unknown},{otherwise},SUMPRODUCT({matches}*{points}))"),
                    )?;
                }
            }
        }
        self.row += 1;
        Ok(())
    }
}

fn any_number() -> DataValidation {
    let most = fs_data::Table::MAX_MAGNITUDE;
    DataValidation::new().allow_decimal_number(DataValidationRule::Between(-most, most))
}

fn exact(value: f64) -> String {
    format!("{value:?}").to_uppercase()
}

/// Spreadsheets name their functions in capitals, and a space is an operator there.
fn for_a_sheet(expression: &str) -> String {
    expression.to_uppercase().replace(' ', "")
}
