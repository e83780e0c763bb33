//! k-means on linfa-clustering, from seeded starting points.
//!
//! linfa assigns rows to centroids in parallel, each row on its own, and sums in row order. Given
//! its starting centroids, it therefore gives the same result at any thread count.

use std::array::from_fn;

use linfa::traits::{Fit, Predict};
use linfa::{DatasetBase, ParamGuard};
use linfa_clustering::{KMeans, KMeansInit};
use linfa_nn::distance::Distance;
use ndarray::{Array1, Array2, ArrayView, Axis, Dimension};
use nominal_core::encoding::Encoding;
use nominal_core::{Error, Random, Result, Seed, Table};
use pulp::{Simd, WithSimd};
use rand::RngExt;

const ITERATIONS: u64 = 30;

/// On a table with more rows than this for each cluster, the centroids first settle on a random
/// sample of that size, and then need only a few iterations over all rows.
const SAMPLE_PER_CLUSTER: usize = 256;
const ITERATIONS_AFTER_SAMPLE: u64 = 2;

/// Iteration stops once the centroids together move less than this, in standard deviations.
const TOLERANCE: f32 = 1e-2;

/// Points are padded with zeros to a multiple of the lanes that a distance sums side by side. The
/// width of the table picks their number, not the CPU, so every CPU sums in the same order.
const FEW_LANES: usize = 4;
const MANY_LANES: usize = 32;

/// The encoded rows of `table`.
pub(super) fn points(table: &Table) -> Result<Array2<f32>> {
    let encoding = Encoding::fit(table)?;
    let lanes = if encoding.width() > MANY_LANES { MANY_LANES } else { FEW_LANES };
    let mut points = Array2::zeros((table.rows(), encoding.width().next_multiple_of(lanes)));
    let compact = encoding.compact(table.columns());
    for (row, point) in compact.chunks_exact(encoding.columns()).zip(points.rows_mut()) {
        encoding.expand(row, point.into_slice().expect("rows are contiguous"));
    }
    Ok(points)
}

/// The rows of each of up to `count` clusters, none empty, in the order of their first rows.
pub(super) fn clusters(points: &Array2<f32>, count: usize, seed: Seed) -> Result<Vec<Vec<usize>>> {
    let (random, sample_size) = (&mut seed.random(), count.saturating_mul(SAMPLE_PER_CLUSTER));
    let model = if points.nrows() <= sample_size {
        iterate(points, spread_out(points, count, random), ITERATIONS)?
    } else {
        let rows: Vec<usize> = (0..sample_size).map(|_| any_row(points, random)).collect();
        let sample = gather(points, &rows);
        let rough = iterate(&sample, spread_out(&sample, count, random), ITERATIONS)?;
        iterate(points, rough.centroids().clone(), ITERATIONS_AFTER_SAMPLE)?
    };
    let nearest: Array1<usize> = model.predict(points);
    let mut clusters = vec![Vec::new(); count];
    nearest.iter().enumerate().for_each(|(row, &cluster)| clusters[cluster].push(row));
    clusters.retain(|rows| !rows.is_empty());
    clusters.sort_unstable_by_key(|rows| rows[0]);
    Ok(clusters)
}

fn any_row(points: &Array2<f32>, random: &mut Random) -> usize {
    random.random_range(0..points.nrows() as u32) as usize
}

fn gather(points: &Array2<f32>, rows: &[usize]) -> Array2<f32> {
    points.select(Axis(0), rows).as_standard_layout().into_owned()
}

/// k-means++: each further centroid is a row, drawn in proportion to its squared distance from
/// those so far. There are fewer than `count` if the distinct rows run out.
fn spread_out(points: &Array2<f32>, count: usize, random: &mut Random) -> Array2<f32> {
    let mut chosen = vec![any_row(points, random)];
    let mut distances = vec![f64::INFINITY; points.nrows()];
    while chosen.len() < count {
        let latest = points.row(chosen[chosen.len() - 1]);
        for (distance, point) in distances.iter_mut().zip(points.rows()) {
            *distance = distance.min(Euclidean.rdistance(latest, point).into());
        }
        let mut left = random.random::<f64>() * distances.iter().sum::<f64>();
        let drawn = distances.iter().position(|distance| {
            left -= distance;
            left < 0.0
        });
        let Some(row) = drawn else { break };
        chosen.push(row);
    }
    gather(points, &chosen)
}

fn iterate(
    points: &Array2<f32>,
    centroids: Array2<f32>,
    iterations: u64,
) -> Result<KMeans<f32, Euclidean>> {
    // linfa wants a generator from its own version of rand, and never draws from it here.
    let unused = KMeans::<f32, _>::params(1).check_unwrap().rng().clone();
    KMeans::params_with(centroids.nrows(), unused, Euclidean)
        .init_method(KMeansInit::Precomputed(centroids))
        .n_runs(1)
        .max_n_iterations(iterations)
        .tolerance(TOLERANCE)
        .fit(&DatasetBase::from(points.view()))
        .map_err(|error| Error::Unsupported(format!("k-means failed: {error}")))
}

/// The same distance as linfa's own, in a form that vectorises.
#[derive(Clone)]
struct Euclidean;

impl Distance<f32> for Euclidean {
    fn distance<D: Dimension>(&self, a: ArrayView<f32, D>, b: ArrayView<f32, D>) -> f32 {
        self.rdistance(a, b).sqrt()
    }

    #[inline(always)]
    fn rdistance<D: Dimension>(&self, a: ArrayView<f32, D>, b: ArrayView<f32, D>) -> f32 {
        let (a, b) = a.to_slice().zip(b.to_slice()).expect("points are contiguous");
        if a.len() > MANY_LANES && a.len().is_multiple_of(MANY_LANES) {
            return pulp::Arch::new().dispatch(WideDistance(a, b));
        }
        let mut sums = [0.0; FEW_LANES];
        for (a, b) in a.as_chunks::<FEW_LANES>().0.iter().zip(b.as_chunks::<FEW_LANES>().0) {
            for lane in 0..FEW_LANES {
                sums[lane] += (a[lane] - b[lane]) * (a[lane] - b[lane]);
            }
        }
        total(sums)
    }
}

/// The squared distance between two points of many coordinates.
struct WideDistance<'a>(&'a [f32], &'a [f32]);

impl WithSimd for WideDistance<'_> {
    type Output = f32;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> f32 {
        let [a, b] = [self.0, self.1].map(|point| point.as_chunks::<MANY_LANES>().0);
        let mut sums = [0.0; MANY_LANES];
        for (a, b) in a.iter().zip(b) {
            let vectors = S::as_simd_f32s(a).0.iter().zip(S::as_simd_f32s(b).0);
            for (sum, (&a, &b)) in S::as_mut_simd_f32s(&mut sums).0.iter_mut().zip(vectors) {
                let gap = simd.sub_f32s(a, b);
                *sum = simd.add_f32s(*sum, simd.mul_f32s(gap, gap));
            }
        }
        let eights: [f32; 8] = from_fn(|at| total(from_fn(|part| sums[8 * part + at])));
        total(from_fn(|at| eights[at] + eights[at + 4]))
    }
}

#[inline(always)]
fn total([a, b, c, d]: [f32; 4]) -> f32 {
    (a + c) + (b + d)
}
