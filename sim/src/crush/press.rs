//! Presses what a contact has yielded into the lattice.
//!
//! Each pressed face is a bundle of columns of nodes. A column's outer node goes to the depth that the
//! contact reached, and the gaps behind it share that movement like a concertina. A column only ever
//! moves along its own axis and no gap closes fully, so neighbours cannot pass through each other.

use arrayvec::ArrayVec;

use super::grid::{At, Block, Grid};
use super::{Lattice, Node, Profile, SkinPoint};
use crate::definition::MAX_NODES_ALONG;
use crate::math::{Bounds, Face, Fx, Vec3, fx, ratio, sqrt};

/// The share of its length that a fully folded gap keeps.
const FOLDED_SHARE: Fx = fx!(0.15);

/// Gaps that fold less readily than this, against the first, are left alone.
const NEGLIGIBLE_DECAY: Fx = fx!(0.004);

/// One tick's pressing of one cell.
#[derive(Clone, Debug)]
pub(crate) struct Blow {
    pub(crate) cell: usize,
    pub(crate) outward: Vec3,
    pub(crate) marks: ArrayVec<Mark, 4>,
}

/// A corner of a blow's outline.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Mark {
    pub(crate) skin: SkinPoint,
    /// How far it was pressed in; where negative, how far the obstacle still is from it.
    pub(crate) advance_m: Fx,
}

/// For each axis, a block that holds every node which has moved along it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Moved(pub(super) [Option<Block>; 3]);

impl Moved {
    pub(super) fn everything(grid: &Grid) -> Self {
        Self([Some(grid.whole()); 3])
    }

    fn note(&mut self, axis: usize, at: At) {
        let (node, block) = (Block { low: at, high: at }, &mut self.0[axis]);
        *block = Some(block.map_or(node, |block| block.joined(node)));
    }
}

/// A blow, as one face feels it.
struct Stamp {
    face: Face,
    /// Places on the face, and the depth that each must reach.
    targets: ArrayVec<(Vec3, Fx), 4>,
    /// Within this, the full depth applies.
    footprint: Bounds,
    /// No column moves further in one tick: metal that stands proud is not flattened for free.
    longest_push_m: Fx,
}

impl Lattice {
    pub(crate) fn press(&mut self, profile: &Profile, blow: &Blow, moved: &mut Moved) {
        let hull = &profile.hulls[profile.cells[blow.cell].hull];
        for stamp in Face::ALL
            .into_iter()
            .filter_map(|face| Stamp::new(face, blow, profile))
        {
            let face = stamp.face;
            let columns = profile.grid.block(&stamp.footprint.grown(profile.spread_m));
            for at in columns.layer(face.axis, hull.block.end(face)).nodes() {
                let target = stamp.depth_at(profile.grid.position(at), profile.spread_m);
                let depth = self.depth(&profile.grid, at, face);
                let push =
                    (target.min(hull.deepest_m[face.index()]) - depth).min(stamp.longest_push_m);
                if push > fx!(0.0005) {
                    let far_end = hull.block.end(face.opposite());
                    for end in self.fold_column(profile, face, at, far_end, push) {
                        moved.note(face.axis, end);
                    }
                }
            }
        }
    }

    /// Gives the two ends of what it may have moved.
    fn fold_column(
        &mut self,
        profile: &Profile,
        face: Face,
        outer: At,
        far_end: usize,
        push_m: Fx,
    ) -> [At; 2] {
        let (grid, axis) = (&profile.grid, face.axis);
        let inward = |steps: usize| {
            let mut at = outer;
            at[axis] = if face.high {
                at[axis] - steps
            } else {
                at[axis] + steps
            };
            at
        };
        let mut gaps = ArrayVec::<Gap, MAX_NODES_ALONG>::new();
        let (mut decay, usable) = (Fx::ONE, grid.spacing[axis] * (Fx::ONE - FOLDED_SHARE));
        let mut far_m = self.depth(grid, outer, face);
        while gaps.len() < outer[axis].abs_diff(far_end) && decay > NEGLIGIBLE_DECAY {
            let (near, far) = (inward(gaps.len()), inward(gaps.len() + 1));
            let near_m = std::mem::replace(&mut far_m, self.depth(grid, far, face));
            let slack_m = (usable - near_m + far_m).max(Fx::ZERO);
            let compliance = profile.compliance(near, axis) + profile.compliance(far, axis);
            gaps.push(Gap {
                slack_m,
                weight: slack_m * compliance * decay,
                fold_m: Fx::ZERO,
            });
            decay *= profile.fold_decay[axis];
        }
        share_out(&mut gaps, push_m);

        let mut moved = Fx::ZERO;
        for (steps, gap) in gaps.iter().enumerate().rev() {
            moved = self.push_node(profile, face, inward(steps), moved + gap.fold_m);
        }
        // Bodywork just outside a hull, such as a windscreen, is drawn from the next node out.
        let mut beyond = outer;
        beyond[axis] = if face.high {
            outer[axis] + 1
        } else {
            outer[axis].wrapping_sub(1)
        };
        if beyond[axis] >= grid.nodes[axis] {
            return [outer, inward(gaps.len())];
        }
        self.push_node(profile, face, beyond, moved);
        [beyond, inward(gaps.len())]
    }

    /// Moves a node inward as far as its limit allows, and says how far that was.
    #[inline(always)]
    fn push_node(&mut self, profile: &Profile, face: Face, at: At, distance_m: Fx) -> Fx {
        if distance_m < Node::STEP_M {
            return Fx::ZERO;
        }
        let place = self.node_mut(&profile.grid, at);
        let node = *place;
        let pushed = |distance| node.moved(face.axis, -face.outward(distance));
        let (before, limit) = (node.displacement(), profile.max_displacement_m);
        let mut after: Node = pushed(distance_m);
        if after.displacement().is_longer_than(limit) {
            let sideways = before.flattened(face.normal());
            let room = sqrt(limit * limit - sideways.dot(sideways)) - face.depth(before);
            after = pushed(room.max(Fx::ZERO));
        }
        *place = after;
        face.depth(after.displacement() - before)
    }
}

struct Gap {
    slack_m: Fx,
    weight: Fx,
    fold_m: Fx,
}

/// Shares a push among gaps by weight. What a gap has no slack for passes to those behind it.
fn share_out(gaps: &mut [Gap], push_m: Fx) {
    let (mut left, mut weight) = (push_m, gaps.iter().map(|gap| gap.weight).sum::<Fx>());
    for gap in gaps {
        gap.fold_m = (left * ratio(gap.weight, weight)).min(gap.slack_m);
        left -= gap.fold_m;
        weight -= gap.weight;
    }
}

impl Stamp {
    fn new(face: Face, blow: &Blow, profile: &Profile) -> Option<Self> {
        let marks = || blow.marks.iter().filter(|mark| mark.skin.faces.has(face));
        // At an edge the faces share the advance, so that the point moves just that far along the normal.
        let advance = |mark: &Mark| {
            let squares = mark
                .skin
                .faces
                .iter()
                .map(|face| blow.outward[face.axis] * blow.outward[face.axis]);
            mark.advance_m * blow.outward[face.axis].abs() / squares.sum::<Fx>().max(fx!(0.2))
        };
        let furthest = marks()
            .map(advance)
            .max()
            .filter(|&furthest| furthest > Fx::ZERO)?;
        let outline = marks().map(|mark| Bounds::around(mark.skin.rest, profile.grid.spacing / 2));
        Some(Self {
            face,
            targets: marks()
                .map(|mark| {
                    (
                        mark.skin.rest,
                        face.depth(mark.skin.displacement) + advance(mark),
                    )
                })
                .collect(),
            footprint: outline.reduce(|a, b| a.joined(&b))?,
            longest_push_m: furthest * 2,
        })
    }

    /// The targets blended by inverse square distance, and fading beyond the footprint.
    fn depth_at(&self, node: Vec3, spread_m: Fx) -> Fx {
        let lateral = |mut offset: Vec3| {
            offset[self.face.axis] = Fx::ZERO;
            offset
        };
        let inside = self.footprint.nearest(node);
        if lateral(node - inside).is_longer_than(spread_m) {
            return Fx::ZERO;
        }
        let fade = Fx::ONE - lateral(node - inside).length() / spread_m;
        let (mut sum, mut weights) = (Fx::ZERO, Fx::ZERO);
        for &(place, depth) in &self.targets {
            let offset = lateral(inside - place);
            let weight = (offset.dot(offset) + fx!(0.001)).recip();
            (sum, weights) = (sum + depth * weight, weights + weight);
        }
        ratio(sum, weights) * fade * (fade + Fx::ONE) / 2
    }
}
