//! What a pack adds, whose name wins, and what a bad pack is told.

use crumple_assets::look::{ArenaLook, Presentation};
use crumple_assets::{
    Catalogue, FileKind, load_arena, load_vehicle, stock_arenas, stock_vehicles, template,
};
use crumple_sim::view::{ArenaView, Stage};
use crumple_sim::{Arena, Content, Inputs, SeatId, step};

use crate::samples::{Home, write};

fn view(arena: Arena) -> ArenaView {
    Stage::new(&Content::new(arena)).arena
}

#[test]
fn the_example_adds_one_of_every_sort_and_all_of_it_travels_in_the_content() {
    let Home { folder, catalogue } = Home::new();
    let verdict = catalogue.check(&folder.path().join("winter")).unwrap();
    assert_eq!((verdict.kind, verdict.warnings), (FileKind::Pack, vec![]));
    assert!(catalogue.vehicles().contains(&"ice-racer".into()));
    assert_eq!(catalogue.arenas().last().unwrap(), "lake");
    let (arena, vehicle) = (
        catalogue.load_arena("Lake").unwrap(),
        catalogue.load_vehicle("ICE-RACER").unwrap(),
    );
    drop(folder);

    let mut content = Content::new(Arena::from_bytes(arena.to_bytes()).unwrap());
    content.add_vehicle(vehicle).unwrap();
    let stage = Stage::new(&content);
    let look = ArenaLook::decode(&stage.arena.look).unwrap();
    let ice = stage
        .arena
        .surfaces
        .iter()
        .position(|name| name == "ice")
        .unwrap();
    let ice = look.surface(ice as u8);
    assert_eq!(ice.tyre_sound.unwrap().wash_pitch, 4800.0);
    assert!(ice.ground.unwrap().gloss > 0.5);
    assert_eq!(
        (look.dirt.unwrap().height, look.cracks.unwrap().frost),
        (2.2, 0.22)
    );
    assert!((stage.arena.prop_kinds.iter()).any(|kind| kind.size == [2.4, 2.1, 0.14]));
    let shown = Presentation::decode(&stage.models[0].look).unwrap();
    assert_eq!((shown.sound.cylinders, shown.look.dirt.height), (5, 2.2));
}

#[test]
fn a_car_needs_several_times_as_far_to_stop_on_ice() {
    let home = Home::new();
    let stopping_mm = |surface: &str| {
        let text = format!(
            "ground.surface = '{surface}'\ncar = [{{ speed_kmh = 30, input = [{{ brake = 1 }}] }}]"
        );
        let scenario = home.catalogue.parse_scenario("test", &text).unwrap();
        let (mut state, controls, commands) = (scenario.start(), &scenario.controls(0), &[]);
        (0..400).for_each(|_| {
            step(
                scenario.content(),
                &mut state,
                &Inputs { controls, commands },
            )
        });
        -state.status(SeatId(0)).unwrap().position_mm[2]
    };
    assert!(stopping_mm("ice") > 4 * stopping_mm("asphalt"));
    // The pack's packed snow is only for those who ask for it.
    assert!(stopping_mm("snow") > 2 * stopping_mm("winter:snow"));
}

#[test]
fn installing_a_pack_changes_no_other_content() {
    let mut home = Home::new();
    let rogue = home.folder.path().join("rogue");
    write(
        &rogue,
        "pack.toml",
        "name = 'Rogue'\n[prop.drum]\nmass = 9\n[[surface]]\nname = 'mud'\ngrip = 1\ndrag = 0",
    );
    write(&rogue, "vehicles/Sedan.TOML", "base = 'bus'");
    write(&rogue, "vehicles/ice-racer.toml", "base = 'pickup'");
    write(&rogue, "vehicles/._junk.toml", [0xff]);
    home.catalogue.add_pack(&rogue).unwrap();
    let catalogue = home.catalogue;

    let name_of = |name| catalogue.load_vehicle(name).unwrap().name().to_owned();
    assert_eq!(
        ["sedan", "Rogue:Sedan", "ice-racer", "rogue:ice-racer"].map(name_of),
        ["Sedan", "Bus", "Ice Racer", "Pickup"]
    );
    assert!(
        catalogue
            .vehicles()
            .ends_with(&["rogue:ice-racer".into(), "rogue:sedan".into()])
    );
    let bowl = include_str!("../../../assets/stock/arenas/bowl.toml");
    assert_eq!(
        catalogue.parse_arena("bowl", bowl).unwrap().hash(),
        load_arena("bowl").unwrap().hash()
    );
}

#[test]
fn a_file_in_a_pack_sees_its_pack_first_even_if_that_is_not_installed() {
    let home = Home::new();
    let lake = home.folder.path().join("winter/arenas/lake.toml");
    let by_path = load_arena(lake.to_str().unwrap()).unwrap();
    assert_eq!(
        by_path.hash(),
        home.catalogue.load_arena("lake").unwrap().hash()
    );
    assert!(view(by_path).surfaces.contains(&"ice".into()));
}

#[test]
fn a_bad_pack_is_left_out_by_cause_and_the_rest_are_added() {
    for (manifest, expected) in [
        (None, "pack.toml: "),
        (
            Some("version = 2; name = 'A'"),
            "line 1: `version` is 2, and this release reads up to 1",
        ),
        (Some("author = 'B'"), "`name` is missing"),
        (
            Some("name = 'A'; description = \"\\u001b[2J\""),
            "line 2: `description` must be at most 200 plain",
        ),
        (
            Some("name = 'A'; [dirt]; grain = 1"),
            "line 3: `dirt.grain` must be inside a [dirt.NAME]",
        ),
        (
            Some("name = 'A'; [[prop]]; mass = 1"),
            "line 2: `prop` must be named tables",
        ),
        (
            Some("name = 'A'; [dirt.a]; [dirt.A]"),
            "has the same name as another",
        ),
        (Some("name = 'A'; [dirt.'a:b']"), "with no colon or slash"),
        (
            Some("name = 'A'; [prop.a]; kind = 'a'"),
            "line 3: `prop.a.kind` is \"a\", and must be one of: arm",
        ),
        (
            Some("name = 'A'; [prop.a]; node = [{ kind = 'a' }]"),
            "is nested more than 4 deep",
        ),
        (
            Some(
                "name = 'A'; [[surface]]; name = 'a'; grip = 1; drag = 0; tyre_sound.preset = 'b'",
            ),
            "line 6: `surface[0].tyre_sound.preset` is \"b\"",
        ),
    ] {
        let (home, mut catalogue) = (Home::new(), Catalogue::default());
        let file = if manifest.is_some() {
            "bad/pack.toml"
        } else {
            "bad/readme.txt"
        };
        write(
            home.folder.path(),
            file,
            manifest.unwrap_or_default().replace("; ", "\n"),
        );
        let faults = catalogue.add_packs_in(home.folder.path());
        assert!(
            faults.len() == 1 && faults[0].to_string().contains(expected),
            "{expected}\n{faults:?}"
        );
        assert_eq!(
            Vec::from_iter(catalogue.packs().map(|pack| pack.id())),
            ["winter"]
        );
    }
}

#[test]
fn two_folders_that_come_to_one_name_are_reported() {
    let (home, mut catalogue) = (Home::new(), Catalogue::default());
    let manifest = std::fs::read_to_string(home.folder.path().join("winter/pack.toml")).unwrap();
    write(home.folder.path(), "winter\u{200b}/pack.toml", manifest);
    let faults = catalogue.add_packs_in(home.folder.path());
    assert!(
        faults.len() == 1 && faults[0].to_string().contains("both go by \"winter\""),
        "{faults:?}"
    );
}

#[test]
fn a_catalogue_is_stale_once_a_file_that_it_read_or_missed_is_saved() {
    let Home { folder, catalogue } = Home::new();
    write(
        folder.path(),
        "winter/vehicles/ice-racer.toml",
        "base = 'bus'",
    );
    assert!(!catalogue.is_stale());
    catalogue.load_vehicle("ice-racer").unwrap();
    write(
        folder.path(),
        "winter/vehicles/ice-racer.toml",
        "base = 'sedan'",
    );
    assert!(catalogue.is_stale());

    let catalogue = Catalogue::default();
    assert!(
        catalogue
            .load_vehicle(folder.path().join("new.toml").to_str().unwrap())
            .is_err()
    );
    assert!(!catalogue.is_stale());
    write(folder.path(), "new.toml", "base = 'bus'");
    assert!(catalogue.is_stale());
}

#[test]
fn a_commented_copy_is_its_stock_also_with_its_defaults_spelt_out() {
    let catalogue = Catalogue::default();
    for stock in stock_vehicles() {
        let original = load_vehicle(stock).unwrap();
        let copy = template::vehicle(stock, original.name()).unwrap();
        let uncomment = |line: &str| match line.strip_prefix("# ") {
            Some(rest) if rest.split(' ').nth(1) == Some("=") => format!("{rest}\n"),
            _ => format!("{line}\n"),
        };
        let spelt_out: String = copy.lines().map(uncomment).collect();
        assert!(spelt_out.contains("\nbump_travel = ") && copy.contains("# kg, 100 to 40000"));
        for text in [copy, spelt_out] {
            assert_eq!(
                catalogue.parse_vehicle(stock, &text).unwrap().hash(),
                original.hash(),
                "{text}"
            );
        }
    }
    for stock in stock_arenas() {
        let original = load_arena(stock).unwrap();
        let copy = template::arena(stock, original.name()).unwrap();
        assert_eq!(
            catalogue.parse_arena(stock, &copy).unwrap().hash(),
            original.hash()
        );
    }
    let awkward = template::vehicle("bus", "\"Zoë's\" #1").unwrap();
    assert_eq!(
        catalogue.parse_vehicle("bus", &awkward).unwrap().name(),
        "\"Zoë's\" #1"
    );
}
