//! Limits on a file's shape. Every table is filled with defaults, and every key is copied into the path of each
//! field under it, so without these a small file could take gigabytes, or minutes.

use toml::{Table, Value};

const MAX_TABLES: usize = 1 << 16;
const MAX_KEY_CHARS: usize = 128;

/// The error is the cause, as a phrase.
pub(super) fn check(file: &Table) -> Result<(), String> {
    let (mut unseen, mut tables) = (entries(file)?, 0);
    while let Some(value) = unseen.pop() {
        match value {
            Value::Array(list) => unseen.extend(list),
            Value::Table(table) => {
                tables += 1;
                unseen.extend(entries(table)?);
            }
            _ => {}
        }
    }
    match tables {
        ..=MAX_TABLES => Ok(()),
        _ => Err(format!("it has {tables} tables, and may have {MAX_TABLES}")),
    }
}

fn entries(table: &Table) -> Result<Vec<&Value>, String> {
    match table.keys().find(|key| key.chars().count() > MAX_KEY_CHARS) {
        Some(key) => Err(format!(
            "the key that begins `{key:.20}` has more than {MAX_KEY_CHARS} characters"
        )),
        None => Ok(table.values().collect()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tables_and_keys_have_limits_at_any_depth() {
        let with_tables = |count: usize| format!("a.axle = [{}]", "{},".repeat(count - 1));
        let with_key = |chars| format!("a = [{{ {} = 1 }}]", "k".repeat(chars));
        let checked = |text: String| check(&text.parse().unwrap());
        assert_eq!(checked(with_tables(MAX_TABLES)), Ok(()));
        assert_eq!(checked(with_key(MAX_KEY_CHARS)), Ok(()));
        let fault = checked(with_tables(MAX_TABLES + 1)).unwrap_err();
        assert_eq!(fault, "it has 65537 tables, and may have 65536");
        let fault = checked(with_key(MAX_KEY_CHARS + 1)).unwrap_err();
        assert!(
            fault.ends_with("k` has more than 128 characters"),
            "{fault}"
        );
    }
}
