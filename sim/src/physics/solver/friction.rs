//! A contact's friction, at one anchor for the whole manifold: three rows in place of two for each point.

use arrayvec::ArrayVec;

use super::row::{MoverPair, Pair, Row, within_circle};
use crate::math::{Fx, Vec3, inverse, within};
use crate::physics::{NEAR_M, Touch};

pub(super) struct Friction {
    slides: [Row; 2],
    /// One mass for both rows: with two, a sliding body's friction would not oppose its motion.
    slide_mass: Fx,
    slide_impulses: [Fx; 2],
    twist: Row,
    twist_mass: Fx,
    pub(super) twist_impulse: Fx,
    /// From the anchor to each point.
    arms_m: [Fx; 4],
}

impl Friction {
    /// Anchors it among the deepest of some points, each with its separation. `origin` is anywhere near them.
    #[inline(always)]
    pub(super) fn new(
        joined: MoverPair<'_>,
        normal: Vec3,
        origin: Vec3,
        points: &ArrayVec<(Vec3, Fx), 4>,
    ) -> Self {
        let separations_m = points.iter().map(|&(_, separation_m)| separation_m);
        let deepest_m = separations_m.min().unwrap_or_default();
        let (mut sum, mut weights) = (Vec3::ZERO, Fx::ZERO);
        for &(place, separation_m) in points {
            let weight = (NEAR_M + deepest_m - separation_m).max(Fx::ZERO);
            sum += (place - origin) * weight;
            weights += weight;
        }
        let (anchor, [x, y]) = (origin + sum * inverse(weights), normal.tangents());
        let mut arms_m = [Fx::ZERO; 4];
        for (arm_m, &(place, _)) in arms_m.iter_mut().zip(points) {
            *arm_m = (place - anchor).length();
        }
        let slides = [
            Row::push(joined, [anchor; 2], x),
            Row::push(joined, [anchor; 2], y),
        ];
        let twist = Row::twist(joined, normal);
        Self {
            slide_mass: inverse(slides[0].inverse_mass.max(slides[1].inverse_mass)),
            slides,
            slide_impulses: [Fx::ZERO; 2],
            twist_mass: twist.mass(),
            twist,
            twist_impulse: Fx::ZERO,
            arms_m,
        }
    }

    pub(super) fn recall(&mut self, touch: &Touch) {
        for (impulse, row) in self.slide_impulses.iter_mut().zip(&self.slides) {
            *impulse = row.direction().dot(touch.friction);
        }
        self.twist_impulse = touch.twist;
    }

    /// In the world.
    pub(super) fn slide_impulse(&self) -> Vec3 {
        let ([x, y], [along_x, along_y]) = (&self.slides, self.slide_impulses);
        x.direction() * along_x + y.direction() * along_y
    }

    #[inline(always)]
    pub(super) fn warm_start(&self, pair: &mut Pair<'_>) {
        pair.apply(&self.slides[0], self.slide_impulses[0]);
        pair.apply(&self.slides[1], self.slide_impulses[1]);
        pair.apply(&self.twist, self.twist_impulse);
    }

    /// `load` is the sum of `loads`, which has each point's impulse. Gives the change of speed that it made.
    #[inline(always)]
    pub(super) fn solve(
        &mut self,
        pair: &mut Pair<'_>,
        coefficient: Fx,
        load: Fx,
        loads: impl Iterator<Item = Fx>,
    ) -> Fx {
        if load == Fx::ZERO
            && self.slide_impulses == [Fx::ZERO; 2]
            && self.twist_impulse == Fx::ZERO
        {
            return Fx::ZERO;
        }
        let twist_load: Fx = loads
            .zip(&self.arms_m)
            .map(|(load, &arm_m)| load * arm_m)
            .sum();
        let wanted = self.twist_impulse - self.twist_mass * pair.speed(&self.twist);
        pair.correct(
            &self.twist,
            &mut self.twist_impulse,
            within(wanted, twist_load * coefficient),
        );

        let ([x, y], before) = (&self.slides, self.slide_impulses);
        let stopping = [
            before[0] - self.slide_mass * pair.speed(x),
            before[1] - self.slide_mass * pair.speed(y),
        ];
        let wanted = within_circle(stopping, load * coefficient);
        pair.correct(x, &mut self.slide_impulses[0], wanted[0]);
        pair.correct(y, &mut self.slide_impulses[1], wanted[1]);
        (wanted[0].dist(before[0]) + wanted[1].dist(before[1])) * x.inverse_mass
    }
}
