//! `crumple diff`.

use std::collections::BTreeSet;

use serde::Serialize;
use serde_json::{Value, json};

use crate::cli::Diff;
use crate::console::Console;
use crate::data_dir::Report;
use crate::failure::Failure;

/// A desync soon spreads to every body, and a list of thousands would hide where it began.
const MAX_LISTED_PER_SECTION: usize = 40;

#[derive(Debug, PartialEq, Serialize)]
struct Difference {
    field: String,
    a: String,
    b: String,
}

/// Like `diff`, fails if anything differs.
pub(super) fn run(options: &Diff, console: &mut Console) -> Result<(), Failure> {
    let first = Report::read(&options.first)?;
    let other = match &options.second {
        Some(path) => {
            let second = Report::read(path)?;
            if second.tick != first.tick {
                tracing::warn!(
                    "the reports are of ticks {} and {}",
                    first.tick,
                    second.tick
                );
            }
            second.ours
        }
        None => first.theirs.ok_or_else(|| {
            let path = options.first.display();
            Failure::Usage(format!("{path} holds only one state; name a second report"))
        })?,
    };

    let mut differences = Vec::new();
    compare("", &first.ours, &other, &mut differences);
    console.report(json!({ "tick": first.tick, "differences": differences }));
    for section in differences.chunk_by(|a, b| section_of(a) == section_of(b)) {
        let (listed, rest) = section.split_at(section.len().min(MAX_LISTED_PER_SECTION));
        for Difference { field, a, b } in listed {
            console.say(format_args!("{field}: {a} != {b}"));
        }
        if let Some(next) = rest.first() {
            console.say(format_args!(
                "... and {} more in {}",
                rest.len(),
                section_of(next)
            ));
        }
    }
    match differences.len() {
        0 => console.say("The states are the same."),
        1 => return Err(Failure::run("the states differ in 1 field")),
        count => return Err(Failure::Run(format!("the states differ in {count} fields"))),
    }
    Ok(())
}

fn section_of(difference: &Difference) -> &str {
    difference
        .field
        .split(['.', '['])
        .next()
        .unwrap_or_default()
}

/// Recursion is bounded: serde_json refuses a file that nests deeper than 128.
fn compare(field: &str, a: &Value, b: &Value, found: &mut Vec<Difference>) {
    match (a, b) {
        _ if a == b => {}
        (Value::Object(left), Value::Object(right)) if fixed_point(a).is_none() => {
            for key in left.keys().chain(right.keys()).collect::<BTreeSet<_>>() {
                let dot = if field.is_empty() { "" } else { "." };
                let field = format!("{field}{dot}{}", key.escape_debug());
                compare(&field, &a[key], &b[key], found);
            }
        }
        (Value::Array(left), Value::Array(right)) => {
            for index in 0..left.len().max(right.len()) {
                compare(&format!("{field}[{index}]"), &a[index], &b[index], found);
            }
        }
        _ => found.push(Difference {
            field: field.to_owned(),
            a: sketch(a),
            b: sketch(b),
        }),
    }
}

/// The simulation's numbers have 32 fraction bits, so ten decimals tell any two apart.
fn fixed_point(value: &Value) -> Option<f64> {
    let bits = value.as_object().filter(|it| it.len() == 1)?.get("bits")?;
    Some(bits.as_i64()? as f64 / (1u64 << 32) as f64)
}

fn sketch(value: &Value) -> String {
    match value {
        Value::Null => "nothing".into(),
        Value::Array(_) => "[...]".into(),
        Value::Object(_) => fixed_point(value).map_or("{...}".into(), |it| format!("{it:.10}")),
        Value::String(text) => format!("{text:?}"),
        plain => plain.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_names_changed_missing_and_extra_fields() {
        let a = json!({ "tick": 5, "cars": [{ "gear": 1 }, { "gear": 2 }], "name": "a" });
        let b = json!({ "tick": 5, "cars": [{ "gear": 3 }], "name": "\u{1b}[2J" });
        let mut found = Vec::new();
        compare("", &a, &b, &mut found);
        let found: Vec<_> = found.iter().map(|it| [&it.field, &it.a, &it.b]).collect();
        let expected = [
            ["cars[0].gear", "1", "3"],
            ["cars[1]", "{...}", "nothing"],
            ["name", "\"a\"", "\"\\u{1b}[2J\""],
        ];
        assert_eq!(found, expected);
    }

    #[test]
    fn it_names_the_fields_of_real_states_and_shows_their_numbers_plainly() {
        let start = |x: &str| {
            let text = format!("ticks = 1\n[[car]]\nat = [{x}, 0]");
            let scenario = crumple_assets::Scenario::parse("test", &text).unwrap();
            serde_json::to_value(scenario.start()).unwrap()
        };
        let mut found = Vec::new();
        compare("", &start("1"), &start("2.5"), &mut found);
        let moved = found.iter().find(|it| it.field.ends_with("position.x"));
        let moved = moved.unwrap_or_else(|| panic!("{found:?}"));
        assert_eq!([&moved.a, &moved.b], ["1.0000000000", "2.5000000000"]);
    }
}
