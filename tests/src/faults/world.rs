//! A room of peers in virtual time. Whatever must never happen in it panics.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::time::Duration;

use crumple_net::memory::{Conditions, Network, NodeId};
use crumple_net::{
    Config, ControlBytes, DesyncReport, FinalTick, Identity, Notice, Output, Session, Stats,
    Status, TICKS_PER_SECOND, Tick, TickInputs,
};

use super::referee::Referee;
use super::{Rig, Tampered};

/// A duration in seconds.
pub const fn seconds(count: u64) -> Duration {
    Duration::from_secs(count)
}

/// A duration in milliseconds.
pub const fn millis(count: u64) -> Duration {
    Duration::from_millis(count)
}

/// One run of the game on one machine, and all that it has put out.
pub struct Peer<R: Rig> {
    /// Its name, which also picks its key.
    pub name: String,
    /// Its place on the network.
    pub node: NodeId,
    /// `None` once it is killed or has left.
    pub session: Option<Session<Tampered<R>>>,
    /// Set this to make it get one tick wrong.
    pub corrupt_at: Rc<Cell<Option<Tick>>>,
    /// How fast its clock runs: 1 is true. Set it before time passes.
    pub clock_rate: f64,
    /// Its controls for each update, by number. By default it holds random ones for a while each.
    pub driver: Option<fn(u32) -> ControlBytes>,
    /// What its checksum file would hold.
    pub checksums: BTreeMap<Tick, u64>,
    /// The inputs that led to those ticks, and how old each tick was when it was put out.
    pub inputs: BTreeMap<Tick, (TickInputs, Tick)>,
    /// Its news.
    pub notices: Vec<Notice>,
    /// Its desync reports.
    pub desyncs: Vec<DesyncReport<Tampered<R>>>,
    /// How often it has taken a seat.
    pub stints: u32,
    held: ControlBytes,
    updates: u32,
    wakes_at: Duration,
}

impl<R: Rig> Peer<R> {
    /// Its session, which must still be running.
    pub fn session(&mut self) -> &mut Session<Tampered<R>> {
        self.session.as_mut().expect("the peer is alive")
    }

    /// Its status. A dead peer is finished.
    pub fn status(&self) -> Status {
        self.session
            .as_ref()
            .map_or(Status::Finished, Session::status)
    }

    /// Its counters. It must still be running.
    pub fn stats(&self) -> &Stats {
        self.session.as_ref().expect("the peer is alive").stats()
    }

    fn next_controls(&mut self, rng: &mut fastrand::Rng) -> ControlBytes {
        self.updates += 1;
        if rng.u8(..12) == 0 {
            self.held = [rng.i8(-40..).cast_unsigned(), rng.u8(..), 0, 0];
        }
        self.driver.map_or(self.held, |driver| driver(self.updates))
    }
}

/// The peers, their network and the time.
pub struct World<R: Rig> {
    /// The game that peers added from now on will run.
    pub rig: R,
    /// Added to the game's version for peers added from now on.
    pub version_offset: u32,
    /// The network.
    pub network: Network,
    /// Everyone who was ever added, dead or alive.
    pub peers: Vec<Peer<R>>,
    /// True time.
    pub now: Duration,
    referee: Option<Referee<R>>,
    rng: fastrand::Rng,
}

impl<R: Rig> World<R> {
    /// An empty room.
    pub fn new(rig: R, conditions: Conditions, seed: u64) -> Self {
        let mut rng = fastrand::Rng::with_seed(seed);
        let network = Network::new(conditions, rng.u64(..));
        let referee = Some(Referee::new(rig.clone()));
        Self {
            rig,
            version_offset: 0,
            network,
            peers: Vec::new(),
            now: Duration::ZERO,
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
        let name = config.name.clone();
        let game = Tampered {
            rig: self.rig.clone(),
            version_offset: self.version_offset,
            corrupt_at: Rc::default(),
        };
        let corrupt_at = Rc::clone(&game.corrupt_at);
        let session =
            Session::new(game, config, self.rig.new_match()).expect("the rig's content is sound");
        self.peers.push(Peer {
            name,
            node: self.network.add_node(),
            session: Some(session),
            corrupt_at,
            clock_rate: 1.0,
            driver: None,
            checksums: BTreeMap::new(),
            inputs: BTreeMap::new(),
            notices: Vec::new(),
            desyncs: Vec::new(),
            stints: 0,
            held: ControlBytes::default(),
            updates: 0,
            wakes_at: self.now + Duration::from_micros(self.rng.u64(..16_000)),
        });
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
            let seat = peer
                .session
                .as_ref()
                .and_then(Session::seat)
                .map(|seat| seat.0);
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
        let outputs = session.update(
            self.now.mul_f64(clock_rate),
            controls,
            &mut self.network.endpoint(node, self.now),
        );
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

    /// Waits until [`World::is_one_match`] has held for a second of play, and checks that all files
    /// agree. Returns how long it took to hold.
    #[track_caller]
    pub fn expect_one_match(&mut self, limit: Duration, players: &[usize]) -> Duration {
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
        self.assert_files_agree(&self.alive());
        held_since.map_or(limit, |(since, _)| since - began_at)
    }

    /// Checks that these peers' checksum files are the same wherever they overlap.
    #[track_caller]
    pub fn assert_files_agree(&self, indices: &[usize]) {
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
