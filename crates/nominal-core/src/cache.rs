use std::any::Any;
use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};

use crate::Progress;

type Shared = Arc<dyn Any + Send + Sync>;

/// Values worked out from one table, by key. A clone starts empty.
#[derive(Default)]
pub(crate) struct Cache(Mutex<Vec<(Shared, Shared)>>);

impl Cache {
    pub(crate) fn get_or_insert<K, V>(
        &self,
        key: K,
        compute: impl FnOnce() -> V,
        progress: &Progress,
    ) -> Arc<V>
    where
        K: Any + PartialEq + Send + Sync,
        V: Any + Send + Sync,
    {
        let entries = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let known = entries()
            .iter()
            .filter(|(other, _)| other.downcast_ref() == Some(&key))
            .find_map(|(_, value)| Arc::clone(value).downcast().ok());
        // The lock is not held while computing: that may run rayon jobs, which may ask again.
        known.unwrap_or_else(|| {
            let value = Arc::new(compute());
            if progress.check().is_ok() {
                entries().push((Arc::new(key), value.clone()));
            }
            value
        })
    }
}

impl Clone for Cache {
    fn clone(&self) -> Cache {
        Cache::default()
    }
}

impl PartialEq for Cache {
    fn eq(&self, _: &Cache) -> bool {
        true
    }
}

impl fmt::Debug for Cache {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("..")
    }
}
