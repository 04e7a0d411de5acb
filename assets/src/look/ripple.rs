//! The `[look.ripple]` table of a vehicle: the waves that a hit sends over its body.

use std::ops::RangeInclusive;
use std::sync::LazyLock;

use crumple_sim::definition::Checker;
use serde::{Deserialize, Serialize};

use super::limits::{Checked, Limits};
use crate::file::read;
use crate::stock::defaults;

type Range = RangeInclusive<f32>;

const RADIUS: Range = 0.1..=3.0;
const TIME: Range = 0.03..=1.0;
const DISPLACEMENT: Range = 0.0..=0.25;
const WIDTH: Range = 0.03..=0.5;
const DAMPING: Range = 0.0..=30.0;
const OSCILLATIONS: Range = 0.0..=3.0;
const KNOB: Range = 0.0..=5.0;

/// A compression wave along a hit's normal, and a slower shear wave across it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RippleLook {
    /// How far the waves go, in bounding radii of the body. Other lengths are shares of this.
    pub radius: f32,
    /// The seconds that the compression wave takes to cross the radius.
    pub time: f32,
    /// How far the compression wave moves the metal.
    pub compression: f32,
    /// How far the shear wave does.
    pub shear: f32,
    /// The shear wave's speed over the compression wave's.
    pub shear_speed: f32,
    /// The width of each wave's Gaussian band.
    pub width: f32,
    /// How deep along the normal the waves reach.
    pub depth: f32,
    /// The rate at which they die away, per second.
    pub damping: f32,
    /// Oscillations in one band.
    pub oscillations: f32,
    /// How many ripples a body may have at once.
    pub at_once: u8,
    /// A knob that scales both displacements.
    pub impact: f32,
    /// A knob that scales the radius.
    pub reach: f32,
    /// A knob that divides the time and multiplies the damping.
    pub snap: f32,
    /// A knob that divides the width and multiplies the oscillations.
    pub focus: f32,
    /// Scales all movement, after the knobs.
    pub intensity: f32,
}

impl Default for RippleLook {
    fn default() -> Self {
        static STOCK: LazyLock<RippleLook> = LazyLock::new(|| {
            read(&defaults("vehicle")["look"]["ripple"]).expect("the stock defaults have a ripple")
        });
        *STOCK
    }
}

impl RippleLook {
    /// The most that [`Self::at_once`] may be.
    pub const MAX_AT_ONCE: u8 = 4;

    /// The same ripple, with its four knobs worked into its settings, which stay within their ranges.
    #[must_use]
    pub fn tuned(self) -> Self {
        let held = |value: f32, range: Range| value.clamp(*range.start(), *range.end());
        Self {
            radius: held(self.radius * self.reach, RADIUS),
            time: held(self.time / self.snap, TIME),
            compression: held(self.compression * self.impact, DISPLACEMENT),
            shear: held(self.shear * self.impact, DISPLACEMENT),
            width: held(self.width / self.focus, WIDTH),
            damping: held(self.damping * self.snap, DAMPING),
            oscillations: held(self.oscillations * self.focus, OSCILLATIONS),
            impact: 1.0,
            reach: 1.0,
            snap: 1.0,
            focus: 1.0,
            ..self
        }
    }

    /// The seconds until the tail of the slower wave has left the radius.
    pub fn life_s(self) -> f32 {
        let tuned = self.tuned();
        tuned.time * (1.0 + 3.0 * tuned.width) / tuned.shear_speed
    }

    pub(super) fn validate(&self, check: &Checker) -> Checked {
        check.within("at_once", self.at_once, 1..=Self::MAX_AT_ONCE)?;
        [
            ("radius", self.radius, RADIUS),
            ("time", self.time, TIME),
            ("compression", self.compression, DISPLACEMENT),
            ("shear", self.shear, DISPLACEMENT),
            ("shear_speed", self.shear_speed, 0.1..=0.95),
            ("width", self.width, WIDTH),
            ("depth", self.depth, 0.05..=2.0),
            ("damping", self.damping, DAMPING),
            ("oscillations", self.oscillations, OSCILLATIONS),
            ("impact", self.impact, KNOB),
            ("reach", self.reach, KNOB),
            ("snap", self.snap, KNOB),
            ("focus", self.focus, KNOB),
            ("intensity", self.intensity, 0.0..=3.0),
        ]
        .into_iter()
        .try_for_each(|(field, value, range)| check.within(field, value, range))
    }
}

#[cfg(test)]
mod tests {
    use toml::{Table, Value};

    use super::*;

    fn with(changes: &[(&str, f64)]) -> RippleLook {
        let mut table = Table::try_from(RippleLook::default()).unwrap();
        for &(field, value) in changes {
            table[field] = match table[field] {
                Value::Integer(_) => Value::Integer(value as i64),
                _ => Value::Float(value),
            };
        }
        read(&Value::Table(table)).unwrap()
    }

    #[test]
    fn every_setting_has_its_default_and_is_refused_by_name_outside_its_range() {
        for (field, usual, least, most) in [
            ("radius", 1.25, 0.1, 3.0),
            ("time", 0.18, 0.03, 1.0),
            ("compression", 0.06, 0.0, 0.25),
            ("shear", 0.035, 0.0, 0.25),
            ("shear_speed", 0.62, 0.1, 0.95),
            ("width", 0.16, 0.03, 0.5),
            ("depth", 0.75, 0.05, 2.0),
            ("damping", 5.0, 0.0, 30.0),
            ("oscillations", 0.75, 0.0, 3.0),
            ("at_once", 4.0, 1.0, 4.0),
            ("impact", 1.0, 0.0, 5.0),
            ("reach", 1.0, 0.0, 5.0),
            ("snap", 1.0, 0.0, 5.0),
            ("focus", 1.0, 0.0, 5.0),
            ("intensity", 0.3, 0.0, 3.0),
        ] {
            let verdict = |value| with(&[(field, value)]).validate(&Checker::default());
            assert_eq!(with(&[(field, usual)]), RippleLook::default(), "{field}");
            assert!(verdict(least).is_ok() && verdict(most).is_ok(), "{field}");
            let step = if field == "at_once" { 1.0 } else { 0.001 };
            for bad in [least - step, most + step] {
                let fault = verdict(bad).unwrap_err().to_string();
                assert!(fault.starts_with(&format!("`{field}` is")), "{fault}");
            }
        }
    }

    #[test]
    fn each_knob_scales_its_own_settings_and_no_others() {
        for (knob, settings) in [
            ("impact", &[("compression", 0.12), ("shear", 0.07)][..]),
            ("reach", &[("radius", 2.5)]),
            ("snap", &[("time", 0.09), ("damping", 10.0)]),
            ("focus", &[("width", 0.08), ("oscillations", 1.5)]),
        ] {
            assert_eq!(with(&[(knob, 2.0)]).tuned(), with(settings), "{knob}");
        }
    }

    #[test]
    fn knobs_at_either_end_leave_the_settings_within_their_ranges() {
        for end in [0.0, 5.0] {
            let tuned = with(&["impact", "reach", "snap", "focus"].map(|knob| (knob, end))).tuned();
            assert!(tuned.validate(&Checker::default()).is_ok(), "{tuned:?}");
        }
    }

    #[test]
    fn a_ripple_lives_until_the_shear_wave_has_passed() {
        assert!((with(&[]).life_s() - 0.18 * 1.48 / 0.62).abs() < 1e-6);
        assert!((with(&[("snap", 2.0)]).life_s() - 0.09 * 1.48 / 0.62).abs() < 1e-6);
    }
}
