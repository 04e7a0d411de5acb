//! The same inputs give the same bits, through clones and snapshots, and any difference shows.

use crumple_assets::stock_vehicles;
use crumple_sim::view::Frame;
use crumple_sim::{Arena, Content, DataError, Mode, PartPhase, State, Vehicle};

use crate::lab::*;

/// A brawl with every stock vehicle, far enough in to have all kinds of damage.
fn brawl() -> (Content, State) {
    let (content, mut state) = bot_match(
        Mode::Deathmatch,
        7,
        10,
        &stock_vehicles().collect::<Vec<_>>(),
    );
    let has_everything = |frame: &Frame| {
        !frame.loose.is_empty()
            && frame.cars.iter().any(|car| car.towed_by.is_some())
            && frame
                .cars
                .iter()
                .flat_map(|car| &car.parts)
                .any(|part| part.phase == PartPhase::Swinging)
    };
    while !has_everything(&Frame::new(&content, &state)) {
        assert!(state.tick() < 20_000, "nothing came off");
        advance(&content, &mut state, 10);
    }
    (content, state)
}

#[test]
fn a_state_restored_at_every_tick_continues_identically() {
    let (content, mut state) = brawl();
    let mut restored = state.clone();
    for _ in 0..400 {
        restored = State::from_bytes(&content, &restored.to_bytes()).unwrap();
        assert_eq!(
            advance(&content, &mut restored, 1),
            advance(&content, &mut state, 1)
        );
        assert_eq!(
            restored.checksum(),
            state.checksum(),
            "tick {}",
            state.tick()
        );
    }
    assert_eq!(restored.to_bytes(), state.to_bytes());
}

#[test]
fn a_saved_state_is_untouched_by_later_steps() {
    let (content, mut state) = brawl();
    let (saved, bytes, checksum) = (state.clone(), state.to_bytes(), state.checksum());
    advance(&content, &mut state, 300);
    let later = state.checksum();
    assert!(saved.to_bytes() == bytes && saved.checksum() == checksum && later != checksum);
    state.clone_from(&saved);
    advance(&content, &mut state, 300);
    assert_eq!(state.checksum(), later);
}

#[test]
fn the_order_in_which_vehicles_arrive_changes_nothing() {
    let (content, mut state) = brawl();
    let mut reversed = Content::new(Arena::from_bytes(content.arena().to_bytes()).unwrap());
    for vehicle in content.vehicles().iter().rev() {
        reversed
            .add_vehicle(Vehicle::from_bytes(vehicle.to_bytes()).unwrap())
            .unwrap();
    }
    let mut other = State::from_bytes(&reversed, &state.to_bytes()).unwrap();
    advance(&content, &mut state, 120);
    advance(&reversed, &mut other, 120);
    assert_eq!(state.checksum(), other.checksum());
}

/// Every field is some bytes of the snapshot, so this changes each field in turn.
#[test]
fn a_change_to_any_byte_of_a_snapshot_is_refused_or_changes_the_checksum_and_never_panics() {
    let rammer = "[[car]]; at = [-4, 0]; heading = -90; speed_kmh = 90";
    let scenario = scenario(&format!(
        "[[prop]]; kind = 'crate'; at = [2, 0]; [[car]]; [[car]]; vehicle = 'caravan'; towed_by = 0; {rammer}"
    ));
    let (content, mut state) = (scenario.content(), scenario.start());
    for ticks in [4, 10] {
        advance(content, &mut state, ticks);
        let (bytes, mut accepted) = (state.to_bytes(), 0);
        for index in 0..bytes.len() {
            let mut changed = bytes.clone();
            changed[index] ^= 1 << (index % 8);
            if let Ok(mut other) = State::from_bytes(content, &changed) {
                assert!(
                    other.checksum() != state.checksum() || other.to_bytes() == bytes,
                    "byte {index}"
                );
                advance(content, &mut other, 2);
                Frame::new(content, &other);
                accepted += 1;
            }
        }
        assert!(
            accepted > bytes.len() / 2,
            "only {accepted} of {} changes decoded",
            bytes.len()
        );
    }
}

#[test]
fn a_snapshot_that_is_cut_short_or_of_another_version_or_match_is_refused_by_cause() {
    let (content, state) = bot_match(Mode::Deathmatch, 1, 2, &["sedan"]);
    let mut bytes = state.to_bytes();
    let without_the_vehicle = State::from_bytes(&Content::new(content.arena().clone()), &bytes);
    assert!(matches!(
        without_the_vehicle,
        Err(DataError::Invalid { .. })
    ));
    assert!((0..bytes.len()).all(|cut| matches!(
        State::from_bytes(&content, &bytes[..cut]),
        Err(DataError::Malformed(_))
    )));
    bytes[0] = 99;
    assert_eq!(
        State::from_bytes(&content, &bytes).unwrap_err(),
        DataError::Version { found: 99 }
    );
}

#[test]
fn a_vehicle_with_any_byte_changed_is_refused_or_drives_without_a_panic() {
    let (content, _) = bot_match(Mode::Free, 1, 0, &["sedan"]);
    let (bytes, look) = (
        content.vehicles()[0].to_bytes(),
        crumple_sim::view::Stage::new(&content).models[0].look.len(),
    );
    let mut accepted = 0;
    for index in 0..bytes.len() - look {
        let mut changed = bytes.to_vec();
        changed[index] ^= 1 << (index % 8);
        let Ok(changed) = Vehicle::from_bytes(&changed) else {
            continue;
        };
        let mut content = content.clone();
        let (vehicle, seat, driver) = (
            content.add_vehicle(changed).unwrap(),
            crumple_sim::SeatId(0),
            crumple_sim::Driver::Bot,
        );
        let mut state = State::new(&content, &crumple_sim::Setup::new(Mode::Free));
        state.apply(
            &content,
            &crumple_sim::Command::Seat {
                seat,
                name: String::new(),
                vehicle,
                driver,
            },
        );
        advance(&content, &mut state, 60);
        accepted += 1;
    }
    assert!(accepted > 100);
}
