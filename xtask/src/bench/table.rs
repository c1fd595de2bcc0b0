//! Markdown tables, printed row by row as the times come in.

use super::Case;

pub fn print_header(columns: &[&str]) {
    print_row(columns);
    println!("| --- |{}", " ---: |".repeat(columns.len() - 1));
}

pub fn print_row(cells: &[impl AsRef<str>]) {
    println!("| {} |", cells.iter().map(AsRef::as_ref).collect::<Vec<_>>().join(" | "));
}

/// A time to three figures, in the unit that suits it.
pub fn duration(seconds: f64) -> String {
    let units = [(1.0, "s"), (1e-3, "ms"), (1e-6, "µs")];
    let (size, unit) = units.into_iter().find(|&(size, _)| seconds >= size).unwrap_or((1e-9, "ns"));
    let value = seconds / size;
    let decimals = usize::from(value < 100.0) + usize::from(value < 10.0);
    format!("{value:.decimals$} {unit}")
}

/// Our times, with the rivals' if they take part.
pub struct Comparison {
    /// Each case's name, with the rival's time over ours.
    ratios: Vec<(String, f64)>,
    under_target: usize,
}

impl Comparison {
    pub fn begin(with_rivals: bool) -> Self {
        let columns = ["case", "genesift", "rival", "its time", "ratio"];
        print_header(if with_rivals { &columns } else { &columns[..2] });
        Self { ratios: Vec::new(), under_target: 0 }
    }

    pub fn alone(&self, case: &Case, ours: f64) {
        print_row(&[&case.name, &duration(ours)]);
    }

    pub fn against(&mut self, case: &Case, ours: f64, theirs: f64) {
        let ratio = theirs / ours;
        let mut verdict = format!("{ratio:.1}x");
        if ratio < case.target {
            verdict = format!("**{ratio:.2}x, under {}x**", case.target);
            self.under_target += 1;
        }
        print_row(&[&case.name, &duration(ours), case.rival.name, &duration(theirs), &verdict]);
        self.ratios.push((case.name.clone(), ratio));
    }

    pub fn end(self) {
        if let Some(summary) = self.summary() {
            println!("\n{summary}");
        }
        println!();
    }

    fn summary(&self) -> Option<String> {
        let (name, worst) = self.ratios.iter().min_by(|a, b| a.1.total_cmp(&b.1))?;
        let n_rows = self.ratios.len();
        let mean = (self.ratios.iter().map(|(_, ratio)| ratio.ln()).sum::<f64>() / n_rows as f64).exp();
        let under = self.under_target;
        Some(format!(
            "Geometric mean {mean:.1}x; worst {worst:.1}x ({name}); {under} of {n_rows} under target."
        ))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_have_three_figures_and_a_unit() {
        assert_eq!([2.5, 0.0461, 1.204e-4, 8e-7].map(duration), ["2.50 s", "46.1 ms", "120 µs", "800 ns"]);
    }

    #[test]
    fn the_summary_names_the_worst_row_and_the_geometric_mean() {
        let table = Comparison { ratios: vec![("fast".into(), 24.0), ("slow".into(), 1.5)], under_target: 1 };
        assert_eq!(table.summary().unwrap(), "Geometric mean 6.0x; worst 1.5x (slow); 1 of 2 under target.");
    }
}
