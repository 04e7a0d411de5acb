//! What a test can ask of a world when its faults are over.

use std::collections::BTreeMap;
use std::time::Duration;

use crumple_net::{Status, TICKS_PER_SECOND, Tick};

use super::referee::Referee;
use super::{Rig, World};

impl<R: Rig> World<R> {
    /// Whether these peers play in one match, with nobody else, and all other live peers watch it.
    pub fn is_one_match(&self, players: &[usize]) -> bool {
        self.alive().into_iter().all(|index| {
            let peer = &self.peers[index];
            let status = if players.contains(&index) {
                Status::Playing
            } else {
                Status::Spectating
            };
            let roster = peer
                .inputs
                .get(&peer.stats().final_tick)
                .map(|(inputs, _)| inputs.controls.len());
            peer.status() == status && roster == Some(players.len())
        })
    }

    /// Like [`World::wait_for_one_match`], and then checks that all live peers' files agree.
    #[track_caller]
    pub fn expect_one_match(&mut self, limit: Duration, players: &[usize]) -> Duration {
        let took = self.wait_for_one_match(limit, players);
        self.assert_files_agree(&self.alive());
        took
    }

    /// Waits until [`World::is_one_match`] has held for a second of play. Returns when it began to hold.
    #[track_caller]
    pub fn wait_for_one_match(&mut self, limit: Duration, players: &[usize]) -> Duration {
        let began_at = self.now;
        let mut held_since = None;
        self.run_until(limit, |world| {
            let mut ticks = world
                .alive()
                .into_iter()
                .map(|index| world.peers[index].stats().final_tick);
            let begins = || (world.now, ticks.clone().max().unwrap_or(0));
            held_since = world
                .is_one_match(players)
                .then(|| held_since.unwrap_or_else(begins));
            held_since.is_some_and(|(_, first)| ticks.all(|tick| tick >= first + TICKS_PER_SECOND))
        });
        held_since.map_or(limit, |(since, _)| since - began_at)
    }

    /// Checks that these peers' checksum files are the same wherever they overlap.
    #[track_caller]
    fn assert_files_agree(&self, indices: &[usize]) {
        let mut all = BTreeMap::new();
        for &index in indices {
            for (tick, checksum) in &self.peers[index].checksums {
                let (first, expected) = *all.entry(tick).or_insert((index, checksum));
                assert_eq!(
                    checksum, expected,
                    "peers {first} and {index} differ at tick {tick}"
                );
            }
        }
    }

    /// The first tick that was ever final in two ways, by any peers, living or dead.
    pub fn first_fork(&self) -> Option<Tick> {
        self.referee.as_ref().and_then(Referee::first_fork)
    }
}
