//! A compiled arena.

use std::fmt;
use std::sync::Arc;

use super::PlacedProps;
use crate::definition::{ArenaDefinition, Checker, Hazard, Solid, Surface};
use crate::math::{Bounds, Face, Faces, Fx, Mat3, Reach, ReachTree, Vec3, fx};
use crate::{ContentHash, DataError, encoding};

/// The ground, scenery and starting places of a match. Cloning it is cheap.
#[derive(Clone)]
pub struct Arena(Arc<ArenaData>);

pub(crate) struct ArenaData {
    hash: ContentHash,
    bytes: Vec<u8>,
    pub(crate) definition: ArenaDefinition,
    pub(crate) solids: Vec<PlacedSolid>,
    solid_tree: ReachTree,
    pub(super) props: PlacedProps,
    /// Everywhere that each hazard gets to.
    pub(crate) hazard_zones: Vec<Bounds>,
}

/// A solid, ready for collision.
pub(crate) struct PlacedSolid {
    pub(crate) centre: Vec3,
    pub(crate) basis: Mat3,
    pub(crate) bounds: Bounds,
    pub(crate) round: bool,
    pub(crate) surface: u8,
    /// Faces that another solid covers, which nothing may catch on.
    pub(crate) seams: Faces,
    pub(crate) reach: Reach,
}

impl Arena {
    #[doc(hidden)]
    pub fn new(definition: ArenaDefinition) -> Result<Self, DataError> {
        definition.check(&Checker::default())?;
        let bytes = encoding::encode_versioned(&definition);
        let solids: Vec<_> = definition.solids.iter().map(PlacedSolid::new).collect();
        let mut data = ArenaData {
            hash: super::hash_of(&bytes),
            bytes,
            solid_tree: ReachTree::new(solids.iter().map(|solid| solid.reach)),
            solids,
            props: PlacedProps::new(&definition)?,
            hazard_zones: definition.hazards.iter().map(Hazard::zone).collect(),
            definition,
        };
        for index in 0..data.solids.len() {
            data.solids[index].seams = Faces::those(|face| data.is_covered(index, face));
        }
        Ok(Self(Arc::new(data)))
    }

    /// Reads what [`Self::to_bytes`] gave, trusting none of it.
    ///
    /// # Errors
    /// If the bytes are malformed, of another version, or outside a limit.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, DataError> {
        Self::new(encoding::decode_versioned(bytes)?)
    }

    /// The definition and the look, as they travel.
    pub fn to_bytes(&self) -> &[u8] {
        &self.0.bytes
    }

    /// The hash of [`Self::to_bytes`].
    pub fn hash(&self) -> ContentHash {
        self.0.hash
    }

    /// The name to show.
    pub fn name(&self) -> &str {
        &self.0.definition.name
    }

    pub(crate) fn data(&self) -> &ArenaData {
        &self.0
    }
}

impl ArenaData {
    pub(crate) fn surface(&self, index: u8) -> &Surface {
        &self.definition.surfaces[usize::from(index)]
    }

    /// The solids that may lie within `reach`, with their indices.
    pub(crate) fn solids_in(&self, reach: Reach) -> impl Iterator<Item = (u16, &PlacedSolid)> {
        let indices = self.solid_tree.search(reach);
        indices.map(|index| (index, &self.solids[usize::from(index)]))
    }

    /// Whether no solid crosses the straight line between two points.
    pub(crate) fn is_open_between(&self, from: Vec3, to: Vec3) -> bool {
        let mut solids = self.solids_in(Reach::new(&Bounds::spanning(from, to)));
        !solids.any(|(_, solid)| solid.crosses(from, to))
    }

    fn is_covered(&self, index: usize, face: Face) -> bool {
        let solid = &self.solids[index];
        let mut beyond = solid.bounds.grown(fx!(-0.01));
        beyond.inset(face, fx!(-0.02));
        let corners = face
            .corners()
            .map(|corner| solid.centre + solid.basis.to_world(beyond.corner(corner)));
        self.solids_in(solid.reach).any(|(_, other)| {
            !other.round
                && corners
                    .iter()
                    .all(|&corner| other.bounds.contains(other.local(corner)))
        })
    }
}

impl PlacedSolid {
    pub(super) fn new(solid: &Solid) -> Self {
        let (basis, bounds) = (
            solid.rotation.basis(),
            Bounds::around(Vec3::ZERO, solid.size / 2),
        );
        Self {
            centre: solid.centre,
            basis,
            bounds,
            round: solid.round,
            surface: solid.surface,
            seams: Faces::default(),
            reach: Reach::new(&bounds.placed(solid.centre, &basis).grown(fx!(0.01))),
        }
    }

    pub(crate) fn local(&self, world: Vec3) -> Vec3 {
        self.basis.to_local(world - self.centre)
    }

    /// The separating-axis test of a line segment against the box.
    pub(crate) fn crosses(&self, from: Vec3, to: Vec3) -> bool {
        let (from, to) = (self.local(from), self.local(to));
        let (middle, along, half) = ((from + to) / 2, (to - from) / 2, self.bounds.max);
        let (extent, moment) = (along.abs(), middle.cross(along).abs());
        (0..3).all(|axis| {
            let (u, v) = ((axis + 1) % 3, (axis + 2) % 3);
            let slack: Fx = half[u] * extent[v] + half[v] * extent[u];
            middle[axis].abs() <= half[axis] + extent[axis] && moment[axis] <= slack
        })
    }
}

impl fmt::Debug for Arena {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_tuple("Arena")
            .field(&self.name())
            .field(&self.hash())
            .finish()
    }
}
