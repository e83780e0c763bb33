use std::fmt::Debug;
use std::iter::repeat_n;
use std::sync::Arc;

use neighbours::{Neighbours, Search};
use nominal_core::text::quoted;
use nominal_core::{Column, Notice, Seed, Table};
use rayon::prelude::*;

/// How a synthetic row is made from a real one.
pub trait Maker: Debug + Send + Sync {
    /// The cells of the new rows, column by column, in the order of [`Plan::seeds`]. Once the
    /// table's work is cancelled, rows have no neighbours and the result is thrown away.
    fn make(&self, plan: &Plan, notices: &mut Vec<Notice>) -> Vec<Column>;

    /// Whether it looks at a row's neighbours in its own class, for explanations.
    fn uses_own_class(&self) -> bool;
}

/// The rows to make, as a [`Maker`] sees them.
#[derive(Debug)]
pub struct Plan<'a> {
    /// The real rows.
    pub table: &'a Table,
    /// Every row of the classes that grow, class by class.
    pub rows: Vec<u32>,
    /// The new rows that each of `rows` seeds.
    pub counts: Vec<usize>,
    /// The maker's source of randomness.
    pub seed: Seed,
    pub(crate) search: Search,
}

impl Plan<'_> {
    /// For each new row, the position of its real row in [`Plan::rows`].
    pub fn seeds(&self) -> impl Iterator<Item = usize> {
        self.counts.iter().enumerate().flat_map(|(at, &count)| repeat_n(at, count))
    }

    /// For each new row, its real row.
    pub fn sources(&self) -> Vec<u32> {
        let mut sources = Vec::with_capacity(self.new_rows());
        self.seeds().for_each(|at| sources.push(self.rows[at]));
        sources
    }

    /// The number of rows to make.
    pub fn new_rows(&self) -> usize {
        self.counts.iter().sum()
    }

    /// The neighbours of each of [`Plan::rows`] in its own class.
    pub fn own_class_neighbours(&self, notices: &mut Vec<Notice>) -> Arc<Neighbours> {
        let k = self.search.parameters().0;
        for (class, size) in self.growing_classes().filter(|&(_, size)| size <= k) {
            notices.push(match size {
                1 => copied_notice(class),
                _ => Notice::new(
                    "small-class",
                    format!(
                        "Class {} has only {size} rows, so k falls from {k} to {}.",
                        quoted(class),
                        size - 1
                    ),
                ),
            });
        }
        self.search.in_own_class(self.table, &self.rows)
    }

    /// The neighbours of each of [`Plan::rows`] in the whole table.
    pub fn table_neighbours(&self) -> Arc<Neighbours> {
        self.search.in_table(self.table, &self.rows)
    }

    /// Makes each column, in parallel. `make` gets its index, its real cells and a seed.
    pub fn each_column(&self, make: impl Fn(usize, &Column, Seed) -> Column + Sync) -> Vec<Column> {
        let columns = self.table.columns().par_iter().enumerate();
        columns.map(|(at, column)| make(at, column, self.seed.derive(at))).collect()
    }

    /// The name and size of each class that grows.
    pub(crate) fn growing_classes(&self) -> impl Iterator<Item = (&str, usize)> {
        let class = |row: u32| usize::from(self.table.labels()[row as usize]);
        let runs = self.rows.chunk_by(move |&a, &b| class(a) == class(b));
        runs.map(move |rows| (&*self.table.schema().classes[class(rows[0])], rows.len()))
    }
}

pub(crate) fn copied_notice(class: &str) -> Notice {
    let text =
        format!("Class {} has only one row, so its new rows are copies of it.", quoted(class));
    Notice::new("class-of-one-row", text)
}

/// Makes a copy of the row.
#[derive(Clone, Copy, Debug)]
pub struct Duplicate;

impl Maker for Duplicate {
    fn make(&self, plan: &Plan, _: &mut Vec<Notice>) -> Vec<Column> {
        let sources = plan.sources();
        plan.each_column(|_, column, _| column.select(&sources))
    }

    fn uses_own_class(&self) -> bool {
        false
    }
}
