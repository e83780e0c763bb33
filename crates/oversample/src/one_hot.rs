//! Keeps one-hot columns valid. A maker fills each column on its own, so it may give a new row two
//! categories of what was one column before it was encoded, or none.

use nominal_core::{Code, Column, Feature, MISSING, Table};

/// How many columns of other groups may stand among those of one group.
const MOST_STRANGERS: usize = 64;

/// A column of 0 and 1, or of a word for false and one for true.
struct Indicator {
    column: usize,
    /// Its cells for false and for true, as [`Column::key`] gives them.
    keys: [u64; 2],
    /// A bit for each real row in which it is true, and for each in which it is missing.
    ones: Vec<u64>,
    missing: Vec<u64>,
}

/// Indicators of which no real row has two.
struct Group<'a> {
    members: Vec<&'a Indicator>,
    /// Whether every real row has one. It need not, if the encoding dropped a category.
    is_complete: bool,
}

/// Where a new row has several of a group it keeps its source's, or else the first. Where it has
/// none of a complete group, it takes its source's cells.
pub(crate) fn repair(table: &Table, made: &mut [Column], sources: &[u32]) {
    let columns = table.columns().iter().zip(&table.schema().features).enumerate();
    let indicators =
        columns.filter_map(|(at, (column, feature))| Indicator::of(at, column, feature));
    let indicators: Vec<Indicator> = indicators.collect();
    for Group { members, is_complete } in groups(&indicators, table.rows()) {
        let mut counts = vec![0u16; sources.len()];
        for member in &members {
            let rows = counts.iter_mut().enumerate();
            rows.for_each(|(row, count)| *count += u16::from(member.is_true(made, row)));
        }
        for (row, (&count, &source)) in counts.iter().zip(sources).enumerate() {
            if count > 1 {
                let held = members.iter().filter(|member| member.is_true(made, row));
                let kept =
                    held.min_by_key(|member| !member.is_true(table.columns(), source as usize));
                let kept = kept.map(|member| member.column);
                for member in members.iter().filter(|member| Some(member.column) != kept) {
                    set(&mut made[member.column], row, member.keys[0]);
                }
            } else if count == 0 && is_complete {
                for &&Indicator { column, .. } in &members {
                    set(&mut made[column], row, table.columns()[column].key(source as usize));
                }
            }
        }
    }
}

/// Sets a cell to the one that has this [`Column::key`].
fn set(column: &mut Column, row: usize, key: u64) {
    match column {
        Column::Nominal(codes) => codes[row] = key as Code,
        Column::Numeric(values) => values[row] = f64::from_bits(key),
    }
}

fn groups(indicators: &[Indicator], rows: usize) -> Vec<Group<'_>> {
    let mut free: Vec<&Indicator> = indicators.iter().collect();
    let (mut groups, mut start) = (Vec::new(), 0);
    while start < free.len() {
        let group = Group::from_first(&free[start..], MOST_STRANGERS, rows);
        if group.is_complete {
            free.retain(|one| {
                group.members.binary_search_by_key(&one.column, |m| m.column).is_err()
            });
            groups.push(group);
        } else {
            start += 1;
        }
    }
    // Nothing marks where an incomplete group ends, so every longest run counts as one.
    let mut end = 0;
    for start in 0..free.len() {
        let group = Group::from_first(&free[start..], 0, rows);
        if start + group.members.len() > end {
            end = start + group.members.len();
            groups.push(group);
        }
    }
    groups.retain(|group| group.members.len() > 1);
    groups
}

impl<'a> Group<'a> {
    /// The first of `candidates`, and each later one that no row has beside those so far, passing
    /// over at most `strangers` others.
    fn from_first(candidates: &[&'a Indicator], mut strangers: usize, rows: usize) -> Group<'a> {
        let first = candidates[0];
        let mut covered: Vec<u64> =
            first.ones.iter().zip(&first.missing).map(|(a, b)| a | b).collect();
        let (mut members, mut count) = (vec![first], count_ones(&covered));
        for &candidate in &candidates[1..] {
            if count == rows {
                break;
            } else if covered.iter().zip(&candidate.ones).all(|(a, b)| a & b == 0) {
                covered.iter_mut().zip(&candidate.ones).for_each(|(a, b)| *a |= b);
                count += count_ones(&candidate.ones);
                members.push(candidate);
            } else if strangers == 0 {
                break;
            } else {
                strangers -= 1;
            }
        }
        Group { members, is_complete: count == rows }
    }
}

fn count_ones(bits: &[u64]) -> usize {
    bits.iter().map(|word| word.count_ones() as usize).sum()
}

impl Indicator {
    /// Returns `None` for any other column, and for one that is never true.
    fn of(at: usize, column: &Column, feature: &Feature) -> Option<Indicator> {
        let code = |words: [&str; 3]| {
            let is_one = |name: &String| words.iter().any(|word| name.eq_ignore_ascii_case(word));
            feature.categories().iter().position(is_one).map(|code| code as u64)
        };
        let (keys, missing_key) = match column {
            Column::Numeric(_) => ([0.0, 1.0].map(f64::to_bits), u64::MAX),
            Column::Nominal(_) => {
                ([code(["0", "false", "no"])?, code(["1", "true", "yes"])?], MISSING.into())
            }
        };
        let (mut ones, mut missing) = (Vec::new(), Vec::new());
        for start in (0..column.rows()).step_by(64) {
            let (mut one_bits, mut missing_bits) = (0, 0);
            for (bit, row) in (start..column.rows().min(start + 64)).enumerate() {
                let key = column.key(row);
                if !keys.contains(&key) && key != missing_key {
                    return None;
                }
                one_bits |= u64::from(key == keys[1]) << bit;
                missing_bits |= u64::from(key == missing_key) << bit;
            }
            ones.push(one_bits);
            missing.push(missing_bits);
        }
        (count_ones(&ones) > 0).then_some(Indicator { column: at, keys, ones, missing })
    }

    fn is_true(&self, columns: &[Column], row: usize) -> bool {
        columns[self.column].key(row) == self.keys[1]
    }
}
