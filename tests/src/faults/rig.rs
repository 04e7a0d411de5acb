//! What the simulator needs of a game beyond what a session does.

use std::cell::Cell;
use std::rc::Rc;

use crumple_net::{ControlBytes, Game, NewMatch, Seat, Tick, TickInputs};

/// A game that the simulator can set up, drive and damage.
pub trait Rig: Game + Clone {
    /// The match that a creator starts.
    fn new_match(&self) -> NewMatch<Self::State>;

    /// The match that one seed of the fault simulator plays.
    fn match_for_seed(&self, _seed: u64) -> NewMatch<Self::State> {
        self.new_match()
    }

    /// The vehicle of the peer with this number.
    fn vehicle(&self, number: usize) -> Vec<u8>;

    /// Controls from their bytes.
    fn controls(&self, bytes: ControlBytes) -> Self::Controls;

    /// The state's tick.
    fn tick(&self, state: &Self::State) -> Tick;

    /// Changes a state, as a machine with a fault would.
    fn corrupt(&self, content: &Self::Content, state: &mut Self::State);
}

/// One peer's copy of a game, which a test can make go wrong.
#[derive(Clone)]
pub struct Tampered<R> {
    /// The sound game.
    pub rig: R,
    /// Added to its version.
    pub version_offset: u32,
    /// The tick that this copy gets wrong, however often it runs it.
    pub corrupt_at: Rc<Cell<Option<Tick>>>,
}

impl<R: Rig> Game for Tampered<R> {
    type Content = R::Content;
    type State = R::State;
    type Controls = R::Controls;

    fn version(&self) -> u32 {
        self.rig.version() + self.version_offset
    }

    fn step(&self, content: &R::Content, state: &mut R::State, inputs: &TickInputs) {
        self.rig.step(content, state, inputs);
        if self.corrupt_at.get() == Some(self.rig.tick(state)) {
            self.rig.corrupt(content, state);
        }
    }

    fn load_arena(&self, bytes: &[u8]) -> Result<R::Content, String> {
        self.rig.load_arena(bytes)
    }

    fn add_vehicle(&self, content: &mut R::Content, bytes: &[u8]) -> Result<(), String> {
        self.rig.add_vehicle(content, bytes)
    }

    fn checksum(&self, state: &R::State) -> u64 {
        self.rig.checksum(state)
    }

    fn is_over(&self, state: &R::State) -> bool {
        self.rig.is_over(state)
    }

    fn encode_state(&self, state: &R::State) -> Vec<u8> {
        self.rig.encode_state(state)
    }

    fn decode_state(&self, content: &R::Content, bytes: &[u8]) -> Result<R::State, String> {
        self.rig.decode_state(content, bytes)
    }

    fn free_seats(&self, state: &R::State) -> Vec<Seat> {
        self.rig.free_seats(state)
    }

    fn encode_controls(&self, controls: R::Controls) -> ControlBytes {
        self.rig.encode_controls(controls)
    }

    fn latch(&self, unused: R::Controls, newer: R::Controls) -> R::Controls {
        self.rig.latch(unused, newer)
    }
}
