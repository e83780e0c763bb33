use std::sync::Arc;

use nominal_core::distance::{Distance, LearnedDistance, Points};
use nominal_core::{Error, Notice, Progress, Result, Table};
use rayon::prelude::*;

use crate::grid::Grid;
use crate::kd_tree::KdTree;
use crate::lanes::{InstructionSet, Lanes, WithLanes};
use crate::leaves::Leaves;
use crate::merged::Merged;
use crate::sieve::Sieve;
use crate::tile::{Index, TILE};

/// The parameters of a search for nearest rows.
///
/// A search reports to its table's [`Progress`]. Once that is cancelled it stops, and finds no
/// neighbours for any query, so check the progress before using the answer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Search {
    k: usize,
    distance: Distance,
    instructions: InstructionSet,
}

impl Default for Search {
    /// Five neighbours, by the default distance, with the fastest instructions.
    fn default() -> Search {
        let instructions = InstructionSet::available().pop().unwrap_or(InstructionSet::Portable);
        Search { k: 5, distance: Distance::default(), instructions }
    }
}

/// The nearest rows of each query, nearest first. There are fewer than k where the candidates run out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Neighbours {
    rows: Vec<u32>,
    /// Query `q` has `rows[starts[q]..starts[q + 1]]`.
    starts: Vec<usize>,
}

impl Neighbours {
    /// The neighbours of the query at this position in the list of queries.
    #[inline]
    pub fn of(&self, query: usize) -> &[u32] {
        &self.rows[self.starts[query]..self.starts[query + 1]]
    }

    /// The neighbours of each query in turn.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[u32]> {
        self.starts.windows(2).map(|ends| &self.rows[ends[0]..ends[1]])
    }

    fn none(queries: usize) -> Neighbours {
        Neighbours { rows: Vec::new(), starts: vec![0; queries + 1] }
    }

    fn from_lists(lists: impl Iterator<Item: IntoIterator<Item = u32>>) -> Neighbours {
        let (mut rows, mut starts) = (Vec::new(), vec![0]);
        for list in lists {
            rows.extend(list);
            starts.push(rows.len());
        }
        Neighbours { rows, starts }
    }
}

#[derive(PartialEq)]
enum Scope {
    Table,
    OwnClass,
}

impl Search {
    /// Sets how many neighbours to find.
    pub fn k(self, k: usize) -> Result<Search> {
        Ok(Search { k: Error::check("k", k, (1..=1000).contains(&k), "from 1 to 1000")?, ..self })
    }

    /// Sets the distance.
    pub fn distance(self, distance: Distance) -> Search {
        Search { distance, ..self }
    }

    /// Chooses the vector instructions. A set that the processor lacks gives way to portable code.
    pub fn instructions(self, instructions: InstructionSet) -> Search {
        Search { instructions, ..self }
    }

    /// How many neighbours it finds, and by what distance.
    pub fn parameters(&self) -> (usize, Distance) {
        (self.k, self.distance)
    }

    /// Says so if `table` has too few rows for k neighbours. `key` is the user's name for k.
    pub fn small_table_notice(&self, table: &Table, key: &str) -> Option<Notice> {
        let (k, rows) = (self.k, table.rows());
        (k > 1 && (1..=k).contains(&rows)).then(|| {
            let text =
                format!("The table has only {rows} rows, so {key} falls from {k} to {}.", rows - 1);
            Notice::new("small-table", text)
        })
    }

    /// The neighbours of the `queries` rows among all rows. The table remembers the answer.
    pub fn in_table(&self, table: &Table, queries: &[u32]) -> Arc<Neighbours> {
        table.cached((*self, Scope::Table, queries.to_vec()), || {
            self.among(table, queries, &table.rows_where(|_| true))
        })
    }

    /// The neighbours of the `queries` rows, each in its own class. The table remembers the answer.
    pub fn in_own_class(&self, table: &Table, queries: &[u32]) -> Arc<Neighbours> {
        table.cached((*self, Scope::OwnClass, queries.to_vec()), || {
            let class_of = |row: u32| usize::from(table.labels()[row as usize]);
            let mut asked = vec![Vec::new(); table.classes()];
            queries.iter().for_each(|&row| asked[class_of(row)].push(row));
            // Learned here, or each class's thread would learn it again.
            self.distance.learn(table);
            let classes = asked.par_iter().zip(table.rows_by_class());
            let found: Vec<_> =
                classes.map(|(asked, rows)| self.among(table, asked, &rows)).collect();
            let mut lists: Vec<_> = found.iter().map(Neighbours::iter).collect();
            let lists = queries.iter().filter_map(|&row| lists[class_of(row)].next());
            Neighbours::from_lists(lists.map(|list| list.iter().copied()))
        })
    }

    /// The neighbours of the `queries` rows among the `candidates` rows. The distance is learned
    /// from the whole table.
    ///
    /// # Panics
    ///
    /// Panics if a row is not in the table.
    pub fn among(&self, table: &Table, queries: &[u32], candidates: &[u32]) -> Neighbours {
        self.among_by(&self.distance.learn(table), table, queries, candidates)
    }

    /// The same, by a metric that may come from another table with all of this one's categories.
    pub(crate) fn among_by(
        &self,
        metric: &LearnedDistance,
        table: &Table,
        queries: &[u32],
        candidates: &[u32],
    ) -> Neighbours {
        self.among_with(metric, table, queries, candidates, |scan| self.instructions.run(scan))
    }

    fn among_with(
        &self,
        metric: &LearnedDistance,
        table: &Table,
        queries: &[u32],
        candidates: &[u32],
        run: impl FnOnce(Scan) -> Result<Vec<u32>>,
    ) -> Neighbours {
        if queries.is_empty() || candidates.is_empty() {
            return Neighbours::none(queries.len());
        }
        let mut rows = candidates.to_vec();
        rows.sort_unstable();
        rows.dedup();
        let candidates = rows.len();
        let point_of_query = queries.iter().map(|&query| {
            rows[..candidates].binary_search(&query).unwrap_or_else(|_| {
                rows.push(query);
                rows.len() - 1
            })
        });
        let point_of_query: Vec<usize> = point_of_query.collect();

        let points = metric.points(table, &rows);
        let merged = Merged::new(&points, rows.len(), &rows[..candidates]);
        let grid = Grid::new(&points, &merged.point_of_place);
        let tree = KdTree::new(&grid, merged.occupied());

        let place_of_query = |query: usize| merged.place_of_point[point_of_query[query]];
        let homes = (0..queries.len()).into_par_iter().with_min_len(4096).map(place_of_query);
        let mut asked: Vec<_> =
            homes.map(|place| (tree.home(grid.of(place)) as u32, place)).collect();
        asked.par_sort_unstable();
        asked.dedup();
        let mut turn_of_place = vec![0; merged.point_of_place.len()];
        (0..)
            .zip(&asked)
            .for_each(|(turn, &(_, place))| turn_of_place[place as usize] = turn as u32);

        // One more than k, since a query may find itself.
        let wanted = (self.k + 1).min(candidates);
        let found = run(Scan {
            points: &points,
            merged: &merged,
            grid: &grid,
            tree: &tree,
            asked: &asked,
            wanted,
            progress: table.progress(),
        });
        let Ok(found) = found else { return Neighbours::none(queries.len()) };
        Neighbours::from_lists(queries.iter().enumerate().map(|(at, &query)| {
            let turn = turn_of_place[place_of_query(at) as usize] as usize;
            let nearest = found[turn * wanted..][..wanted].iter().copied();
            nearest.filter(move |&row| row != query).take(self.k)
        }))
    }
}

/// The part of a search that depends on the instruction set.
struct Scan<'a> {
    points: &'a Points<'a>,
    merged: &'a Merged,
    grid: &'a Grid,
    tree: &'a KdTree,
    /// The leaf and the place of each distinct query, in order.
    asked: &'a [(u32, u32)],
    wanted: usize,
    progress: &'a Progress,
}

impl WithLanes for Scan<'_> {
    type Output = Result<Vec<u32>>;

    fn run<L: Lanes>(self, lanes: L) -> Result<Vec<u32>> {
        let Scan { points, merged, grid, tree, asked, wanted, progress } = self;
        let leaves = Leaves::new(lanes, grid, &tree.order, points, &merged.point_of_place);
        let sieve = Sieve::new(lanes, grid, tree, asked.len());
        let residents =
            tree.order.par_iter().with_min_len(4096).map(|&place| merged.resident(place)).collect();
        let index = Index { lanes, points, merged, grid, tree, residents, sieve, leaves, wanted };
        let tile = asked.len().div_ceil(2 * rayon::current_num_threads()).clamp(32, TILE);
        let mut found = vec![0; asked.len() * wanted];
        let tiles = asked.par_chunks(tile).zip(found.par_chunks_mut(tile * wanted));
        let task = progress.task("rows searched for", asked.len());
        tiles.with_max_len(1).try_for_each(|(queries, found)| {
            index.search(queries, found);
            task.advance(queries.len())
        })?;
        Ok(found)
    }
}

#[cfg(test)]
mod tests;
