//! Who a peer is, and sets of seats.

use crumple_sim::MAX_NAME_CHARS;
use serde::{Deserialize, Serialize};

use super::codec;
use crate::game::{BlobHash, Seat};

/// Names one run of one peer. It is a hash of the peer's key, so only the key's owner can answer to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct PeerId(u64);

impl PeerId {
    pub(super) fn mixed_with(self, other: Self) -> u64 {
        self.0 ^ other.0
    }
}

/// Names a key and a name together, which is what a seat belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct PlayerId(u64);

/// What a peer says of itself, and has signed a challenge for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Claim {
    pub key: [u8; 32],
    /// Tells apart two runs with one key, such as a crashed game and its restart.
    pub instance: u64,
    pub name: String,
    pub vehicle: BlobHash,
}

impl Claim {
    pub(super) fn peer(&self) -> PeerId {
        PeerId(codec::short_hash(&(self.key, self.instance)))
    }

    pub(super) fn player(&self) -> PlayerId {
        PlayerId(codec::short_hash(&(self.key, &self.name)))
    }

    pub(super) fn is_same_player(&self, other: &Self) -> bool {
        self.key == other.key && self.name == other.name
    }
}

/// The simulation's clean text, which keeps unusual spaces at its ends, without those.
pub(super) fn clean_text(text: &str, max_chars: usize) -> String {
    crumple_sim::clean_text(text, max_chars).trim().to_owned()
}

/// A name as clean text, and never empty.
pub(super) fn clean_name(name: &str) -> String {
    match clean_text(name, MAX_NAME_CHARS).as_str() {
        "" => "Player".to_owned(),
        name => name.to_owned(),
    }
}

pub(super) fn is_clean_name(name: &str) -> bool {
    clean_name(name) == name
}

/// The name with a number after it, cut to make room.
fn numbered_name(name: &str, number: usize) -> String {
    let suffix = format!(" {number}");
    name.chars()
        .take(MAX_NAME_CHARS - suffix.len())
        .chain(suffix.chars())
        .collect()
}

/// The name itself if it is free, and otherwise with the lowest number that makes it so.
pub(super) fn unique_name(name: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let numbered = (2..).map(|number| numbered_name(name, number));
    let mut names = std::iter::once(name.to_owned()).chain(numbered);
    names.find(|name| !is_taken(name)).unwrap_or_default()
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct SeatSet(u32);

impl SeatSet {
    pub(super) const CAPACITY: u8 = 32;

    fn bit(seat: Seat) -> u32 {
        1_u32.checked_shl(seat.0.into()).unwrap_or(0)
    }

    pub(super) fn contains(self, seat: Seat) -> bool {
        self.0 & Self::bit(seat) != 0
    }

    pub(super) fn with(self, seat: Seat) -> Self {
        Self(self.0 | Self::bit(seat))
    }

    pub(super) fn without(self, seat: Seat) -> Self {
        Self(self.0 & !Self::bit(seat))
    }

    pub(super) fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// Lowest seat first.
    pub(super) fn iter(self) -> impl Iterator<Item = Seat> {
        (0..Self::CAPACITY)
            .map(Seat)
            .filter(move |&seat| self.contains(seat))
    }
}

impl FromIterator<Seat> for SeatSet {
    fn from_iter<I: IntoIterator<Item = Seat>>(seats: I) -> Self {
        seats.into_iter().fold(Self::default(), Self::with)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_lose_control_characters_and_excess_length() {
        assert_eq!(clean_name("  Zo\u{eb}\n\u{1b}[2J\u{202e} "), "Zo\u{eb}[2J");
        assert_eq!(clean_name("\t"), "Player");
        assert_eq!(
            clean_name(&"\u{416}".repeat(500)).chars().count(),
            MAX_NAME_CHARS
        );
    }

    #[test]
    fn a_numbered_name_is_still_clean() {
        let name = numbered_name(&"x".repeat(MAX_NAME_CHARS), 12);
        assert!(name.ends_with("x 12") && is_clean_name(&name));
    }
}
