//! Which rows each method would remove.

use neighbours::Search;
use nominal_core::{Code, Result, Seed, Table};
use rand::RngExt;
use rand::seq::SliceRandom;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Rule {
    Random,
    Tomek,
    Edited,
    OneSided,
    Neighbourhood,
}

/// The choice of rows to remove from one table.
pub(crate) struct Selection<'a> {
    pub(crate) table: &'a Table,
    pub(crate) search: Search,
    /// The rows that may be removed, in order.
    pub(crate) targets: Vec<u32>,
    /// The rows that a random cut keeps of each class.
    pub(crate) counts: Vec<usize>,
    pub(crate) rarest: Code,
    pub(crate) seed: Seed,
}

impl Rule {
    pub(crate) fn removals(self, selection: &Selection) -> Result<Vec<u32>> {
        let mut rows = match self {
            Rule::Random => selection.surplus(),
            Rule::Tomek => selection.links(&selection.table.rows_where(|_| true))?,
            Rule::Edited => selection
                .edit(|row, near| near.iter().any(|&n| selection.class(n) != selection.class(row))),
            Rule::OneSided => selection.one_sided()?,
            Rule::Neighbourhood => [
                selection.edit(|row, near| selection.is_outvoted(row, near)),
                selection.misleading(),
            ]
            .concat(),
        };
        selection.table.progress().check()?;
        rows.retain(|row| selection.targets.binary_search(row).is_ok());
        Ok(rows)
    }
}

impl Selection<'_> {
    fn class(&self, row: u32) -> Code {
        self.table.labels()[row as usize]
    }

    /// A tied vote goes to the earliest class.
    fn is_outvoted(&self, row: u32, voters: &[u32]) -> bool {
        let mut votes: Vec<Code> = voters.iter().map(|&voter| self.class(voter)).collect();
        votes.sort_unstable();
        let winner = votes.chunk_by(Code::eq).min_by_key(|same| std::cmp::Reverse(same.len()));
        winner.is_some_and(|same| same[0] != self.class(row))
    }

    fn surplus(&self) -> Vec<u32> {
        let classes = self.table.rows_by_class().into_iter().enumerate();
        let surplus = classes.flat_map(|(class, mut rows)| {
            let random = &mut self.seed.derive(class).random();
            rows.partial_shuffle(random, self.counts[class]).1.to_vec()
        });
        surplus.collect()
    }

    /// The targets whose neighbours condemn them.
    fn edit(&self, condemns: impl Fn(u32, &[u32]) -> bool) -> Vec<u32> {
        let near = self.search.in_table(self.table, &self.targets);
        let judged = self.targets.iter().zip(near.iter());
        judged.filter(|&(&row, near)| condemns(row, near)).map(|(&row, _)| row).collect()
    }

    /// Both ends of each Tomek link among `rows`, which are in order.
    fn links(&self, rows: &[u32]) -> Result<Vec<u32>> {
        // A link joins two classes, so it has an end outside the largest: only those need asking.
        let sizes = self.table.class_sizes();
        let largest = (0..).zip(sizes).max_by_key(|&(_, size)| size).map_or(0, |(class, _)| class);
        let ends: Vec<u32> =
            rows.iter().copied().filter(|&row| self.class(row) != largest).collect();
        let search = self.search.k(1)?;
        let nearest = search.among(self.table, &ends, rows);
        let pairs =
            ends.iter().zip(nearest.iter()).filter_map(|(&end, near)| Some((end, *near.first()?)));
        let (ends, others): (Vec<u32>, Vec<u32>) =
            pairs.filter(|&(a, b)| self.class(a) != self.class(b)).unzip();
        let back = search.among(self.table, &others, rows);
        let mutual = (0..ends.len()).filter(|&at| back.of(at) == [ends[at]]);
        Ok(mutual.flat_map(|at| [ends[at], others[at]]).collect())
    }

    fn one_sided(&self) -> Result<Vec<u32>> {
        let mut classes = self.table.rows_by_class();
        let rare = std::mem::take(&mut classes[usize::from(self.rarest)]);
        let mut removed = Vec::new();
        let is_target = |row: &u32| self.targets.binary_search(row).is_ok();
        let classes = classes.into_iter().enumerate();
        for (class, mut rows) in classes.filter(|(_, rows)| rows.first().is_some_and(is_target)) {
            let first = rows.remove(self.seed.derive(class).random().random_range(0..rows.len()));
            let near = self.search.among(self.table, &rows, &[&rare[..], &[first]].concat());
            let judged = rows.iter().zip(near.iter());
            removed.extend(
                judged.filter(|&(&row, near)| !self.is_outvoted(row, near)).map(|(&row, _)| row),
            );
        }
        removed.sort_unstable();
        let kept = self.table.rows_where(|row| removed.binary_search(&(row as u32)).is_err());
        removed.extend(self.links(&kept)?);
        Ok(removed)
    }

    /// The neighbours of the rarest class's misclassified rows. As in imbalanced-learn, a row is
    /// one of its own k voters.
    fn misleading(&self) -> Vec<u32> {
        let rare = self.table.rows_where(|row| self.table.labels()[row] == self.rarest);
        let (k, near) = (self.search.parameters().0, self.search.in_table(self.table, &rare));
        let misled = rare.iter().zip(near.iter()).filter(|&(&row, near)| {
            self.is_outvoted(row, &[&[row], &near[..near.len().min(k - 1)]].concat())
        });
        misled.flat_map(|(_, near)| near).copied().collect()
    }
}
