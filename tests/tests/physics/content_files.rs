//! Content files as people write them: harmless differences change nothing, and faults are named.

use crumple_assets::{FileKind, Scenario, check_file, load_arena, load_vehicle};

const CLEAN: &str = "ticks = 9\n[ground]\nsurface = 'dirt'\n[[prop]]\nkind = 'crate'\nat = [3.0, 0.0]\n[[car]]\nvehicle = 'bus'\nspeed_kmh = 20.0\n";

fn check(text: &str) -> Result<FileKind, String> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("file.toml"), text.replace(';', "\n")).unwrap();
    check_file(&folder.path().join("file.toml"))
        .map(|verdict| verdict.kind)
        .map_err(|error| error.to_string())
}

#[test]
fn marks_line_ends_whole_numbers_and_letter_case_change_nothing() {
    let start = |text: &str| {
        Scenario::parse("test", text)
            .map(|scenario| {
                (
                    scenario.start().checksum(),
                    scenario.content().arena().hash(),
                )
            })
            .unwrap()
    };
    for variant in [
        format!("\u{feff}{CLEAN}"),
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace(".0", ""),
        CLEAN.replace("= 9", "= 9.0"),
        CLEAN
            .replace("dirt", "Dirt")
            .replace("crate", "CRATE")
            .replace("bus", "Bus"),
    ] {
        assert_eq!(start(&variant), start(CLEAN), "{variant:?}");
    }
}

#[test]
fn a_fault_is_named_with_its_line() {
    for (text, expected) in [
        (
            "[[car]]; sped_kmh = 5",
            "line 2: `car[0].sped_kmh` is not a field; did you mean `speed_kmh`?",
        ),
        (
            "[[car]]; [[car]]; heading = nan",
            "line 3: `car[1].heading` is NaN",
        ),
        (
            "[[car]]; [[car.input]]; steer = 2",
            "line 3: `car[0].input[0].steer` is 2, and must be from -1 to 1",
        ),
        (
            "[[car]]; [[car.input]]; tick = 5; [[car.input]]; tick = 2",
            "line 5: `car[0].input[1].tick` must be later",
        ),
        (
            "[[car]]; vehicle = 'tank'",
            "line 2: `car[0].vehicle` cannot be used: there is no vehicle called \"tank\"",
        ),
        (
            "[[car]]; [[car]]; towed_by = 0",
            "line 3: `car[1].towed_by` must be",
        ),
        ("[[car]]; at = [1, 2, 3]", "line 2: `car[0].at` is wrong"),
        (
            "[ground]; surface = 'lava'",
            "line 2: `ground.surface` is \"lava\", and must be one of: default, asphalt",
        ),
        (
            "ticks = 1; [[wall]]; at = [0, 0]",
            "line 2: `wall[0].size` is missing",
        ),
        ("ticks = = 1", "line 1: "),
        ("", "the file is empty"),
        (
            "version = 2",
            "line 1: `version` is 2, and this release reads up to 1",
        ),
        (
            "base = 'sedan'; [body]; mass = 1e30",
            "line 3: `body.mass` is 1000000000000000000000000000000, which is out of range",
        ),
        (
            "base = 'sedan'; [suspension]; frequency = 9",
            "line 3: `suspension.frequency` is 9, and must be from 0.8 to 3",
        ),
        (
            "base = 'sedan'; [crush]; resolution = [16, 10, 24]",
            "[16, 8, 16] would fit",
        ),
        (
            "base = 'sedan'; [[surface]]; name = 'ice'",
            "line 2: `surface` is not a field",
        ),
        (
            "[[surface]]; name = 'ice'; grip = 0.1",
            "line 1: `surface[0].drag` is missing",
        ),
        (
            "name = 'Pit'; [terrain]; size = [4000, 4000]; spacing = 1",
            "line 4: `terrain.spacing` is too fine",
        ),
        (
            "name = 'Pit'; [paths.lap]; through = [[0, 0]]; [terrain]",
            "line 3: `paths.lap.through` has 1 entries",
        ),
        (
            "paths.lap.through = [[0, 0], [9, 0]]; [terrain]; [[boundary]]; along.path = 'lop'",
            "line 4: `boundary[0].along.path` is \"lop\", and must be one of: lap",
        ),
        (
            "name = 'Pit'; [terrain]; size = [40, 40]; spacing = 1; [[terrain.patch]]; surface = 'mud'; at = [0, 0]",
            "line 5: `terrain.patch[0].radius` or `size` must be given",
        ),
        (
            "name = 'Pit'; [terrain]; size = [40, 40]; spacing = 1",
            "`spawn` has 0 entries",
        ),
    ] {
        let message = check(text).unwrap_err();
        assert!(
            message.contains("file.toml") && message.contains(expected),
            "{text}\n{message}"
        );
    }
}

#[test]
fn a_file_is_known_by_its_tables() {
    assert_eq!(check("base = 'Bus'; name = 'Coach'"), Ok(FileKind::Vehicle));
    assert_eq!(
        check(
            "name = 'Pit'; [terrain]; size = [40, 40]; spacing = 1; [[spawn]]; at = [0, 0]; heading = 0"
        ),
        Ok(FileKind::Arena)
    );
    assert_eq!(check(CLEAN), Ok(FileKind::Scenario));
}

#[test]
fn an_unknown_name_lists_the_stock_and_a_missing_file_is_named() {
    assert!(
        load_vehicle("tank")
            .unwrap_err()
            .to_string()
            .contains("hatchback, pickup, sedan")
    );
    assert!(
        load_arena("no/such.toml")
            .unwrap_err()
            .to_string()
            .starts_with("cannot read no/such.toml")
    );
}
