//! How a file places props, and what it is told when it gets one wrong.

use crumple_assets::Scenario;
use crumple_sim::view::{ArenaView, Stage};

use super::yard::*;

fn placed(fields: &str) -> ArenaView {
    Stage::new(scenario(&format!("[[prop]]; {fields}")).content()).arena
}

fn places(arena: &ArenaView) -> Vec<[f32; 2]> {
    let centimetres = |prop: &crumple_sim::view::PropMount| {
        [0, 2].map(|axis| (prop.pose.position[axis] * 100.0).round() / 100.0)
    };
    arena.props.iter().map(centimetres).collect()
}

#[test]
fn a_preset_is_overridden_field_by_field() {
    let kind = &placed(
        "kind = 'Drum'; at = [0, 0]; colour = '#102030'; crush = { max_displacement = 0.1 }",
    )
    .prop_kinds[0];
    let lattice = kind.lattice.unwrap();
    assert_eq!(
        (
            &*kind.model,
            kind.colour,
            lattice.resolution,
            lattice.max_displacement_m
        ),
        ("drum", Some([16, 32, 48]), [8; 3], 0.1)
    );
}

#[test]
fn copies_stand_in_a_grid_or_a_row_and_fences_are_fitted_to_meet() {
    assert_eq!(
        places(&placed(
            "at = [10, 0]; heading = 90; grid = [2, 1]; spacing = [4, 0]"
        )),
        [[10.0, 2.0], [10.0, -2.0]]
    );
    assert_eq!(
        places(&placed("at = [0, 0]; to = [0, 8]; count = 3")),
        [[0.0, 0.0], [0.0, 4.0], [0.0, 8.0]]
    );
    assert_eq!(
        places(&placed("along = { through = [[0, 0], [8, 0]] }; every = 4")),
        [[2.0, 0.0], [6.0, 0.0]]
    );
    let fence = placed("kind = 'fence'; at = [0, 0]; to = [6, 0]");
    assert_eq!(
        (places(&fence), fence.prop_kinds[0].size[0]),
        (vec![[1.5, 0.0], [4.5, 0.0]], 3.0)
    );
}

#[test]
fn a_window_starts_at_bumper_height() {
    let window = placed("kind = 'window'; at = [0, 0]");
    assert_close(
        "its foot",
        window.props[0].pose.position[1] - window.kind_of(FIRST).unwrap().size[1] / 2.0,
        0.3,
        0.01,
    );
}

#[test]
fn a_fault_is_refused_with_its_file_line_and_cause() {
    let two = "[[prop.node]]; name = 'a'; anchored = true; [[prop.node]]; name = 'b'";
    let link = "[[prop.link]]; between = ['a', 'b']";
    for (fields, expected) in [
        (
            "helth = 5".into(),
            "line 3: `prop[0].helth` is not a field; did you mean `health`?",
        ),
        (
            "kind = 'anvil'".into(),
            "line 3: `prop[0].kind` is \"anvil\", and must be one of: arm, ball",
        ),
        (
            "mass = 0".into(),
            "line 3: `prop[0].mass` is 0, and must be from 1 to 40000",
        ),
        ("health = -1".into(), "line 3: `prop[0].health` is wrong"),
        (
            "explosion = { radius = 99 }".into(),
            "line 3: `prop[0].explosion.radius` is 99",
        ),
        (
            "kind = 'walkway'; armour = 2000000".into(),
            "line 4: `prop[0].armour` is 2000000",
        ),
        (
            "kind = 'window'; size = [1, 1, 1]".into(),
            "line 4: `prop[0].size` belongs on the nodes",
        ),
        (
            "kind = 'press'; hazard = { period = 0 }".into(),
            "line 4: `prop[0].hazard.period` is 0",
        ),
        (
            "kind = 'skip'; [prop.crush]; resolution = [5, 4, 4]".into(),
            "line 5: `prop[0].crush.resolution` must be multiples of 4",
        ),
        (
            "[[prop.node]]; [[prop.node]]; colur = 1".into(),
            "line 5: `prop[0].node[1].colur` is not a field; did you mean `colour`?",
        ),
        (
            format!("{two}; [[prop.link]]; between = ['a', 'c']"),
            "line 9: `prop[0].link[0].between` is \"c\", and must be one of: a, b",
        ),
        (
            format!("{two}; [[prop.link]]; between = ['a', 'a']"),
            "line 9: `prop[0].link[0].between` must name two different nodes",
        ),
        (
            format!("{two}; [[prop.node]]; name = 'A'"),
            "line 9: `prop[0].node[2].name` is another node's too",
        ),
        (
            format!("falls_per_tick = 65; {two}"),
            "line 3: `prop[0].falls_per_tick` is 65, and must be from 1 to 64",
        ),
        (
            format!("{two}{}", format!("; {link}").repeat(257)),
            "`prop[0].link` has 257 entries, and must have 0 to 256",
        ),
        (
            "node = []".into(),
            "line 3: `prop[0].node` has 0 entries, and must have 1 to 128",
        ),
        (
            "node = [{ anchored = true, grid = [129, 1], spacing = [1, 1] }]".into(),
            "line 3: `prop[0].node` has 129 entries",
        ),
        (
            "node = [{ node = [{ node = [{ node = [{ node = [{}] }] }] }] }]".into(),
            "is nested more than 4 deep",
        ),
        (
            "grid = [4000000000, 9]; spacing = [1, 1]".into(),
            "line 3: `prop[0].grid` is 4294967295",
        ),
        (
            "kind = 'greenhouse'; grid = [20, 20]; spacing = [12, 12]".into(),
            "line 2: `prop[0].at` brings the props to more than 8192",
        ),
        (
            "kind = 'crate'; grid = [90, 90]; spacing = [0, 0]".into(),
            "`prop` has more than 128 on one spot, near [0, 0]",
        ),
        (
            "kind = 'arm'; grid = [33, 1]; spacing = [15, 0]".into(),
            "line 2: `prop[0].at` brings the hazards to more than 32",
        ),
    ] {
        let fields: String = fields;
        let text = format!("[[prop]]; at = [0, 0]; {fields}").replace(';', "\n");
        let message = Scenario::parse("yard.toml", &text).unwrap_err().to_string();
        assert!(
            message.contains("yard.toml") && message.contains(expected),
            "{expected}\n{message}"
        );
    }
}
