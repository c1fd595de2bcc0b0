//! Statistics of one column.

/// Independent partial sums: they vectorise, and add up in one order at any vector width.
const PARTS: usize = 8;

/// Folds `term` of each value into partial results with `join`, then joins those.
#[inline(always)]
fn reduce<T: Copy + Into<f64>>(
    values: &[T],
    start: f64,
    term: impl Fn(f64) -> f64,
    join: impl Fn(f64, f64) -> f64,
) -> f64 {
    let (chunks, rest) = values.as_chunks::<PARTS>();
    let mut parts = [start; PARTS];
    for chunk in chunks {
        for (part, &value) in parts.iter_mut().zip(chunk) {
            *part = join(*part, term(value.into()));
        }
    }
    let tail = rest.iter().fold(start, |tail, &value| join(tail, term(value.into())));
    let [a, b, c, d, e, f, g, h] = parts;
    join(join(join(join(a, e), join(c, g)), join(join(b, f), join(d, h))), tail)
}

/// The sum of `term` of each value, times its weight.
#[inline(always)]
pub fn weighted_sum<T: Copy + Into<f64>>(values: &[T], weights: &[f64], term: impl Fn(f64) -> f64) -> f64 {
    let ((chunks, rest), (weight_chunks, weight_rest)) =
        (values.as_chunks::<PARTS>(), weights.as_chunks::<PARTS>());
    let mut parts = [0.0; PARTS];
    for (chunk, weights) in chunks.iter().zip(weight_chunks) {
        for part in 0..PARTS {
            parts[part] += weights[part] * term(chunk[part].into());
        }
    }
    let tail: f64 = rest.iter().zip(weight_rest).map(|(&value, weight)| weight * term(value.into())).sum();
    let [a, b, c, d, e, f, g, h] = parts;
    ((a + e) + (c + g)) + ((b + f) + (d + h)) + tail
}

/// The mean; exact for a constant column, and NaN if there is a gap.
#[inline(always)]
pub fn mean<T: Copy + Into<f64>>(values: &[T]) -> f64 {
    let Some(first) = values.first().map(|&first| first.into()) else { return 0.0 };
    first + reduce(values, 0.0, |value| value - first, |a, b| a + b) / values.len() as f64
}

/// The standard deviation about `mean`, dividing by n.
#[inline(always)]
pub fn deviation<T: Copy + Into<f64>>(values: &[T], mean: f64) -> f64 {
    (reduce(values, 0.0, |value| (value - mean) * (value - mean), |a, b| a + b) / values.len() as f64).sqrt()
}

/// The least and greatest value.
#[inline(always)]
pub fn range(values: &[f64]) -> (f64, f64) {
    let least = reduce(values, f64::INFINITY, |value| value, |a, b| if b < a { b } else { a });
    (least, reduce(values, f64::NEG_INFINITY, |value| value, |a, b| if b > a { b } else { a }))
}
