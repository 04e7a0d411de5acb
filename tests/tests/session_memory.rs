//! Memory stays flat. This is the only test in its program, since it measures the whole process.
#![cfg(target_os = "linux")]

use crumple_tests::faults::{INTERNET, Toy, World, seconds};
use crumple_tests::process::resident_kb;

const ALLOWED_GROWTH_KB: u64 = 1500;

/// Each visit takes 30 s, and its visitor brings a snapshot and a vehicle that would show if they leaked.
fn visit(world: &mut World<Toy>, number: usize) {
    let visitor = world.add(number);
    world.run_until(seconds(10), |world| world.peers[visitor].seat().is_some());
    world.run_for(seconds(3));
    world.kill(visitor);
    world.run_for(seconds(26));
}

#[test]
fn memory_stays_flat_over_an_hour_with_more_than_100_joins_and_kills() {
    let toy = Toy {
        content_padding: 50_000,
        snapshot_padding: 80_000,
        ..Toy::default()
    };
    let mut world = World::playing(toy, INTERNET, 1, 3);
    world.add_spectator(3);
    world.stop_recording();
    world.peers.reserve(200);
    (0..10).for_each(|count| visit(&mut world, 4 + count % 3));
    let (warm_kb, warm_at) = (resident_kb(), world.now);
    let mut visits = 0;
    while world.now < warm_at + seconds(3600) {
        visit(&mut world, 4 + visits % 3);
        visits += 1;
    }
    println!(
        "{warm_kb} KB after 5 minutes, {} KB after an hour and {visits} visits more",
        resident_kb()
    );
    assert!(visits > 100 && world.peers[3].stats().final_tick > 3600 * 60);
    assert!(resident_kb() <= warm_kb + ALLOWED_GROWTH_KB);
}
