//! How one model or prop crumples, worked out from its definition. Positions are in body space.

use super::grid::{At, Block, Grid};
use crate::definition::{Crush, Hull};
use crate::math::{Bounds, Face, Faces, Fx, Vec3, fx};
use crate::physics::Cell;

/// A narrow hit drags in the panel around it, and meets at least this share of the whole face.
const SMALLEST_PATCH: Fx = fx!(0.25);

/// The metal of a vehicle or a prop, in its model space.
pub(crate) struct Casing<'a> {
    pub(crate) crush: &'a Crush,
    pub(crate) hulls: &'a [Hull],
    /// The box around the hulls.
    pub(crate) bounds: Bounds,
    pub(crate) mass_kg: Fx,
    pub(crate) centre_of_mass: Vec3,
    pub(crate) dents: bool,
    pub(crate) deform_collision: bool,
}

pub(crate) struct Profile {
    pub(crate) grid: Grid,
    pub(super) hulls: Vec<HullProfile>,
    pub(super) cells: Vec<RestCell>,
    /// Each node's stiffness on each axis, over that of the nose lengthwise.
    stiffness: Vec<Vec3>,
    /// One over `stiffness`.
    compliance: Vec<Vec3>,
    pub(crate) nose_stiffness: Fx,
    /// The rise of pressure with depth where stiffness is 1, in kPa for each metre.
    pub(super) hardening_kpa_pm: Fx,
    /// Unmarked metal resists as if it were already dented this deep.
    pub(super) preload_m: Fx,
    /// The area of the smallest patch on the faces across each axis.
    smallest_patch_m2: Vec3,
    /// Each gap along a column folds this share as readily as the one before.
    pub(super) fold_decay: Vec3,
    pub(super) max_displacement_m: Fx,
    pub(super) spread_m: Fx,
    /// A smaller change of speed leaves no dent.
    pub(crate) min_delta_v_mps: Fx,
    pub(crate) dents: bool,
    pub(super) deform_collision: bool,
}

pub(super) struct HullProfile {
    pub(super) block: Block,
    /// How deep each face can go before it would turn a cell inside out, by [`Face::index`].
    pub(super) deepest_m: [Fx; 6],
}

pub(super) struct RestCell {
    pub(super) cell: Cell,
    pub(super) block: Block,
    pub(super) hull: usize,
}

impl Profile {
    /// Calibrates the crush law against a rigid wall across the whole nose.
    ///
    /// Lasting crush C grows in a line with impact speed: C = k (v - v0). Equating m v^2 / 2 with the
    /// work done gives the force F = (m / k^2) (C + k v0), and a rest of m v0^2 / 2 that leaves no mark.
    pub(crate) fn new(casing: &Casing<'_>) -> Self {
        let (crush, offset) = (casing.crush, -casing.centre_of_mass);
        let grid = Grid::new(&casing.bounds.shifted(offset), crush.resolution);
        let stiffness_at = |model_point: Vec3| {
            let mut zones = crush.zones.iter().rev();
            let zone = zones.find(|zone| zone.bounds.grown(fx!(0.001)).contains(model_point));
            zone.map_or(crush.stiffness, |zone| zone.stiffness)
        };
        let main = casing.hulls[0].bounds;
        let nose_stiffness = stiffness_at(Vec3 {
            z: main.min.z,
            ..main.centre()
        })
        .z;
        let relative =
            |at| stiffness_at(grid.position(at) - offset).map(|zone| zone / nose_stiffness);
        let stiffness: Vec<_> = grid.whole().nodes().map(relative).collect();
        let size = main.size();
        let areas = Vec3::new(size.y * size.z, size.x * size.z / 2, size.x * size.y);
        let tonnes = casing.mass_kg / 1000;
        let cells = rest_cells(casing, &grid);
        Self {
            hulls: hull_profiles(casing, &grid, &cells),
            cells,
            compliance: stiffness.iter().map(|node| node.map(Fx::recip)).collect(),
            stiffness,
            nose_stiffness,
            hardening_kpa_pm: tonnes / (crush.dent_per_mps * crush.dent_per_mps * areas.z),
            preload_m: crush.dent_per_mps * crush.min_delta_v,
            smallest_patch_m2: areas * SMALLEST_PATCH,
            fold_decay: grid.spacing.map(|gap| decay(gap / crush.fold_depth)),
            max_displacement_m: crush.max_displacement,
            spread_m: crush.spread,
            min_delta_v_mps: crush.min_delta_v,
            dents: casing.dents,
            deform_collision: casing.deform_collision,
            grid,
        }
    }

    /// The overlap that springs back. At the force of unmarked metal it takes up the energy of the
    /// fastest hit that leaves no dent.
    pub(crate) fn give_m(&self) -> Fx {
        self.preload_m / 2
    }

    pub(crate) fn smallest_patch_m2(&self, outward: Vec3) -> Fx {
        self.smallest_patch_m2.dot(outward.scaled(outward))
    }

    pub(super) fn stiffness(&self, rest: Vec3, outward: Vec3) -> Fx {
        let shares = outward.scaled(outward);
        self.grid
            .blend(rest, |node| self.stiffness[node].dot(shares))
    }

    #[inline]
    pub(super) fn compliance(&self, at: At, axis: usize) -> Fx {
        self.compliance[self.grid.index_of(at)][axis]
    }
}

/// Close to e^-x, and never negative.
fn decay(x: Fx) -> Fx {
    (Fx::ONE + x + x * x / 2).recip()
}

fn rest_cells(casing: &Casing<'_>, grid: &Grid) -> Vec<RestCell> {
    let is_covered = |bounds: &Bounds, face: Face| {
        let mut beyond = bounds.grown(fx!(-0.04));
        beyond.inset(face, fx!(-0.05));
        let holds = |hull: &Hull| {
            face.corners()
                .iter()
                .all(|&c| hull.bounds.contains(beyond.corner(c)))
        };
        casing.hulls.iter().any(holds)
    };
    let mut cells = Vec::new();
    for (index, hull) in casing.hulls.iter().enumerate() {
        let ([across, along], whole) = (hull.cells.map(i64::from), hull.bounds.size());
        let size = Vec3::new(whole.x / across, whole.y, whole.z / along);
        for (x, z) in (0..along).flat_map(|z| (0..across).map(move |x| (x, z))) {
            let min = hull.bounds.min + Vec3::new(size.x * x, Fx::ZERO, size.z * z);
            let in_model = Bounds {
                min,
                max: min + size,
            };
            let bounds = in_model.shifted(-casing.centre_of_mass);
            let cell = Cell::new(bounds, Faces::those(|face| is_covered(&in_model, face)));
            cells.push(RestCell {
                cell,
                block: grid.block(&bounds),
                hull: index,
            });
        }
    }
    cells
}

fn hull_profiles(casing: &Casing<'_>, grid: &Grid, cells: &[RestCell]) -> Vec<HullProfile> {
    let profile = |(index, hull): (usize, &Hull)| {
        let own = || {
            cells
                .iter()
                .filter(move |rest| rest.hull == index)
                .map(|rest| &rest.cell)
        };
        let deepest = |face: Face| {
            let two_sided =
                own().any(|cell| !cell.seams.has(face) && !cell.seams.has(face.opposite()));
            let thickness = own()
                .map(|cell| cell.bounds.size()[face.axis])
                .min()
                .unwrap_or_default();
            let share = if two_sided { fx!(0.4) } else { fx!(0.77) };
            (thickness * share).min(casing.crush.max_displacement)
        };
        HullProfile {
            block: grid.block(&hull.bounds.shifted(-casing.centre_of_mass)),
            deepest_m: Face::ALL.map(deepest),
        }
    };
    casing.hulls.iter().enumerate().map(profile).collect()
}
