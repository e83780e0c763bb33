//! Working memory that is as large as the table, and so too costly to allocate at each node.

use std::sync::{Mutex, PoisonError};

#[derive(Default)]
pub(super) struct Pool<T>(Mutex<Vec<T>>);

impl<T: Default> Pool<T> {
    /// Lends `job` a value that nothing else is using, as the last job left it.
    pub(super) fn with<R>(&self, job: impl FnOnce(&mut T) -> R) -> R {
        let spare = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let mut value = spare().pop().unwrap_or_default();
        let result = job(&mut value);
        spare().push(value);
        result
    }
}
