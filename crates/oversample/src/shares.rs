use nominal_core::Random;
use rand::seq::SliceRandom;

/// How a class's new rows are shared out among its real rows. For each real row, r is the share
/// of its neighbours in the whole table that have another class.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shares {
    /// Every row seeds as many as any other, give or take one.
    Even,
    /// In proportion to r (He et al., 2008).
    Adasyn,
    /// Evenly among the rows with ½ ≤ r < 1 (Han et al., 2005).
    Borderline {
        /// The neighbours that r is counted over.
        m: usize,
    },
}

/// One row's r, as a fraction.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Hardness {
    pub(crate) others: usize,
    pub(crate) neighbours: usize,
}

impl Shares {
    /// The rows that each row of a class seeds, exactly `total` in all. Returns `None` if no row
    /// earns a share.
    pub(crate) fn allocate(
        self,
        rows: &[Hardness],
        total: usize,
        random: &mut Random,
    ) -> Option<Vec<usize>> {
        match self {
            Shares::Even => even(rows, |_| true, total, random),
            Shares::Adasyn => largest_remainder(rows, total),
            Shares::Borderline { .. } => even(
                rows,
                |r| 2 * r.others >= r.neighbours && r.others < r.neighbours,
                total,
                random,
            ),
        }
    }
}

fn even(
    rows: &[Hardness],
    earns: impl Fn(Hardness) -> bool,
    total: usize,
    random: &mut Random,
) -> Option<Vec<usize>> {
    let mut earners: Vec<usize> = (0..rows.len()).filter(|&row| earns(rows[row])).collect();
    let each = total.checked_div(earners.len())?;
    let mut counts = vec![0; rows.len()];
    earners.iter().for_each(|&row| counts[row] = each);
    let spare = total % earners.len();
    earners.partial_shuffle(random, spare).0.iter().for_each(|&row| counts[row] += 1);
    Some(counts)
}

/// Works in whole numbers, so that equal remainders are equal and go to the earlier row.
fn largest_remainder(rows: &[Hardness], total: usize) -> Option<Vec<usize>> {
    let sum: u64 = rows.iter().map(|r| r.others as u64).sum();
    if sum == 0 {
        return None;
    }
    let due = |row: usize| total as u64 * rows[row].others as u64;
    let mut counts: Vec<usize> = (0..rows.len()).map(|row| (due(row) / sum) as usize).collect();
    let mut order: Vec<usize> = (0..rows.len()).collect();
    order.sort_by_cached_key(|&row| std::cmp::Reverse(due(row) % sum));
    let spare = total - counts.iter().sum::<usize>();
    order[..spare].iter().for_each(|&row| counts[row] += 1);
    Some(counts)
}
