//! The checks that keep a look within bounds. A look also arrives from peers, so every number has a range.

use std::fmt::Display;
use std::ops::RangeInclusive;

use crumple_sim::DataError;
use crumple_sim::definition::Checker;

/// No coordinate of a vehicle's look is further than this from the origin.
const MAX_COORDINATE_M: f32 = 10.0;
const MAX_NAME_CHARS: usize = 32;

pub(super) type Checked = Result<(), DataError>;

/// The checks that a look adds to a definition's.
pub(super) trait Limits {
    fn within<T: PartialOrd + Display>(
        &self,
        field: &str,
        value: T,
        range: RangeInclusive<T>,
    ) -> Checked;
    fn coordinates(&self, field: &str, values: &[f32]) -> Checked;
    /// A box, given as `from` and `to`.
    fn corners(&self, from: [f32; 3], to: [f32; 3]) -> Checked;
    fn names(&self, field: &str, names: &[String]) -> Checked;
}

impl Limits for Checker {
    fn within<T: PartialOrd + Display>(
        &self,
        field: &str,
        value: T,
        range: RangeInclusive<T>,
    ) -> Checked {
        let problem = format_args!(
            "is {value}, and must be from {} to {}",
            range.start(),
            range.end()
        );
        self.require(field, range.contains(&value), problem)
    }

    fn coordinates(&self, field: &str, values: &[f32]) -> Checked {
        values
            .iter()
            .try_for_each(|&value| self.within(field, value, -MAX_COORDINATE_M..=MAX_COORDINATE_M))
    }

    fn corners(&self, from: [f32; 3], to: [f32; 3]) -> Checked {
        self.coordinates("from", &from)?;
        self.coordinates("to", &to)?;
        let thick = from.iter().zip(to).all(|(from, to)| to - from > 0.0049);
        self.require(
            "to",
            thick,
            "must be at least 0.005 more than `from` on every axis",
        )
    }

    fn names(&self, field: &str, names: &[String]) -> Checked {
        self.count(field, names.len(), 0..=16)?;
        let fit = names
            .iter()
            .all(|name| (1..=MAX_NAME_CHARS).contains(&name.chars().count()));
        self.require(
            field,
            fit,
            format_args!("takes names of 1 to {MAX_NAME_CHARS} characters"),
        )
    }
}
