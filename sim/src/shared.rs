//! Parts of the state that saved copies share until one of them changes.

use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A value with a checksum that covers all of it.
pub(crate) trait Digest {
    fn digest(&self) -> u64;
}

/// A copy-on-write value that remembers its checksum, so saving and hashing cost only what changed.
#[derive(Debug, Default)]
pub(crate) struct Shared<T>(Arc<Cached<T>>);

#[derive(Clone, Debug, Default)]
struct Cached<T> {
    value: T,
    digest: OnceLock<u64>,
}

impl<T> Shared<T> {
    pub(crate) fn new(value: T) -> Self {
        Self(Arc::new(Cached {
            value,
            digest: OnceLock::new(),
        }))
    }
}

impl<T: Clone> Shared<T> {
    /// The value, copied first if a saved state also holds it.
    #[inline]
    pub(crate) fn edit(&mut self) -> &mut T {
        let cached = Arc::make_mut(&mut self.0);
        cached.digest.take();
        &mut cached.value
    }
}

impl<T: Digest> Digest for Shared<T> {
    fn digest(&self) -> u64 {
        *self.0.digest.get_or_init(|| self.0.value.digest())
    }
}

impl<T> Deref for Shared<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        &self.0.value
    }
}

impl<T> Clone for Shared<T> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }

    /// Skips two atomic operations in the usual case, where nothing changed since the last save.
    fn clone_from(&mut self, source: &Self) {
        if !Arc::ptr_eq(&self.0, &source.0) {
            *self = source.clone();
        }
    }
}

impl<T: Serialize> Serialize for Shared<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.value.serialize(serializer)
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Shared<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        T::deserialize(deserializer).map(Self::new)
    }
}

/// One checksum from many, in order.
pub(crate) fn combine(digests: impl IntoIterator<Item = u64>) -> u64 {
    digests.into_iter().fold(0, |sum, digest| {
        xxhash_rust::xxh3::xxh3_64_with_seed(&digest.to_le_bytes(), sum)
    })
}
