//! Finds the hinged parts.

use std::collections::BTreeMap;

use crumple_sim::definition::MAX_PARTS;

use super::clusters::clusters;
use super::{Role, VehicleImport, numbered};
use crate::model::extent::Extent;
use crate::model::facet::Facet;
use crate::model::names::key;

/// In the order in which they are listed. Each is also the name of its preset.
const HINGED: [Role; 5] = [
    Role::Bonnet,
    Role::Boot,
    Role::Tailgate,
    Role::Door,
    Role::Bumper,
];
/// Two skins of one panel are no further apart than this.
const REACH_M: f32 = 0.1;
const THINNEST_M: f32 = 0.06;
/// From corner to corner. Anything less is a badge or a handle that was named after a part.
const SMALLEST_M: f32 = 0.35;
/// Anything more, of the vehicle's length, is a whole "four-door saloon".
const LONGEST_SHARE: f32 = 0.7;

pub(super) struct Part {
    pub name: String,
    pub role: Role,
    pub bounds: Extent,
    pub facets: Vec<Facet>,
}

impl VehicleImport {
    pub(super) fn find_parts(&mut self) -> Vec<Part> {
        let length_m = Extent::of(&self.scene.facets).size().z;
        let (mut parts, mut counts) = (Vec::new(), BTreeMap::new());
        for role in HINGED {
            let mut found = clusters(&self.extract(role), REACH_M);
            found.sort_by(|a, b| a.core.centre().z.total_cmp(&b.core.centre().z));
            for part in found {
                let (size, centre) = (part.core.size(), part.core.centre());
                let fault = match () {
                    () if size.length() < SMALLEST_M => Some("is too small"),
                    () if size.z > LONGEST_SHARE * length_m => Some("is too large"),
                    () if parts.len() == MAX_PARTS => Some("is one too many"),
                    () => None,
                };
                if let Some(fault) = fault {
                    let why = format!("is named as a {} and {fault}", key(&role));
                    self.reject(part.facets, &why);
                    continue;
                }
                let place = match role {
                    Role::Door if centre.x < 0.0 => "left ",
                    Role::Door => "right ",
                    Role::Bumper if centre.z < 0.0 => "front ",
                    Role::Bumper => "rear ",
                    _ => "",
                };
                parts.push(Part {
                    name: numbered(format!("{place}{}", key(&role)), &mut counts),
                    role,
                    bounds: part.core.at_least(THINNEST_M),
                    facets: part.facets,
                });
            }
        }
        parts
    }
}
