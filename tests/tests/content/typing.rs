//! Every kind of file as people save and mistype it, field by field.

use std::collections::BTreeMap;
use std::ops::Range;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::samples::{Home, Kind, SAMPLES};

/// One plain value of a file, and the key that it stands under.
struct Leaf {
    /// With no indices, so that it is the same for every entry of a list.
    path: String,
    key: Range<usize>,
    value: Range<usize>,
    is_a_number: bool,
}

fn leaves(text: &str) -> Vec<Leaf> {
    fn visit(path: &str, key: Range<usize>, value: &Spanned<DeValue>, found: &mut Vec<Leaf>) {
        match value.get_ref() {
            DeValue::Table(table) => table.iter().for_each(|(key, value)| {
                visit(
                    &format!("{path}.{}", key.get_ref()),
                    key.span(),
                    value,
                    found,
                );
            }),
            DeValue::Array(list) => {
                (list.iter()).for_each(|it| visit(path, key.clone(), it, found))
            }
            plain => found.push(Leaf {
                path: path.to_owned(),
                key,
                value: value.span(),
                is_a_number: matches!(plain, DeValue::Integer(_) | DeValue::Float(_)),
            }),
        }
    }
    let (root, mut found) = (DeTable::parse(text).unwrap(), Vec::new());
    visit(
        "",
        0..0,
        &Spanned::new(0..0, DeValue::Table(root.into_inner())),
        &mut found,
    );
    found.sort_by_key(|leaf| leaf.value.start);
    found
}

/// The first leaf of each field.
fn fields(text: &str) -> impl Iterator<Item = Leaf> {
    let last_first = leaves(text).into_iter().rev();
    BTreeMap::from_iter(last_first.map(|leaf| (leaf.path.clone(), leaf))).into_values()
}

fn with(text: &str, span: &Range<usize>, new: &str) -> String {
    [&text[..span.start], new, &text[span.end..]].concat()
}

fn rewritten(text: &str, change: impl Fn(&Leaf, &str) -> Option<String>) -> String {
    let changed = leaves(text)
        .iter()
        .rev()
        .fold(text.to_owned(), |text, leaf| {
            change(leaf, &text[leaf.value.clone()])
                .map_or(text.clone(), |new| with(&text, &leaf.value, &new))
        });
    assert_ne!(changed, text);
    changed
}

/// Whether a message gives the line of a leaf or of its key, and names a field.
fn points_at(message: &str, text: &str, leaf: &Leaf, field: &str) -> bool {
    let line = |at: usize| format!("line {}: ", 1 + text[..at].matches('\n').count());
    let is_placed = [leaf.key.start, leaf.value.start].map(|at| message.contains(&line(at)));
    is_placed.contains(&true) && message.contains(field)
}

#[test]
fn marks_line_ends_decimals_and_letter_case_change_nothing() {
    let home = Home::new();
    for (kind, text) in SAMPLES {
        let as_decimals = rewritten(text, |leaf, value| {
            (leaf.is_a_number && !value.contains('.')).then(|| format!("{value}.0"))
        });
        let in_capitals = rewritten(text, |leaf, value| {
            let names = [
                ".vehicle",
                ".base",
                ".surface",
                "surface.name",
                ".kind",
                ".preset",
                ".sound",
            ];
            (names.iter().any(|name| leaf.path.ends_with(name))).then(|| value.to_uppercase())
        });
        let clean = home.compile(kind, text).unwrap();
        for variant in [
            format!("\u{feff}{text}"),
            text.replace('\n', "\r\n"),
            as_decimals,
            in_capitals,
        ] {
            let result = home
                .compile(kind, &variant)
                .map_err(|error| error.to_string());
            assert_eq!(result.as_ref(), Ok(&clean), "{variant}");
        }
    }
}

#[test]
fn nan_and_a_value_out_of_range_are_named_with_their_line_in_every_field() {
    let (home, mut misses) = (Home::new(), Vec::new());
    for (kind, text) in SAMPLES {
        for leaf in fields(text).filter(|leaf| leaf.is_a_number) {
            for bad in ["nan", "999999999", "-999999999"] {
                let result = home.compile(kind, &with(text, &leaf.value, bad));
                let message = result.map_or_else(|error| error.to_string(), |_| "accepted".into());
                if !points_at(&message, text, &leaf, &text[leaf.key.clone()]) {
                    misses.push(format!("{kind:?}{} = {bad}: {message}", leaf.path));
                }
            }
        }
    }
    assert!(misses.is_empty(), "{}", misses.join("\n"));
}

#[test]
fn every_misspelt_field_is_named_with_its_line_and_its_right_spelling() {
    let (home, mut misses) = (Home::new(), Vec::new());
    for (kind, text) in SAMPLES {
        for leaf in fields(text) {
            let key = &text[leaf.key.clone()];
            let stuttered = format!("{key}{}", &key[key.len() - 1..]);
            let result = home.compile(kind, &with(text, &leaf.key, &stuttered));
            let message = result.map_or_else(|error| error.to_string(), |_| "accepted".into());
            if !points_at(&message, text, &leaf, &format!("did you mean `{key}`?")) {
                misses.push(format!("{kind:?}{}: {message}", leaf.path));
            }
        }
    }
    assert!(misses.is_empty(), "{}", misses.join("\n"));
}

#[test]
fn a_misspelt_table_is_hinted_at_from_the_right_kind_of_file() {
    let home = Home::new();
    let path = home.folder.path().join("file.toml");
    for (text, expected) in [
        (
            "[[wal]]\nat = [0, 0]",
            "line 1: `wal` is not a field; did you mean `wall`?",
        ),
        (
            "bse = 'bus'\nname = 'Coach'",
            "line 1: `bse` is not a field; did you mean `base`?",
        ),
        (
            "name = 'Pit'\n[terain]",
            "line 2: `terain` is not a field; did you mean `terrain`?",
        ),
        (
            "ticks = 'many'",
            "line 1: `ticks` is wrong: it must be a whole number, 0 or more",
        ),
        (&"#".repeat(3 << 20), "it is over 2 MiB"),
    ] {
        std::fs::write(&path, text).unwrap();
        let message = home.catalogue.check(&path).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn a_name_that_is_not_text_is_shown_and_a_control_character_is_not() {
    let home = Home::new();
    for (kind, text, expected) in [
        (Kind::Vehicle, "base = 7", "`base` is 7, and must be a name"),
        (Kind::Vehicle, "sound.preset = 7", "`sound.preset` is 7"),
        (
            Kind::Vehicle,
            "part = [{ preset = 7 }]",
            "`part[0].preset` is 7",
        ),
        (Kind::Arena, "along.path = 7", "`along.path` is 7"),
        (
            Kind::Scenario,
            "prop = [{ kind = 7 }]",
            "`prop[0].kind` is 7",
        ),
        (
            Kind::Scenario,
            r#""\u001bc" = 7"#,
            "`\u{fffd}c` is not a field",
        ),
    ] {
        let message = home.compile(kind, text).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}
