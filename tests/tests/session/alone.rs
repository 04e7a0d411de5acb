//! A session with no network, and the sync test.

use std::rc::Rc;
use std::time::Duration;

use crumple_net::{
    Config, ConfigError, Identity, Offline, Output, PREDICTION_WINDOW_TICKS, Seat, Session, Status,
    SyncMismatch, SyncTest, TickInputs,
};
use crumple_tests::faults::{Rig, Tampered, Toy, ToyState, millis};

fn config() -> Config {
    Config::new(
        Identity::generate().unwrap(),
        "Ann",
        Toy::default().vehicle(0),
    )
    .unwrap()
}

fn start(config: Config) -> Result<Session<Toy>, ConfigError> {
    let mut session = Session::new(Toy::default(), config, Toy::default().new_match())?;
    session.create_match();
    Ok(session)
}

#[test]
fn alone_every_tick_is_final_at_once_and_none_comes_after_the_last() {
    let mut config = config();
    config.stop_at = Some(100);
    let mut session = start(config).unwrap();
    let (mut now, mut finals) = (Duration::from_secs(1000), Vec::new());
    while session.status() != Status::Finished {
        for output in session.update(now, [7, 0, 0, 0], &mut Offline) {
            if let Output::Final(kept) = output {
                finals.push((kept.tick, kept.inputs.map(|inputs| inputs.controls)));
            }
        }
        assert_eq!(
            session.latest().map(|shown| shown.tick),
            Some(session.stats().final_tick)
        );
        now = session.next_update_at();
    }
    let expected = (0..=100).map(|tick| (tick, (tick > 0).then(|| vec![(Seat(0), [7, 0, 0, 0])])));
    assert!(finals.into_iter().eq(expected));
    assert_eq!(
        (session.stats().rollbacks, session.stats().sent_packets),
        (0, 0)
    );
}

#[test]
fn a_button_tapped_between_two_ticks_reaches_exactly_one() {
    let mut session = start(config()).unwrap();
    let mut presses = 0;
    for ms in 0..200 {
        for output in session.update(millis(ms), [0, 0, 0, u8::from(ms == 40)], &mut Offline) {
            if let Output::Final(kept) = output {
                presses += kept.inputs.map_or(0, |inputs| inputs.controls[0].1[3]);
            }
        }
    }
    assert_eq!(presses, 1);
}

#[test]
fn a_bad_configuration_is_refused_by_cause() {
    let error = |change: fn(&mut Config)| {
        let mut config = config();
        change(&mut config);
        start(config)
            .err()
            .map(|error| error.to_string())
            .unwrap_or_default()
    };
    assert_eq!(
        error(|config| config.players = 9),
        "a match takes 1 to 8 players, not 9"
    );
    assert_eq!(
        error(|config| config.vehicle = b"boat".to_vec()),
        "the match's content is unusable: not a vehicle"
    );
    assert!(error(|config| config.vehicle.resize(9 << 20, 0)).contains("over the limit"));
}

/// Steps under the sync test. The game gets `bad_tick` wrong on its first run, or on every later one.
fn sync_test(bad_tick: Option<u32>, is_first_run_bad: bool) -> Result<ToyState, SyncMismatch> {
    let game = Tampered {
        rig: Toy::default(),
        version_offset: 0,
        corrupt_at: Rc::default(),
    };
    let corrupt_at = Rc::clone(&game.corrupt_at);
    let mut test = SyncTest::new(game, ToyState::default());
    for tick in 1..=100 {
        corrupt_at.set(bad_tick.filter(|&bad| (bad == tick) == is_first_run_bad));
        test.step(&Default::default(), TickInputs::default())?;
    }
    Ok(test.state().clone())
}

#[test]
fn the_sync_test_passes_a_sound_game_at_a_window_of_at_least_12() {
    const { assert!(PREDICTION_WINDOW_TICKS >= 12) };
    assert_eq!(
        sync_test(None, false),
        Ok(ToyState {
            tick: 100,
            ..ToyState::default()
        })
    );
}

#[test]
fn the_sync_test_names_the_tick_that_differs() {
    assert_eq!(sync_test(Some(50), true).unwrap_err().tick, 50);
    assert_eq!(sync_test(Some(50), false).unwrap_err().tick, 50);
}
