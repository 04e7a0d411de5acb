//! Ray casts, commands and a program's own rules.

use crumple_assets::{Catalogue, Scenario, load_arena};
use crumple_sim::view::{Event, EventKind, Frame, Obstacle};
use crumple_sim::{
    CarId, Command, Content, Damage, Driver, Inputs, Mode, PropChange, PropId, Proposal, Rules,
    SeatId, Setup, State, step,
};

const FIRST: SeatId = SeatId(0);
const INTO_A_WALL: &str = "[[car]]; speed_kmh = 56; [[wall]]; at = [0, -3]; size = [9, 3, 0.2]";

fn start(text: &str) -> (Content, State) {
    let scenario = Scenario::parse("test", &text.replace(';', "\n")).unwrap();
    (scenario.content().clone(), scenario.start())
}

fn run(content: &Content, state: &mut State, ticks: u32) -> Vec<EventKind> {
    let mut events = Vec::new();
    for _ in 0..ticks {
        step(content, state, &Inputs::default());
        events.extend(Event::of(state).map(|event| event.kind));
    }
    events
}

#[test]
fn a_ray_meets_the_nearest_thing_of_each_kind_at_its_true_distance() {
    let (content, state) = start(
        "[[car]]; at = [0, -10]
        [[wall]]; at = [0, -20]; size = [9, 3, 0.2]
        [[pole]]; at = [10, 0]; diameter = 1
        [[prop]]; kind = 'crate'; at = [-10, 0]
        [[prop]]; at = [0, 10]; size = [2, 2, 2]; hazard = { motion = 'piston', period = 9, phase = 0, travel = 1, swing = 0 }",
    );
    let cast = |from, to| {
        let hit = state.cast_ray(&content, from, to)?;
        Some((hit.what, hit.distance_mm, hit.normal))
    };
    let eye = [0, 500, 0];
    for (from, to, expected) in [
        (
            eye,
            [0, 500, -50_000],
            (Obstacle::Car(CarId(0)), 7650, [0, 0, 1000]),
        ),
        (
            eye,
            [50_000, 500, 0],
            (Obstacle::Scenery, 9500, [-1000, 0, 0]),
        ),
        // Three, four, five: off its middle, a pole is further and its side turns away.
        (
            [0, 500, 300],
            [50_000, 500, 300],
            (Obstacle::Scenery, 9600, [-800, 0, 600]),
        ),
        (
            [10_000, 9000, 0],
            [10_000, 0, 0],
            (Obstacle::Scenery, 5000, [0, 1000, 0]),
        ),
        (
            eye,
            [-50_000, 500, 0],
            (Obstacle::Prop(PropId(0)), 9600, [1000, 0, 0]),
        ),
        (
            eye,
            [0, 500, 50_000],
            (Obstacle::Hazard(0), 9000, [0, 0, -1000]),
        ),
        (
            [0, 3000, 0],
            [8000, -3000, 0],
            (Obstacle::Ground, 5000, [0, 1000, 0]),
        ),
        // From inside the car, it looks out.
        (
            [0, 500, -9000],
            [0, 500, -50_000],
            (Obstacle::Scenery, 10_900, [0, 0, 1000]),
        ),
    ] {
        assert_eq!(cast(from, to), Some(expected), "{from:?} to {to:?}");
    }
    for to in [eye, [0, 500, -7600], [0, i32::MAX, 0]] {
        assert_eq!(cast(eye, to), None, "{to:?}");
    }
    assert_eq!(cast([i32::MAX; 3], [i32::MIN; 3]), None);
}

#[test]
fn a_ray_follows_the_terrain() {
    let content = Content::new(load_arena("bowl").unwrap());
    let state = State::new(&content, &Setup::new(Mode::Free));
    // Level, from beside the hump to the banking, which is 4.2 m high between 27 and 44 m out.
    let hit = (state.cast_ray(&content, [0, 2000, 20_000], [0, 2000, 90_000])).unwrap();
    assert_eq!(hit.what, Obstacle::Ground);
    assert!(
        (27_000..42_000).contains(&hit.point_mm[2]) && hit.normal[2] < -100,
        "{hit:?}"
    );
    let [x, y, z] = hit.point_mm;
    let from_above = (state.cast_ray(&content, [x, 50_000, z], [x, -1000, z])).unwrap();
    assert!(from_above.point_mm[1].abs_diff(y) <= 2, "{from_above:?}");
}

#[test]
fn a_hit_dents_where_a_ray_then_finds_it_and_a_repair_undoes_both() {
    let (content, mut state) = start("[[car]]");
    let gap_mm = |state: &State| {
        // The bumper comes off, and a ray that starts inside it passes it over.
        let cast = |z_mm: i32| state.cast_ray(&content, [400, 500, z_mm], [400, 500, 0]);
        let hits = std::iter::successors(cast(-5000), |hit| cast(hit.point_mm[2] + 5));
        let mut on_the_car = hits.filter(|hit| matches!(hit.what, Obstacle::Car(_)));
        on_the_car.next().unwrap().point_mm[2].abs_diff(-5000)
    };
    let whole_mm = gap_mm(&state);
    for joules in [60_000, u32::MAX] {
        let hit = Command::Hit {
            seat: FIRST,
            point_mm: [400, 500, -5000],
            direction: [0, 0, 1],
            joules,
        };
        state.apply(&content, &hit);
        run(&content, &mut state, 20);
        assert!(Frame::new(&content, &state).cars[0].crush.front > 0.2);
        let deeper_mm = gap_mm(&state).saturating_sub(whole_mm);
        assert!(deeper_mm > 150, "{joules} J made it {deeper_mm} mm deeper");
        assert!(state.status(FIRST).unwrap().health < 1000);
        state.apply(&content, &Command::Repair { seat: FIRST });
        assert!(gap_mm(&state).abs_diff(whole_mm) < 30);
        assert_eq!(state.status(FIRST).unwrap().health, 1000);
    }
}

#[test]
fn a_car_is_placed_rolling_and_no_value_makes_a_state_that_cannot_be_sent() {
    let (content, mut state) = start("[[car]]; [[car]]; vehicle = 'caravan'; towed_by = 0");
    let place = |seat, at_mm, heading_deg, speed_kmh| Command::Place {
        seat: SeatId(seat),
        at_mm,
        heading_deg,
        speed_kmh,
    };
    state.apply(&content, &place(0, [30_000, 5000], 90, 36));
    let status = state.status(FIRST).unwrap();
    assert_eq!(status.velocity_mmps, [-10_000, 0, 0]);
    assert!(status.position_mm[0].abs_diff(30_000) < 100 && status.position_mm[2] == 5000);
    run(&content, &mut state, 30);
    assert_eq!(
        Frame::new(&content, &state).cars[1].towed_by,
        Some(CarId(0))
    );

    for command in [
        place(0, [i32::MIN, i32::MAX], i16::MIN, i16::MAX),
        place(1, [0, 0], 0, i16::MIN),
        place(200, [0, 0], 0, 0),
        Command::Hit {
            seat: FIRST,
            point_mm: [i32::MAX; 3],
            direction: [i32::MIN; 3],
            joules: u32::MAX,
        },
        Command::Score {
            seat: SeatId(200),
            points: i32::MIN,
        },
    ] {
        state.apply(&content, &command);
        run(&content, &mut state, 5);
        State::from_bytes(&content, &state.to_bytes()).unwrap();
    }
}

#[derive(Debug)]
struct NoOpinion;

impl Rules for NoOpinion {}

/// Props and cars are safe, and the first to hit anything wins.
#[derive(Debug)]
struct Tag;

impl Rules for Tag {
    fn review_prop(&self, proposal: &Proposal) -> Option<PropChange> {
        proposal.by.is_none().then_some(proposal.change)
    }

    fn damage_percent(&self, _: &Damage) -> u16 {
        0
    }

    fn judge(&self, _: &Content, state: &State) -> Vec<Command> {
        let has_hit = Event::of(state).any(|event| matches!(event.kind, EventKind::Impact { .. }));
        let score = Command::Score {
            seat: FIRST,
            points: 7,
        };
        match has_hit && state.status(FIRST).is_some_and(|it| it.score == 0) {
            true => vec![score, Command::EndRound],
            false => Vec::new(),
        }
    }
}

#[test]
fn rules_with_no_opinion_change_no_bit() {
    let (content, mut plain) = start(INTO_A_WALL);
    let mut ruled = plain.clone();
    run(&content, &mut plain, 40);
    run(&content.with_rules(NoOpinion), &mut ruled, 40);
    assert!(plain.status(FIRST).unwrap().health < 1000);
    assert_eq!(plain.checksum(), ruled.checksum());
}

#[test]
fn rules_spare_a_car_score_and_end_the_round_alike_when_run_again() {
    let (content, saved) = start(INTO_A_WALL);
    let content = content.with_rules(Tag);
    let [mut state, mut again] = [saved.clone(), saved];
    let events = run(&content, &mut state, 40);
    let status = state.status(FIRST).unwrap();
    assert_eq!((status.health, status.score), (1000, 7));
    assert!(Frame::new(&content, &state).cars[0].crush.front > 0.3);
    assert_eq!(
        events
            .iter()
            .filter(|&&it| it == EventKind::RoundOver)
            .count(),
        1
    );
    assert_eq!(run(&content, &mut again, 40), events);
    assert_eq!(again.checksum(), state.checksum());
}

#[test]
fn rules_refuse_a_change_to_a_prop() {
    #[derive(Debug)]
    struct NoVandals;

    impl Rules for NoVandals {
        fn review_prop(&self, proposal: &Proposal) -> Option<PropChange> {
            Tag.review_prop(proposal)
        }
    }

    let (content, state) = start("[[car]]; speed_kmh = 56; [[prop]]; kind = 'fence'; at = [0, -4]");
    let prop = PropId(0);
    let plain = run(&content, &mut state.clone(), 30);
    assert!(plain.contains(&EventKind::PropDestroyed { prop }));
    let ruled = run(&content.with_rules(NoVandals), &mut state.clone(), 30);
    assert!(ruled.contains(&EventKind::PropRefused { prop }));
    assert!(!ruled.contains(&EventKind::PropDestroyed { prop }));
}

#[test]
fn content_from_text_is_the_same_as_from_the_stock() {
    let catalogue = Catalogue::default();
    let text = include_str!("../../../assets/stock/arenas/bowl.toml");
    let arena = catalogue.parse_arena("bowl", text).unwrap();
    assert_eq!(arena.hash(), load_arena("bowl").unwrap().hash());
    let vehicle = catalogue.parse_vehicle("mine", "base = 'sedan'").unwrap();
    assert_eq!(
        vehicle.hash(),
        catalogue.load_vehicle("sedan").unwrap().hash()
    );
}

#[test]
fn nothing_that_comes_after_the_end_changes_the_results() {
    let (content, mut state) = start("[[car]]");
    state.apply(
        &content,
        &Command::Score {
            seat: FIRST,
            points: 5,
        },
    );
    state.apply(&content, &Command::EndRound);
    run(&content, &mut state, 1);
    assert!(state.is_over());
    let before = state.checksum();
    state.apply(
        &content,
        &Command::Score {
            seat: FIRST,
            points: 5,
        },
    );
    for seat in [FIRST, SeatId(1)] {
        let (name, vehicle) = ("Late".to_owned(), content.vehicles()[0].hash());
        state.apply(
            &content,
            &Command::Seat {
                seat,
                name,
                vehicle,
                driver: Driver::Player,
            },
        );
    }
    assert_eq!(
        (state.checksum(), state.status(FIRST).unwrap().score),
        (before, 5)
    );
}
