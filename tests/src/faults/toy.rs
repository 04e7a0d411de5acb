//! A game that costs almost nothing to step, and in which every input ever given shows in the checksum.

use std::collections::BTreeSet;

use crumple_net::{BlobHash, ControlBytes, Game, NewMatch, Seat, SeatChange, Tick, TickInputs};
use serde::{Deserialize, Serialize};

use super::Rig;

const SEATS: u8 = 24;

/// The toy game. Its sizes let a test make transfers long.
#[derive(Clone, Debug, Default)]
pub struct Toy {
    /// Bytes that do not compress, added to the arena and to each vehicle.
    pub content_padding: usize,
    /// The same for each snapshot.
    pub snapshot_padding: usize,
    /// This copy of the game accepts no vehicle whose name has this in it.
    pub banned_vehicle: Option<&'static str>,
    /// Peers may lie, so inputs that make no sense are no fault of the session's.
    pub expects_lies: bool,
    /// Is applied to each state that this copy encodes.
    pub garble: Option<fn(&mut Vec<u8>)>,
    /// It is not deterministic at all.
    pub is_erratic: bool,
}

/// The toy game's state.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ToyState {
    /// Steps so far.
    pub tick: Tick,
    /// A hash of every input so far.
    pub history: u64,
    /// Each seat that has been taken, and whether its player is there.
    pub seats: Vec<(Seat, bool)>,
}

fn mix(hash: u64, value: u64) -> u64 {
    (hash ^ value)
        .wrapping_add(1)
        .wrapping_mul(0x9e37_79b9_7f4a_7c15)
        .rotate_left(29)
}

fn padded(text: &str, padding: usize) -> Vec<u8> {
    let mut rng = fastrand::Rng::with_seed(text.len() as u64);
    text.bytes()
        .chain([b'\n'])
        .chain(std::iter::repeat_with(|| rng.u8(..)).take(padding))
        .collect()
}

fn unpadded(bytes: &[u8]) -> Result<&str, String> {
    let line = bytes
        .split(|&byte| byte == b'\n')
        .next()
        .unwrap_or_default();
    std::str::from_utf8(line).map_err(|error| error.to_string())
}

impl ToyState {
    /// Returns whether the change made sense.
    fn apply(&mut self, vehicles: &BTreeSet<BlobHash>, change: &SeatChange) -> bool {
        let (seat, was, is_present) = match change {
            SeatChange::Taken {
                seat,
                name,
                vehicle,
            } => {
                assert!(
                    vehicles.contains(vehicle),
                    "a player was seated before their vehicle was loaded"
                );
                self.history = name.bytes().map(u64::from).fold(self.history, mix);
                (*seat, None, true)
            }
            SeatChange::Left(seat) => (*seat, Some(true), false),
            SeatChange::Returned(seat) => (*seat, Some(false), true),
            _ => return false,
        };
        let index = self.seats.iter().position(|taken| taken.0 == seat);
        let old = index.map(|index| self.seats.remove(index).1);
        self.seats.push((seat, is_present));
        self.seats.sort_unstable();
        // A newcomer may also take over from an absent player.
        old == was || (was, old) == (None, Some(false))
    }

    /// The seats whose players are there.
    pub fn players(&self) -> impl Iterator<Item = Seat> {
        self.seats.iter().filter(|seat| seat.1).map(|seat| seat.0)
    }
}

impl Game for Toy {
    type Content = BTreeSet<BlobHash>;
    type State = ToyState;
    type Controls = ControlBytes;

    fn version(&self) -> u32 {
        1
    }

    fn load_arena(&self, bytes: &[u8]) -> Result<Self::Content, String> {
        (unpadded(bytes)? == "arena")
            .then(BTreeSet::new)
            .ok_or_else(|| "not an arena".to_owned())
    }

    fn add_vehicle(&self, content: &mut Self::Content, bytes: &[u8]) -> Result<(), String> {
        let name = unpadded(bytes)?;
        if !name.starts_with("vehicle")
            || self
                .banned_vehicle
                .is_some_and(|banned| name.contains(banned))
        {
            return Err("not a vehicle".to_owned());
        }
        content.insert(BlobHash::of(bytes));
        Ok(())
    }

    /// Unlike a real game, this one panics at inputs that make no sense, as a session must send none.
    fn step(&self, content: &Self::Content, state: &mut ToyState, inputs: &TickInputs) {
        let changes_fit = inputs
            .changes
            .iter()
            .all(|change| state.apply(content, change));
        let controls_fit = state
            .players()
            .eq(inputs.controls.iter().map(|controls| controls.0));
        assert!(
            self.expects_lies || (changes_fit && controls_fit),
            "{inputs:?} do not fit {state:?}"
        );
        for &(seat, controls) in &inputs.controls {
            state.history = mix(
                state.history,
                u64::from(seat.0) << 32 | u64::from(u32::from_le_bytes(controls)),
            );
        }
        if self.is_erratic {
            state.history = fastrand::u64(..);
        }
        state.tick += 1;
    }

    fn checksum(&self, state: &ToyState) -> u64 {
        let seats = state
            .seats
            .iter()
            .map(|&(seat, is_present)| u64::from(seat.0) << 1 | u64::from(is_present));
        seats.fold(mix(state.history, state.tick.into()), mix)
    }

    fn encode_state(&self, state: &ToyState) -> Vec<u8> {
        let text = serde_json::to_string(state).expect("the state is plain data");
        let mut bytes = padded(&text, self.snapshot_padding);
        self.garble.inspect(|garble| garble(&mut bytes));
        bytes
    }

    fn decode_state(&self, _content: &Self::Content, bytes: &[u8]) -> Result<ToyState, String> {
        serde_json::from_str(unpadded(bytes)?).map_err(|error| error.to_string())
    }

    fn free_seats(&self, state: &ToyState) -> Vec<Seat> {
        (0..SEATS)
            .map(Seat)
            .filter(|&seat| state.seats.iter().all(|taken| taken.0 != seat))
            .collect()
    }

    fn encode_controls(&self, controls: ControlBytes) -> ControlBytes {
        controls
    }

    /// The last byte is buttons.
    fn latch(&self, unused: ControlBytes, [a, b, c, buttons]: ControlBytes) -> ControlBytes {
        [a, b, c, buttons | unused[3]]
    }
}

impl Rig for Toy {
    fn new_match(&self) -> NewMatch<ToyState> {
        let arena = padded("arena", self.content_padding);
        NewMatch::new(arena, Vec::new(), ToyState::default())
    }

    fn vehicle(&self, number: usize) -> Vec<u8> {
        padded(&format!("vehicle {number}"), self.content_padding)
    }

    fn controls(&self, bytes: ControlBytes) -> ControlBytes {
        bytes
    }

    fn tick(&self, state: &ToyState) -> Tick {
        state.tick
    }

    fn corrupt(&self, _content: &Self::Content, state: &mut ToyState) {
        state.history ^= 1;
    }
}
