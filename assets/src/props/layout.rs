//! Where the copies of one entry stand: alone, in a grid, or along a line or a path.

use crumple_sim::DataError;
use crumple_sim::definition::{Checker, Fx, MAX_PROPS, Quat, Vec3};
use glam::Vec2;

use super::entry::Entry;
use crate::look::Stretch;

/// A place on the ground, and a heading.
#[derive(Clone, Copy)]
pub(super) struct Spot {
    pub(super) at: [Fx; 2],
    pub(super) heading: Fx,
}

pub(super) struct Layout {
    pub(super) spots: Vec<Spot>,
    /// How wide the copies must be to meet end to end.
    pub(super) fitted_width: Option<Fx>,
}

impl Entry {
    /// `width` is that of one copy. A node may leave out `at`, and then stands on its group's.
    pub(super) fn layout(
        &self,
        check: &Checker,
        width: Fx,
        is_a_node: bool,
    ) -> Result<Layout, DataError> {
        let patterns = [self.to.is_some(), self.along.is_some(), self.grid.is_some()];
        let is_one_pattern = patterns.iter().filter(|&&given| given).count() <= 1;
        check.require(
            "at",
            is_one_pattern,
            "may go with only one of `to`, `along` and `grid`",
        )?;
        let is_a_row = self.to.is_some() || self.along.is_some();
        check.require(
            "count",
            is_a_row || self.count.is_none(),
            "needs `to` or `along`",
        )?;
        check.require(
            "every",
            is_a_row || self.every.is_none(),
            "needs `to` or `along`",
        )?;
        check.require(
            "spacing",
            self.grid.is_some() == self.spacing.is_some(),
            "and `grid` go together",
        )?;
        if let Some(path) = &self.along {
            path.validate(check)?;
            return self.row(check, width, path.length_m(), |count| path.pieces(count));
        }
        let at = self
            .at
            .or(is_a_node.then_some([Fx::ZERO; 2]))
            .ok_or_else(|| check.error("at", "is missing"))?;
        check.place(at)?;
        match self.to {
            Some(to) => self.line(check, width, at, to),
            None => Ok(Layout {
                spots: self.block(check, at)?,
                fitted_width: None,
            }),
        }
    }

    fn block(&self, check: &Checker, at: [Fx; 2]) -> Result<Vec<Spot>, DataError> {
        let ([across, along], spacing) = (
            self.grid.unwrap_or([1, 1]),
            self.spacing.unwrap_or_default(),
        );
        check.whole("grid", across.saturating_mul(along), 1, MAX_PROPS as u32)?;
        spacing
            .iter()
            .try_for_each(|&gap| check.number("spacing", gap, "0", "200"))?;
        let turn = Quat::from_degrees(self.heading, Fx::ZERO, Fx::ZERO);
        let from_middle = |index: u32, count: u32, gap: Fx| {
            gap * (i64::from(index) * 2 + 1 - i64::from(count)) / 2
        };
        let spot = |index: u32| {
            let x = from_middle(index % across, across, spacing[0]);
            let offset = turn.turn(Vec3::new(
                x,
                Fx::ZERO,
                from_middle(index / across, along, spacing[1]),
            ));
            Spot {
                at: [at[0] + offset.x, at[1] + offset.z],
                heading: self.heading,
            }
        };
        Ok((0..across * along).map(spot).collect())
    }

    fn line(
        &self,
        check: &Checker,
        width: Fx,
        at: [Fx; 2],
        to: [Fx; 2],
    ) -> Result<Layout, DataError> {
        to.iter()
            .try_for_each(|&coordinate| check.number("to", coordinate, "-5000", "5000"))?;
        check.require("to", to != at, "must differ from `at`")?;
        let [from, to] = [at, to].map(|place| Vec2::from(place.map(Fx::to_num::<f32>)));
        self.row(check, width, from.distance(to), |count| {
            // With a count, the first and the last stand on the two ends.
            let on_the_ends = self.count.is_some() && count > 1;
            let step = (to - from) / (count - usize::from(on_the_ends)) as f32;
            let start = if on_the_ends { from - step / 2.0 } else { from };
            let stretch = |index| Stretch {
                from: start + step * index as f32,
                to: start + step * (index + 1) as f32,
            };
            (0..count).map(stretch).collect()
        })
    }

    /// Copies in the middles of equal stretches. Rooted ones are stretched to meet, and loose ones never touch.
    fn row(
        &self,
        check: &Checker,
        width: Fx,
        length_m: f32,
        cut: impl Fn(usize) -> Vec<Stretch>,
    ) -> Result<Layout, DataError> {
        const LOOSE_GAP_M: f32 = 0.08;
        self.every
            .map_or(Ok(()), |every| check.number("every", every, "0.1", "1000"))?;
        let is_fitted =
            self.fixed && self.node.is_none() && self.count.is_none() && self.every.is_none();
        let fitting = match self.every {
            Some(every) => (length_m / every.to_num::<f32>()).round(),
            None if is_fitted => (length_m / width.to_num::<f32>()).round(),
            None => (length_m / (width.to_num::<f32>() + LOOSE_GAP_M)).floor(),
        };
        let count = self.count.unwrap_or((fitting as u32).max(1));
        check.whole("count", count, 1, MAX_PROPS as u32)?;
        let spot = |stretch: Stretch| Spot {
            at: stretch.middle().to_array().map(Fx::from_num),
            heading: Fx::from_num(stretch.broadside_deg()) + self.heading,
        };
        // Whole centimetres let rows of nearly one pitch share a kind.
        let pitch_cm = (length_m / count as f32 * 100.0).floor().max(1.0);
        Ok(Layout {
            spots: cut(count as usize).into_iter().map(spot).collect(),
            fitted_width: is_fitted.then(|| Fx::from_num(pitch_cm) / 100),
        })
    }
}
