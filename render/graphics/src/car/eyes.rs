//! Where the cameras on a vehicle are.

use bevy::prelude::*;
use crumple_assets::look::{Shape, VehicleLook};
use crumple_sim::view::ModelView;

use super::fittings;

/// From the foot of the windscreen to the bonnet camera.
const OVER_BONNET_M: Vec3 = vec3(0.0, 0.33, -0.06);

/// Points of the undamaged body.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Eyes {
    pub bonnet: Vec3,
    pub cabin: Vec3,
}

impl Eyes {
    /// A vehicle with no panes is seen from over its nose, and one with no driver from its bonnet camera.
    pub(crate) fn new(view: &ModelView, look: &VehicleLook) -> Self {
        let corners = view
            .panes
            .iter()
            .flat_map(|pane| pane.corners.map(Vec3::from));
        let foot = corners.min_by(|a, b| a.z.total_cmp(&b.z));
        let foot = foot.unwrap_or(vec3(0.0, view.bounds.max[1], view.bounds.min[2] / 2.0));
        let bonnet = look
            .cameras
            .bonnet
            .map_or(foot.with_x(0.0) + OVER_BONNET_M, Vec3::from);
        let driver = look
            .fittings
            .iter()
            .find(|fitting| fitting.shape == Shape::Driver);
        let head = driver.map(|driver| {
            fittings::place(driver, Vec3::ONE) * ((fittings::EYES - 0.5) * fittings::size(driver))
        });
        Self {
            bonnet,
            cabin: look
                .cameras
                .cabin
                .map(Vec3::from)
                .or(head)
                .unwrap_or(bonnet),
        }
    }
}
