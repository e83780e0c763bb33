//! The two-class problem that either solver takes, and its answer.

/// Training stops when no two rows break the conditions for an optimum by this much.
pub(crate) const TOLERANCE: f64 = 1e-3;

/// A training row, with the most that its coefficient can weigh: C times the row's weight.
#[derive(Clone, Copy)]
pub(crate) struct Member {
    pub(crate) row: u32,
    pub(crate) cost: f64,
}

/// The rows of the class with positive decision values, then those of the other.
pub(crate) type Pair<'a> = [&'a [Member]; 2];

/// The decision value of x is `bias` + Σ coefficient · kernel(row, x).
pub(crate) struct Solution {
    /// The rows whose coefficient is not zero, with that coefficient.
    pub(crate) terms: Vec<(u32, f64)>,
    pub(crate) bias: f64,
    /// False if the solver stopped at its iteration cap.
    pub(crate) converged: bool,
}

/// Every two of `items`, in the order (0, 1), (0, 2), …, (1, 2), ….
pub(crate) fn pairs<T: Copy>(items: &[T]) -> impl Iterator<Item = [T; 2]> {
    items.iter().enumerate().flat_map(|(at, &a)| items[at + 1..].iter().map(move |&b| [a, b]))
}
