//! Finds the best pair of columns for each model, by trying them all.

use std::error::Error;
use std::time::Instant;

use fs_core::Seed;
use fs_data::{Folds, Planted, Preparation};
use fs_models::OutOfFold;

const ROWS: usize = 80;
const COLUMNS: usize = 60;

fn main() -> Result<(), Box<dyn Error>> {
    let planted = Planted { samples: ROWS, features: COLUMNS, classes: 2, informative: 2, effect: 2.0 };
    let data = planted.generate(Seed(1))?;
    let samples = Preparation::default().samples(&data.all_rows(), &Vec::from_iter(0..COLUMNS));
    let folds = Folds::new(ROWS, vec![(0..5).map(|fold| (fold..ROWS).step_by(5).collect()).collect()])?;
    let truth = Vec::from_iter(folds.held_out().map(|row| samples.labels()[row]));

    println!("Columns 0 and 1 carry the class. The best of many scores is optimistic.");
    for spec in ["knn:k=7", "nb", "svm", "svm:kernel=linear", "dt", "lda"] {
        let (model, start) = (fs_models::registry().parse(spec)?, Instant::now());
        let validator = model.validator(&samples, &folds, Seed(1));
        let (mut scorer, mut labels) = (validator.scorer(), vec![0; truth.len()]);
        let (mut best, mut most) = ([0, 0], 0);
        for pair in (0..COLUMNS).flat_map(|second| (0..second).map(move |first| [first, second])) {
            scorer.predict(&pair, OutOfFold { labels: &mut labels, probabilities: None })?;
            let correct = labels.iter().zip(&truth).filter(|(label, truth)| label == truth).count();
            if correct > most {
                (best, most) = (pair, correct);
            }
        }
        println!("{spec:18} {best:?} gets {most} of {ROWS} right; all pairs took {:.1?}", start.elapsed());
    }
    Ok(())
}
