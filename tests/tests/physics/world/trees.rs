//! Trees shake, fall, land, settle, block the way and come back.

use crumple_sim::PropPhase;
use crumple_sim::view::{EventKind, Obstacle};

use super::yard::*;

const HIT: EventKind = EventKind::TreeHit { prop: FIRST };
const YIELDED: EventKind = EventKind::TreeYielded { prop: FIRST };
const LANDED: EventKind = EventKind::TreeLanded { prop: FIRST };
const SETTLED: EventKind = EventKind::TreeSettled { prop: FIRST };

/// Which way a tree's trunk points.
fn trunk([x, y, z, w]: [f32; 4]) -> [f32; 3] {
    [
        2.0 * (x * y - z * w),
        1.0 - 2.0 * (x * x + z * z),
        2.0 * (y * z + x * w),
    ]
}

#[test]
fn a_soft_hit_shakes_a_tree_and_stops_the_car() {
    for speed_kmh in [10, 30] {
        let run = run(&ram("tree", speed_kmh, ""));
        let (tick, tree) = (tick_of(&run, HIT), last_of_first(&run));
        assert_eq!(
            (tree.phase, tree.hit.unwrap().tick as usize),
            (PropPhase::Standing, tick)
        );
        assert!(run.track(0).all(|car| car.centre_of_mass[2] > -4.5));
    }
}

#[test]
fn a_hard_hit_fells_a_tree_away_from_it_and_it_lands_and_settles() {
    for (heading, speed_kmh, pedal) in [
        (0, 45, "brake"),
        (0, 56, "steer"),
        (90, 60, "throttle"),
        (-135, 110, "brake"),
    ] {
        let ([x, z], amount) = (
            turned([0.0, -1.0], heading as f32),
            u8::from(pedal != "steer"),
        );
        let car = format!(
            "[[car]]; heading = {heading}; speed_kmh = {speed_kmh}; [[car.input]]; tick = 40; {pedal} = {amount}"
        );
        let run = run(&format!(
            "ticks = 600; {car}; [[prop]]; kind = 'tree'; at = [{}, {}]",
            x * 6.0,
            z * 6.0
        ));
        let ticks = [HIT, YIELDED, LANDED, SETTLED].map(|kind| tick_of(&run, kind));
        assert!(ticks.is_sorted(), "{ticks:?}");
        assert_within(
            "seconds to land",
            (ticks[2] - ticks[1]) as f32 / 60.0,
            0.5..2.5,
        );
        let [along_x, _, along_z] = trunk(first_prop(&run, ticks[2]).pose.rotation);
        assert_within(
            "how far away it points",
            along_x * x + along_z * z,
            0.6..=1.0,
        );
        let (falling, lying) = (first_prop(&run, ticks[1] + 9), last_of_first(&run));
        assert_eq!(
            (falling.phase, falling.since_tick as usize),
            (PropPhase::Yielded, ticks[1])
        );
        assert_eq!(
            (lying.phase, lying.since_tick as usize),
            (PropPhase::Settled, ticks[3])
        );
        assert_within("the height of the log", lying.pose.position[1], 0.2..0.4);
        assert_within("the car's dent", run.end().crush.front, 0.2..0.8);
    }
}

#[test]
fn a_fallen_tree_lies_where_it_settled_and_is_in_the_way() {
    let car = "[[car]]; at = [-25, -3.5]; heading = -90; [[car.input]]; tick = 400; throttle = 1";
    let run = commanded(
        &format!("ticks = 640; [[prop]]; kind = 'tree'; at = [0, 0]; {car}"),
        &[at_tick(0, 0, impact(999))],
    );
    assert_eq!(
        first_prop(&run, tick_of(&run, SETTLED)).pose,
        first_prop(&run, 500).pose
    );
    let hits = ticks_of(&run, |kind| {
        matches!(
            kind,
            EventKind::Impact {
                other: Obstacle::Prop(FIRST),
                ..
            }
        )
    });
    let tick = hits[0] as usize;
    assert_within(
        "speed lost",
        speed(run.at(tick - 1)) - speed(run.at(tick + 10)),
        1.5..20.0,
    );
}

#[test]
fn a_tree_comes_back_on_its_timer_and_its_log_goes() {
    let run = commanded(
        "ticks = 400; [[prop]]; kind = 'tree'; at = [0, 0]; respawn = 6",
        &[at_tick(0, 0, impact(999))],
    );
    assert_eq!(tick_of(&run, EventKind::TreeRespawned { prop: FIRST }), 360);
    let tree = last_of_first(&run);
    assert_eq!(
        (tree.phase, tree.since_tick, tree.pose),
        (PropPhase::Respawned, 360, run.stage.arena.props[0].pose)
    );
}
