//! Stepping and saving allocate only for what is shared between saves and changes.

use crumple_assets::stock_vehicles;
use crumple_sim::view::Frame;
use crumple_sim::{Content, Inputs, MAX_MATCH_SEATS, Mode, Setup, State, step};
use crumple_tests::faults::match_in;

/// What tells of a change to a lattice, a prop or a page of sleeping bodies.
fn shared_parts(content: &Content, state: &State) -> (Vec<(&'static str, u64)>, Vec<bool>) {
    let (sections, frame) = (state.section_checksums(), Frame::new(content, state));
    let sleepers = (frame.cars.iter().map(|car| car.asleep))
        .chain(frame.props.iter().map(|prop| prop.asleep))
        .chain(frame.loose.iter().map(|body| body.asleep));
    (
        sections
            .filter(|(name, _)| ["lattices", "props"].contains(name))
            .collect(),
        sleepers.collect(),
    )
}

#[test]
fn a_tick_of_a_full_match_allocates_nothing_unless_a_shared_part_changes() {
    let vehicles: Vec<_> = stock_vehicles().collect();
    let field: Vec<_> = vehicles
        .into_iter()
        .cycle()
        .take(MAX_MATCH_SEATS.into())
        .collect();
    let (content, new_match) = match_in("farm", &Setup::new(Mode::Deathmatch), &field);
    let mut state = new_match.state;
    let (mut before, mut after, mut quiet_ticks) = (state.clone(), state.clone(), 0);
    for _ in 0..1200 {
        before.clone_from(&state);
        let mut roll_back = || {
            state.clone_from(&before);
            step(&content, &mut state, &Inputs::default());
            after.clone_from(&state);
        };
        // The first run lets lists grow to this tick's size.
        roll_back();
        let allocations = allocation_counter::measure(roll_back).count_total;
        if shared_parts(&content, &before) == shared_parts(&content, &after) {
            assert_eq!(allocations, 0, "at tick {}", after.tick());
            quiet_ticks += 1;
        }
    }
    assert!(quiet_ticks > 100, "only {quiet_ticks} ticks were quiet");
}
