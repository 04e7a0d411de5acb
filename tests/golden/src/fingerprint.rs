//! A checksum of whole states that outlives a change of art.
//!
//! A state names its content by hashes that cover the looks too, so its own checksum changes with a coat of
//! paint. This one reads every byte of a snapshot, with each such hash replaced by its place in the content.

use crumple_sim::{Content, ContentHash, State, Vehicle};
use xxhash_rust::xxh3::Xxh3Default;

pub(crate) struct Fingerprint {
    names: Vec<ContentHash>,
    hasher: Xxh3Default,
}

impl Fingerprint {
    pub(crate) fn new(content: &Content) -> Self {
        let vehicles = content.vehicles().iter().map(Vehicle::hash);
        Self {
            names: vehicles.chain([content.arena().hash()]).collect(),
            hasher: Xxh3Default::new(),
        }
    }

    pub(crate) fn add(&mut self, state: &State) {
        let mut bytes = state.to_bytes();
        for start in 0..bytes.len() {
            let mut places = (0..).zip(&self.names);
            if let Some((place, name)) =
                places.find(|(_, name)| bytes[start..].starts_with(&name.0))
            {
                bytes[start..][..name.0.len()].fill(place);
            }
        }
        self.hasher.update(&bytes);
    }

    pub(crate) fn value(&self) -> u64 {
        self.hasher.digest()
    }
}
