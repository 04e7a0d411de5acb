//! Turns, scales and moves a model until it stands as a vehicle does: on the ground, with its nose toward -Z.

use crumple_sim::DataError;
use crumple_sim::definition::Checker;
use glam::{Mat3, Mat4, Vec3};
use serde::Deserialize;

use super::{Role, Settings, VehicleImport};
use crate::model::extent::Extent;
use crate::model::names::Words;
use crate::model::settings::{check_scale, floats, refuse};
use crate::model::{Coating, Limits};

const LENGTHS_M: std::ops::RangeInclusive<f32> = 0.8..=19.0;
/// How high a model with no wheels stands.
const CLEARANCE_M: f32 = 0.2;
const FRONT_WORDS: [&str; 5] = ["front", "fl", "fr", "lf", "rf"];
const REAR_WORDS: [&str; 7] = ["rear", "back", "rl", "rr", "lr", "bl", "br"];

/// A direction in the model's own axes.
#[derive(Clone, Copy, Deserialize)]
pub(super) enum Axis {
    #[serde(rename = "+x")]
    X,
    #[serde(rename = "-x")]
    NegX,
    #[serde(rename = "+y")]
    Y,
    #[serde(rename = "-y")]
    NegY,
    #[serde(rename = "+z")]
    Z,
    #[serde(rename = "-z")]
    NegZ,
}

impl Axis {
    fn vector(self) -> Vec3 {
        match self {
            Self::X => Vec3::X,
            Self::NegX => Vec3::NEG_X,
            Self::Y => Vec3::Y,
            Self::NegY => Vec3::NEG_Y,
            Self::Z => Vec3::Z,
            Self::NegZ => Vec3::NEG_Z,
        }
    }
}

impl VehicleImport {
    pub(super) fn stand(&mut self, model: &Settings) -> Result<(), DataError> {
        let check = Checker::default().table("model");
        let seen = self.having(|role| role != Role::Collision);
        if seen.is_empty() {
            return Err(refuse("has nothing that is drawn".into()));
        }
        let whole = Extent::of(&seen);
        let up = model.up.map_or(Vec3::Y, Axis::vector);
        let forward = (model.forward).map_or_else(|| self.guess_forward(whole, up), Axis::vector);
        check.require("forward", forward.dot(up) == 0.0, "must be square to `up`")?;
        let scale = scale(&check, model, whole.size().dot(forward.abs()))?;
        let turn = Mat3::from_cols(forward.cross(up), up, -forward).transpose() * scale;

        let turned = |extent: Extent| Extent::around([turn * extent.min, turn * extent.max]);
        let (whole, wheels) = (turned(whole), self.having(|role| role == Role::Wheel));
        let foot = if wheels.is_empty() {
            whole.centre().with_y(whole.min.y - CLEARANCE_M)
        } else {
            let wheels = turned(Extent::of(&wheels));
            Vec3::new(wheels.centre().x, wheels.min.y, whole.centre().z)
        };
        check.vector("offset", model.offset, "-5", "5")?;
        let place = Mat4::from_mat3_translation(turn, floats(model.offset) - foot);
        self.scene.place(place, Limits::VEHICLE).map_err(refuse)
    }

    /// Along its longer side, toward whatever is named as a front. With no such name, glTF's own forward.
    fn guess_forward(&self, whole: Extent, up: Vec3) -> Vec3 {
        // Reversed, so that Z wins a tie.
        let size = whole.size() * (Vec3::ONE - up.abs());
        let along = Vec3::AXES[2 - Vec3::new(size.z, size.y, size.x).max_position()];
        let mut ends: Vec<f32> = Vec::new();
        for (object, role) in self.scene.objects.iter().zip(&self.roles) {
            let words = Words::of(&object.name);
            let has = |list: &[&str]| list.iter().any(|word| words.have(word));
            ends.push(match role {
                Role::Bonnet => 1.0,
                Role::Boot | Role::Tailgate => -1.0,
                Role::Wheel | Role::Bumper if has(&FRONT_WORDS) => 1.0,
                Role::Wheel | Role::Bumper if has(&REAR_WORDS) => -1.0,
                Role::Wheel | Role::Bumper => object.parent.map_or(0.0, |parent| ends[parent]),
                _ => 0.0,
            });
        }
        let votes = self.scene.facets.iter().map(|facet| {
            let end = match facet.coating {
                Coating::BrakeLight | Coating::ReverseLight => -1.0,
                _ => ends[facet.object],
            };
            end * facet.face.area_m2() * (facet.face.centre() - whole.centre()).dot(along)
        });
        if votes.sum::<f32>() < 0.0 {
            -along
        } else {
            along
        }
    }
}

fn scale(check: &Checker, model: &Settings, own_length: f32) -> Result<f32, DataError> {
    let scale = match model.length {
        Some(length) => {
            check.require("length", model.scale.is_none(), "cannot go with `scale`")?;
            check.number("length", length, "1", "18")?;
            length.to_num::<f32>() / own_length
        }
        None => check_scale(check, model.scale)?,
    };
    match own_length * scale {
        length_m if LENGTHS_M.contains(&length_m) => Ok(scale),
        length_m => Err(refuse(format!(
            "is {length_m:.2} m long, and a vehicle is {} to {} m; give `[model]` a `length`",
            LENGTHS_M.start(),
            LENGTHS_M.end()
        ))),
    }
}
