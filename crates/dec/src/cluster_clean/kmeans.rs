//! k-means by Lloyd's iterations, on points that are kept without their zeros.
//!
//! Each row finds its centroid on its own, and each mean sums its rows in order, so the result is
//! the same at any thread count.

use nominal_core::{Progress, Random, Result, Seed};
use rand::RngExt;
use rayon::prelude::*;

use super::centroids::Centroids;
use super::points::Points;

const ITERATIONS: usize = 30;

/// On a large table the centroids settle on a random sample, and then take a few steps over all
/// rows. The sample has this many cells for each cluster, within a range of rows for each.
const SAMPLE_CELLS: usize = 8192;
const SAMPLE_ROWS: (usize, usize) = (32, 256);
const ITERATIONS_AFTER_SAMPLE: usize = 3;

/// The rows of each of up to `count` clusters, none empty, in the order of their first rows.
pub(super) fn clusters(
    points: &Points,
    count: usize,
    seed: Seed,
    progress: &Progress,
) -> Result<Vec<Vec<usize>>> {
    let (random, all) = (&mut seed.random(), Vec::from_iter(0..points.rows()));
    let rows_each = (SAMPLE_CELLS / points.encoding.columns()).clamp(SAMPLE_ROWS.0, SAMPLE_ROWS.1);
    let sample_size = count.saturating_mul(rows_each);
    let sample = (all.len() > sample_size)
        .then(|| Vec::from_iter((0..sample_size).map(|_| any_of(&all, random))));
    let first = sample.as_ref().unwrap_or(&all);
    let stages = [
        Some((first, ITERATIONS)),
        sample.is_some().then_some((&all, 1 + ITERATIONS_AFTER_SAMPLE)),
    ];

    let total = stages.iter().flatten().map(|(rows, iterations)| rows.len() * iterations).sum();
    let task = progress.task("rows clustered", total);
    let starts = kmeans_plus_plus(points, first, count, random, progress)?;
    let mut clusters: Vec<Vec<usize>> = starts.into_iter().map(|row| vec![row]).collect();
    for (rows, iterations) in stages.into_iter().flatten() {
        for _ in 0..iterations {
            let means: Vec<_> = clusters.par_iter().map(|rows| points.mean(rows)).collect();
            let next = Centroids::new(&means).assign(points, rows, &task)?;
            if next == clusters {
                break;
            }
            clusters = next;
        }
    }
    clusters.sort_unstable_by_key(|rows| rows[0]);
    Ok(clusters)
}

fn any_of(rows: &[usize], random: &mut Random) -> usize {
    rows[random.random_range(0..rows.len() as u32) as usize]
}

/// The first centroids: each further one is a row, drawn in proportion to its squared distance from
/// those so far (Arthur and Vassilvitskii, 2007). There are fewer than `count` if the distinct rows
/// run out.
fn kmeans_plus_plus(
    points: &Points,
    rows: &[usize],
    count: usize,
    random: &mut Random,
    progress: &Progress,
) -> Result<Vec<usize>> {
    let mut chosen = vec![any_of(rows, random)];
    let mut distances = vec![f64::INFINITY; rows.len()];
    while chosen.len() < count {
        progress.check()?;
        let latest = chosen[chosen.len() - 1];
        let pairs = distances.par_iter_mut().zip(rows);
        pairs.with_min_len(100_000_usize.div_ceil(points.encoding.columns())).for_each(
            |(distance, &row)| {
                *distance = distance.min(points.squared_distance(latest, row).into());
            },
        );
        let mut left = random.random::<f64>() * distances.iter().sum::<f64>();
        let drawn = distances.iter().position(|distance| {
            left -= distance;
            left < 0.0
        });
        let Some(at) = drawn else { break };
        chosen.push(rows[at]);
    }
    Ok(chosen)
}

#[cfg(test)]
mod tests {
    use nominal_core::Table;

    use super::*;

    #[test]
    fn separate_clouds_are_found_with_and_without_a_sample() -> Result<()> {
        for rows in [90, 3000] {
            let table = Table::builder()
                .numeric("x", (0..rows).map(|row| (row % 3 * 1000 + row % 7) as f64))
                .nominal("kind", (0..rows).map(|row| ["a", "b", "b"][row % 3]))
                .target("class", vec!["p"; rows])?;
            let found = clusters(&Points::new(&table)?, 3, Seed(1), table.progress())?;
            assert_eq!(found, [0, 1, 2].map(|first| Vec::from_iter((first..rows).step_by(3))));
        }
        Ok(())
    }
}
