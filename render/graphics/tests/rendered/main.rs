//! Draws a sedan from the side, changes one thing about it, and checks which pixels change.
//!
//! The car's nose is at z = -2.35, its tail at 2.35, and its roof at y = 1.45.

mod bench;
#[path = "../../examples/pictures/studio.rs"]
mod studio;

use bevy::math::{Vec3, vec3};
use crumple_graphics::Quality;
use crumple_sim::view::{Event, EventKind, Frame, LatticeView, NodeView, Obstacle};
use crumple_sim::{CarId, PanePhase};

use bench::{Bench, Changes, EYE, Picture, on_bench, play};

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

const PARKED: &str = "ticks = 0; [[car]]";
const FRONTAL_CRASH: &str =
    "ticks = 60; [[wall]]; at = [0, -3.5]; size = [8, 2, 1]; [[car]]; speed_kmh = 45";

fn lattice_after(text: &str) -> LatticeView {
    play(text).1.cars[0].lattice.clone()
}

fn with_lattice(frame: &Frame, lattice: &LatticeView) -> Frame {
    let mut frame = frame.clone();
    frame.cars[0].lattice = lattice.clone();
    frame
}

/// Adds dented cars behind the camera, and nearer to it than the car that it looks at.
fn with_wrecks(frame: &Frame, count: u8) -> Frame {
    let (mut frame, mut wreck) = (frame.clone(), frame.cars[0].clone());
    wreck.lattice = lattice_after(FRONTAL_CRASH);
    wreck.pose.position = [EYE.x - 10.0, 0.0, 0.0];
    for id in 1..=count {
        wreck.id = CarId(id);
        frame.cars.push(wreck.clone());
    }
    frame
}

/// Draws a parked car with and without a lattice. No pixel may change but over a cell next to a node that is
/// marked, or next to those, as normals and folds are smoothed over them.
fn changes_by_lattice(bench: &mut Bench, lattice: &LatticeView, eye: Vec3) -> Changes {
    let (model, new) = (&play(PARKED).0.models[0], bench.set(PARKED));
    let (min, max) = (Vec3::from(model.bounds.min), Vec3::from(model.bounds.max));
    let cell = (max - min) / (Vec3::from(model.resolution.map(f32::from)) - 1.0);
    bench.look_from(eye);
    let marked = nodes(lattice).filter(|(_, node)| *node != NodeView::default());
    let outlines = marked.map(|(at, node)| {
        let rest = min + Vec3::from(at.map(f32::from)) * cell;
        let moved = rest + Vec3::from(node.offset_m);
        bench.outline(rest.min(moved) - 1.5 * cell, rest.max(moved) + 1.5 * cell)
    });
    let outlines: Vec<_> = outlines.collect();
    let changes = bench
        .take(&new)
        .changes_from(&bench.take(&with_lattice(&new, lattice)));
    assert_eq!(changes.count_outside(&outlines), 0);
    changes
}

fn nodes(lattice: &LatticeView) -> impl Iterator<Item = ([u8; 3], NodeView)> {
    (0..lattice.chunk_count()).flat_map(|chunk| lattice.chunk_nodes(chunk))
}

#[test]
fn a_dent_changes_the_pixels_over_its_nodes_and_no_others() {
    on_bench(|bench| {
        let changes = changes_by_lattice(bench, &lattice_after(FRONTAL_CRASH), EYE);
        let [nose, tail] = [-2.6..-1.5, 1.0..3.2].map(|z| changes.count_in(z, -1.0..3.0));
        assert!(
            nose > 500 && tail == 0,
            "{nose} on the nose, {tail} on the tail"
        );
    });
}

#[test]
fn a_dents_shadow_follows_it() {
    on_bench(|bench| {
        let new = bench.set(PARKED);
        let dented = with_lattice(&new, &lattice_after(FRONTAL_CRASH));
        bench.look_from(vec3(0.01, 14.0, 0.0));
        let [without, with] = [Quality::Minimal, Quality::Low].map(|quality| {
            bench.set_quality(quality);
            bench.take(&new).changes_from(&bench.take(&dented)).count()
        });
        assert!(
            with > without + 100,
            "{with} pixels with shadows, {without} without"
        );
    });
}

#[test]
fn wear_changes_the_pixels_over_its_nodes_and_no_others() {
    on_bench(|bench| {
        let scraped = lattice_after("ticks = 200; [[car]]; roll = 180; speed_kmh = 50");
        assert!(
            nodes(&scraped).all(|(_, node)| node.offset_m == [0.0; 3]),
            "it must not be dented too"
        );
        let from_above = changes_by_lattice(bench, &scraped, vec3(-10.0, 10.5, 0.0));
        assert!(from_above.count() > 200, "{}", from_above.count());
        let from_the_side = changes_by_lattice(bench, &scraped, EYE);
        assert_eq!(from_the_side.count_in(-3.2..3.2, -1.0..0.6), 0);
    });
}

#[test]
fn lost_health_marks_the_far_end_of_a_dented_car_and_nothing_on_one_without_dents() {
    on_bench(|bench| {
        let new = bench.set(PARKED);
        let dented = with_lattice(&new, &lattice_after(FRONTAL_CRASH));
        let [undented, dented] = [new, dented].map(|sound| {
            let mut tired = sound.clone();
            // Any less, and there would be soot too.
            tired.cars[0].health = 0.7;
            bench.take(&sound).changes_from(&bench.take(&tired))
        });
        undented.assert_none();
        dented.assert_only_in(1000, -2.7..2.7, 0.0..1.6);
        assert!(dented.count_in(1.0..2.7, 0.0..1.6) > 300);
    });
}

#[test]
fn a_crack_changes_its_own_pane_and_nothing_else() {
    on_bench(|bench| {
        let new = bench.set(PARKED);
        let mut cracked = new.clone();
        let left_rear = &mut cracked.cars[0].panes[4];
        (left_rear.phase, left_rear.hit_point) = (PanePhase::Cracked, [-0.75, 1.15, 0.7]);
        let changes = bench.take(&new).changes_from(&bench.take(&cracked));
        changes.assert_only_in(150, 0.25..1.45, 0.9..1.45);
    });
}

#[test]
fn each_kind_of_dirt_changes_body_and_wheels_in_its_own_way_until_a_wash() {
    on_bench(|bench| {
        let mut pictures: Vec<Picture> = Vec::new();
        for kind in ["dust", "mud", "snow", "wet"] {
            let row = format!(
                "name = 'test'; grip = 1; drag = 0; dirt = {{ speed = 10, add = {{ {kind} = 0.5 }} }}"
            );
            let mut parked = bench.set(&format!(
                "ticks = 1; [ground]; surface = 'test'; [[surface]]; {row}; [[car]]"
            ));
            let mut rolling = parked.clone();
            rolling.cars[0].velocity_mps = [0.0, 0.0, -10.0];
            let clean = bench.take(&parked);
            bench.pass(60, &rolling, &[]);
            // Whatever the wheels threw up has time to settle.
            (0..4).for_each(|_| bench.pass(100, &parked, &[]));
            let dirty = bench.take(&parked);
            let changes = dirty.changes_from(&clean);
            changes.assert_only_in(1000, -2.6..2.6, -0.1..1.55);
            let (tyre, sill) = (
                changes.count_in(-1.7..-1.2, -0.1..0.1),
                changes.count_in(-0.9..0.9, 0.2..0.35),
            );
            assert!(
                tyre > 20 && sill > 100,
                "{kind}: {tyre} on the tyre, {sill} on the sill"
            );
            assert!(
                pictures
                    .iter()
                    .all(|other| other.changes_from(&dirty).count() > 1000),
                "{kind}"
            );
            pictures.push(dirty);

            parked.cars[0].wash_count += 1;
            bench.take(&parked).changes_from(&clean).assert_none();
        }
    });
}

#[test]
fn an_undamaged_car_draws_the_same_whatever_the_atlas_holds() {
    on_bench(|bench| {
        let new = bench.set(PARKED);
        let alone = bench.take(&new);
        assert_eq!(bench.atlas().slots_in_use(), 0);
        let among_wrecks = bench.take(&with_wrecks(&new, 128));
        assert_eq!(bench.atlas().slots_in_use(), 128);
        among_wrecks.changes_from(&alone).assert_none();

        bench.pass(0, &with_lattice(&new, &lattice_after(FRONTAL_CRASH)), &[]);
        let repaired = bench.take(&new);
        repaired.changes_from(&alone).assert_none();
    });
}

#[test]
fn past_128_damaged_bodies_the_furthest_draws_undamaged_until_a_slot_frees() {
    on_bench(|bench| {
        let new = bench.set(PARKED);
        let dented = with_lattice(&new, &lattice_after(FRONTAL_CRASH));
        let (as_new, as_dented) = (bench.take(&new), bench.take(&dented));
        bench
            .take(&with_wrecks(&dented, 128))
            .changes_from(&as_new)
            .assert_none();
        bench
            .take(&with_wrecks(&dented, 127))
            .changes_from(&as_dented)
            .assert_none();
    });
}

#[test]
fn an_unchanged_lattice_uploads_nothing() {
    on_bench(|bench| {
        let new = bench.set(PARKED);
        let mut uploads = |frame: &Frame| {
            let before = bench.atlas().uploaded_chunks;
            bench.pass(1, frame, &[]);
            bench.atlas().uploaded_chunks - before
        };
        // No other test has this dent, so no slot holds it yet.
        let crash = FRONTAL_CRASH.replace("45", "30");
        assert!(uploads(&with_lattice(&new, &lattice_after(&crash))) > 0);
        // The same dents, made afresh as by a rollback, on a car that moves.
        let mut again = with_lattice(&new, &lattice_after(&crash));
        for _ in 0..30 {
            again.cars[0].pose.position[2] += 0.1;
            assert_eq!(uploads(&again), 0);
        }
    });
}

/// A blow to the left side, over the rear wheel.
fn blow(strength: f32) -> Event {
    let mut event = Event::default();
    event.kind = EventKind::Impact {
        car: CarId(0),
        other: Obstacle::Scenery,
    };
    (event.position, event.normal) = ([-0.9, 0.7, 1.9], [-1.0, 0.0, 0.0]);
    event.strength = strength;
    event
}

/// A box on no wheels for each of these ripple settings. All but the first are out of sight.
fn boxes(bench: &mut Bench, settings: &[&str]) -> Frame {
    let mut scenario = "ticks = 0".to_owned();
    for (index, setting) in settings.iter().enumerate() {
        let file = format!("{}/ripple-{index}.toml", env!("CARGO_TARGET_TMPDIR"));
        let body = "[body]; mass = 1000; centre_of_mass = [0, 0.7, 0]; [[hull]]; from = [-0.9, 0, -2.35]; to = [0.9, 1.4, 2.35]";
        let text = format!("name = 'Box'; {body}; [look.ripple]; {setting}");
        std::fs::write(&file, text.replace(';', "\n")).unwrap();
        scenario += &format!("; [[car]]; vehicle = '{file}'; at = [0, {}]", 20 * index);
    }
    bench.set(&scenario)
}

/// A frame's picture some ticks after a blow, without the sparks, which are left where the car was.
fn struck(bench: &mut Bench, frame: &Frame, ticks: u32) -> Picture {
    let (mut away, mut event) = (frame.clone(), blow(9.0));
    away.cars[0].pose.position[0] -= 500.0;
    event.position[0] -= 500.0;
    bench.pass(60, &away, &[event]);
    bench.pass(ticks, frame, &[]);
    bench.take(frame)
}

#[test]
fn a_ripple_spreads_from_its_hit_to_its_radius_and_then_is_gone() {
    on_bench(|bench| {
        let new = bench.set(PARKED);
        let still = bench.take(&new);
        let [early, late, over] =
            [1, 8, 26].map(|ticks| struck(bench, &new, ticks).changes_from(&still));
        // The radius is 3.2 m. After one tick the front has gone 0.3 m, and the band reaches 1.5 m further.
        early.assert_only_in(500, -0.3..2.7, -0.1..1.6);
        late.assert_only_in(500, -1.5..2.7, -0.1..1.6);
        assert!(late.count_in(-1.5..-0.3, -0.1..1.6) > 100);
        over.assert_none();
    });
}

#[test]
fn every_setting_of_a_ripple_changes_its_picture_and_some_turn_it_off() {
    on_bench(|bench| {
        let others = [
            "radius = 0.7",
            "time = 0.4",
            "compression = 0.2",
            "shear = 0.2",
            "shear_speed = 0.2",
            "width = 0.4",
            "depth = 0.1",
            "damping = 25",
            "oscillations = 2",
            "impact = 2",
            "reach = 2",
            "snap = 2",
            "focus = 2",
            "intensity = 1",
        ];
        let none = [
            "intensity = 0",
            "impact = 0",
            "[switches]; impact_feedback = false",
        ];
        let all = boxes(bench, &[&[""], &others[..], &none].concat());
        let mut frame = all.clone();
        frame.cars.truncate(1);
        let (still, usual) = (bench.take(&frame), struck(bench, &frame, 4));
        for (setting, car) in others.iter().chain(&none).zip(&all.cars[1..]) {
            frame.cars[0].model = car.model;
            let picture = struck(bench, &frame, 4);
            assert!(picture.changes_from(&usual).count() > 100, "{setting}");
            assert_eq!(
                picture.changes_from(&still).count() == 0,
                none.contains(setting),
                "{setting}"
            );
        }
    });
}
