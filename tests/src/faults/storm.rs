//! One seed's worth of faults, and the check that play resumes after them.

use std::time::Duration;

use crumple_net::memory::Conditions;
use crumple_net::{MAX_PLAYERS, Status};

use super::{Rig, World, millis, seconds};

const STORM: Duration = seconds(25);

/// The longest waits add up: a silent link is closed after 15 s, and a takeover takes 10 s more.
const CALM: Duration = seconds(40);

const MAX_PEERS: usize = 11;

/// What a seed came to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Weather {
    /// Faults, joins and leaves.
    pub events: usize,
    /// Whether the match split on the way.
    pub split: bool,
    /// From the last fault until everyone alive was in one match.
    pub recovery: Duration,
    /// A checksum from the end, which shows that a seed repeats itself.
    pub checksum: u64,
}

struct Storm<'a, R: Rig> {
    world: World<R>,
    rng: fastrand::Rng,
    /// For each of the world's peers, its number and whether it wants a seat.
    wishes: Vec<(usize, bool)>,
    /// How many players the match starts with.
    quorum: usize,
    /// A desync ends the checks on each tick, so most seeds have none.
    may_desync: bool,
    narrate: &'a mut dyn FnMut(String),
}

/// Runs one seed, telling `narrate` what happens.
///
/// # Panics
/// If any final tick differs where it must not, or play does not resume.
pub fn run_seed<R: Rig>(rig: R, seed: u64, narrate: &mut dyn FnMut(String)) -> Weather {
    let mut rng = fastrand::Rng::with_seed(seed);
    let conditions = pick_conditions(&mut rng);
    let players = rng
        .usize(2..=MAX_PLAYERS)
        .min(rng.usize(2..=MAX_PLAYERS + 2));
    let quorum = if rng.bool() { players } else { 1 };
    narrate(format!(
        "{players} players, starting with {quorum}, {conditions:?}"
    ));
    let new_match = rig.match_for_seed(seed);
    let mut storm = Storm {
        world: World::new(rig, conditions, rng.u64(..)),
        rng,
        wishes: Vec::new(),
        quorum,
        may_desync: seed % 5 == 4,
        narrate,
    };
    storm.world.new_match = new_match;
    (0..players).for_each(|number| storm.start(number, true));
    let events = storm.rage(conditions);
    storm.calm(conditions);
    let recovery = storm.expect_one_match();
    let world = &storm.world;
    let bad: u64 = world
        .alive()
        .into_iter()
        .map(|index| world.peers[index].stats())
        .map(|stats| stats.desyncs + stats.snapshots_bad + stats.bad_packets)
        .sum();
    assert!(
        bad == 0 || storm.may_desync,
        "sound peers accused each other"
    );
    let checksum = world.peers[world.alive()[0]].stats().checksum;
    Weather {
        events,
        split: world.first_fork().is_some(),
        recovery,
        checksum,
    }
}

fn pick_conditions(rng: &mut fastrand::Rng) -> Conditions {
    Conditions {
        latency: millis(rng.u64(1..=150)),
        jitter: millis(rng.u64(0..=40)),
        loss: rng.f64() * 0.1,
        duplication: rng.f64() * 0.05,
        reordering: rng.f64() * 0.05,
    }
}

impl<R: Rig> Storm<'_, R> {
    fn start(&mut self, number: usize, plays: bool) {
        let index = self.world.add_with(number, |config| {
            (config.spectate, config.players) = (!plays, self.quorum)
        });
        self.world.peers[index].clock_rate = 0.99 + self.rng.f64() * 0.02;
        self.wishes.push((number, plays));
    }

    /// The live peers that want a seat.
    fn players(&self) -> Vec<usize> {
        self.world
            .alive()
            .into_iter()
            .filter(|&index| self.wishes[index].1)
            .collect()
    }

    /// Faults come in clusters, since the hard cases are a second one in the midst of the first.
    fn rage(&mut self, conditions: Conditions) -> usize {
        let mut events = 0;
        while self.world.now < STORM {
            let longest_ms = if self.rng.bool() { 900 } else { 5000 };
            self.world.run_for(millis(self.rng.u64(..longest_ms)));
            let state = self.world.describe();
            let event = self.strike(conditions);
            (self.narrate)(format!(
                "{state}{:.3} s: {event}",
                self.world.now.as_secs_f64()
            ));
            events += 1;
        }
        events
    }

    fn strike(&mut self, conditions: Conditions) -> String {
        let alive = self.world.alive();
        let (Some(&one), Some(&other)) = (self.rng.choice(&alive), self.rng.choice(&alive)) else {
            return self.join();
        };
        match self.rng.u8(..20) {
            0..4 => self.join(),
            4..7 => {
                // The first in the list is most often the coordinator.
                let victim = if self.rng.bool() { alive[0] } else { one };
                self.world.kill(victim);
                format!("kill {victim}")
            }
            7 => {
                self.world.peers[one].session().leave();
                self.wishes[one].1 = false;
                format!("{one} leaves")
            }
            8..10 => {
                let longest_ms = if self.rng.bool() { 1200 } else { 20_000 };
                let duration = millis(self.rng.u64(100..longest_ms));
                self.world.suspend(one, duration);
                format!("suspend {one} for {duration:?}")
            }
            10 => self.swap_role(one),
            11 if self.may_desync => {
                let tick = self.world.peers[one].stats().final_tick + 60;
                self.world.peers[one].corrupt_at.set(Some(tick));
                format!("{one} will get tick {tick} wrong")
            }
            _ => self.disturb_network(one, other, conditions),
        }
    }

    fn disturb_network(&mut self, one: usize, other: usize, conditions: Conditions) -> String {
        let (from, to) = (self.world.peers[one].node, self.world.peers[other].node);
        match self.rng.u8(..9) {
            0..2 => {
                let (left, right): (Vec<_>, Vec<_>) = self
                    .world
                    .alive()
                    .into_iter()
                    .partition(|_| self.rng.bool());
                self.world.separate(&left, &right);
                format!("partition {left:?} from {right:?}")
            }
            2 => {
                self.world.separate(&[one], &[other]);
                format!("cut {one} from {other}")
            }
            3 => {
                self.world.network.block(from, to);
                format!("{other} stops hearing {one}")
            }
            4 => {
                self.world.network.break_link(from, to);
                format!("the link from {one} to {other} is rebuilt")
            }
            5 => {
                self.world.network.conditions = Conditions {
                    loss: self.rng.f64() * 0.8,
                    ..pick_conditions(&mut self.rng)
                };
                format!("{:?}", self.world.network.conditions)
            }
            _ => {
                self.world.network.unblock_all();
                self.world.network.conditions = conditions;
                "the network mends".to_owned()
            }
        }
    }

    /// Starts someone new, or someone who was here before.
    fn join(&mut self) -> String {
        let alive = self.world.alive();
        if alive.len() >= MAX_PEERS {
            return "nobody joins".to_owned();
        }
        let absent: Vec<_> = (0..=MAX_PEERS)
            .filter(|&number| alive.iter().all(|&index| self.wishes[index].0 != number))
            .collect();
        let number = absent[self.rng.usize(..absent.len().min(2))];
        let plays = self.rng.u8(..3) > 0 && self.players().len() < MAX_PLAYERS;
        self.start(number, plays);
        format!(
            "{} (p{number}) comes to {}",
            self.wishes.len() - 1,
            if plays { "play" } else { "watch" }
        )
    }

    fn swap_role(&mut self, index: usize) -> String {
        let is_staying = self.world.peers[index].status() != Status::Leaving;
        let plays = !self.wishes[index].1 && self.players().len() < MAX_PLAYERS && is_staying;
        self.wishes[index].1 = plays;
        self.world.peers[index].session().set_spectating(!plays);
        format!("{index} wants to {}", if plays { "play" } else { "watch" })
    }

    fn expect_one_match(&mut self) -> Duration {
        let players = self.players();
        if !self.may_desync {
            return self.world.expect_one_match(CALM, &players);
        }
        let recovery = self.world.wait_for_one_match(CALM, &players);
        self.world.run_for(seconds(5));
        // A wrong tick stays in a file if no other peer's log still has that tick, so only what comes
        // from here on must agree.
        for peer in &mut self.world.peers {
            peer.checksums = peer.checksums.pop_last().into_iter().collect();
        }
        self.world.expect_one_match(seconds(3), &players);
        recovery
    }

    /// Ends every fault, and makes sure that there are players enough to start.
    fn calm(&mut self, conditions: Conditions) {
        self.world.network.unblock_all();
        self.world.network.conditions = conditions;
        self.world
            .alive()
            .into_iter()
            .for_each(|index| self.world.suspend(index, Duration::ZERO));
        while self.players().len() < self.quorum {
            let watcher = self.world.alive().into_iter().find(|&index| {
                !self.wishes[index].1 && self.world.peers[index].status() != Status::Leaving
            });
            let event = match watcher {
                Some(index) => self.swap_role(index),
                None => {
                    self.start(MAX_PEERS + self.wishes.len(), true);
                    "one more comes to play".to_owned()
                }
            };
            (self.narrate)(event);
        }
        (self.narrate)(format!("{}calm", self.world.describe()));
    }
}
