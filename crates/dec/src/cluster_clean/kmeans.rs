//! k-means on linfa-clustering, from seeded starting points.
//!
//! linfa assigns rows to centroids in parallel, each row on its own, and sums in row order. Given
//! its starting centroids, it therefore gives the same result at any thread count.

use std::array::from_fn;

use linfa::traits::Fit;
use linfa::{DatasetBase, ParamGuard};
use linfa_clustering::{KMeans, KMeansInit};
use linfa_nn::distance::Distance;
use ndarray::{Array2, ArrayView, Axis, Dimension};
use nominal_core::{Error, Random, Result, Seed};
use pulp::{Simd, WithSimd};
use rand::RngExt;
use rayon::prelude::*;

use super::points::Points;

const ITERATIONS: u64 = 30;

/// linfa needs every zero of the one-hot encoding. So on a large table the centroids settle on a
/// random sample, and then take a few steps over the compact form of all rows. The sample has
/// this many coordinates for each cluster, within a range of rows for each.
const SAMPLE_COORDINATES: usize = 8192;
const SAMPLE_ROWS: (usize, usize) = (32, 256);
const ITERATIONS_AFTER_SAMPLE: usize = 3;

/// Iteration stops once the centroids together move less than this, in standard deviations.
const TOLERANCE: f32 = 1e-2;

/// Points are padded with zeros to a multiple of the lanes that a distance sums side by side. The
/// width of the table picks their number, not the CPU, so every CPU sums in the same order.
const FEW_LANES: usize = 4;
const MANY_LANES: usize = 32;

/// The rows of each of up to `count` clusters, none empty, in the order of their first rows.
pub(super) fn clusters(points: &Points, count: usize, seed: Seed) -> Result<Vec<Vec<usize>>> {
    let (random, width) = (&mut seed.random(), points.encoding.width());
    let sample_size =
        count.saturating_mul((SAMPLE_COORDINATES / width).clamp(SAMPLE_ROWS.0, SAMPLE_ROWS.1));
    let (sample, iterations_after): (Vec<usize>, _) = if points.rows() <= sample_size {
        ((0..points.rows()).collect(), 0)
    } else {
        (
            (0..sample_size).map(|_| any_row(points.rows(), random)).collect(),
            ITERATIONS_AFTER_SAMPLE,
        )
    };
    let sample = expanded(points, &sample);
    let model = iterate(&sample, spread_out(&sample, count, random))?;
    let centroids = model.centroids().rows().into_iter();
    let centroids: Vec<_> =
        centroids.map(|c| c.iter().take(width).map(|&c| c.into()).collect()).collect();
    let mut clusters = points.gather_round(&centroids);
    for _ in 0..iterations_after {
        let means: Vec<_> = clusters.par_iter().map(|rows| points.mean(rows)).collect();
        clusters = points.gather_round(&means);
    }
    clusters.sort_unstable_by_key(|rows| rows[0]);
    Ok(clusters)
}

fn any_row(rows: usize, random: &mut Random) -> usize {
    random.random_range(0..rows as u32) as usize
}

fn expanded(points: &Points, rows: &[usize]) -> Array2<f32> {
    let width = points.encoding.width();
    let lanes = if width > MANY_LANES { MANY_LANES } else { FEW_LANES };
    let mut expanded = Array2::zeros((rows.len(), width.next_multiple_of(lanes)));
    for (&row, point) in rows.iter().zip(expanded.rows_mut()) {
        points
            .encoding
            .expand(points.compact(row), point.into_slice().expect("rows are contiguous"));
    }
    expanded
}

/// k-means++: each further centroid is a row, drawn in proportion to its squared distance from
/// those so far. There are fewer than `count` if the distinct rows run out.
fn spread_out(points: &Array2<f32>, count: usize, random: &mut Random) -> Array2<f32> {
    let mut chosen = vec![any_row(points.nrows(), random)];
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
    points.select(Axis(0), &chosen).as_standard_layout().into_owned()
}

fn iterate(points: &Array2<f32>, centroids: Array2<f32>) -> Result<KMeans<f32, Euclidean>> {
    // linfa wants a generator from its own version of rand, and never draws from it here.
    let unused = KMeans::<f32, _>::params(1).check_unwrap().rng().clone();
    KMeans::params_with(centroids.nrows(), unused, Euclidean)
        .init_method(KMeansInit::Precomputed(centroids))
        .n_runs(1)
        .max_n_iterations(ITERATIONS)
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
