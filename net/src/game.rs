//! What a session needs from the game that it runs.

use serde::{Deserialize, Serialize};

/// A count of steps of 1/60 s. Tick N is the state after N steps, and the input at tick N drives the
/// step to N + 1.
pub type Tick = u32;

/// Ticks from peers and from files stay below this (207 days), so sums of them cannot overflow.
pub(crate) const MAX_TICK: Tick = 1 << 30;

/// Steps in one second.
pub const TICKS_PER_SECOND: Tick = crumple_sim::TICKS_PER_SECOND;

/// How many ticks a player may run ahead of the inputs that it holds.
pub const PREDICTION_WINDOW_TICKS: Tick = 16;

/// One seat's controls for one tick, as they travel. All zeros must do nothing.
pub type ControlBytes = [u8; 4];

/// A place in the match, with its car and score. Players and bots hold seats; spectators do not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Seat(pub u8);

/// The name of an arena, a vehicle or a snapshot: the BLAKE3 hash of its bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct BlobHash(pub [u8; 32]);

impl BlobHash {
    /// The name of these bytes.
    pub fn of(bytes: &[u8]) -> Self {
        Self(*blake3::hash(bytes).as_bytes())
    }
}

/// A change in who drives a seat.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum SeatChange {
    /// A new player takes a free seat.
    Taken {
        /// The seat.
        seat: Seat,
        /// The player's name, unlike that of any other player.
        name: String,
        /// The player's vehicle, which is in the content by now.
        vehicle: BlobHash,
    },
    /// The seat's player is gone, and a bot drives meanwhile.
    Left(Seat),
    /// The seat's player is back.
    Returned(Seat),
}

/// Everything that drives one step.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TickInputs {
    /// Changes to apply before the step.
    pub changes: Vec<SeatChange>,
    /// The controls of each player, in seat order.
    pub controls: Vec<(Seat, ControlBytes)>,
}

impl TickInputs {
    /// A step that applies `changes`, and is then driven by `controls`.
    pub fn new(changes: Vec<SeatChange>, controls: Vec<(Seat, ControlBytes)>) -> Self {
        Self { changes, controls }
    }
}

/// A deterministic game: the same content, state and inputs give the same next state everywhere.
///
/// Whatever a method is handed as bytes may come from a stranger. An error is a sentence for the player.
pub trait Game {
    /// What never changes in a match: an arena, and a set of vehicles that only grows. Adding a vehicle
    /// must not change how any state steps.
    type Content: Clone;
    /// Everything that changes. It is copied once for every step, mostly with `clone_from`.
    type State: Clone;
    /// What a player holds down.
    type Controls: Copy;

    /// Peers play together only if this is equal.
    fn version(&self) -> u32;

    /// Makes content that has this arena and no vehicle yet.
    fn load_arena(&self, bytes: &[u8]) -> Result<Self::Content, String>;

    /// Adds a vehicle, which [`SeatChange::Taken`] then names by the hash of these bytes.
    fn add_vehicle(&self, content: &mut Self::Content, bytes: &[u8]) -> Result<(), String>;

    /// Advances the state by one tick. Any control bytes at all must be harmless.
    fn step(&self, content: &Self::Content, state: &mut Self::State, inputs: &TickInputs);

    /// A hash of the whole state.
    fn checksum(&self, state: &Self::State) -> u64;

    /// Whether the round has its result, which the players then sign.
    fn is_over(&self, _state: &Self::State) -> bool {
        false
    }

    /// The whole state as bytes. The session compresses them.
    fn encode_state(&self, state: &Self::State) -> Vec<u8>;

    /// The reverse of [`Game::encode_state`], refusing any state that is unsafe to step.
    fn decode_state(&self, content: &Self::Content, bytes: &[u8]) -> Result<Self::State, String>;

    /// The seats, below 32, that a new player could take, best first. The session itself passes over
    /// those of absent players, until no other is left.
    fn free_seats(&self, state: &Self::State) -> Vec<Seat>;

    /// The controls as they travel.
    fn encode_controls(&self, controls: Self::Controls) -> ControlBytes;

    /// Returns `newer`, plus any button press in `unused`, which no tick was there to take.
    fn latch(&self, unused: Self::Controls, newer: Self::Controls) -> Self::Controls;
}
