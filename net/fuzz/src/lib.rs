//! What the fuzz targets for states and content share.

use std::sync::LazyLock;

use crumple_assets::{DEFAULT_ARENA, DEFAULT_VEHICLE, load_arena, load_vehicle};
use crumple_net::{BlobHash, Derby, Game, Seat, SeatChange, TickInputs};
use crumple_sim::{Content, Mode, Setup, State};

pub static CONTENT: LazyLock<Content> = LazyLock::new(|| {
    let mut content = Content::new(load_arena(DEFAULT_ARENA).unwrap());
    content
        .add_vehicle(load_vehicle(DEFAULT_VEHICLE).unwrap())
        .unwrap();
    content
});

/// Three bots, ten seconds into a match.
pub static STATE: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let vehicle = CONTENT.vehicles()[0].to_bytes();
    let changes = (0..3).flat_map(|seat| [taken(seat, vehicle), SeatChange::Left(Seat(seat))]);
    let mut inputs = TickInputs::new(changes.collect(), Vec::new());
    let mut state = State::new(&CONTENT, &Setup::new(Mode::Deathmatch));
    for _ in 0..600 {
        Derby.step(&CONTENT, &mut state, &std::mem::take(&mut inputs));
    }
    state.to_bytes()
});

/// Random bytes never get far into a large format, so the fuzzer's bytes are edits to a sound sample:
/// two bytes of position and a new value each.
pub fn patched(sample: &[u8], patch: &[u8]) -> Vec<u8> {
    let mut bytes = sample.to_vec();
    for &[low, high, value] in patch.as_chunks().0 {
        bytes[usize::from(u16::from_le_bytes([low, high])) % sample.len()] = value;
    }
    bytes
}

fn taken(seat: u8, vehicle: &[u8]) -> SeatChange {
    SeatChange::Taken {
        seat: Seat(seat),
        name: "Ann".to_owned(),
        vehicle: BlobHash::of(vehicle),
    }
}

/// Whatever was accepted must be safe to play.
pub fn step_a_while(content: &Content, mut state: State, changes: Vec<SeatChange>) {
    let mut inputs = TickInputs::new(changes, vec![(Seat(0), [127, 60, 0, 0])]);
    for _ in 0..5 {
        Derby.step(content, &mut state, &inputs);
        inputs.changes.clear();
    }
}

pub fn drive(content: &Content, vehicle: &[u8]) {
    step_a_while(
        content,
        State::new(content, &Setup::new(Mode::Deathmatch)),
        vec![taken(0, vehicle)],
    );
}
