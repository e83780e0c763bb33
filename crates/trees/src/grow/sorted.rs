//! Numeric columns, sorted once at the root. Each node inherits its part of the order.

use nominal_core::{Code, limits};

/// A known cell: the rank of its value, its row and its class, in one word.
#[derive(Clone, Copy, Default)]
pub(super) struct Cell(u64);

const ROW_BITS: u32 = 26;
const CLASS_BITS: u32 = 10;
const _: () = assert!(limits::ROWS <= 1 << ROW_BITS && limits::CLASSES <= 1 << CLASS_BITS);

/// An array this long can be indexed by [`Cell::class`] without a bounds check.
pub(super) const CLASS_SLOTS: usize = 1 << CLASS_BITS;

impl Cell {
    fn new(rank: usize, row: u32, class: Code) -> Cell {
        Cell(((rank as u64) << ROW_BITS | u64::from(row)) << CLASS_BITS | u64::from(class))
    }

    #[inline]
    pub(super) fn rank(self) -> usize {
        (self.0 >> (ROW_BITS + CLASS_BITS)) as usize
    }

    #[inline]
    pub(super) fn row(self) -> usize {
        (self.0 >> CLASS_BITS) as usize % (1 << ROW_BITS)
    }

    #[inline]
    pub(super) fn class(self) -> usize {
        self.0 as usize % CLASS_SLOTS
    }
}

/// Whether a sorted list has more than one value.
pub(super) fn is_varied(cells: &[Cell]) -> bool {
    matches!(cells, [low, .., high] if low.rank() != high.rank())
}

/// The distinct values of a column over the whole training table.
#[derive(Default)]
pub(super) struct Scale {
    values: Vec<f64>,
    /// For each rank, the lowest rank that is far enough above it for a cut.
    clear_from: Vec<u32>,
}

impl Scale {
    /// The column's scale, and its known cells from low to high.
    pub(super) fn new(column: &[f64], labels: &[Code]) -> (Scale, Vec<Cell>) {
        let mut values: Vec<f64> = Vec::new();
        let cell = |&row: &u32| {
            // Adding zero turns -0 into 0.
            let value = column[row as usize] + 0.0;
            if values.last() != Some(&value) {
                values.push(value);
            }
            Cell::new(values.len() - 1, row, labels[row as usize])
        };
        let cells = sorted_rows(column).iter().map(cell).collect();
        let mut clear = 0;
        let clear_from = values.iter().map(|&low| {
            while values.get(clear).is_some_and(|&high| !is_gap(low, high)) {
                clear += 1;
            }
            clear as u32
        });
        (Scale { clear_from: clear_from.collect(), values }, cells)
    }

    /// How many distinct values there are.
    pub(super) fn len(&self) -> usize {
        self.values.len()
    }

    #[inline]
    pub(super) fn admits_cut(&self, [low, high]: [usize; 2]) -> bool {
        high >= self.clear_from[low] as usize
    }

    /// The largest value in the training table that does not pass the midpoint of two ranks.
    pub(super) fn threshold(&self, [low, high]: [usize; 2]) -> f64 {
        let midpoint = self.values[low].midpoint(self.values[high]);
        self.values[low + self.values[low + 1..high].partition_point(|&value| value <= midpoint)]
    }
}

/// Weka's fixed gap of 1e-5 would leave a column on a tiny scale with no cut at all.
fn is_gap(low: f64, high: f64) -> bool {
    low + (1e-3 * low.abs().max(high.abs())).min(1e-5) < high
}

/// The rows with a known value, in order of value and then of row. One pass deals them into even
/// buckets, which leaves little to compare.
fn sorted_rows(column: &[f64]) -> Vec<u32> {
    let (min, max) = column.iter().fold((f64::MAX, f64::MIN), |(min, max), &value| {
        (if value < min { value } else { min }, if value > max { value } else { max })
    });
    let last = column.len().min(usize::from(u16::MAX));
    let scale = last as f64 / (max - min);
    let bucket = |value: f64| usize::from(((value - min) * scale) as u16).min(last);
    let known = || (0u32..).zip(column).filter(|(_, value)| !value.is_nan());
    let mut next = vec![0u32; last + 1];
    known().for_each(|(_, &value)| next[bucket(value)] += 1);
    let total = next.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
    let mut rows = vec![0; total as usize];
    for (row, &value) in known() {
        let place = &mut next[bucket(value)];
        rows[*place as usize] = row;
        *place += 1;
    }
    let mut start = 0;
    for end in next {
        let by_value = |&a: &u32, &b: &u32| column[a as usize].total_cmp(&column[b as usize]);
        rows[start..end as usize].sort_by(by_value);
        start = end as usize;
    }
    rows
}
