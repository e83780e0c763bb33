//! Cleaning by k-means: thinning the clusters that hold one class, far from any boundary.
//!
//! ```
//! use dec::ClusterClean;
//! use nominal_core::{Sampler, Seed, Table};
//!
//! let table = Table::builder()
//!     .numeric("x", [1.0, 1.1, 1.2, 1.3, 9.0, 9.1, 9.2, 9.3])
//!     .target("class", ["a", "a", "a", "a", "a", "b", "a", "b"])?;
//! let cleaned = ClusterClean::default().clusters(2)?.resample(&table, Seed(1))?;
//! // The cluster near 1 loses half its rows. The mixed one near 9 is left alone.
//! assert_eq!(cleaned.table.class_sizes(), [4, 2]);
//! # Ok::<(), nominal_core::Error>(())
//! ```

mod centroids;
mod kmeans;
mod points;

use nominal_core::text::quoted;
use nominal_core::{Changes, Error, Notice, Resampled, Result, Sampler, Seed, Table, TextTable};
use rayon::prelude::*;

use self::points::Points;

/// Clusters the rows, and in each cluster of one class drops the rows most like its centre row.
#[derive(Clone, Debug, PartialEq)]
pub struct ClusterClean {
    clusters: usize,
    similarity: f64,
    max_share: f64,
}

impl Default for ClusterClean {
    fn default() -> ClusterClean {
        ClusterClean { clusters: 30, similarity: 0.95, max_share: 0.5 }
    }
}

/// A cluster, and how it is thinned unless it is mixed.
struct Cluster {
    rows: Vec<usize>,
    thinning: Option<Thinning>,
}

struct Thinning {
    centre: usize,
    /// How many other rows are more similar to the centre than the threshold.
    similar: usize,
    dropped: Vec<usize>,
}

impl ClusterClean {
    /// Sets the number of clusters. The default is 30. No more than half the rows are used.
    pub fn clusters(self, clusters: usize) -> Result<Self> {
        let clusters = Error::check("clusters", clusters, clusters > 0, "at least 1")?;
        Ok(Self { clusters, ..self })
    }

    /// Sets the cosine similarity to the centre above which a row may go. The default is 0.95.
    pub fn similarity(self, similarity: f64) -> Result<Self> {
        Ok(Self { similarity: fraction("similarity", similarity)?, ..self })
    }

    /// Sets the largest share of a cluster that may go. The default is 0.5.
    pub fn max_share(self, share: f64) -> Result<Self> {
        Ok(Self { max_share: fraction("max-share", share)?, ..self })
    }

    fn plan(&self, table: &Table, seed: Seed) -> Result<Vec<Cluster>> {
        let points = Points::new(table)?;
        let count = self.clusters.min(table.rows() / 2).max(1);
        // The centroids are held in both precisions.
        let bytes = size_of::<f64>() + size_of::<f32>();
        points.encoding.check_expanded(table.schema(), count, "centroids", bytes)?;
        // Entering the thread pool once spares each iteration the wait to get in.
        rayon::scope(|_| {
            let clusters = kmeans::clusters(&points, count, seed, table.progress())?
                .into_par_iter()
                .map(|rows| {
                    let pure =
                        rows.iter().all(|&row| table.labels()[row] == table.labels()[rows[0]]);
                    Cluster { thinning: pure.then(|| self.thin(&points, &rows)), rows }
                });
            Ok(clusters.collect())
        })
    }

    fn thin(&self, points: &Points, rows: &[usize]) -> Thinning {
        let mean = points.mean(rows);
        let distances = rows.iter().map(|&row| (points.remoteness(row, &mean), row));
        let (_, centre) = distances.min_by(|a, b| a.0.total_cmp(&b.0)).expect("it has rows");

        let others = rows.iter().filter(|&&row| row != centre);
        let others = others.map(|&row| (points.cosine(row, centre), row));
        let mut similar: Vec<_> = others.filter(|&(cosine, _)| cosine > self.similarity).collect();
        // On a tie the later row goes, so a synthetic row goes before a real one.
        similar.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(b.1.cmp(&a.1)));
        // The nudge keeps 0.29 of 100 rows from rounding down to 28.
        let most = (self.max_share * rows.len() as f64 + 1e-9) as usize;
        let dropped = similar.iter().take(most).map(|&(_, row)| row).collect();
        Thinning { centre, similar: similar.len(), dropped }
    }
}

impl Sampler for ClusterClean {
    fn resample(&self, table: &Table, seed: Seed) -> Result<Resampled> {
        Resampled::from_changes(table, self.changes(table, seed)?)
    }

    fn changes(&self, table: &Table, seed: Seed) -> Result<Changes> {
        let clusters = self.plan(table, seed)?;
        let (mut keep, mut removed) = (vec![true; table.rows()], vec![0; table.classes()]);
        for &row in clusters.iter().flat_map(|c| &c.thinning).flat_map(|t| &t.dropped) {
            keep[row] = false;
            removed[usize::from(table.labels()[row])] += 1;
        }
        Ok(Changes::keeping(
            table,
            |row| keep[row],
            vec![Notice::new("clusters-thinned", summary(table, &clusters, &removed))],
        ))
    }

    fn explain(&self, table: &Table, seed: Seed) -> Result<Vec<TextTable>> {
        let title = format!("Clusters, and their rows with similarity above {}", self.similarity);
        let header = ["cluster", "rows", "class", "centre row", "similar", "removed"];
        let mut working = TextTable::new(title, header);
        for (number, Cluster { rows, thinning }) in (1..).zip(self.plan(table, seed)?) {
            let mut cells = vec![format!("{number}"), rows.len().to_string()];
            cells.extend(match thinning {
                None => ["(mixed)", "", "", "0"].map(String::from),
                Some(Thinning { centre, similar, dropped }) => [
                    table.schema().classes[usize::from(table.labels()[centre])].clone(),
                    (centre + 1).to_string(),
                    similar.to_string(),
                    dropped.len().to_string(),
                ],
            });
            working.rows.push(cells);
        }
        Ok(vec![working])
    }
}

fn fraction(name: &'static str, value: f64) -> Result<f64> {
    Error::check(name, value, (0.0..=1.0).contains(&value), "between 0 and 1")
}

fn summary(table: &Table, clusters: &[Cluster], removed: &[usize]) -> String {
    let classes = table.schema().classes.iter().zip(table.class_sizes()).zip(removed);
    let losses: Vec<String> = classes
        .filter(|&((_, size), _)| size > 0)
        .map(|((class, size), removed)| format!("{removed} of {size} rows of {}", quoted(class)))
        .collect();
    let losses = losses.join(", ");
    let pure = clusters.iter().filter(|cluster| cluster.thinning.is_some()).count();
    format!("cluster-clean removed {losses}. Clusters of one class: {pure} of {}.", clusters.len())
}
