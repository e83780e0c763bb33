//! The little linear algebra that a fit needs, with every sum in a fixed order. A *triangle* is the
//! lower half of a square matrix, stored row by row.

/// Where a row of a triangle starts.
pub(super) fn start(row: usize) -> usize {
    row * (row + 1) / 2
}

/// Each row of a triangle, up to and with its diagonal.
pub(super) fn rows(triangle: &[f64]) -> impl DoubleEndedIterator<Item = (usize, &[f64])> {
    (0..(2 * triangle.len()).isqrt()).map(|row| (row, &triangle[start(row)..][..=row]))
}

/// The Cholesky factor of a symmetric matrix, after adding `ridge` to its diagonal.
pub(super) fn cholesky(mut triangle: Vec<f64>, ridge: f64) -> Vec<f64> {
    for row in 0..(2 * triangle.len()).isqrt() {
        let (earlier, own) = triangle.split_at_mut(start(row));
        for column in 0..row {
            let other = &earlier[start(column)..][..=column];
            own[column] = (own[column] - dot(&own[..column], &other[..column])) / other[column];
        }
        // The sums were rounded to single precision, which can leave collinear terms below zero.
        let least = ridge + 1e-5 * own[row];
        own[row] = (own[row] + least - dot(&own[..row], &own[..row])).max(least).sqrt();
    }
    triangle
}

/// Eight sums that do not wait for each other, so that it vectorises.
pub(super) fn dot(a: &[f64], b: &[f64]) -> f64 {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<8>(), b.as_chunks::<8>());
    let mut sums = [0.0; 8];
    for (a, b) in a.iter().zip(b) {
        (0..8).for_each(|lane| sums[lane] += a[lane] * b[lane]);
    }
    sums.iter().sum::<f64>() + a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum::<f64>()
}

pub(super) fn add_scaled(sums: &mut [f64], factor: f64, values: &[f64]) {
    sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += factor * value);
}
