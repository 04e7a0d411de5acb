//! What `check` says of a vehicle's look.

use crumple_assets::check_file;

fn check(text: &str) -> Result<Vec<String>, String> {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("file.toml");
    std::fs::write(&file, format!("base = 'sedan'\n{text}")).unwrap();
    let verdict = check_file(&file).map_err(|error| error.to_string())?;
    Ok(verdict.warnings)
}

#[test]
fn a_fitting_on_an_unknown_part_is_warned_of_with_the_parts_that_there_are() {
    let on = |part: &str| {
        check(&format!(
            "[[look.fittings]]\nfrom = [0, 0, 0]\nto = [1, 1, 1]\npart = '{part}'"
        ))
        .unwrap()
    };
    assert_eq!(on("Bonnet"), [""; 0]);
    let [warning] = &on("hood")[..] else {
        panic!("one warning is due")
    };
    for expected in [
        "line 5",
        "`look.fittings[0].part` is \"hood\"",
        "bonnet, boot",
    ] {
        assert!(warning.contains(expected), "{warning}");
    }
}

#[test]
fn one_setting_may_be_given_alone_and_a_bad_one_is_refused_with_its_line() {
    for (table, field, good, bad) in [
        ("ripple", "snap", "2", "6"),
        ("dirt", "grain", "0.2", "0"),
        ("dirt", "mud", "'#102030'", "'brown'"),
        ("cracks", "width", "0.01", "1"),
        ("cameras", "cabin", "[0, 1, 0]", "[0, 100, 0]"),
    ] {
        let with = |value| check(&format!("[look.{table}]\n{field} = {value}"));
        assert_eq!(with(good), Ok(vec![]));
        let error = with(bad).unwrap_err();
        assert!(
            error.contains(&format!("line 3: `look.{table}.{field}`")),
            "{error}"
        );
    }
}
