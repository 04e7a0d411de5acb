//! The `[look]` table of an arena: its air, its colours, and what stands round it.
//!
//! Lengths are metres and angles degrees. A heading of 0 is toward -Z, and positive is to the left.

use crumple_sim::definition::Checker;
use serde::{Deserialize, Serialize};

use super::limits::{Checked, Limits};
use super::{Colour, CrackLook, DebrisLook, Decor, DirtLook, GlassLook, Line, SurfaceLook};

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
    /// From a clear sky at 0 to a crowded one at 1.
    pub clouds: f32,
    /// The distance at which haze has taken most of a thing's colour.
    pub visibility: f32,
    /// The height of the hills beyond the terrain.
    pub hills: f32,
    /// The share of the grass beyond the terrain that is farmed, from 0 to 1.
    pub fields: f32,
    /// What its walls are made of.
    pub walls: WallStyle,
    /// The colours that walls, flags and awnings take in turn.
    pub colours: Vec<Colour>,
    /// Scenery, which nothing collides with.
    pub decor: Vec<Decor>,
    /// Markings on the ground. A later one is painted over an earlier one.
    pub lines: Vec<Line>,
    /// The compiler fills this in from the surface table, in the order of the arena's surfaces.
    pub(crate) surfaces: Vec<SurfaceLook>,
    /// How its windows break.
    pub glass: GlassLook,
    /// What becomes of whatever is scattered in it.
    pub debris: DebrisLook,
    /// The look of dirt on every vehicle here, in place of its own.
    pub dirt: Option<DirtLook>,
    /// The look of cracks in every vehicle's glass here, in place of its own.
    pub cracks: Option<CrackLook>,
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
            fields: 0.0,
            walls: WallStyle::default(),
            colours: vec![Colour([0xd8, 0x32, 0x26])],
            decor: Vec::new(),
            lines: Vec::new(),
            surfaces: Vec::new(),
            glass: GlassLook::default(),
            debris: DebrisLook::default(),
            dirt: None,
            cracks: None,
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
        check.within("fields", self.fields, 0.0..=1.0)?;
        self.glass.validate(&check)?;
        self.debris.validate(&check)?;
        (self.dirt).map_or(Ok(()), |dirt| dirt.validate(&check.table("dirt")))?;
        (self.cracks).map_or(Ok(()), |cracks| cracks.validate(&check.table("cracks")))?;
        check.count("colours", self.colours.len(), 1..=8)?;
        check.each("surfaces", &self.surfaces, 0..=64, |check, row| {
            row.validate(check)
        })?;
        Decor::validate_all(&self.decor, &check)?;
        Line::validate_all(&self.lines, &check)
    }
}

/// What an arena's walls are made of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum WallStyle {
    /// Cast panels, with a painted band along the top.
    #[default]
    Concrete,
    /// Field stones under a coping.
    Stone,
}
