//! Sending a node's rows down the branches of a test.

use nominal_core::{Code, Column, MISSING, Table};

use crate::Algorithm;
use crate::tally::Tally;
use crate::tolerance::{beats, is_nil};

/// A row at a node, with the part of its weight that got there. Lists of members are always in
/// class order, so that no count needs a cell for every class.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Member {
    pub row: u32,
    pub class: Code,
    pub weight: f64,
}

/// Every row of `table`.
pub(crate) fn members(table: &Table) -> Vec<Member> {
    let mut members = Vec::with_capacity(table.rows());
    for (class, rows) in (0..).zip(table.rows_by_class()) {
        let member = |row| Member { row, class, weight: table.weight(row as usize) };
        members.extend(rows.into_iter().map(member));
    }
    members
}

/// The members of each class in turn.
pub(crate) fn by_class(mut members: &[Member]) -> impl Iterator<Item = &[Member]> {
    std::iter::from_fn(move || {
        let class = members.first()?.class;
        members.split_off(..members.partition_point(|member| member.class == class))
    })
}

pub(crate) fn tally(members: &[Member]) -> Tally {
    let weigh = |run: &[Member]| (run[0].class, run.iter().map(|member| member.weight).sum());
    Tally(by_class(members).map(weigh).collect())
}

/// What a node asks of a row.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Test {
    pub column: usize,
    /// Unused if the column is nominal.
    pub threshold: f64,
}

impl Test {
    /// The branch that `row` takes: its category, 0 for at most the threshold, 1 for above it, or
    /// [`MISSING`].
    #[inline]
    pub(crate) fn branch(&self, columns: &[Column], row: usize) -> Code {
        match &columns[self.column] {
            Column::Nominal(codes) => codes[row],
            Column::Numeric(values) if values[row].is_nan() => MISSING,
            Column::Numeric(values) => Code::from(values[row] > self.threshold),
        }
    }
}

/// The rows that take one branch.
#[derive(Default)]
pub(crate) struct Part {
    pub branch: Code,
    pub members: Vec<Member>,
    pub tally: Tally,
}

/// A node's rows, divided by a test.
pub(crate) struct Division {
    /// The branches that have rows of their own, in order.
    pub parts: Vec<Part>,
    /// The rows that go down every branch, because the tested cell is missing.
    pub missing: Part,
}

impl Division {
    pub(crate) fn new(
        table: &Table,
        algorithm: Algorithm,
        test: Test,
        members: Vec<Member>,
    ) -> Division {
        let branch = |member: &Member| test.branch(table.columns(), member.row as usize);
        let mut keys: Vec<Code> = members.iter().map(branch).collect();
        let branches = renumber(&mut keys);
        let sizes: Vec<usize> = branches.iter().map(|&(_, size)| size).collect();
        let dealt = deal(members, &sizes, |at, _| keys[at]).into_iter().zip(branches);
        let mut parts: Vec<Part> = dealt
            .map(|(members, (branch, _))| Part { branch, tally: tally(&members), members })
            .collect();
        let missing = parts.pop_if(|part| part.branch == MISSING && algorithm == Algorithm::C45);
        Division { parts, missing: missing.unwrap_or_default() }
    }

    /// Each part's share of the missing rows, and its class weights with that share.
    pub(crate) fn outcomes(&self) -> Vec<(f64, Tally)> {
        let known = self.parts.iter().map(|part| part.tally.weight()).sum();
        let outcome = |part: &Part| {
            let share = share(part.tally.weight(), known, self.parts.len());
            (share, part.tally.plus(&self.missing.tally, share))
        };
        self.parts.iter().map(outcome).collect()
    }
}

/// The share of each missing row that goes to a branch with `weight` of the `known` weight.
pub(crate) fn share(weight: f64, known: f64, branches: usize) -> f64 {
    let share = if is_nil(known) { 1.0 / branches as f64 } else { weight / known };
    if beats(share, 0.0) { share } else { 0.0 }
}

/// A branch's own rows, and its `share` of the `missing` ones.
pub(crate) fn with_share(own: Vec<Member>, missing: &[Member], share: f64) -> Vec<Member> {
    if missing.is_empty() || share == 0.0 {
        return own;
    }
    let scaled = missing.iter().map(|&member| Member { weight: member.weight * share, ..member });
    merge(&own, scaled, |member| member.class)
}

/// Merges two lists that are in order of `key`.
pub(crate) fn merge<T: Copy, K: Ord>(
    first: &[T],
    second: impl ExactSizeIterator<Item = T>,
    key: impl Fn(&T) -> K,
) -> Vec<T> {
    let mut merged = Vec::with_capacity(first.len() + second.len());
    let mut first = first.iter().copied().peekable();
    for item in second {
        while let Some(earlier) = first.next_if(|other| key(other) <= key(&item)) {
            merged.push(earlier);
        }
        merged.push(item);
    }
    merged.extend(first);
    merged
}

/// Replaces each key by its place among the distinct keys, and returns those with their counts.
fn renumber(keys: &mut [Code]) -> Vec<(Code, usize)> {
    // MISSING wraps round to the first slot.
    let slot = |key: Code| usize::from(key.wrapping_add(1));
    let top = usize::from(keys.iter().map(|key| key.wrapping_add(1)).max().unwrap_or(0));
    if top > 8 * keys.len() {
        let mut sorted = keys.to_vec();
        sorted.sort_unstable();
        let found: Vec<_> = sorted.chunk_by(Code::eq).map(|run| (run[0], run.len())).collect();
        keys.iter_mut().for_each(|key| *key = found.partition_point(|f| f.0 < *key) as Code);
        return found;
    }
    let mut slots = vec![0; top + 1];
    keys.iter().for_each(|&key| slots[slot(key)] += 1);
    let mut found = Vec::new();
    for key in (0..top as Code).chain([MISSING]) {
        let count = std::mem::replace(&mut slots[slot(key)], found.len());
        if count > 0 {
            found.push((key, count));
        }
    }
    keys.iter_mut().for_each(|key| *key = slots[slot(*key)] as Code);
    found
}

/// Deals `items` into parts, keeping their order. Part `i` gets at most `sizes[i]` of them.
/// The largest part stays in the old allocation, since most splits shave off only a few rows.
pub(crate) fn deal<T: Copy + Default>(
    mut items: Vec<T>,
    sizes: &[usize],
    part_of: impl Fn(usize, &T) -> u16,
) -> Vec<Vec<T>> {
    let Some(largest) = (0..sizes.len()).max_by_key(|&part| sizes[part]) else { return Vec::new() };
    let room = sizes.iter().sum::<usize>() - sizes[largest] + 1;
    let (mut others, mut homes) = (vec![T::default(); room], vec![0; room]);
    let mut moved = 0;
    // Writing each item to both sides avoids a jump that no processor can predict.
    let slots = &mut items[..];
    for at in 0..slots.len() {
        let item = slots[at];
        let part = part_of(at, &item);
        slots[at - moved] = item;
        (others[moved], homes[moved]) = (item, part);
        moved += usize::from(usize::from(part) != largest);
    }
    items.truncate(items.len() - moved);
    others.truncate(moved);
    if sizes.len() == 2 {
        return if largest == 0 { vec![items, others] } else { vec![others, items] };
    }
    let room = |part| if part == largest { 0 } else { sizes[part] };
    let mut parts: Vec<Vec<T>> = (0..sizes.len()).map(room).map(Vec::with_capacity).collect();
    others.into_iter().zip(homes).for_each(|(item, part)| parts[usize::from(part)].push(item));
    parts[largest] = items;
    parts
}

#[inline]
pub(crate) fn is_missing(column: &Column, row: usize) -> bool {
    match column {
        Column::Nominal(codes) => codes[row] == MISSING,
        Column::Numeric(values) => values[row].is_nan(),
    }
}

pub(crate) fn has_missing(column: &Column) -> bool {
    match column {
        Column::Nominal(codes) => codes.contains(&MISSING),
        Column::Numeric(values) => values.iter().fold(false, |seen, value| seen | value.is_nan()),
    }
}
