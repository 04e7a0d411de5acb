//! One peer of the simulator.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::time::Duration;

use crumple_net::memory::NodeId;
use crumple_net::{
    Config, ControlBytes, DesyncReport, NewMatch, Notice, Output, Seat, Session, Stats, Status,
    Tick, TickInputs,
};

use super::{Rig, Tampered};

/// Is shown all that a peer puts out.
type Witness<R> = Box<dyn FnMut(&Output<Tampered<R>>)>;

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
    /// Set this to follow its outputs.
    pub witness: Option<Witness<R>>,
    /// How often it has taken a seat.
    pub stints: u32,
    held: ControlBytes,
    updates: u32,
    pub(super) wakes_at: Duration,
}

impl<R: Rig> Peer<R> {
    pub(super) fn new(
        game: Tampered<R>,
        config: Config,
        new_match: NewMatch<R::State>,
        node: NodeId,
        wakes_at: Duration,
    ) -> Self {
        Self {
            name: config.name.clone(),
            node,
            corrupt_at: Rc::clone(&game.corrupt_at),
            session: Some(
                Session::new(game, config, new_match).expect("the rig's content is sound"),
            ),
            clock_rate: 1.0,
            driver: None,
            checksums: BTreeMap::new(),
            inputs: BTreeMap::new(),
            notices: Vec::new(),
            desyncs: Vec::new(),
            witness: None,
            stints: 0,
            held: ControlBytes::default(),
            updates: 0,
            wakes_at,
        }
    }

    /// Its seat, while it is playing.
    pub fn seat(&self) -> Option<Seat> {
        self.session.as_ref()?.seat()
    }

    /// A seat's controls in each of its final ticks that has them.
    pub fn controls_of(&self, seat: Seat) -> impl Iterator<Item = ControlBytes> {
        let controls = self
            .inputs
            .values()
            .flat_map(|(inputs, _)| &inputs.controls);
        controls
            .filter(move |controls| controls.0 == seat)
            .map(|controls| controls.1)
    }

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

    pub(super) fn next_controls(&mut self, rng: &mut fastrand::Rng) -> ControlBytes {
        self.updates += 1;
        if rng.u8(..12) == 0 {
            self.held = [rng.i8(-40..).cast_unsigned(), rng.u8(..), 0, 0];
        }
        self.driver.map_or(self.held, |driver| driver(self.updates))
    }
}
