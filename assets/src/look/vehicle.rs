//! The `[look]` table of a vehicle: the recipe from which its meshes are built.
//!
//! Lengths are metres and angles degrees, in model space: X is right, Y is up and the nose points to -Z.

use std::borrow::Cow;

use crumple_sim::definition::Checker;
use serde::{Deserialize, Serialize};

use super::limits::{Checked, Limits};
use super::{Colour, CrackLook, DirtLook, Finish, Fitting, GlassLook, Patch, RippleLook};

/// How a vehicle looks. With no shells, its hulls are drawn.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct VehicleLook {
    /// Which meshes dents bend.
    pub bend: Bend,
    /// How its windows break.
    pub glass: GlassLook,
    /// Its wheels.
    pub wheels: WheelLook,
    /// Where its cameras are.
    pub cameras: Cameras,
    /// The dirt that it gathers.
    pub dirt: DirtLook,
    /// The cracks in its glass.
    pub cracks: CrackLook,
    /// The waves that a hit sends over it.
    pub ripple: RippleLook,
    /// Areas of the shells with another finish, applied in order.
    pub patches: Vec<Patch>,
    /// Solid things in and on the body.
    pub fittings: Vec<Fitting>,
    /// The volumes that make up the body.
    #[serde(rename = "shell")]
    pub shells: Vec<Shell>,
}

impl VehicleLook {
    /// Its shells, or if it has none, one for each of these boxes, given by their least and greatest corners.
    pub fn shells_or(&self, hulls: impl Iterator<Item = ([f32; 3], [f32; 3])>) -> Cow<'_, [Shell]> {
        if self.shells.is_empty() {
            hulls.map(|(min, max)| Shell::filling(min, max)).collect()
        } else {
            Cow::Borrowed(&self.shells)
        }
    }

    pub(super) fn validate(&self) -> Checked {
        let check = Checker::default().table("look");
        check.names("bend.include", &self.bend.include)?;
        check.names("bend.exclude", &self.bend.exclude)?;
        self.glass.validate(&check)?;
        check.within("wheels.rim", self.wheels.rim, 0.3..=0.85)?;
        check.within("wheels.spokes", self.wheels.spokes, 0..=16)?;
        check.coordinates("cameras.bonnet", &self.cameras.bonnet.unwrap_or_default())?;
        check.coordinates("cameras.cabin", &self.cameras.cabin.unwrap_or_default())?;
        self.dirt.validate(&check.table("dirt"))?;
        self.cracks.validate(&check.table("cracks"))?;
        self.ripple.validate(&check.table("ripple"))?;
        check.each("patches", &self.patches, 0..=48, |check, entry| {
            entry.validate(check)
        })?;
        check.each("fittings", &self.fittings, 0..=48, |check, entry| {
            entry.validate(check)
        })?;
        check.each("shell", &self.shells, 0..=8, |check, entry| {
            entry.validate(check)
        })
    }
}

/// Where the cameras on a vehicle are. One that is left out is placed by the vehicle's shape.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Cameras {
    /// The one outside, over the nose.
    pub bonnet: Option<[f32; 3]>,
    /// The driver's eyes.
    pub cabin: Option<[f32; 3]>,
}

/// Which meshes dents bend, by their tags. The rest keep their shape and move with the body around them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Bend {
    /// A mesh bends only if it has one of these tags...
    pub include: Vec<String>,
    /// ...and none of these.
    pub exclude: Vec<String>,
}

impl Default for Bend {
    fn default() -> Self {
        Self {
            include: ["body", "glass", "fitting"].map(String::from).into(),
            exclude: vec!["moving".into()],
        }
    }
}

impl Bend {
    /// Whether a mesh with these tags bends.
    pub fn bends(&self, tags: &[&str]) -> bool {
        let names_any = |list: &[String]| list.iter().any(|tag| tags.contains(&tag.as_str()));
        names_any(&self.include) && !names_any(&self.exclude)
    }
}

/// How every wheel of a vehicle looks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct WheelLook {
    /// The rim's radius, as a share of the tyre's.
    pub rim: f32,
    /// How many spokes the rim has. With none it is a plain dish.
    pub spokes: u8,
    /// The rim's colour.
    pub colour: Colour,
    /// The finish of the lip round each wheel arch.
    pub arch: Finish,
}

impl Default for WheelLook {
    fn default() -> Self {
        Self {
            rim: 0.64,
            spokes: 5,
            colour: Colour([0xdc, 0xdf, 0xe4]),
            arch: Finish::Paint,
        }
    }
}

/// A smooth volume, symmetric from left to right, given by its outlines. Each outline is a list of points by
/// rising first coordinate, and is a smooth line through them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Shell {
    /// Its top, as `[z, y]`.
    pub top: Vec<[f32; 2]>,
    /// Its underside, as `[z, y]`.
    pub bottom: Vec<[f32; 2]>,
    /// Its front, as `[y, z]`.
    pub front: Vec<[f32; 2]>,
    /// Its rear, as `[y, z]`.
    pub rear: Vec<[f32; 2]>,
    /// Its right side, as `[y, x]`.
    pub width: Vec<[f32; 2]>,
    /// What its width is multiplied by, as `[z, share]`.
    #[serde(default)]
    pub taper: Vec<[f32; 2]>,
    /// How far the corners of its front and of its rear are swept toward its middle.
    #[serde(default)]
    pub bow: [f32; 2],
    /// How far the middle of its top rises above the edges.
    #[serde(default)]
    pub crown: f32,
    /// The radius of its edges.
    #[serde(default = "Shell::usual_round")]
    pub round: f32,
    /// Whether it has no floor, and opens the earlier shells that it stands on.
    #[serde(default)]
    pub canopy: bool,
    /// What it is made of.
    #[serde(default)]
    pub finish: Finish,
    /// Replaces the finish's usual colour.
    pub colour: Option<Colour>,
}

impl Shell {
    fn usual_round() -> f32 {
        0.07
    }

    fn filling([left, low, nose]: [f32; 3], [right, high, tail]: [f32; 3]) -> Self {
        let level = |value: f32| vec![[0.0, value]];
        Self {
            top: level(high),
            bottom: level(low),
            front: level(nose),
            rear: level(tail),
            width: level(right.max(-left)),
            taper: Vec::new(),
            bow: [0.0; 2],
            crown: 0.0,
            round: Self::usual_round(),
            canopy: false,
            finish: Finish::Paint,
            colour: None,
        }
    }

    fn validate(&self, check: &Checker) -> Checked {
        for (field, line) in [
            ("top", &self.top),
            ("bottom", &self.bottom),
            ("front", &self.front),
            ("rear", &self.rear),
            ("width", &self.width),
        ] {
            check_outline(check, field, line, 1)?;
        }
        check_outline(check, "taper", &self.taper, 0)?;
        self.width
            .iter()
            .try_for_each(|&[_, x]| check.within("width", x, 0.01..=10.0))?;
        self.taper
            .iter()
            .try_for_each(|&[_, share]| check.within("taper", share, 0.1..=1.0))?;
        self.bow
            .iter()
            .try_for_each(|&bow| check.within("bow", bow, 0.0..=1.0))?;
        check.within("crown", self.crown, 0.0..=0.5)?;
        check.within("round", self.round, 0.01..=1.0)
    }
}

fn check_outline(check: &Checker, field: &str, line: &[[f32; 2]], fewest: usize) -> Checked {
    check.count(field, line.len(), fewest..=12)?;
    check.coordinates(field, line.as_flattened())?;
    let rising = line.windows(2).all(|pair| pair[1][0] - pair[0][0] > 0.0099);
    check.require(
        field,
        rising,
        "must list its points in rising order, at least 0.01 apart",
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    const SHELL: &str =
        "[[shell]]\nbottom = [[0, 0]]\nfront = [[0, -1]]\nrear = [[0, 1]]\nwidth = [[0, 1]]\n";

    fn fault(text: &str) -> String {
        toml::from_str::<VehicleLook>(text)
            .unwrap()
            .validate()
            .unwrap_err()
            .to_string()
    }

    #[test]
    fn a_bad_look_is_told_which_field_is_wrong() {
        let shell = |top: &str| format!("{SHELL}top = {top}\n");
        for (text, start) in [
            ("wheels.rim = nan".into(), "`look.wheels.rim` is NaN"),
            (shell("[]"), "`look.shell[0].top` has 0 entries"),
            (
                shell("[[1, 1], [1, 2]]"),
                "`look.shell[0].top` must list its points in rising order",
            ),
            (shell("[[0, inf]]"), "`look.shell[0].top` is inf"),
            (shell("[[0, 1]]").repeat(9), "`look.shell` has 9 entries"),
            (
                "fittings = [{ from = [0, 0, 0], to = [1, 0, 1] }]".into(),
                "`look.fittings[0].to` must be",
            ),
        ] {
            assert!(fault(&text).starts_with(start), "{}", fault(&text));
        }
    }

    #[test]
    fn a_mesh_bends_if_it_is_included_and_not_excluded() {
        let bend = Bend::default();
        assert!(bend.bends(&["fitting", "interior"]));
        assert!(!bend.bends(&["fitting", "moving"]));
        assert!(!bend.bends(&["aerial"]));
    }
}
