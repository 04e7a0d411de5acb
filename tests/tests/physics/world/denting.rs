//! Skips, drums and barriers dent through the same lattice as cars.

use crumple_sim::PropChange;
use crumple_sim::view::PropView;

use super::yard::*;

fn deepest_dent_m(prop: &PropView) -> f32 {
    let lattice = prop.lattice.as_ref().unwrap();
    let nodes = (0..lattice.chunk_count()).flat_map(|chunk| lattice.chunk_nodes(chunk));
    highest(nodes.map(|(_, node)| length(node.offset_m)))
}

#[test]
fn each_dents_deeper_the_harder_it_is_hit_within_its_limit_and_not_at_all_at_a_walk() {
    for kind in ["drum", "skip", "barrier"] {
        let [walk, slow, fast] = [6, 35, 70].map(|speed_kmh| run(&ram(kind, speed_kmh, "")));
        let limit_m = fast.stage.arena.prop_kinds[0]
            .lattice
            .unwrap()
            .max_displacement_m;
        let [walk_m, slow_m, fast_m] =
            [&walk, &slow, &fast].map(|run| deepest_dent_m(last_of_first(run)));
        assert_eq!(walk_m, 0.0, "{kind}");
        assert_within(&format!("a {kind} at 35 km/h"), slow_m, 0.03..fast_m);
        assert_within(
            &format!("a {kind} at 70 km/h"),
            fast_m,
            0.1..=limit_m + 1e-4,
        );
    }
}

#[test]
fn a_car_and_a_skip_keep_their_momentum_and_both_dent() {
    let run = run(&ram("skip", 60, "friction = 0"));
    let tick = run.first_tick(|car| car.crush.front > 0.0);
    let momentum = |tick: usize| {
        let skip_mps = run.frames[tick]
            .prop(FIRST)
            .map_or(0.0, |skip| skip.velocity_mps[2]);
        run.model(run.at(0)).mass_kg * run.at(tick).velocity_mps[2] + 600.0 * skip_mps
    };
    assert_close("momentum", momentum(tick + 8), momentum(tick - 4), 0.02);
    assert!(deepest_dent_m(last_of_first(&run)) > 0.05 && run.end().health < 1.0);
}

#[test]
fn a_blast_dents_a_skip_and_a_repair_clears_it() {
    let text =
        "ticks = 90; [[prop]]; kind = 'skip'; at = [0, 0]; [[prop]]; kind = 'barrel'; at = [0, 2]";
    let run = commanded(
        text,
        &[
            at_tick(0, 1, impact(999)),
            at_tick(89, 0, PropChange::Repair { points: 0 }),
        ],
    );
    assert!(
        deepest_dent_m(first_prop(&run, 89)) > 0.1 && deepest_dent_m(first_prop(&run, 90)) == 0.0
    );
}
