//! Finds the wheels, and pairs them into axles.

use crumple_sim::definition::{self as def, Fx, MAX_AXLES};
use glam::{Mat4, Vec3, Vec3Swizzles};

use super::clusters::{Cluster, clusters};
use super::{Role, VehicleImport};
use crate::model::extent::Extent;
use crate::model::facet::{Facet, Mount};
use crate::model::{Cause, Coating, Member};

/// Twin tyres are one wheel.
const TWIN_REACH_M: f32 = 0.22;
/// The most that a wheel's length and height may differ, as a ratio.
const ROUND: f32 = 1.3;
/// A wheel that is further than this share of its radius above the lowest is a spare.
const OFF_THE_GROUND: f32 = 0.4;
const RADII_M: std::ops::RangeInclusive<f32> = 0.15..=1.2;
/// With no material called a tyre, what is darker than this, and beyond this share of the radius, is one.
const RUBBER_SRGB: u8 = 90;
const RUBBER_FROM: f32 = 0.55;

pub(super) struct Axle {
    /// From the left: two, or one in the middle.
    wheels: Vec<Cluster>,
}

impl Axle {
    fn mean(&self, measure: impl Fn(&Extent) -> f32) -> f32 {
        let all = self.wheels.iter().map(|wheel| measure(&wheel.core));
        all.sum::<f32>() / self.wheels.len() as f32
    }

    pub(super) fn z(&self) -> f32 {
        self.mean(|wheel| wheel.centre().z)
    }

    pub(super) fn radius_m(&self) -> f32 {
        self.mean(radius_m)
    }

    pub(super) fn width_m(&self) -> f32 {
        self.mean(|wheel| wheel.size().x).clamp(0.08, 1.2)
    }

    pub(super) fn track_m(&self) -> f32 {
        match &self.wheels[..] {
            [left, right] => right.core.centre().x - left.core.centre().x,
            _ => 0.0,
        }
    }
}

fn radius_m(wheel: &Extent) -> f32 {
    wheel.size().yz().max_element() / 2.0
}

impl VehicleImport {
    /// From the nose.
    pub(super) fn find_axles(&mut self) -> Result<Vec<Axle>, Cause> {
        let facets = self.extract(Role::Wheel);
        let ground_m = Extent::of(&facets).min.y;
        let mut wheels = Vec::new();
        for mut wheel in clusters(&facets, TWIN_REACH_M) {
            let (across, radius_m) = (wheel.core.size().yz(), radius_m(&wheel.core));
            if across.max_element() > ROUND * across.min_element() {
                self.reject(
                    wheel.facets,
                    "is named as a wheel and is not round from the side",
                );
            } else if wheel.core.min.y > ground_m + OFF_THE_GROUND * radius_m {
                self.reject(wheel.facets, "is named as a wheel and is off the ground");
            } else if !RADII_M.contains(&radius_m) {
                return Err(format!(
                    "has the wheel {:?} of radius {radius_m:.2} m, which must be from {} to {}",
                    self.name_of(&wheel),
                    RADII_M.start(),
                    RADII_M.end()
                ));
            } else {
                self.find_tyre(&mut wheel);
                wheels.push(wheel);
            }
        }
        self.pair(wheels)
    }

    fn name_of(&self, wheel: &Cluster) -> &str {
        &self.scene.objects[wheel.facets[0].object].name
    }

    fn find_tyre(&self, wheel: &mut Cluster) {
        if wheel.facets.iter().any(|it| it.coating == Coating::Tyre) {
            return;
        }
        let (hub, radius_m) = (wheel.core.centre().yz(), radius_m(&wheel.core));
        for facet in &mut wheel.facets {
            let is_out = |at: &Vec3| at.yz().distance(hub) > RUBBER_FROM * radius_m;
            let is_dark = facet
                .colour(&self.scene.pictures)
                .0
                .iter()
                .all(|&it| it < RUBBER_SRGB);
            if is_dark && facet.face.positions().iter().all(is_out) {
                facet.coating = Coating::Tyre;
            }
        }
    }

    fn pair(&self, mut wheels: Vec<Cluster>) -> Result<Vec<Axle>, Cause> {
        wheels.sort_by(|a, b| a.core.centre().z.total_cmp(&b.core.centre().z));
        let mut axles: Vec<Axle> = Vec::new();
        for wheel in wheels {
            let is_level = |axle: &Axle| wheel.core.centre().z - axle.z() < axle.radius_m() / 2.0;
            match axles.last_mut().filter(|axle| is_level(axle)) {
                Some(axle) => axle.wheels.push(wheel),
                None => axles.push(Axle {
                    wheels: vec![wheel],
                }),
            }
        }
        if axles.len() > MAX_AXLES {
            return Err(format!(
                "has {} axles, and may have {MAX_AXLES}",
                axles.len()
            ));
        }
        for axle in &mut axles {
            (axle.wheels).sort_by(|a, b| a.core.centre().x.total_cmp(&b.core.centre().x));
            let is_even = axle.mean(|wheel| wheel.centre().x).abs() < axle.radius_m() / 2.0;
            if axle.wheels.len() > 2 || !is_even {
                return Err(format!(
                    "has the wheel {:?} on an axle with neither one wheel in the middle nor one on each side",
                    self.name_of(&axle.wheels[0])
                ));
            }
        }
        Ok(axles)
    }
}

/// The mesh of each wheel of a vehicle whose axle was found, at the size that the file ended with.
pub(super) fn mount(found: &[Axle], axles: &[def::Axle]) -> Vec<(Mount, Vec<Facet>)> {
    let mut mounted = Vec::new();
    for (found, axle) in found.iter().zip(axles) {
        let count = if axle.track == Fx::ZERO { 1 } else { 2 };
        for wheel in found.wheels.iter().cycle().take(count) {
            let (size, hub) = (wheel.core.size(), wheel.core.centre());
            let across = axle.radius.to_num::<f32>() / radius_m(&wheel.core);
            let along = axle.width.to_num::<f32>() / size.x.max(0.08);
            // Half a turn about Y brings the outer face of a left wheel to +X.
            let side = if hub.x < -size.x / 2.0 { -1.0 } else { 1.0 };
            let scale = Vec3::new(along * side, across, across * side);
            let place = Mat4::from_scale(scale) * Mat4::from_translation(-hub);
            let mut facets = wheel.facets.clone();
            facets.iter_mut().for_each(|it| it.face.place(&place));
            mounted.push((Mount::on(Member::Wheel(mounted.len() as u8)), facets));
        }
    }
    mounted
}
