//! The pieces that come off props. The heavy ones become bodies.

use super::{Cause, Place};
use crate::PropId;
use crate::content::ArenaData;
use crate::definition::{PropPiece, sturdy};
use crate::event::EventKind;
use crate::math::{Fx, Vec3, fx};
use crate::physics::{Body, BodyKind};
use crate::state::World;

/// Beyond this many, the oldest piece goes.
pub(super) const MAX_RUBBLE: usize = 64;

/// Pieces fly apart with this share of the blow's speed, up to a limit. The blow itself does the rest.
const SCATTER_SHARE: Fx = fx!(0.15);
const FASTEST_SCATTER_MPS: Fx = fx!(2.5);

/// A piece that comes off a prop that still stands must get clear of it.
const SPRING_MPS: Fx = fx!(1.5);

impl Body {
    /// Whether it is this prop, or came off it.
    pub(super) fn is_part_of(&self, whole: PropId) -> bool {
        matches!(self.kind, BodyKind::Prop(prop) | BodyKind::Rubble { prop, .. } if prop == whole)
    }
}

impl World {
    /// Detaches each wanted piece that is still on.
    pub(super) fn shed_pieces(
        &mut self,
        arena: &ArenaData,
        prop: PropId,
        cause: &Cause,
        is_wanted: impl Fn(&PropPiece) -> bool,
    ) {
        let (kind, (centre, rotation)) = (arena.kind_of(prop), self.pose_of(arena, prop));
        let scatter_mps = (cause.velocity.length() * SCATTER_SHARE).min(FASTEST_SCATTER_MPS);
        for (piece, definition) in (0..).zip(&kind.piece).filter(|(_, piece)| is_wanted(piece)) {
            let own = self.props.edit(arena, prop);
            if own.lost_pieces >> piece & 1 == 1 {
                continue;
            }
            own.lost_pieces |= 1 << piece;
            let (place, is_whole_gone) = (own.place, own.health == 0);
            let bounds = definition.bounds(kind);
            let position = centre + rotation.turn(bounds.centre());
            self.report(
                EventKind::PieceDetached { prop, piece },
                &Cause {
                    point: position,
                    ..*cause
                },
            );
            let Some(mass_kg) = definition.solid_mass_kg(kind) else {
                continue;
            };
            let carried = match place {
                Place::Body(body) => self.bodies.get(body).velocity_at(position),
                _ => Vec3::ZERO,
            };
            let apart = ((position - cause.point).direction().unwrap_or_default() + Vec3::Y / 2)
                * scatter_mps;
            let onward = cause
                .velocity
                .direction()
                .filter(|_| !is_whole_gone)
                .unwrap_or_default()
                * SPRING_MPS;
            let body_kind = BodyKind::Rubble {
                prop,
                piece,
                since_tick: self.tick,
            };
            self.add_rubble(Body {
                position,
                rotation,
                velocity: (carried + apart + onward).capped(fx!(100)),
                spin: Vec3::Y.cross(apart),
                ..Body::solid_box(body_kind, mass_kg, sturdy(bounds.size()), kind.friction)
            });
        }
    }

    fn add_rubble(&mut self, body: Body) {
        if self.props.rubble.len() == MAX_RUBBLE {
            self.bodies.remove(self.props.rubble.remove(0));
        }
        self.props.rubble.push(self.bodies.add(body));
    }

    /// Takes away what came off a prop.
    pub(super) fn clear_rubble(&mut self, prop: PropId) {
        self.props.rubble.retain(|&id| {
            let is_own = self.bodies.get(id).is_part_of(prop);
            if is_own {
                self.bodies.remove(id);
            }
            !is_own
        });
    }
}
