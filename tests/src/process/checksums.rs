//! A `--checksums` file.

use std::collections::BTreeMap;

use super::Folder;

/// The checksum of each tick in a file.
#[derive(Debug, PartialEq, Eq)]
pub struct Checksums(BTreeMap<u32, u64>);

impl Checksums {
    /// Leaves out a last line that is still being written.
    pub(super) fn parse(text: &str) -> Self {
        let whole_lines = text
            .split_inclusive('\n')
            .filter_map(|line| line.strip_suffix('\n'));
        let mut ticks = BTreeMap::new();
        for line in whole_lines {
            let (tick, hex) = line.split_once(' ').expect("a line is TICK HEX");
            let tick: u32 = tick.parse().unwrap();
            assert!(
                ticks.keys().next_back() < Some(&tick),
                "tick {tick} is out of order"
            );
            ticks.insert(tick, u64::from_str_radix(hex, 16).unwrap());
        }
        Self(ticks)
    }

    /// The first tick in the file.
    pub fn first_tick(&self) -> Option<u32> {
        self.0.keys().next().copied()
    }

    /// The last tick in the file.
    pub fn last_tick(&self) -> Option<u32> {
        self.0.keys().next_back().copied()
    }
}

/// Expects every two of these peers to agree on each tick that both have, and each to share at
/// least a second of ticks with the first.
#[track_caller]
pub fn assert_one_match(peers: &[&Folder]) {
    let files: Vec<_> = peers.iter().map(|peer| peer.checksums().0).collect();
    let mut agreed = BTreeMap::new();
    for (index, file) in files.iter().enumerate() {
        for (tick, checksum) in file {
            let first_seen = *agreed.entry(tick).or_insert(checksum);
            assert_eq!(checksum, first_seen, "peer {index} differs at tick {tick}");
        }
        let shared = file
            .keys()
            .filter(|tick| files[0].contains_key(tick))
            .count();
        assert!(
            shared >= 60,
            "peer {index} shares only {shared} ticks with the first"
        );
    }
}
