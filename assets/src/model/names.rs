//! Tells what an object or a material is from its name.

use std::collections::BTreeMap;

use crumple_sim::DataError;
use crumple_sim::definition::Checker;
use serde::Serialize;

pub(super) const MAX_LISTED: usize = 256;
/// No more of a name is searched for words.
const MAX_SEARCHED_CHARS: usize = 256;

/// Names or words for each kind of thing. Where several kinds fit, the first counts.
pub(super) type Lists<K> = BTreeMap<K, Vec<String>>;

/// The whole names that a file gives, and then the words that are looked for in the rest.
pub(super) struct Naming<K> {
    pub exact: Lists<K>,
    pub words: Lists<K>,
}

impl<K: Copy + Ord + Serialize> Naming<K> {
    /// Refuses a list or an entry that is too long, and a whole name that the model lacks.
    pub(super) fn check(&self, fields: [&str; 2], present: &[&str]) -> Result<(), DataError> {
        for (field, lists) in fields.into_iter().zip([&self.exact, &self.words]) {
            let check = Checker::default().table("model").table(field);
            for (kind, list) in lists {
                check.count(&key(kind), list.len(), 0..=MAX_LISTED)?;
                let fit = (list.iter()).all(|it| it.chars().count() <= MAX_SEARCHED_CHARS);
                let problem = format_args!("has an entry of over {MAX_SEARCHED_CHARS} characters");
                check.require(&key(kind), fit, problem)?;
            }
        }
        let check = Checker::default().table("model").table(fields[0]);
        for (kind, list) in &self.exact {
            for wanted in list {
                find(&check, &key(kind), wanted, present)?;
            }
        }
        Ok(())
    }

    /// The kind that the file gives this very name.
    pub(super) fn named(&self, name: &str) -> Option<K> {
        let has = |list: &[String]| list.iter().any(|listed| is_same(listed, name));
        let found = self.exact.iter().find(|(_, list)| has(list));
        found.map(|(&kind, _)| kind)
    }

    /// That kind alone, or else every kind that a word of the name suggests.
    pub(super) fn kinds(&self, name: &str) -> Vec<K> {
        if let Some(kind) = self.named(name) {
            return vec![kind];
        }
        let name = Words::of(name);
        let fits = |list: &[String]| list.iter().any(|word| name.have(word));
        let fitting = self.words.iter().filter(|(_, list)| fits(list));
        fitting.map(|(&kind, _)| kind).collect()
    }
}

pub(super) fn is_same(one: &str, other: &str) -> bool {
    one.trim().eq_ignore_ascii_case(other.trim())
}

/// Refuses a name that is not present, and offers the nearest.
pub(super) fn find(
    check: &Checker,
    field: &str,
    wanted: &str,
    present: &[&str],
) -> Result<(), DataError> {
    if present.iter().any(|name| is_same(name, wanted)) {
        return Ok(());
    }
    let hint = match crate::file::nearest(wanted, present.iter().copied()) {
        Some(nearest) => format!("; did you mean {nearest:?}?"),
        _ => String::new(),
    };
    let problem = format_args!("names {wanted:?}, which the model does not have{hint}");
    Err(check.error(field, problem))
}

/// How a file spells a kind.
pub(super) fn key(kind: &impl Serialize) -> String {
    match toml::Value::try_from(kind) {
        Ok(toml::Value::String(key)) => key,
        _ => unreachable!("a kind is a plain enum"),
    }
}

/// A name, split at whatever is no letter and at each capital that starts a word, in lower case.
pub(super) struct Words(pub Vec<String>);

impl Words {
    pub(super) fn of(name: &str) -> Self {
        let letters: Vec<char> = name.chars().take(MAX_SEARCHED_CHARS).collect();
        let mut words = vec![String::new()];
        for (index, letter) in letters.iter().enumerate() {
            let is_lower = |at: usize| letters.get(at).is_some_and(|it| it.is_lowercase());
            let starts =
                letter.is_uppercase() && (is_lower(index.wrapping_sub(1)) || is_lower(index + 1));
            if starts || !letter.is_alphabetic() {
                words.push(String::new());
            }
            if let Some(word) = words.last_mut().filter(|_| letter.is_alphabetic()) {
                word.extend(letter.to_lowercase());
            }
        }
        words.retain(|word| !word.is_empty());
        Self(words)
    }

    /// Whether some of them in a row spell `wanted` or its plural. So "trim" has no "rim", and "HeadLights.L"
    /// has "headlight".
    pub(super) fn have(&self, wanted: &str) -> bool {
        let letters = wanted.chars().filter(|letter| letter.is_alphabetic());
        let wanted: String = letters.flat_map(char::to_lowercase).collect();
        let spells = |first: usize| {
            let mut left = wanted.as_str();
            for word in &self.0[first..] {
                if word == left || word.strip_suffix('s') == Some(left) {
                    return true;
                }
                let Some(rest) = left.strip_prefix(word) else {
                    break;
                };
                left = rest;
            }
            false
        };
        !wanted.is_empty() && (0..self.0.len()).any(spells)
    }
}
