use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::Result;

/// Maps `items` in parallel with at most `at_once` under way. A parallel iterator gives no such
/// bound: a thread that waits inside one item may start another.
pub fn map_at_most<T: Sync, U: Send + Sync>(
    at_once: usize,
    items: &[T],
    job: impl Fn(&T) -> Result<U> + Sync,
) -> Result<Vec<U>> {
    let results: Vec<OnceLock<_>> = items.iter().map(|_| OnceLock::new()).collect();
    let next = AtomicUsize::new(0);
    let work = || {
        let claims = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        for at in claims.take_while(|&at| at < items.len()) {
            results[at].get_or_init(|| job(&items[at]));
        }
    };
    rayon::scope(|scope| {
        (1..at_once).for_each(|_| scope.spawn(|_| work()));
        work();
    });
    results.into_iter().filter_map(OnceLock::into_inner).collect()
}
