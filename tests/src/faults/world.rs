//! A room of peers in virtual time. Whatever must never happen in it panics.

use std::time::Duration;

use crumple_net::memory::{Conditions, Network};
use crumple_net::{Config, FinalTick, Identity, NewMatch, Output, Status};

use super::referee::Referee;
use super::tap::{Tap, Tapped};
use super::{Peer, Rig, Tampered};

/// A duration in seconds.
pub const fn seconds(count: u64) -> Duration {
    Duration::from_secs(count)
}

/// A duration in milliseconds.
pub const fn millis(count: u64) -> Duration {
    Duration::from_millis(count)
}

/// A fair connection over the internet: a round trip of 100 ms, and 2% loss.
pub const INTERNET: Conditions = Conditions {
    latency: millis(50),
    jitter: millis(4),
    loss: 0.02,
    duplication: 0.0,
    reordering: 0.0,
};

/// The peers, their network and the time.
pub struct World<R: Rig> {
    /// The game that peers added from now on will run.
    pub rig: R,
    /// The match that such a peer would create.
    pub new_match: NewMatch<R::State>,
    /// Added to the game's version for peers added from now on.
    pub version_offset: u32,
    /// The network.
    pub network: Network,
    /// Everyone who was ever added, dead or alive.
    pub peers: Vec<Peer<R>>,
    /// True time.
    pub now: Duration,
    /// Sees every message that a peer sends, and may change it.
    pub tap: Option<Tap>,
    pub(super) referee: Option<Referee<R>>,
    rng: fastrand::Rng,
}

impl<R: Rig> World<R> {
    /// An empty room.
    pub fn new(rig: R, conditions: Conditions, seed: u64) -> Self {
        let mut rng = fastrand::Rng::with_seed(seed);
        let network = Network::new(conditions, rng.u64(..));
        let referee = Some(Referee::new(rig.clone()));
        Self {
            new_match: rig.new_match(),
            rig,
            version_offset: 0,
            network,
            peers: Vec::new(),
            now: Duration::ZERO,
            tap: None,
            referee,
            rng,
        }
    }

    /// A room in which this many players, numbered from 0, have just begun a match together.
    pub fn playing(rig: R, conditions: Conditions, seed: u64, players: usize) -> Self {
        let mut world = Self::new(rig, conditions, seed);
        for number in 0..players {
            world.add_with(number, |config| config.players = players);
        }
        world.run_until(seconds(20), |world| {
            world
                .peers
                .iter()
                .all(|peer| peer.status() == Status::Playing)
        });
        world
    }

    /// Stops checking and recording ticks, which takes ever more memory.
    pub fn stop_recording(&mut self) {
        self.referee = None;
    }

    /// Starts a player. The number picks its name, key and vehicle. Returns its place in `peers`.
    pub fn add(&mut self, number: usize) -> usize {
        self.add_with(number, |_| {})
    }

    /// Starts a spectator.
    pub fn add_spectator(&mut self, number: usize) -> usize {
        self.add_with(number, |config| config.spectate = true)
    }

    /// Starts a peer with changes to its configuration.
    pub fn add_with(&mut self, number: usize, change: impl FnOnce(&mut Config)) -> usize {
        let identity = Identity::from_bytes([number as u8; 32]);
        let entropy = std::array::from_fn(|_| self.rng.u8(..));
        let mut config = Config::with_entropy(
            identity,
            &format!("p{number}"),
            self.rig.vehicle(number),
            entropy,
        );
        change(&mut config);
        let game = Tampered {
            rig: self.rig.clone(),
            version_offset: self.version_offset,
            corrupt_at: Default::default(),
        };
        let wakes_at = self.now + Duration::from_micros(self.rng.u64(..16_000));
        self.peers.push(Peer::new(
            game,
            config,
            self.new_match.clone(),
            self.network.add_node(),
            wakes_at,
        ));
        self.create_match_if_alone();
        self.peers.len() - 1
    }

    /// What signalling does for a peer that finds itself alone in the room.
    fn create_match_if_alone(&mut self) {
        if let [only] = self.alive()[..] {
            self.peers[only].session().create_match();
        }
    }

    /// The places of the peers that are running or suspended.
    pub fn alive(&self) -> Vec<usize> {
        (0..self.peers.len())
            .filter(|&index| self.peers[index].session.is_some())
            .collect()
    }

    /// Ends a peer without a word.
    pub fn kill(&mut self, index: usize) {
        self.peers[index].session = None;
        self.network.remove_node(self.peers[index].node);
        self.create_match_if_alone();
    }

    /// Stops a peer's loop for a while. Zero wakes it.
    pub fn suspend(&mut self, index: usize, duration: Duration) {
        self.peers[index].wakes_at = self.now + duration;
    }

    /// Blocks every link between the two groups, both ways.
    pub fn separate(&mut self, left: &[usize], right: &[usize]) {
        for (&a, &b) in left.iter().flat_map(|a| right.iter().map(move |b| (a, b))) {
            self.network.block(self.peers[a].node, self.peers[b].node);
            self.network.block(self.peers[b].node, self.peers[a].node);
        }
    }

    /// Lets time pass.
    pub fn run_for(&mut self, duration: Duration) {
        let end = self.now + duration;
        while self.update_next(end) {}
    }

    /// Lets time pass until the condition holds, and returns how long that took.
    #[track_caller]
    pub fn run_until(
        &mut self,
        limit: Duration,
        mut is_done: impl FnMut(&Self) -> bool,
    ) -> Duration {
        let began_at = self.now;
        while !is_done(self) {
            assert!(
                self.update_next(began_at + limit),
                "still waiting after {limit:?}:\n{}",
                self.describe()
            );
        }
        self.now - began_at
    }

    /// A line for each live peer.
    pub fn describe(&self) -> String {
        let line = |index: usize| {
            let peer = &self.peers[index];
            let seat = peer.seat().map(|seat| seat.0);
            format!(
                "  {index} ({}): seat {seat:?}, tick {}, {}\n",
                peer.name,
                peer.stats().final_tick,
                peer.status()
            )
        };
        self.alive().into_iter().map(line).collect()
    }

    /// Updates the peer whose turn is next, unless that is after `end`.
    fn update_next(&mut self, end: Duration) -> bool {
        let running = self
            .peers
            .iter()
            .enumerate()
            .filter(|(_, peer)| peer.session.is_some() && peer.wakes_at <= end);
        let Some((index, _)) = running.min_by_key(|(_, peer)| peer.wakes_at) else {
            self.now = end;
            return false;
        };
        let peer = &mut self.peers[index];
        self.now = peer.wakes_at;
        let controls = self.rig.controls(peer.next_controls(&mut self.rng));
        let (node, clock_rate) = (peer.node, peer.clock_rate);
        let session = peer.session();
        let had_seat = session.seat().is_some();
        let mut transport = Tapped {
            inner: self.network.endpoint(node, self.now),
            sender: index,
            tap: &mut self.tap,
        };
        let outputs = session.update(self.now.mul_f64(clock_rate), controls, &mut transport);
        let (wakes_at, has_seat) = (
            session.next_update_at().div_f64(clock_rate),
            session.seat().is_some(),
        );
        // A real thread wakes a little late.
        peer.wakes_at = wakes_at.max(self.now) + Duration::from_micros(self.rng.u64(1..500));
        peer.stints += u32::from(has_seat && !had_seat);
        outputs
            .into_iter()
            .for_each(|output| self.record(index, output));
        if self.peers[index].status() == Status::Finished {
            self.kill(index);
        }
        true
    }

    fn record(&mut self, index: usize, output: Output<Tampered<R>>) {
        let peer = &mut self.peers[index];
        peer.witness.iter_mut().for_each(|witness| witness(&output));
        match output {
            _ if self.referee.is_none() => {}
            Output::Final(kept) => self.record_final(index, kept),
            Output::Rewind { keep_through } => {
                peer.checksums.retain(|&tick, _| Some(tick) <= keep_through)
            }
            Output::Desync(report) => peer.desyncs.push(*report),
            Output::Notice(notice) => peer.notices.push(notice),
            _ => {}
        }
    }

    fn record_final(&mut self, index: usize, kept: FinalTick<Tampered<R>>) {
        let last = self.peers[index]
            .checksums
            .last_key_value()
            .map(|(&tick, &checksum)| (tick, checksum));
        assert!(
            last.is_none_or(|last| last.0 < kept.tick),
            "peer {index} put out tick {} twice",
            kept.tick
        );
        let before = last
            .filter(|last| last.0 + 1 == kept.tick)
            .map(|last| last.1);
        let is_sound = self
            .peers
            .iter()
            .all(|peer| peer.corrupt_at.get().is_none());
        if let Some(referee) = self.referee.as_mut().filter(|_| is_sound) {
            let holds_name = |peer: &Peer<R>, name: &str| peer.name == name && peer.stints > 0;
            let stint_of = |name: &str| {
                self.peers
                    .iter()
                    .rposition(|peer| holds_name(peer, name))
                    .map(|at| (at, self.peers[at].stints))
            };
            referee.check(&kept, before, stint_of);
        }
        let peer = &mut self.peers[index];
        peer.checksums.insert(kept.tick, kept.checksum);
        peer.inputs.extend(
            kept.inputs
                .map(|inputs| (kept.tick, (inputs, kept.age_ticks))),
        );
    }
}
