//! A table of the few things that differ from how the content made them.

use serde::de::Error;
use serde::ser::SerializeSeq;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::encoding;
use crate::shared::{Digest, Shared, combine};

const PAGE_SIZE: usize = 32;

/// Saved copies share the table until an entry changes, and the other pages and entries even then.
#[derive(Debug)]
pub(crate) struct Sparse<T>(Shared<Pages<T>>);

#[derive(Clone, Debug)]
struct Pages<T>(Vec<Option<Shared<Page<T>>>>);

type Page<T> = [Option<Shared<Entry<T>>>; PAGE_SIZE];

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Entry<T> {
    key: u16,
    value: T,
}

impl<T: Clone> Sparse<T> {
    #[inline]
    pub(crate) fn get(&self, key: u16) -> Option<&T> {
        let page = self.0.0.get(usize::from(key) / PAGE_SIZE)?.as_ref()?;
        Some(&page[usize::from(key) % PAGE_SIZE].as_ref()?.value)
    }

    /// An entry to change, which is made first if there is none.
    pub(crate) fn edit(&mut self, key: u16, fresh: impl FnOnce() -> T) -> &mut T {
        let (pages, number) = (&mut self.0.edit().0, usize::from(key) / PAGE_SIZE);
        if pages.len() <= number {
            pages.resize(number + 1, None);
        }
        let page = pages[number].get_or_insert_default().edit();
        let entry = page[usize::from(key) % PAGE_SIZE].get_or_insert_with(|| {
            let value = fresh();
            Shared::new(Entry { key, value })
        });
        &mut entry.edit().value
    }

    /// By rising key.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (u16, &T)> {
        self.0.entries().map(|entry| (entry.key, &entry.value))
    }
}

impl<T> Pages<T> {
    fn entries(&self) -> impl Iterator<Item = &Shared<Entry<T>>> {
        (self.0.iter().flatten()).flat_map(|page| page.iter().flatten())
    }
}

impl<T> Default for Sparse<T> {
    fn default() -> Self {
        Self(Shared::new(Pages(Vec::new())))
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

impl<T: Serialize> Serialize for Sparse<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut list = serializer.serialize_seq(Some(self.0.entries().count()))?;
        (self.0.entries()).try_for_each(|entry| list.serialize_element(&**entry))?;
        list.end()
    }
}

impl<'de, T: Clone + Deserialize<'de>> Deserialize<'de> for Sparse<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let entries = Vec::<Entry<T>>::deserialize(deserializer)?;
        if !entries.is_sorted_by(|a, b| a.key < b.key) {
            return Err(D::Error::custom("a table of its props is out of order"));
        }
        let mut table = Self::default();
        for Entry { key, value } in entries {
            table.edit(key, || value);
        }
        Ok(table)
    }
}

impl<T: Serialize> Digest for Entry<T> {
    fn digest(&self) -> u64 {
        encoding::digest(self)
    }
}

impl<T: Serialize> Digest for Pages<T> {
    fn digest(&self) -> u64 {
        combine(self.entries().map(Digest::digest))
    }
}

impl<T: Serialize> Digest for Sparse<T> {
    fn digest(&self) -> u64 {
        self.0.digest()
    }
}
