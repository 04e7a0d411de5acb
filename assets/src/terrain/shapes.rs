//! The shapes and patches that are placed at one point of the ground.

use crumple_sim::DataError;
use crumple_sim::definition::{Checker, Fx};
use glam::DVec2;
use serde::Deserialize;

use super::{Grid, fade, float};
use crate::surfaces::Surfaces;

/// A jump's run-up steepens by this power, so that a car's nose does not dig into its foot.
const RUN_UP_POWER: f64 = 1.3;
/// A jump's sides spread this far for each metre of its height.
const SIDE_SPREAD: f64 = 3.0;

type Shaped = Result<(), DataError>;

/// Ground that curves up from one circle to a wider one, and stays up beyond it.
#[derive(Deserialize)]
pub(super) struct Bank {
    #[serde(default)]
    at: [Fx; 2],
    inner_radius: Fx,
    outer_radius: Fx,
    height: Fx,
}

/// A round hill, or with a negative height a hollow.
#[derive(Deserialize)]
pub(super) struct Mound {
    at: [Fx; 2],
    radius: Fx,
    height: Fx,
}

/// An earth ramp with its lip at `at`, then a level table, and a slope to land on.
#[derive(Deserialize)]
pub(super) struct Jump {
    at: [Fx; 2],
    #[serde(default)]
    heading: Fx,
    width: Fx,
    height: Fx,
    run_up: Fx,
    #[serde(default)]
    table: Fx,
    landing: Fx,
}

/// A disc, a ring or an oblong of another surface.
#[derive(Deserialize)]
pub(super) struct Patch {
    surface: String,
    at: [Fx; 2],
    #[serde(default)]
    inner_radius: Fx,
    radius: Option<Fx>,
    size: Option<[Fx; 2]>,
    #[serde(default)]
    heading: Fx,
}

impl Bank {
    pub(super) fn shape(&self, check: &Checker, grid: &mut Grid) -> Shaped {
        check.place(self.at)?;
        check.number("inner_radius", self.inner_radius, "0", "2000")?;
        check.number("outer_radius", self.outer_radius, "0", "4000")?;
        check.require(
            "outer_radius",
            self.outer_radius > self.inner_radius,
            "must be more than `inner_radius`",
        )?;
        check.number("height", self.height, "-100", "100")?;
        let [inner_m, outer_m, height_m] =
            [self.inner_radius, self.outer_radius, self.height].map(float);
        grid.raise(self.at, f64::INFINITY, |offset| {
            let share = (offset.length() - inner_m) / (outer_m - inner_m);
            height_m * share.clamp(0.0, 1.0).powi(2)
        });
        Ok(())
    }
}

impl Mound {
    pub(super) fn shape(&self, check: &Checker, grid: &mut Grid) -> Shaped {
        check.place(self.at)?;
        check.number("radius", self.radius, "0.5", "2000")?;
        check.number("height", self.height, "-100", "100")?;
        let [radius_m, height_m] = [self.radius, self.height].map(float);
        grid.raise(self.at, radius_m, |offset| {
            height_m * fade(offset.length() / radius_m)
        });
        Ok(())
    }
}

impl Jump {
    pub(super) fn shape(&self, check: &Checker, grid: &mut Grid) -> Shaped {
        check.place(self.at)?;
        check.angle("heading", self.heading)?;
        check.number("width", self.width, "1", "200")?;
        check.number("height", self.height, "0.1", "20")?;
        check.number("run_up", self.run_up, "1", "200")?;
        check.number("table", self.table, "0", "200")?;
        check.number("landing", self.landing, "1", "200")?;
        let [width_m, height_m] = [self.width, self.height].map(float);
        let [run_up_m, table_m, landing_m] = [self.run_up, self.table, self.landing].map(float);
        let side_m = SIDE_SPREAD * height_m;
        let reach_m = width_m / 2.0 + side_m + run_up_m.max(table_m + landing_m);
        grid.raise(self.at, reach_m, |offset| {
            let [across_m, behind_m] = facing(self.heading, offset).into();
            let climb = (1.0 - behind_m / run_up_m).clamp(0.0, 1.0);
            height_m
                * climb.powf(RUN_UP_POWER)
                * fade((-behind_m - table_m) / landing_m)
                * fade((across_m.abs() - width_m / 2.0) / side_m)
        });
        Ok(())
    }
}

impl Patch {
    pub(super) fn paint(&self, check: &Checker, surfaces: &Surfaces, grid: &mut Grid) -> Shaped {
        check.place(self.at)?;
        check.angle("heading", self.heading)?;
        let surface = surfaces.index(check, Some(&self.surface))?;
        let (half, radius_m) = match (self.size, self.radius) {
            (Some(size), None) => {
                for side in size {
                    check.number("size", side, "0.5", "4000")?;
                }
                let half = DVec2::from(size.map(float)) / 2.0;
                (half, half.element_sum())
            }
            (None, Some(radius)) => {
                check.number("radius", radius, "0.25", "4000")?;
                (DVec2::INFINITY, float(radius))
            }
            _ => return Err(check.error("radius", "or `size` must be given, and not both")),
        };
        check.number("inner_radius", self.inner_radius, "0", "4000")?;
        let (centre, ring_m) = (
            DVec2::from(self.at.map(float)),
            float(self.inner_radius)..=radius_m,
        );
        for (index, place) in grid.around(centre, radius_m) {
            let offset = place - centre;
            if ring_m.contains(&offset.length())
                && facing(self.heading, offset).abs().cmple(half).all()
            {
                grid.surfaces[index] = surface;
            }
        }
        Ok(())
    }
}

/// An offset as a thing with this heading sees it: to its right, and behind it.
fn facing(heading: Fx, offset: DVec2) -> DVec2 {
    DVec2::from_angle(float(heading).to_radians()).rotate(offset)
}
