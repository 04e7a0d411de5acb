//! Limits on values, with errors that name the field.

use std::fmt::Display;
use std::ops::RangeInclusive;

use crate::DataError;
use crate::math::{Bounds, Curve, Fx, Vec3};

pub(super) type Checked = Result<(), DataError>;

/// Checks the fields of one table.
#[derive(Clone, Debug, Default)]
pub struct Checker {
    prefix: String,
}

impl Checker {
    pub fn table(&self, name: &str) -> Self {
        Self {
            prefix: format!("{}{name}.", self.prefix),
        }
    }

    /// Checks the length of a list of tables, then each of them.
    pub fn each<'a, T>(
        &self,
        name: &str,
        items: &'a [T],
        count: RangeInclusive<usize>,
        mut check: impl FnMut(&Self, &'a T) -> Checked,
    ) -> Checked {
        self.count(name, items.len(), count)?;
        let mut items = items.iter().enumerate();
        items.try_for_each(|(index, item)| check(&self.table(&format!("{name}[{index}]")), item))
    }

    pub fn error(&self, name: &str, problem: impl Display) -> DataError {
        DataError::Invalid {
            field: format!("{}{name}", self.prefix),
            problem: problem.to_string(),
        }
    }

    pub fn require(&self, name: &str, holds: bool, problem: impl Display) -> Checked {
        if holds {
            Ok(())
        } else {
            Err(self.error(name, problem))
        }
    }

    pub fn count(&self, name: &str, count: usize, allowed: RangeInclusive<usize>) -> Checked {
        let (low, high) = (allowed.start(), allowed.end());
        let problem = format_args!("has {count} entries, and must have {low} to {high}");
        self.require(name, allowed.contains(&count), problem)
    }

    pub fn whole(&self, name: &str, value: u32, low: u32, high: u32) -> Checked {
        let problem = format_args!("is {value}, and must be from {low} to {high}");
        self.require(name, (low..=high).contains(&value), problem)
    }

    /// The limits are decimal text: the message then shows them exactly as they were written.
    pub fn number(&self, name: &str, value: Fx, low: &'static str, high: &'static str) -> Checked {
        let problem = format_args!("is {value}, and must be from {low} to {high}");
        self.require(
            name,
            (Fx::lit(low)..=Fx::lit(high)).contains(&value),
            problem,
        )
    }

    pub fn vector(
        &self,
        name: &str,
        value: Vec3,
        low: &'static str,
        high: &'static str,
    ) -> Checked {
        (0..3).try_for_each(|axis| self.number(name, value[axis], low, high))
    }

    /// A place on a vehicle.
    pub fn point(&self, name: &str, value: Vec3) -> Checked {
        self.vector(name, value, "-10", "10")
    }

    /// A box on a vehicle, given as `from` and `to`.
    pub(crate) fn bounds(&self, bounds: &Bounds, thinnest: &'static str) -> Checked {
        self.point("from", bounds.min)?;
        self.point("to", bounds.max)?;
        // Both corners and the limit were rounded, so an exact fit may come out a little short.
        let thick = (0..3).all(|axis| bounds.size()[axis] + Fx::DELTA * 2 >= Fx::lit(thinnest));
        self.require(
            "to",
            thick,
            format_args!("must be at least {thinnest} from `from` on every axis"),
        )
    }

    pub(crate) fn curve(&self, name: &str, curve: &Curve, highest: [&'static str; 2]) -> Checked {
        self.count(name, curve.0.len(), 1..=16)?;
        for point in &curve.0 {
            (0..2).try_for_each(|index| self.number(name, point[index], "0", highest[index]))?;
        }
        let rising = curve.0.windows(2).all(|pair| pair[0][0] < pair[1][0]);
        self.require(name, rising, "must list its points in rising order")
    }

    pub(crate) fn name(&self, name: &str) -> Checked {
        self.text("name", name)
    }

    pub(crate) fn text(&self, field: &str, name: &str) -> Checked {
        let problem = format_args!("must be 1 to {} plain characters", crate::MAX_NAME_CHARS);
        self.require(
            field,
            !name.is_empty() && crate::clean_name(name) == name,
            problem,
        )
    }

    pub(crate) fn look(&self, look: &[u8]) -> Checked {
        let problem = format_args!("is over {} bytes", super::MAX_LOOK_BYTES);
        self.require("look", look.len() <= super::MAX_LOOK_BYTES, problem)
    }
}
