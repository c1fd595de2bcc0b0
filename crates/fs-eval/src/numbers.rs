//! How closely predicted numbers follow observed ones.

use crate::stats::mean;

/// The root of the mean squared error; `None` if there are no values.
///
/// # Panics
/// If the slices differ in length.
pub fn rmse(observed: &[f64], predicted: &[f64]) -> Option<f64> {
    (!observed.is_empty())
        .then(|| (squared_errors(observed, predicted).sum::<f64>() / observed.len() as f64).sqrt())
}

/// The share of the observed variance that the predictions remove. It is negative if they do worse than the
/// observed mean, and `None` if the observations do not vary.
///
/// ```
/// assert_eq!(fs_eval::r_squared(&[1.0, 2.0, 3.0], &[1.0, 2.0, 4.0]), Some(0.5));
/// ```
///
/// # Panics
/// If the slices differ in length.
pub fn r_squared(observed: &[f64], predicted: &[f64]) -> Option<f64> {
    Some(1.0 - squared_errors(observed, predicted).sum::<f64>() / squared_deviations(observed)?.sum::<f64>())
}

fn squared_errors<'a>(observed: &'a [f64], predicted: &'a [f64]) -> impl Iterator<Item = f64> + 'a {
    assert_eq!(observed.len(), predicted.len(), "every observation needs one prediction");
    observed
        .iter()
        .zip(predicted)
        .map(|(observed, predicted)| (observed - predicted) * (observed - predicted))
}

fn squared_deviations(observed: &[f64]) -> Option<impl Iterator<Item = f64>> {
    let centre = mean(observed).filter(|_| observed.iter().any(|&value| value != observed[0]))?;
    Some(observed.iter().map(move |value| (value - centre) * (value - centre)))
}
