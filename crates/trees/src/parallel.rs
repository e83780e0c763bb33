//! Sharing work among threads.

use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

/// Less work than this, in cells, is not worth waking another thread for.
pub(crate) const PARALLEL_CELLS: usize = 30_000;

/// Maps `items` in order, on several threads if the job `is_large`.
pub(crate) fn map<T: Send, R: Send>(
    items: Vec<T>,
    is_large: bool,
    job: impl Fn(T) -> R + Send + Sync,
) -> Vec<R> {
    if is_large {
        items.into_par_iter().with_max_len(1).map(job).collect()
    } else {
        items.into_iter().map(job).collect()
    }
}

/// Working memory that is as large as the table, and so too costly to allocate for each job.
#[derive(Default)]
pub(crate) struct Pool<T>(Mutex<Vec<T>>);

impl<T: Default> Pool<T> {
    /// Lends `job` a value that nothing else is using, as the last job left it.
    pub(crate) fn with<R>(&self, job: impl FnOnce(&mut T) -> R) -> R {
        let spare = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let mut value = spare().pop().unwrap_or_default();
        let result = job(&mut value);
        spare().push(value);
        result
    }
}
