//! Is one method better than another on the same data set? The signed-rank test takes the folds for
//! independent, and says yes; the corrected t-test knows that they share patients.

use fs_eval::stats::{Better, PValue, Undefined, corrected_t_test, signed_rank};

fn main() -> Result<(), Undefined> {
    // Invented accuracies on the same 5 folds, repeated 3 times.
    let first = [0.85, 0.92, 0.75, 0.83, 0.92, 0.77, 0.85, 0.92, 0.83, 0.75, 0.92, 0.85, 0.83, 0.75, 0.92];
    let second = [0.77, 0.85, 0.83, 0.75, 0.83, 0.77, 0.77, 0.83, 0.83, 0.67, 0.85, 0.92, 0.75, 0.75, 0.83];

    let tests = [
        ("signed-rank test", signed_rank(&first, &second, PValue::Exact)?),
        ("corrected t-test", corrected_t_test(&first, &second, 0.2)?),
    ];
    for (name, test) in tests {
        println!("{name}: p = {:.3}, winner: {:?}", test.p_value, test.winner(Better::Higher, 0.05));
    }
    Ok(())
}
