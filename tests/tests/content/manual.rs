//! The manual names every field. The compiler is asked what they are, by feeding it a field that is none.

use std::collections::BTreeSet;
use std::path::Path;

use toml::Table;

use crate::samples::{Home, Kind};

const PAGES: [&str; 7] = [
    "content", "looks", "models", "packs", "props", "sound", "wreckage",
];
const NO_FIELD: &str = "0000";

/// The way to a table: each key, and whether it holds a list of tables.
type Route = Vec<(String, bool)>;

fn fields_at(home: &Home, kind: Kind, seed: &str, route: &Route) -> Option<Vec<String>> {
    let mut root: Table = seed.parse().unwrap();
    let mut table = &mut root;
    for (key, is_a_list) in route {
        let slot = table.entry(key).or_insert_with(|| Table::new().into());
        table = if *is_a_list {
            *slot = vec![Table::new()].into();
            slot[0].as_table_mut()?
        } else {
            slot.as_table_mut()?
        };
    }
    table.insert(NO_FIELD.into(), 0.into());
    let message = home.compile(kind, &root.to_string()).err()?.to_string();
    let path = route
        .iter()
        .map(|(key, is_a_list)| format!("{key}{}.", if *is_a_list { "[0]" } else { "" }));
    let lead = format!(
        "`{}{NO_FIELD}` is not a field; the fields here are ",
        String::from_iter(path)
    );
    Some(
        message
            .split_once(&lead)?
            .1
            .split(", ")
            .map(str::to_owned)
            .collect(),
    )
}

/// Every word that the manual sets as code, in a sentence or a table. An example alone does not count.
fn documented() -> BTreeSet<String> {
    let docs = Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs");
    let pages = PAGES.map(|page| std::fs::read_to_string(docs.join(page).with_extension("md")));
    let prose = pages
        .iter()
        .flatten()
        .flat_map(|page| page.split("```").step_by(2));
    let code = prose.flat_map(|prose| prose.split('`').skip(1).step_by(2));
    let words =
        code.flat_map(|code| code.split(|letter: char| letter != '_' && !letter.is_alphanumeric()));
    words.map(str::to_owned).collect()
}

#[test]
fn every_field_is_in_the_manual() {
    let (home, documented) = (Home::new(), documented());
    let (mut tables, mut missing) = (BTreeSet::new(), Vec::new());
    for (kind, seed) in [
        (Kind::Vehicle, "base = 'caravan'"),
        (Kind::Scenario, "version = 1"),
        (
            Kind::Arena,
            "name = 'A'\nterrain = { size = [10, 10], spacing = 5 }",
        ),
        (Kind::Pack, "name = 'A'"),
    ] {
        let mut routes = vec![Route::new()];
        while let Some(route) = routes.pop() {
            let fields =
                fields_at(&home, kind, seed, &route).filter(|it| tables.insert(it.clone()));
            for field in fields.into_iter().flatten() {
                if !documented.contains(&field) {
                    missing.push(format!("{field} in {kind:?} {route:?}"));
                }
                routes.extend(
                    [false, true].map(|list| [&route[..], &[(field.clone(), list)]].concat()),
                );
            }
        }
    }
    assert!(
        tables.len() >= 50,
        "only {} tables were found",
        tables.len()
    );
    assert!(missing.is_empty(), "{}", missing.join("\n"));
}

/// The walk-through's files are whole, and begin with a comment that names them.
#[test]
fn the_files_of_the_walk_through_are_good() {
    let home = Home::new();
    let blocks = include_str!("../../../docs/modding.md")
        .split("```toml\n# ")
        .skip(1);
    let mut count = 0;
    for block in blocks {
        let (name, text) = block.split("```").next().unwrap().split_once('\n').unwrap();
        crate::samples::write(home.folder.path(), name, text);
        let verdict = home.catalogue.check(&home.folder.path().join(name));
        assert!(
            verdict
                .unwrap_or_else(|error| panic!("{error}"))
                .warnings
                .is_empty()
        );
        count += 1;
    }
    assert!(count >= 3);
}
