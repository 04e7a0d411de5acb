//! A sorted table of the few things that differ from how the content made them.

use serde::{Deserialize, Serialize};

use crate::encoding;
use crate::shared::{Digest, Shared, combine};

/// Saved copies share the table until an entry changes, and the other entries even then.
#[derive(Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Sparse<T>(Shared<Entries<T>>);

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
struct Entries<T>(Vec<Shared<Entry<T>>>);

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Entry<T> {
    key: u16,
    value: T,
}

impl<T: Clone> Sparse<T> {
    fn find(&self, key: u16) -> Result<usize, usize> {
        self.0.0.binary_search_by_key(&key, |entry| entry.key)
    }

    pub(crate) fn get(&self, key: u16) -> Option<&T> {
        self.find(key).ok().map(|place| &self.0.0[place].value)
    }

    /// An entry to change, which is made first if there is none.
    pub(crate) fn edit(&mut self, key: u16, fresh: impl FnOnce() -> T) -> &mut T {
        let (found, entries) = (self.find(key), &mut self.0.edit().0);
        let place = found.unwrap_or_else(|place| {
            entries.insert(
                place,
                Shared::new(Entry {
                    key,
                    value: fresh(),
                }),
            );
            place
        });
        &mut entries[place].edit().value
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (u16, &T)> {
        self.0.0.iter().map(|entry| (entry.key, &entry.value))
    }

    pub(crate) fn is_sorted(&self) -> bool {
        self.0.0.is_sorted_by(|a, b| a.key < b.key)
    }
}

impl<T> Default for Sparse<T> {
    fn default() -> Self {
        Self(Shared::new(Entries(Vec::new())))
    }
}

impl<T> Clone for Sparse<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }

    fn clone_from(&mut self, source: &Self) {
        self.0.clone_from(&source.0);
    }
}

impl<T: Serialize> Digest for Entry<T> {
    fn digest(&self) -> u64 {
        encoding::digest(self)
    }
}

impl<T: Serialize> Digest for Entries<T> {
    fn digest(&self) -> u64 {
        combine(self.0.iter().map(Digest::digest))
    }
}

impl<T: Serialize> Digest for Sparse<T> {
    fn digest(&self) -> u64 {
        self.0.digest()
    }
}
