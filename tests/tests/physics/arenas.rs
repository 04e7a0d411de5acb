//! The stock arenas hold what they promise, and are small enough to send.

use std::collections::BTreeSet;

use crumple_assets::{load_arena, stock_arenas};
use crumple_sim::view::{ArenaView, Frame, Stage, TerrainView};
use crumple_sim::{Content, Mode, Service, Setup, State};

use crate::lab::advance;

fn view(name: &str) -> ArenaView {
    Stage::new(&Content::new(load_arena(name).unwrap())).arena
}

/// How many of its props are of a model that is wanted.
fn count(arena: &ArenaView, models: &[&str]) -> usize {
    let model = |kind: u16| &*arena.prop_kinds[usize::from(kind)].model;
    let props = arena.props.iter();
    props
        .filter(|prop| models.contains(&model(prop.kind)))
        .count()
}

#[test]
fn every_arena_has_things_that_dent_and_is_under_200_kb() {
    for name in stock_arenas() {
        let arena = view(name);
        for model in ["skip", "drum", "barrier"] {
            assert!(count(&arena, &[model]) > 0, "{name} has no {model}");
        }
        let bytes = load_arena(name).unwrap().to_bytes().len();
        assert!(bytes < 200_000, "{name} is {bytes} bytes");
    }
}

#[test]
fn an_arena_with_no_cars_in_it_does_itself_no_harm() {
    for name in stock_arenas() {
        let content = Content::new(load_arena(name).unwrap());
        let mut state = State::new(&content, &Setup::new(Mode::Scenario));
        assert_eq!(advance(&content, &mut state, 600), [], "{name}");
        let props = Frame::new(&content, &state).props;
        assert!(props.iter().all(|prop| prop.asleep), "{name}");
    }
}

#[test]
fn the_farm_has_300_things_to_break() {
    let breakable = [
        "fence",
        "apple-tree",
        "pane",
        "pier",
        "deck",
        "hay-bale",
        "tyre-stack",
        "crate",
        "barrel",
    ];
    let farm = view("farm");
    assert!(breakable.iter().all(|model| count(&farm, &[model]) > 0));
    let total = count(&farm, &breakable);
    assert!(total >= 300, "{total}");
}

#[test]
fn the_proving_ground_has_every_surface_hazard_and_service() {
    let arena = view("proving-ground");
    let TerrainView::Heightfield { surfaces, .. } = &arena.terrain else {
        panic!("it has no terrain");
    };
    assert_eq!(BTreeSet::from_iter(surfaces).len(), arena.surfaces.len());
    let hazards = arena.hazards.iter().map(|hazard| hazard.kind as u8);
    assert_eq!(BTreeSet::from_iter(hazards).len(), 4);
    let services: Vec<_> = arena.bays.iter().map(|bay| bay.service).collect();
    assert_eq!(services, [Service::Repair, Service::Wash]);
}
