//! Keeps what has been worked out, so that it is worked out once.

use std::{
    any::Any,
    borrow::Borrow,
    hash::Hash,
    sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError},
};

use foldhash::HashMap;

use crate::text::FilePath;

/// Keeps a value for each key. Threads that ask for one key wait for the first.
pub struct Cache<K, V>(Mutex<HashMap<K, Arc<OnceLock<V>>>>);

impl<K, V> Default for Cache<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Eq + Hash, V: Clone> Cache<K, V> {
    pub fn get(&self, key: K, make: impl FnOnce() -> V) -> V {
        let slot = self.slots().entry(key).or_default().clone();
        slot.get_or_init(make).clone()
    }

    /// The value, if it has been made.
    pub fn known<Q: Eq + Hash + ?Sized>(&self, key: &Q) -> Option<V>
    where
        K: Borrow<Q>,
    {
        self.slots().get(key)?.get().cloned()
    }

    fn forget(&self, key: &K) {
        // The value is freed after the lock, so that other threads need not wait for that.
        let _removed = self.slots().remove(key);
    }

    fn slots(&self) -> MutexGuard<'_, HashMap<K, Arc<OnceLock<V>>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Keeps one value of each type, made when it is first asked for. The types are few, and a list of them needs no lock.
#[derive(Default)]
pub struct Memo(OnceLock<Box<Slot>>);

struct Slot {
    /// A `OnceLock<Arc<T>>`.
    value: Box<dyn Any + Send + Sync>,
    rest: Memo,
}

impl Memo {
    /// Other threads wait for `make`, so it must not hand work to the thread pool.
    pub fn get<T: Any + Send + Sync>(&self, make: impl FnOnce() -> T) -> Arc<T> {
        self.slot().get_or_init(|| Arc::new(make())).clone()
    }

    /// Like [`Self::get`], with one value of the type for each key.
    pub fn keyed<K, T>(&self, key: K, make: impl FnOnce() -> T) -> Arc<T>
    where
        K: Any + Eq + Hash + Send + Sync,
        T: Any + Send + Sync,
    {
        self.cache().get(key, || Arc::new(make()))
    }

    /// For what is read from one file, and is not needed once its topic has been checked.
    pub fn about(&self, file: &FilePath) -> Arc<Self> {
        self.keyed(file.clone(), Self::default)
    }

    pub fn forget_about(&self, file: &FilePath) {
        self.cache::<FilePath, Self>().forget(file);
    }

    fn cache<K: Any + Send + Sync, T: Any + Send + Sync>(&self) -> &Cache<K, Arc<T>> {
        self.slot().get_or_init(Arc::default)
    }

    fn slot<T: Any + Send + Sync>(&self) -> &OnceLock<Arc<T>> {
        let empty = || Box::new(Slot { value: Box::new(OnceLock::<Arc<T>>::new()), rest: Self::default() });
        let Slot { value, rest } = &**self.0.get_or_init(empty);
        value.downcast_ref().unwrap_or_else(|| rest.slot())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_forgotten_about_one_file_is_made_again() {
        let (memo, one, other) = (Memo::default(), FilePath::from("one.md"), FilePath::from("other.md"));
        let ask = |file, answer: u8| *memo.about(file).get(|| answer);
        assert_eq!([ask(&one, 1), ask(&other, 2), ask(&one, 3)], [1, 2, 1]);
        memo.forget_about(&one);
        assert_eq!([ask(&one, 4), ask(&other, 5)], [4, 2]);
    }
}
