//! The calculator's sums, and the predictions that it makes of them.

use fs_select::LEAST_EVIDENCE;
use fs_select::formula::Ending;
use rust_xlsxwriter::utility::cell_range;
use rust_xlsxwriter::{Format, FormatAlign, XlsxError};

use super::{Calculator, Done, ENTERS, FIRST_RESULT, NAME, VALUE, WEIGHTS, exact};

impl Calculator<'_> {
    /// Adds the intercepts and the sums, and returns the cells of those.
    pub(super) fn sums(&mut self, first_term: u32) -> Result<Vec<String>, XlsxError> {
        let (sums, last) = (&self.formula.sums, self.row);
        self.sheet.write(last, NAME, "(intercept)")?.write(last, ENTERS, 1)?;
        self.sheet.write_row(last, WEIGHTS, sums.iter().map(|sum| sum.intercept))?.write(
            last + 1,
            NAME,
            "(sum)",
        )?;
        self.row += 1;
        let column = |column: u16| cell_range(first_term, column, last, column);
        let mut cells = Vec::new();
        for weights in (WEIGHTS..).take(sums.len()) {
            // The product is spelled out so that text in a cell for a number gives an error, not a zero.
            self.compute(weights, &format!("SUMPRODUCT({}*{})", column(ENTERS), column(weights)))?;
            cells.push(self.cell(weights));
        }
        Ok(cells)
    }

    pub(super) fn results(&mut self, first_term: u32, sums: &[String]) -> Done {
        let (typed, sum) = (cell_range(first_term, VALUE, self.row - 2, VALUE), &sums[0]);
        let results = match &self.formula.ending {
            Ending::Number { .. } => vec![("predicted".to_owned(), sum.clone())],
            &Ending::Survival { cuts, horizon, baseline, slope } => {
                let ([low, high], [baseline, slope]) = (cuts.map(exact), [baseline, slope].map(exact));
                vec![
                    ("risk".to_owned(), sum.clone()),
                    (
                        "risk_group".to_owned(),
                        format!("IF({sum}>{high},\"high\",IF({sum}>{low},\"intermediate\",\"low\"))"),
                    ),
                    (format!("survival to time {horizon}"), format!("{baseline}^EXP({slope}*{sum})")),
                ]
            }
            Ending::Classes { .. } => self.classes(sums)?,
        };
        let format = Format::new().set_bold().set_num_format("0.0000").set_align(FormatAlign::Right);
        for (row, (name, result)) in (FIRST_RESULT..).zip(results) {
            let result = format!("IF(COUNTA({typed})=0,\"\",{result})");
            self.sheet.write(row, NAME, name)?.write_formula_with_format(
                row,
                VALUE,
                result.as_str(),
                &format,
            )?;
        }
        Ok(())
    }

    /// Adds a row of working for each class, and returns the name and formula of each result.
    fn classes(&mut self, sums: &[String]) -> Result<Vec<(String, String)>, XlsxError> {
        let Ending::Classes { classes, positive, threshold, calibration } = &self.formula.ending else {
            return Ok(Vec::new());
        };
        self.heading_row(self.row + 2, ["Class", "Sum", "Evidence", "Calibrated", "Log odds", "Standing"])?;
        self.row += 3;
        let (first, last) = (self.row, self.row + classes.len() as u32 - 1);
        let [names, all_sums, evidence, calibrated, odds, standings] =
            [0, 1, 2, 3, 4, 5].map(|column| cell_range(first, column, last, column));
        let (least, mut probabilities) = (exact(LEAST_EVIDENCE), Vec::new());
        for (class, (name, &prior)) in classes.iter().zip(&calibration.prior).enumerate() {
            let [sum, own, weighed, own_odds] = [1, 2, 3, 4].map(|column| self.cell(column));
            let source = match sums {
                [only] if Some(class) == *positive => only,
                [_] => "0",
                _ => &sums[class],
            };
            let [prior, floor, power] = [prior, calibration.floor, calibration.power].map(exact);
            let rest = format!("SUMPRODUCT({evidence}*(ROW({evidence})<>{}))", self.row + 1);
            let decisive = threshold.filter(|threshold| threshold.positive == class);
            let standing =
                decisive.map(|threshold| format!("IF({own_odds}>{},1E+99,-1E+99)", exact(threshold.score)));
            self.sheet.write(self.row, NAME, name)?;
            self.compute(1, source)?;
            self.compute(
                2,
                &format!("EXP({sum}-MAX({all_sums}))/SUMPRODUCT(EXP({all_sums}-MAX({all_sums})))"),
            )?;
            self.compute(3, &format!("{prior}*({own}+{floor})^{power}"))?;
            self.compute(4, &format!("LN(MAX({own},{least})/MAX({rest},{least}))"))?;
            self.compute(5, &standing.unwrap_or(sum))?;
            probabilities.push((format!("p_{name}"), format!("{weighed}/SUM({calibrated})")));
            self.row += 1;
        }
        let called = format!("MATCH(MAX({standings}),{standings},0)");
        let scored = positive.map_or(called.clone(), |positive| (positive + 1).to_string());
        let predicted = [("predicted".to_owned(), format!("INDEX({names},{called})"))];
        Ok(predicted
            .into_iter()
            .chain(probabilities)
            .chain([("score".to_owned(), format!("INDEX({odds},{scored})"))])
            .collect())
    }
}
