//! Health, armour, stages, pieces, repair, respawn, and the rules' say in them.

use crumple_sim::view::{Event, EventKind, Frame};
use crumple_sim::{Command, DamageKind, Hit, Mode, PropChange, PropId, PropPhase, Setup, State};

use super::yard::*;

const CRATE: &str = "ticks = 200; [[prop]]; kind = 'crate'; at = [0, 0]";
const WALL: &str = "ticks = 200; [[prop]]; kind = 'wall'; at = [0, 0]; armour = 0";
const DESTROYED: EventKind = EventKind::PropDestroyed { prop: FIRST };

#[test]
fn armour_comes_off_a_hit_and_a_smaller_hit_does_nothing() {
    let text = format!("{CRATE}; health = 100; armour = 5");
    let run = commanded(
        &text,
        &[at_tick(0, 0, impact(25)), at_tick(1, 0, impact(3))],
    );
    assert_eq!(
        [1, 2].map(|tick| first_prop(&run, tick).health),
        [Some(80); 2]
    );
    assert_eq!(tick_of(&run, EventKind::PropChanged { prop: FIRST }), 1);
}

#[test]
fn each_kind_of_damage_meets_its_own_resistance_and_a_preview_agrees_and_changes_nothing() {
    let text = format!("{CRATE}; resistance = {{ impact = 0.25, blast = 0.5, crush = 1 }}");
    for (kind, left) in [
        (DamageKind::Impact, 70),
        (DamageKind::Blast, 80),
        (DamageKind::Crush, 100),
    ] {
        let (scenario, hit) = (scenario(&text), Hit { size: 45, kind });
        let (content, mut state) = (scenario.content(), scenario.start());
        let preview = state.preview_hit(content, FIRST, hit).unwrap();
        assert_eq!(
            (preview.health, state.checksum()),
            (left, scenario.start().checksum())
        );
        state.apply(content, &at_tick(0, 0, PropChange::Hit(hit)).1);
        let health = Frame::new(content, &state)
            .prop(FIRST)
            .and_then(|prop| prop.health);
        assert_eq!(health.unwrap_or(100), left);
        assert_eq!(state.preview_hit(content, PropId(1), hit), None);
    }
}

#[test]
fn a_hit_is_as_large_as_its_energy_and_a_whole_crash_is_one_hit() {
    for speed_kmh in [20, 40] {
        let more = "size = [6, 1.8, 0.4]; health = 10000; armour = 0; toughness = 100";
        let run = run(&ram("wall", speed_kmh, more));
        let before = run.at(tick_of(&run, EventKind::PropChanged { prop: FIRST }) - 1);
        let energy_j = run.model(before).mass_kg * speed(before).powi(2) / 2.0;
        let lost = 10000 - last_of_first(&run).health.unwrap();
        assert_close("points lost", lost as f32, energy_j / 100.0, 0.05);
        assert!(run.end().centre_of_mass[2] > -6.0, "the wall gave way");
    }
}

#[test]
fn a_car_that_breaks_a_prop_loses_the_energy_that_took_and_is_dented() {
    let run = run(&ram("fence", 50, "toughness = 200"));
    let tick = tick_of(&run, DESTROYED);
    let energy_j = |tick| run.model(run.at(0)).mass_kg * speed(run.at(tick)).powi(2) / 2.0;
    assert_close(
        "energy lost",
        energy_j(tick - 1) - energy_j(tick),
        105.0 * 200.0,
        0.1,
    );
    assert!(run.end().centre_of_mass[2] < -20.0 && run.end().health < 1.0);
    assert_within("its dent", run.end().crush.front, 0.1..0.3);
}

#[test]
fn every_breakable_preset_breaks_at_56_kmh_dents_the_car_and_lets_it_through() {
    for kind in [
        "crate",
        "barrel",
        "fence",
        "wall",
        "tyre-stack",
        "hay-bale",
        "lamp",
        "pier",
    ] {
        let run = run(&ram(kind, 56, ""));
        assert_eq!(run.count(|event| event == DESTROYED), 1, "{kind}");
        assert_within(
            &format!("dent from a {kind}"),
            run.end().crush.front,
            0.003..0.55,
        );
        assert!(
            run.end().centre_of_mass[2] < -6.0,
            "a {kind} stopped the car"
        );
    }
}

#[test]
fn every_preset_can_be_placed_and_reports_a_car() {
    for kind in crumple_assets::stock_props() {
        // A car meets a press by standing under it, and a ball or an arm by standing in its way.
        let text = match kind {
            "press" | "ball" => {
                format!("ticks = 400; [[car]]; [[prop]]; kind = '{kind}'; at = [0, 0]")
            }
            _ => ram(kind, 56, ""),
        };
        let run = run(&text);
        assert!(!run.events.is_empty(), "a {kind} reported nothing");
    }
}

#[test]
fn a_car_can_push_a_fence_over_but_not_a_wall() {
    for (kind, breaks) in [("fence", 1), ("wall", 0)] {
        let text = format!(
            "[[prop]]; kind = '{kind}'; at = [0, -2.6]; [[car]]; [[car.input]]; throttle = 1"
        );
        assert_eq!(
            run(&text).count(|event| event == DESTROYED),
            breaks,
            "{kind}"
        );
    }
}

#[test]
fn a_vehicle_with_prop_breaking_off_is_stopped_by_a_fence() {
    let text = ram("fence", 40, "").replace("[[car]]", "[[car]]; vehicle = 'custom.toml'");
    let run = Run::of(
        &custom_scenario("[switches]; prop_breaking = false", &text),
        &[],
    );
    assert!(run.count(|event| event == DESTROYED) == 0 && run.end().centre_of_mass[2] > -6.0);
}

#[test]
fn a_piece_detaches_once_and_repair_restores_health_and_stage_but_no_piece() {
    let repair = PropChange::Repair { points: 500 };
    let changes = [
        impact(40),
        impact(30),
        repair,
        impact(70),
        impact(30),
        repair,
    ];
    let run = commanded(
        WALL,
        &(0..)
            .zip(changes)
            .map(|(tick, change)| at_tick(tick, 0, change))
            .collect::<Vec<_>>(),
    );
    let seen = [1, 2, 3, 4, 5, 6].map(|tick| {
        let prop = first_prop(&run, tick);
        (
            prop.health.unwrap(),
            prop.stage,
            prop.lost_pieces.count_ones(),
        )
    });
    assert_eq!(
        seen,
        [
            (60, 1, 0),
            (30, 2, 1),
            (100, 0, 1),
            (30, 2, 1),
            (0, 2, 6),
            (0, 2, 6)
        ]
    );
    (0..6).for_each(|piece| _ = tick_of(&run, EventKind::PieceDetached { prop: FIRST, piece }));
    assert_eq!(
        (last_of_first(&run).phase, rubble(run.last_frame())),
        (PropPhase::Destroyed, 6)
    );
}

#[test]
fn light_pieces_are_no_bodies_and_heavy_ones_are_capped_with_the_oldest_going_first() {
    let fence = commanded(
        &WALL.replace("wall", "fence"),
        &[at_tick(0, 0, impact(999))],
    );
    assert_eq!(
        (
            last_of_first(&fence).lost_pieces,
            rubble(fence.last_frame())
        ),
        (0b111, 0)
    );

    let hits: Vec<_> = (0..12)
        .map(|prop| at_tick(prop.into(), prop, impact(999)))
        .collect();
    let walls = commanded(&format!("{WALL}; grid = [1, 12]; spacing = [0, 5]"), &hits);
    assert_eq!(walls.frames.iter().map(rubble).max(), Some(64));
    assert!(
        walls
            .last_frame()
            .loose
            .iter()
            .all(|piece| piece.pose.position[2] > -25.0)
    );
}

#[test]
fn a_stack_comes_down_when_its_bottom_is_destroyed() {
    let stack = "ticks = 90; [[prop]]; at = [0, 0]; node = [{ kind = 'wall' }, { kind = 'crate', height = 1.8, armour = 999 }]";
    let run = commanded(
        &stack.replace("'wall'", "'wall', piece = []"),
        &[at_tick(50, 0, impact(999))],
    );
    let height = |tick: usize| run.frames[tick].prop(PropId(1)).unwrap().pose.position[1];
    assert_close("on the wall", height(50), 2.2, 0.01);
    assert_close("on the ground", height(90), 0.4, 0.05);
}

#[test]
fn a_prop_respawns_whole_on_its_timer_and_takes_its_rubble_away() {
    let run = commanded(
        &format!("{WALL}; respawn = 2"),
        &[at_tick(10, 0, impact(999))],
    );
    assert_eq!(tick_of(&run, EventKind::PropCreated { prop: FIRST }), 130);
    let prop = last_of_first(&run);
    assert_eq!(
        (prop.phase, prop.since_tick, prop.health, prop.lost_pieces),
        (PropPhase::Respawned, 130, Some(100), 0)
    );
    assert_eq!([129, 130].map(|tick| rubble(&run.frames[tick])), [6, 0]);
}

#[test]
fn a_prop_respawns_only_once_its_place_is_clear() {
    let parked = "[[car]]; [[car.input]]; brake = 1; [[car.input]]; tick = 200; throttle = 1";
    let text = format!("ticks = 400; {parked}; [[prop]]; kind = 'fence'; at = [0, 0]; respawn = 1");
    let run = commanded(&text, &[at_tick(0, 0, impact(999))]);
    let tick = tick_of(&run, EventKind::PropCreated { prop: FIRST });
    assert!(run.at(tick).centre_of_mass[2] < -2.0 && run.at(tick - 31).centre_of_mass[2] > -2.8);
}

#[test]
fn the_rules_refuse_a_hit_on_a_prop_that_has_just_come_back() {
    let commands = [
        at_tick(0, 0, PropChange::Respawn),
        at_tick(59, 0, impact(999)),
        at_tick(60, 0, impact(999)),
    ];
    let run = commanded(WALL, &commands);
    assert_eq!(
        [EventKind::PropRefused { prop: FIRST }, DESTROYED].map(|kind| tick_of(&run, kind)),
        [60, 61]
    );
}

#[test]
fn the_rules_refuse_every_kind_of_change_once_the_round_is_over() {
    let scenario = scenario("[[prop]]; kind = 'walkway'; at = [0, 0]");
    let mut setup = Setup::new(Mode::Free);
    setup.duration_ticks = Some(1);
    let (content, mut state) = (scenario.content(), State::new(scenario.content(), &setup));
    advance(content, &mut state, 2);
    let before = state.checksum();
    let cut = PropChange::Cut { other: PropId(1) };
    for change in [
        impact(999),
        PropChange::Repair { points: 9 },
        PropChange::Respawn,
        cut,
        PropChange::Anchor { set: false },
    ] {
        state.apply(
            content,
            &Command::Prop {
                prop: FIRST,
                change,
            },
        );
    }
    let refusals =
        Event::of(&state).filter(|event| event.kind == EventKind::PropRefused { prop: FIRST });
    assert_eq!((refusals.count(), state.checksum()), (5, before));
}

#[test]
fn a_window_loses_its_panes_one_by_one_and_never_its_frame() {
    let run = run(&ram("window", 30, "")
        .replace("[0, -6]", "[0.95, -6]")
        .replace("[[car]]", "[[car]]; at = [0.3, 0]; vehicle = 'hatchback'"));
    let broken = |prop| run.count(|event| event == EventKind::PaneBroken { prop: PropId(prop) });
    assert!(broken(0) == 1 && run.end().centre_of_mass[2] < -10.0);
    let hit = last_of_first(&run).hit.unwrap();
    assert!(hit.velocity_mps[2] < -7.0 && hit.point[1] < 0.1, "{hit:?}");

    let hits: Vec<_> = (2..7)
        .map(|prop| at_tick(0, prop, impact(100_000)))
        .collect();
    let run = commanded("[[prop]]; kind = 'window'; at = [0, 0]", &hits);
    let gone: Vec<_> = run
        .last_frame()
        .props
        .iter()
        .map(|prop| prop.id.0)
        .collect();
    assert_eq!(gone, [2, 3]);
}

#[test]
fn a_pane_cracks_first_and_a_hit_that_breaks_it_plays_no_crack() {
    let hits = [
        at_tick(0, 0, impact(5)),
        at_tick(9, 0, impact(50)),
        at_tick(9, 1, impact(50)),
    ];
    let run = commanded("[[prop]]; kind = 'window'; at = [0, 0]", &hits);
    assert_eq!(
        ticks_of(&run, |kind| matches!(kind, EventKind::PaneCracked { .. })),
        [1]
    );
    assert_eq!(
        ticks_of(&run, |kind| matches!(kind, EventKind::PaneBroken { .. })),
        [10, 10]
    );
    let names = run
        .events
        .iter()
        .map(|event| serde_json::to_value(event).unwrap()["kind"].clone());
    assert_eq!(names.filter(|name| name == "glass_broken").count(), 2);
}
