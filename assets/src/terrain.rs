//! Builds an arena's ground from the shapes and patches in its file.

use std::f64::consts::PI;

use crumple_sim::DataError;
use crumple_sim::definition::{
    Checker, Fx, HEIGHT_STEPS_PER_METRE, MAX_TERRAIN_POINTS_ALONG, Terrain,
};
use serde::Deserialize;

use crate::surfaces::Surfaces;

const MAX_FEATURES: usize = 256;

#[derive(Deserialize)]
pub(crate) struct TerrainFile {
    size: [Fx; 2],
    spacing: Fx,
    surface: Option<String>,
    #[serde(default)]
    bank: Vec<Bank>,
    #[serde(default)]
    mound: Vec<Mound>,
    #[serde(default)]
    patch: Vec<Patch>,
}

/// Ground that curves up from one circle to a wider one, and stays up beyond it.
#[derive(Deserialize)]
struct Bank {
    #[serde(default)]
    at: [Fx; 2],
    inner_radius: Fx,
    outer_radius: Fx,
    height: Fx,
}

/// A round hill, or with a negative height a hollow.
#[derive(Deserialize)]
struct Mound {
    at: [Fx; 2],
    radius: Fx,
    height: Fx,
}

/// A disc or a ring of another surface.
#[derive(Deserialize)]
struct Patch {
    surface: String,
    at: [Fx; 2],
    #[serde(default)]
    inner_radius: Fx,
    radius: Fx,
}

impl TerrainFile {
    pub(crate) fn compile(&self, surfaces: &Surfaces) -> Result<Terrain, DataError> {
        let check = Checker::default().table("terrain");
        self.check(&check)?;
        let points = self
            .size
            .map(|side| (side / self.spacing).ceil().saturating_to_num::<u16>() + 1);
        let most = MAX_TERRAIN_POINTS_ALONG - 1;
        let too_fine =
            format_args!("is too fine: the ground may have {most} squares along each side");
        check.require(
            "spacing",
            points
                .iter()
                .all(|&along| along <= MAX_TERRAIN_POINTS_ALONG),
            too_fine,
        )?;

        let base = surfaces.index(&check, self.surface.as_deref())?;
        let mut patches = Vec::new();
        check.each("patch", &self.patch, 0..=MAX_FEATURES, |check, patch| {
            patches.push((patch, surfaces.index(check, Some(&patch.surface))?));
            Ok(())
        })?;
        let coordinate = |index: u16, axis: usize| {
            float(self.spacing) * (f64::from(index) - f64::from(points[axis] - 1) / 2.0)
        };
        let places = || {
            (0..points[1])
                .flat_map(|z| (0..points[0]).map(move |x| [coordinate(x, 0), coordinate(z, 1)]))
        };
        let steps = |place| (self.height(place) * f64::from(HEIGHT_STEPS_PER_METRE)).round() as i32;
        let surface = |place| {
            patches
                .iter()
                .rfind(|(patch, _)| patch.covers(place))
                .map_or(base, |&(_, surface)| surface)
        };
        Ok(Terrain::Heightfield {
            points,
            spacing: self.spacing,
            heights: places().map(steps).collect(),
            surfaces: places().map(surface).collect(),
        })
    }

    fn check(&self, check: &Checker) -> Result<(), DataError> {
        self.size
            .iter()
            .try_for_each(|&side| check.number("size", side, "10", "4000"))?;
        check.number("spacing", self.spacing, "0.25", "8")?;
        check.each("bank", &self.bank, 0..=MAX_FEATURES, |check, bank| {
            check.number("inner_radius", bank.inner_radius, "0", "2000")?;
            check.require(
                "outer_radius",
                bank.outer_radius > bank.inner_radius,
                "must be more than `inner_radius`",
            )?;
            check.number("height", bank.height, "-100", "100")
        })?;
        check.each("mound", &self.mound, 0..=MAX_FEATURES, |check, mound| {
            check.number("radius", mound.radius, "0.5", "2000")?;
            check.number("height", mound.height, "-100", "100")
        })
    }

    fn height(&self, place: [f64; 2]) -> f64 {
        let bank = |bank: &Bank| {
            let share = (distance(bank.at, place) - float(bank.inner_radius))
                / float(bank.outer_radius - bank.inner_radius);
            float(bank.height) * share.clamp(0.0, 1.0).powi(2)
        };
        let mound = |mound: &Mound| {
            let share = (distance(mound.at, place) / float(mound.radius)).min(1.0);
            float(mound.height) * (1.0 + (share * PI).cos()) / 2.0
        };
        self.bank
            .iter()
            .map(bank)
            .chain(self.mound.iter().map(mound))
            .sum()
    }
}

impl Patch {
    fn covers(&self, place: [f64; 2]) -> bool {
        (float(self.inner_radius)..=float(self.radius)).contains(&distance(self.at, place))
    }
}

pub(crate) fn float(value: Fx) -> f64 {
    value.to_num()
}

fn distance(at: [Fx; 2], [x, z]: [f64; 2]) -> f64 {
    (float(at[0]) - x).hypot(float(at[1]) - z)
}
