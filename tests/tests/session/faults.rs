//! A quick sample of the fault simulator. The `faults` program runs any number of seeds.

use crumple_net::Derby;
use crumple_tests::faults::{Rig, Toy, run_seed};

fn run(rig: &impl Rig, seed: u64) {
    println!("seed {seed}");
    run_seed(rig.clone(), seed, &mut |_| {});
}

#[test]
fn the_toy_game_weathers_a_sample_of_seeds() {
    (0..60).for_each(|seed| run(&Toy::default(), seed));
}

#[test]
fn the_real_game_weathers_a_seed_in_each_arena() {
    (0..crumple_assets::stock_arenas().count() as u64).for_each(|seed| run(&Derby, seed));
}

#[test]
fn a_seed_repeats_itself_exactly() {
    let [first, second] = [(); 2].map(|()| {
        let mut story = Vec::new();
        (
            run_seed(Toy::default(), 7, &mut |line| story.push(line)),
            story,
        )
    });
    assert_eq!(first, second);
}

#[test]
#[should_panic = "is not what its inputs give"]
fn the_simulator_notices_a_game_that_does_not_repeat_itself() {
    run(
        &Toy {
            is_erratic: true,
            ..Toy::default()
        },
        1,
    );
}
