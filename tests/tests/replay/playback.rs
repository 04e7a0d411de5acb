//! The playback track is small, is true to the match, and gives one frame for a tick however that is reached.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use crumple_net::replay::HighlightKind;
use crumple_sim::view::{Event, EventKind, Frame, LatticeView, Pose, Stage};
use crumple_sim::{Mode, Setup};
use crumple_tests::replay::{Chunks, Shelf, bots, fingerprint, open, simulate, verdict};

const TICKS: u32 = 5 * 60 * 60;

/// A match as it was played, and its replay.
struct Farm {
    file: Vec<u8>,
    stage: Stage,
    /// Some of them.
    frames: Vec<Frame>,
    events: Vec<Event>,
}

/// Five minutes of eight bots.
static FARM: LazyLock<Farm> = LazyLock::new(|| {
    let (shelf, mut frames, mut events) = (Shelf::default(), Vec::new(), Vec::new());
    let (mut recorder, start) = (
        shelf.recorder(),
        bots("farm", 8, &Setup::new(Mode::Deathmatch)),
    );
    let stage = Stage::new(&start.0);
    simulate(start, TICKS, |content, state, entry| {
        recorder.record(entry).unwrap();
        events.extend(Event::of(state));
        frames.extend(
            state
                .tick()
                .is_multiple_of(97)
                .then(|| Frame::new(content, state)),
        );
    });
    recorder.finish().unwrap();
    Farm {
        file: shelf.only_file(),
        stage,
        frames,
        events,
    }
});

fn largest_difference<const N: usize>(a: [f32; N], b: [f32; N]) -> f32 {
    (0..N).map(|at| (a[at] - b[at]).abs()).fold(0.0, f32::max)
}

#[track_caller]
fn assert_near(played: Pose, live: Pose) {
    assert!(largest_difference(played.position, live.position) < 0.0021);
    assert!(largest_difference(played.rotation, live.rotation) < 0.001);
}

#[track_caller]
fn assert_same_dents(played: &LatticeView, live: &LatticeView) {
    assert_eq!(played.chunk_count(), live.chunk_count());
    for (at, node) in (0..live.chunk_count()).flat_map(|chunk| live.chunk_nodes(chunk)) {
        assert!(largest_difference(played.node(at).offset_m, node.offset_m) < 0.001);
        assert!((played.node(at).wear - node.wear).abs() < 0.01);
    }
}

#[test]
fn five_minutes_of_eight_cars_on_the_farm_take_at_most_4_mb_and_verify() {
    let mut unpacked = BTreeMap::new();
    for chunk in Chunks::of(&FARM.file).0 {
        *unpacked
            .entry(String::from_utf8(chunk.tag.into()).unwrap())
            .or_insert(0) += chunk.payload.len();
    }
    println!("{} bytes; unpacked, {unpacked:?}", FARM.file.len());
    assert!(FARM.file.len() <= 4_000_000);
    let verdict = verdict(&FARM.file).unwrap();
    assert_eq!(
        (verdict.fault, verdict.stretches[0].last_tick),
        (None, TICKS)
    );
}

#[test]
fn the_stage_and_the_events_come_back_exactly() {
    let mut replay = open(&FARM.file).unwrap();
    assert!(format!("{:?}", replay.stage()) == format!("{:?}", FARM.stage));
    let events = (0..=TICKS).flat_map(|tick| replay.events(tick).unwrap());
    assert!(events.eq(FARM.events.iter().copied()) && FARM.events.len() > 500);
    let is_wreck = |event: &&Event| matches!(event.kind, EventKind::Wrecked { .. });
    for wreck in FARM.events.iter().filter(is_wreck) {
        let mut marks = replay.highlights().iter();
        assert!(
            marks.any(
                |it| it.kind == HighlightKind::Wreck && it.event.tick.abs_diff(wreck.tick) < 60
            )
        );
    }
    assert!(
        replay
            .highlights()
            .iter()
            .any(|it| it.kind == HighlightKind::Crash)
    );
}

#[test]
fn a_sampled_frame_is_the_live_one_to_within_two_millimetres() {
    let mut replay = open(&FARM.file).unwrap();
    for live in FARM
        .frames
        .iter()
        .filter(|frame| frame.tick.is_multiple_of(3))
    {
        let played = replay.frame(live.tick).unwrap();
        let exact = |frame: &Frame| {
            let cars = frame
                .cars
                .iter()
                .map(|car| (car.id, car.health, &car.panes, car.placements));
            let props = frame
                .props
                .iter()
                .map(|it| (it.id, it.phase, it.stage, it.lost_pieces, it.hit));
            let loose = frame
                .loose
                .iter()
                .map(|loose| (loose.id, loose.kind, loose.size));
            let lists = (
                Vec::from_iter(cars),
                Vec::from_iter(props),
                Vec::from_iter(loose),
            );
            format!(
                "{:?}",
                (
                    frame.ticks_left,
                    &frame.round,
                    &frame.seats,
                    lists,
                    frame.hazards.len()
                )
            )
        };
        assert_eq!(exact(&played), exact(live));
        for (played, live) in played.cars.iter().zip(&live.cars) {
            assert_near(played.pose, live.pose);
            assert_same_dents(&played.lattice, &live.lattice);
            assert!(largest_difference(played.centre_of_mass, live.centre_of_mass) < 0.003);
            assert!((played.up_y - live.up_y).abs() < 0.002);
            assert!(
                live.up_y < 0.9
                    || (played.heading_deg - live.heading_deg).to_radians().cos() > 0.99999
            );
        }
        for (played, live) in played.props.iter().zip(&live.props) {
            assert_near(played.pose, live.pose);
            live.lattice
                .iter()
                .for_each(|live| assert_same_dents(played.lattice.as_ref().unwrap(), live));
        }
        (played.loose.iter().zip(&live.loose))
            .for_each(|(played, live)| assert_near(played.pose, live.pose));
        (played.hazards.iter().zip(&live.hazards))
            .for_each(|(played, live)| assert_near(*played, *live));
    }
    let last = FARM.frames.last().unwrap();
    assert!(!last.props.is_empty() && !last.loose.is_empty());
}

#[test]
fn between_samples_cars_and_their_wheels_move_as_they_did() {
    let (mut replay, mut errors_m, mut errors_rad) =
        (open(&FARM.file).unwrap(), Vec::new(), Vec::new());
    for live in FARM
        .frames
        .iter()
        .filter(|frame| !frame.tick.is_multiple_of(3))
    {
        for (played, live) in replay.frame(live.tick).unwrap().cars.iter().zip(&live.cars) {
            errors_m.push(largest_difference(
                played.centre_of_mass,
                live.centre_of_mass,
            ));
            errors_rad.push(
                (played.wheels[0].roll_rad - live.wheels[0].roll_rad)
                    .cos()
                    .acos(),
            );
        }
    }
    let [error_m, error_rad] = [errors_m, errors_rad].map(|mut errors| {
        errors.sort_by(f32::total_cmp);
        errors[errors.len() * 98 / 100]
    });
    println!("98% are within {error_m} m and {error_rad} rad");
    assert!(error_m < 0.02 && error_rad < 0.3);
}

#[test]
fn a_seek_decodes_at_most_5_s_and_gives_the_frame_that_playing_through_does() {
    let mut rng = fastrand::Rng::with_seed(6);
    let edges = [0, 1, 60, 61, 240, 241, 4799, 4800, 4801, 9600, TICKS];
    let mut ticks = Vec::from_iter(edges.into_iter().chain((0..30).map(|_| rng.u32(..TICKS))));
    let (mut playing, mut expected) = (open(&FARM.file).unwrap(), BTreeMap::new());
    for tick in 0..=TICKS {
        let checksum = playing.checksum(tick).unwrap().unwrap();
        if ticks.contains(&tick) {
            expected.insert(tick, (fingerprint(&playing.frame(tick).unwrap()), checksum));
        }
    }
    assert!(
        playing.decoded_ticks() < u64::from(TICKS) + 10,
        "it never had to seek"
    );

    rng.shuffle(&mut ticks);
    let mut seeking = open(&FARM.file).unwrap();
    for tick in ticks {
        let before = seeking.decoded_ticks();
        let found = (
            fingerprint(&seeking.frame(tick).unwrap()),
            seeking.checksum(tick).unwrap().unwrap(),
        );
        assert_eq!(found, expected[&tick], "tick {tick}");
        assert!(seeking.decoded_ticks() - before <= 300, "tick {tick}");
    }
}

#[test]
fn playing_backward_decodes_each_tick_about_once() {
    let mut replay = open(&FARM.file).unwrap();
    (6001..=7200)
        .rev()
        .for_each(|tick| _ = replay.events(tick).unwrap());
    assert!(replay.decoded_ticks() < 1200 * 5 / 4);
}
