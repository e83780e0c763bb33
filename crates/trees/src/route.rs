//! Sending a node's rows down the branches of a test.

use nominal_core::{Code, Column, MISSING, Table, slot};

use crate::parameters::Algorithm;
use crate::tally::Tally;
use crate::tolerance::{beats, is_nil};

/// A row at a node, with the part of its weight that got there. Lists of members are always in
/// class order, so that no count needs a cell for every class.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Member {
    pub row: u32,
    pub class: Code,
    /// The part that it is being dealt to. It fills what would be padding.
    part: u16,
    pub weight: f64,
}

/// Every row of `table`.
pub(crate) fn members(table: &Table) -> Vec<Member> {
    let mut members = Vec::with_capacity(table.rows());
    for (class, rows) in (0..).zip(table.rows_by_class()) {
        let member = |row| Member { row, class, part: 0, weight: table.weight(row as usize) };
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
    Tally(by_class(members).map(|run| (run[0].class, weight(run))).collect())
}

/// Four running sums, since each addition would otherwise wait for the one before.
fn weight(members: &[Member]) -> f64 {
    let (fours, rest) = members.as_chunks::<4>();
    let mut sums = [0.0; 4];
    for four in fours {
        sums.iter_mut().zip(four).for_each(|(sum, member)| *sum += member.weight);
    }
    rest.iter().fold((sums[0] + sums[1]) + (sums[2] + sums[3]), |sum, member| sum + member.weight)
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
            Column::Numeric(values) => self.side(values[row]),
        }
    }

    #[inline]
    fn side(&self, value: f64) -> Code {
        if value.is_nan() { MISSING } else { Code::from(value > self.threshold) }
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
        mut members: Vec<Member>,
    ) -> Division {
        let branches = match &table.columns()[test.column] {
            Column::Nominal(codes) => mark_categories(&mut members, codes),
            Column::Numeric(values) => mark_sides(&mut members, test, values),
        };
        let sizes: Vec<usize> = branches.iter().map(|&(_, size)| size).collect();
        let dealt = deal(members, &sizes, |member| member.part).into_iter().zip(branches);
        let mut parts: Vec<Part> = dealt
            .filter(|(members, _)| !members.is_empty())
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

/// Sets each member's part, and returns each part's branch and size.
fn mark_sides(members: &mut [Member], test: Test, values: &[f64]) -> Vec<(Code, usize)> {
    let (mut above, mut missing) = (0, 0);
    for member in &mut *members {
        member.part = test.side(values[member.row as usize]).min(2);
        above += usize::from(member.part & 1);
        missing += usize::from(member.part >> 1);
    }
    let parts = [(0, members.len() - above - missing), (1, above), (MISSING, missing)];
    parts[..2 + usize::from(missing > 0)].to_vec()
}

/// The same for a nominal column. Only the categories that occur get a part.
fn mark_categories(members: &mut [Member], codes: &[Code]) -> Vec<(Code, usize)> {
    let mut top = 0;
    for member in &mut *members {
        member.part = codes[member.row as usize];
        top = top.max(slot(member.part));
    }
    if top > 32 * members.len() {
        let mut sorted: Vec<Code> = members.iter().map(|member| member.part).collect();
        sorted.sort_unstable();
        let parts: Vec<_> = sorted.chunk_by(Code::eq).map(|run| (run[0], run.len())).collect();
        members.iter_mut().for_each(|m| m.part = parts.partition_point(|p| p.0 < m.part) as u16);
        return parts;
    }
    let mut slots = vec![0u32; top + 1];
    members.iter().for_each(|member| slots[slot(member.part)] += 1);
    let mut parts = Vec::with_capacity(members.len().min(top + 1));
    for code in (0..top as Code).chain([MISSING]) {
        let count = std::mem::replace(&mut slots[slot(code)], parts.len() as u32);
        if count > 0 {
            parts.push((code, count as usize));
        }
    }
    members.iter_mut().for_each(|member| member.part = slots[slot(member.part)] as u16);
    parts
}

/// Deals `items` into parts, keeping their order. Part `i` gets at most `sizes[i]` of them.
/// The largest part stays in the old allocation, since most splits shave off only a few rows.
pub(crate) fn deal<T: Copy + Default>(
    mut items: Vec<T>,
    sizes: &[usize],
    part_of: impl Fn(&T) -> u16,
) -> Vec<Vec<T>> {
    let Some(largest) = (0..sizes.len()).max_by_key(|&part| sizes[part]) else { return Vec::new() };
    let room = sizes.iter().sum::<usize>() - sizes[largest] + 1;
    let mut others = vec![T::default(); room];
    let moved = sift(&mut items, &mut others, |item| usize::from(part_of(item)) != largest);
    items.truncate(items.len() - moved);
    others.truncate(moved);
    if sizes.len() == 2 {
        return if largest == 0 { vec![items, others] } else { vec![others, items] };
    }
    let room = |part| if part == largest { 0 } else { sizes[part] };
    let mut parts: Vec<Vec<T>> = (0..sizes.len()).map(room).map(Vec::with_capacity).collect();
    others.into_iter().for_each(|item| parts[usize::from(part_of(&item))].push(item));
    parts[largest] = items;
    parts
}

/// Moves the items that `leave` to `others`, closes the gaps, and returns how many left.
#[inline(never)]
fn sift<T: Copy>(items: &mut [T], others: &mut [T], leaves: impl Fn(&T) -> bool) -> usize {
    let mut moved = 0;
    for at in 0..items.len() {
        // Writing each item to both sides avoids a jump that no processor can predict.
        let is_leaving = leaves(&items[at]);
        others[moved] = items[at];
        items[at - moved] = items[at];
        moved += usize::from(is_leaving);
    }
    moved
}
