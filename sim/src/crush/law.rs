//! The crush law: metal resists with a pressure that grows with depth, and yields to anything more.

use super::{Skin, SkinPoint};
use crate::math::{Fx, Vec3, fx, ratio, sqrt};

/// As good as rigid. A vehicle at the ends of all its limits could ask for more than a number holds.
const HARDEST_KNPM: Fx = fx!(10000000);

/// The metal of one body behind one contact point. Forces are in kilonewtons, to stay far from overflow.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Metal {
    force_kn: Fx,
    hardening_knpm: Fx,
    /// How much further it can go before the contact turns rigid.
    room_m: Fx,
    /// How far it has yielded in this tick.
    pub(crate) dent_m: Fx,
    pub(crate) skin: SkinPoint,
}

impl Metal {
    /// Overlap that is left over from earlier ticks counts against the room, so that a lattice which
    /// can fold no further never lets anything through.
    pub(crate) fn new(
        skin: Skin<'_>,
        cell: usize,
        point: Vec3,
        outward: Vec3,
        area_m2: Fx,
        leftover_m: Fx,
    ) -> Option<Self> {
        let profile = skin.profile;
        profile.dents.then(|| {
            let at = skin.point(cell, point, outward);
            let face = skin.shell.cells[cell].open_face_toward(outward);
            let deepest = profile.hulls[profile.cells[cell].hull].deepest_m[face.index()];
            let room = (deepest - face.depth(at.displacement))
                .min(profile.max_displacement_m - at.displacement.length());
            let hardening_knpm = (profile
                .hardening_kpa_pm
                .saturating_mul(area_m2 * profile.stiffness(at.rest, outward)))
            .min(HARDEST_KNPM);
            let depth = (-at.displacement.dot(outward)).max(Fx::ZERO);
            Self {
                force_kn: hardening_knpm * (profile.preload_m + depth),
                hardening_knpm,
                room_m: room - leftover_m - fx!(0.002),
                dent_m: Fx::ZERO,
                skin: at,
            }
        })
    }

    /// How far it must yield to take up this much energy: the root of F x + k x^2 / 2 = E.
    pub(crate) fn depth_for(&self, energy_kj: Fx) -> Fx {
        let preload_m = ratio(self.force_kn, self.hardening_knpm);
        let stored_m2 = ratio(energy_kj * 2, self.hardening_knpm).min(fx!(100));
        (sqrt(preload_m * preload_m + stored_m2) - preload_m).min(self.room_m)
    }

    fn can_yield(&self) -> bool {
        self.room_m > Fx::ZERO
    }

    fn yield_by(&mut self, distance_m: Fx) -> Fx {
        let taken = distance_m.min(self.room_m);
        self.room_m -= taken;
        self.dent_m += taken;
        self.force_kn += self.hardening_knpm * taken;
        taken
    }
}

/// The metal on both sides of a contact point.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Crumple(pub(crate) [Option<Metal>; 2]);

impl Crumple {
    /// The most force that the point can pass on; none once neither side can yield.
    pub(crate) fn limit_kn(&self) -> Option<Fx> {
        self.0
            .iter()
            .flatten()
            .filter(|metal| metal.can_yield())
            .map(|metal| metal.force_kn)
            .min()
    }

    /// How far both sides together can yet yield.
    pub(crate) fn room_m(&self) -> Fx {
        self.0
            .iter()
            .flatten()
            .map(|metal| metal.room_m.max(Fx::ZERO))
            .sum()
    }

    /// Turns overlap into dent, and says how much it could. The weaker side yields until it has
    /// hardened to match the other, and from there both yield together.
    pub(crate) fn absorb(&mut self, overlap_m: Fx) -> Fx {
        let [a, b] = &mut self.0;
        match [a, b].map(|side| side.as_mut().filter(|metal| metal.can_yield())) {
            [Some(a), Some(b)] => {
                let levelling = b.force_kn - a.force_kn + b.hardening_knpm * overlap_m;
                let share = ratio(levelling, a.hardening_knpm + b.hardening_knpm);
                let first = a.yield_by(share.clamp(Fx::ZERO, overlap_m));
                first + b.yield_by(overlap_m - first)
            }
            [Some(only), None] | [None, Some(only)] => only.yield_by(overlap_m),
            [None, None] => Fx::ZERO,
        }
    }
}
