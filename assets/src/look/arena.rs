//! The `[look]` table of an arena: its air, its colours, and what stands round it.
//!
//! Lengths are metres and angles degrees. A heading of 0 is toward -Z, and positive is to the left.

use crumple_sim::definition::Checker;
use serde::{Deserialize, Serialize};

use super::limits::{Checked, Limits};
use super::{Colour, SurfaceLook};

const MAX_PIECES: usize = 1500;
/// A stand, with its crowd, is as much to draw as twenty trees.
const MAX_STANDS: usize = 32;

/// How an arena looks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct ArenaLook {
    /// The heading toward the sun.
    pub sun_heading: f32,
    /// The sun's angle above the horizon.
    pub sun_elevation: f32,
    /// The colour of its light.
    pub sun_colour: Colour,
    /// The sky overhead.
    pub zenith: Colour,
    /// The sky at the horizon, and the haze.
    pub horizon: Colour,
    /// From a clear sky at 0 to an overcast one at 1.
    pub clouds: f32,
    /// The distance at which haze has taken most of a thing's colour.
    pub visibility: f32,
    /// The height of the hills beyond the terrain.
    pub hills: f32,
    /// The colours that walls, flags and awnings take in turn.
    pub colours: Vec<Colour>,
    /// Scenery, which nothing collides with.
    pub decor: Vec<Decor>,
    /// The compiler fills this in from the surface table, in the order of the arena's surfaces.
    pub(crate) surfaces: Vec<SurfaceLook>,
}

impl Default for ArenaLook {
    fn default() -> Self {
        Self {
            sun_heading: 65.0,
            sun_elevation: 42.0,
            sun_colour: Colour([0xff, 0xf2, 0xdc]),
            zenith: Colour([0x3d, 0x86, 0xe0]),
            horizon: Colour([0xc6, 0xde, 0xf0]),
            clouds: 0.45,
            visibility: 900.0,
            hills: 45.0,
            colours: vec![Colour([0xd8, 0x32, 0x26])],
            decor: Vec::new(),
            surfaces: Vec::new(),
        }
    }
}

impl ArenaLook {
    /// The colour of the piece with this number.
    pub fn colour(&self, piece: usize) -> Colour {
        piece
            .checked_rem(self.colours.len())
            .map_or(self.horizon, |index| self.colours[index])
    }

    /// The dirt, sound and effect of the surface with this index in the arena.
    pub fn surface(&self, index: u8) -> SurfaceLook {
        let row = self.surfaces.get(usize::from(index));
        row.copied().unwrap_or_default()
    }

    pub(super) fn validate(&self) -> Checked {
        let check = Checker::default().table("look");
        check.within("sun_heading", self.sun_heading, -360.0..=360.0)?;
        check.within("sun_elevation", self.sun_elevation, 5.0..=90.0)?;
        check.within("clouds", self.clouds, 0.0..=1.0)?;
        check.within("visibility", self.visibility, 50.0..=5000.0)?;
        check.within("hills", self.hills, 0.0..=200.0)?;
        check.count("colours", self.colours.len(), 1..=8)?;
        check.each("surfaces", &self.surfaces, 0..=64, |check, row| {
            row.validate(check)
        })?;
        check.each("decor", &self.decor, 0..=32, |check, entry| {
            entry.validate(check)
        })?;
        let pieces = |stands: bool| -> usize {
            self.decor
                .iter()
                .filter(|decor| (decor.kind == DecorKind::Stand) == stands)
                .map(|decor| usize::from(decor.count))
                .sum()
        };
        let problem =
            format_args!("may have at most {MAX_STANDS} stands and {MAX_PIECES} other pieces");
        check.require(
            "decor",
            pieces(true) <= MAX_STANDS && pieces(false) <= MAX_PIECES,
            problem,
        )
    }
}

/// Pieces of one kind along an arc about the origin, each facing it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Decor {
    /// What they are.
    pub kind: DecorKind,
    /// How many there are.
    pub count: u16,
    /// The arc's radius.
    pub radius: f32,
    /// How far beyond the arc they are scattered. At 0 they are evenly spaced on it.
    #[serde(default)]
    pub spread: f32,
    /// The headings, from the origin, of the arc's ends.
    #[serde(default = "Decor::full_circle")]
    pub arc: [f32; 2],
}

impl Decor {
    fn full_circle() -> [f32; 2] {
        [0.0, 360.0]
    }

    fn validate(&self, check: &Checker) -> Checked {
        check.within("count", self.count, 1..=500)?;
        check.within("radius", self.radius, 1.0..=2000.0)?;
        check.within("spread", self.spread, 0.0..=500.0)?;
        self.arc
            .iter()
            .try_for_each(|&heading| check.within("arc", heading, -360.0..=360.0))
    }
}

/// A kind of scenery.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum DecorKind {
    /// A broad-leaved tree.
    Tree,
    /// A conifer.
    Pine,
    /// A grandstand with a crowd, 15 m wide and 8 m deep.
    Stand,
    /// A mast of lamps.
    Floodlight,
    /// A pennant on a pole.
    Flag,
    /// A striped marquee.
    Tent,
    /// One bay of a catch fence, which reaches to the next.
    Fence,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scenery_is_limited_in_total_and_not_only_row_by_row() {
        let look = |rows: usize| {
            toml::from_str::<ArenaLook>(
                &"[[decor]]\nkind = 'tree'\ncount = 500\nradius = 60\n".repeat(rows),
            )
            .unwrap()
        };
        assert!(look(3).validate().is_ok());
        assert!(
            look(4)
                .validate()
                .unwrap_err()
                .to_string()
                .contains("1500 other pieces")
        );
    }
}
