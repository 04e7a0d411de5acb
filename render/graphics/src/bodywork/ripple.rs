//! Which hits ripple over each body that dents. `ripple.wgsl` makes the waves.

use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use crumple_assets::look::RippleLook;
use crumple_sim::view::{
    Box3, CarView, Event, EventKind, ModelView, Obstacle, PropKindView, PropView,
};

use super::Conditions;
use crate::car::Models;
use crate::motion::{Mover, Tracked, transform};
use crate::{Feed, boxes, lattice};

/// The change of speed that gives a hit a strength of 1, and a ripple of the usual radius.
const USUAL_HIT_MPS: f32 = 9.0;

#[derive(Resource, Default)]
pub(crate) struct Ripples(HashMap<Mover, Pool>);

impl Ripples {
    /// The furthest that a body's ripples may move a vertex.
    pub(crate) fn reach_m(&self, mover: Mover) -> f32 {
        self.0.get(&mover).map_or(0.0, Pool::reach_m)
    }
}

/// A blow, in the model space of the undamaged body.
#[derive(Clone, Copy, Debug)]
struct Hit {
    point: Vec3,
    /// Out of the body.
    normal: Vec3,
    strength: f32,
    radius_scale: f32,
    priority: u8,
}

#[derive(Clone, Copy, Debug)]
struct Ripple {
    hit: Hit,
    radius_m: f32,
    born_s: f64,
}

/// The ripples on one body.
struct Pool {
    /// With its knobs worked in.
    look: RippleLook,
    centre: Vec3,
    bounding_radius_m: f32,
    /// In the order that they came.
    live: Vec<Ripple>,
}

impl Pool {
    fn new(look: RippleLook, bounds: Box3) -> Self {
        Self {
            look: look.tuned(),
            centre: boxes::middle(bounds),
            bounding_radius_m: boxes::size(bounds).length() / 2.0,
            live: Vec::new(),
        }
    }

    fn add(&mut self, hit: Hit, now_s: f64) {
        let radius_m =
            self.bounding_radius_m * self.look.radius * hit.radius_scale.clamp(0.25, 2.0);
        let reaches = hit.point.distance(self.centre) <= self.bounding_radius_m + radius_m;
        let is_felt = hit.strength.is_finite() && hit.strength > 0.0;
        let (true, true, Some(normal)) = (reaches, is_felt, hit.normal.try_normalize()) else {
            return;
        };
        let hit = Hit {
            normal,
            strength: hit.strength.min(2.0),
            ..hit
        };
        self.live.push(Ripple {
            hit,
            radius_m,
            born_s: now_s,
        });
        if self.live.len() > usize::from(self.look.at_once) {
            // Positive floats order as their bits do. Of equals, the first to come is the weakest.
            let rank = |&index: &usize| {
                let hit = self.live[index].hit;
                (hit.priority, hit.strength.to_bits())
            };
            let weakest = (0..self.live.len()).min_by_key(rank).unwrap_or_default();
            self.live.remove(weakest);
        }
    }

    /// Ends the ripples that have run their course, or that a seek has put in the future.
    fn expire(&mut self, now_s: f64) {
        let life_s = f64::from(self.look.life_s());
        self.live
            .retain(|ripple| (0.0..life_s).contains(&(now_s - ripple.born_s)));
    }

    fn reach_m(&self) -> f32 {
        let share = (self.look.compression + self.look.shear) * self.look.intensity;
        let reach_m = |ripple: &Ripple| share * ripple.hit.strength * ripple.radius_m;
        self.live.iter().map(reach_m).sum()
    }

    /// For each ripple that moves anything, what the shader reads.
    fn texels(&self, now_s: f64) -> Vec<[Vec4; 2]> {
        let texels = |ripple: &Ripple| {
            let age_s = (now_s - ripple.born_s) as f32;
            let gain =
                ripple.hit.strength * self.look.intensity * (-self.look.damping * age_s).exp();
            (gain > 1e-4).then_some([
                ripple.hit.point.extend(ripple.radius_m),
                (ripple.hit.normal * gain).extend(age_s / self.look.time),
            ])
        };
        self.live.iter().filter_map(texels).collect()
    }
}

/// A body that may ripple.
struct Target<'a> {
    mover: Mover,
    place: Transform,
    bounds: Box3,
    look: RippleLook,
    /// A car's dents are deep enough to matter to where a hit is on its undamaged body.
    car: Option<(&'a CarView, &'a ModelView)>,
}

impl<'a> Target<'a> {
    fn car(car: &'a CarView, model: &'a ModelView, look: RippleLook) -> Self {
        Self {
            mover: car.mover(),
            place: transform(car.pose),
            bounds: model.bounds,
            look,
            car: Some((car, model)),
        }
    }

    fn prop(prop: &PropView, kind: &PropKindView) -> Self {
        Self {
            mover: prop.mover(),
            place: transform(prop.pose),
            bounds: boxes::centred(kind.size),
            look: RippleLook::default(),
            car: None,
        }
    }

    /// The blow that an event is to it, if it is one.
    fn hit(&self, event: &Event) -> Option<Hit> {
        let point = self.place.to_isometry().inverse() * Vec3::from(event.position);
        let (car, other) = match event.kind {
            EventKind::Impact { car, other } => (car, other),
            EventKind::Explosion { .. } => return self.blast(point, event.strength),
            _ => return None,
        };
        let (outward, priority) = match other {
            Obstacle::Car(id) if self.mover == Mover::Car(id) => (-1.0, 2),
            Obstacle::Prop(id) if self.mover == Mover::Prop(id) => (-1.0, 2),
            _ if self.mover != Mover::Car(car) => return None,
            Obstacle::Car(_) => (1.0, 2),
            Obstacle::Ground | Obstacle::Loose => (1.0, 0),
            _ => (1.0, 1),
        };
        let dent = (self.car).map(|(car, model)| lattice::offset_at(model, &car.lattice, point));
        let strength = event.strength / USUAL_HIT_MPS;
        Some(Hit {
            point: point - dent.unwrap_or_default(),
            normal: self.place.rotation.inverse() * Vec3::from(event.normal) * outward,
            strength,
            radius_scale: 0.5 + 0.5 * strength,
            priority,
        })
    }

    /// A blast strikes the nearest point of a body.
    fn blast(&self, centre: Vec3, radius_m: f32) -> Option<Hit> {
        let point = centre
            .max(self.bounds.min.into())
            .min(self.bounds.max.into());
        let strength = 2.0 * (1.0 - point.distance(centre) / radius_m);
        (strength > 0.0).then_some(Hit {
            point,
            normal: (centre - point).normalize_or(Vec3::NEG_Y),
            strength,
            radius_scale: 0.5 + 0.5 * strength,
            priority: 3,
        })
    }
}

pub(super) fn spread(
    feed: Res<Feed>,
    models: Res<Models>,
    mut ripples: ResMut<Ripples>,
    mut conditions: ResMut<Conditions>,
) {
    let mut before = std::mem::take(&mut ripples.0);
    let (Some(stage), Some(frame)) = (feed.stage(), feed.frame()) else {
        return;
    };
    let cars = frame.cars.iter().filter_map(|car| {
        let (model, shown) = (stage.model(car.model)?, models.presentation(car.model)?);
        (shown.switches.impact_feedback).then(|| Target::car(car, model, shown.look.ripple))
    });
    let props = frame.props.iter().filter(|prop| prop.lattice.is_some());
    let props = props.filter_map(|prop| Some(Target::prop(prop, stage.arena.kind_of(prop.id)?)));
    let now_s = feed.time_s();
    for target in cars.chain(props) {
        let mut pool = Pool::new(target.look, target.bounds);
        pool.live = before
            .remove(&target.mover)
            .map_or(Vec::new(), |old| old.live);
        pool.expire(now_s);
        let hits = feed.events().iter().filter_map(|event| target.hit(event));
        hits.for_each(|hit| pool.add(hit, now_s));
        if !pool.live.is_empty() {
            conditions.of(target.mover).ripples = pool.texels(now_s);
            ripples.0.insert(target.mover, pool);
        }
    }
}

#[cfg(test)]
mod tests {
    use crumple_assets::Scenario;
    use crumple_sim::view::{Frame, Stage};
    use crumple_sim::{Inputs, step};

    use super::*;

    const HIT: Hit = Hit {
        point: Vec3::X,
        normal: Vec3::X,
        strength: 1.0,
        radius_scale: 1.0,
        priority: 1,
    };

    /// On a body with a bounding radius of 3 m.
    fn pool(change: impl FnOnce(&mut RippleLook), hits: &[Hit]) -> Pool {
        let mut look = RippleLook::default();
        change(&mut look);
        let bounds = Box3 {
            min: [-1.0, -2.0, -2.0],
            max: [1.0, 2.0, 2.0],
        };
        let mut pool = Pool::new(look, bounds);
        hits.iter().for_each(|&hit| pool.add(hit, 0.0));
        pool
    }

    fn gain(pool: &Pool, age_s: f64) -> f32 {
        pool.texels(age_s)[0][1].x
    }

    #[test]
    fn a_hit_with_no_normal_or_strength_or_out_of_reach_makes_no_ripple() {
        let normals = [Vec3::ZERO, Vec3::NAN, Vec3::INFINITY].map(|normal| Hit { normal, ..HIT });
        let strengths =
            [0.0, -1.0, f32::NAN, f32::INFINITY].map(|strength| Hit { strength, ..HIT });
        let at = |x: f32| Hit {
            point: Vec3::X * x,
            ..HIT
        };
        for hit in normals
            .into_iter()
            .chain(strengths)
            .chain([at(6.76), at(f32::NAN)])
        {
            assert!(pool(|_| {}, &[hit]).live.is_empty(), "{hit:?}");
        }
        assert_eq!(pool(|_| {}, &[at(6.74)]).live.len(), 1);
    }

    #[test]
    fn a_hit_brings_its_own_strength_and_radius_scale_within_limits() {
        for (given, strength, radius_scale) in [(0.1, 0.1, 0.25), (1.5, 1.5, 1.5), (9.0, 2.0, 2.0)]
        {
            let hit = Hit {
                strength: given,
                radius_scale: given,
                ..HIT
            };
            let pool = pool(|look| look.intensity = 1.0, &[hit]);
            assert_eq!(gain(&pool, 0.0), strength);
            assert_eq!(pool.texels(0.0)[0][0].w, 3.0 * 1.25 * radius_scale);
        }
    }

    #[test]
    fn intensity_scales_a_ripple_and_damping_fades_it_as_it_crosses_the_radius() {
        let strong = pool(|look| look.intensity = 3.0, &[HIT]);
        assert_eq!(gain(&strong, 0.0), 3.0);
        assert!((gain(&strong, 0.2) - 3.0 / std::f32::consts::E).abs() < 1e-5);
        assert!((strong.texels(0.18)[0][1].w - 1.0).abs() < 1e-5);
        assert!(
            pool(|look| look.intensity = 0.0, &[HIT])
                .texels(0.0)
                .is_empty()
        );
    }

    #[test]
    fn a_ripple_ends_with_its_life_or_with_a_seek_to_before_it() {
        for (now_s, left) in [(0.429, 1), (0.431, 0), (-0.1, 0)] {
            let mut pool = pool(|_| {}, &[HIT]);
            pool.expire(now_s);
            assert_eq!(pool.live.len(), left, "{now_s}");
        }
    }

    #[test]
    fn at_the_limit_a_hit_replaces_the_weakest_only_if_it_ranks_higher() {
        for (ranks, kept) in [
            ([(1, 1.0), (1, 0.5), (0, 2.0)], [0, 1]),
            ([(1, 1.0), (1, 0.5), (2, 0.1)], [0, 2]),
            ([(1, 1.0), (1, 0.5), (1, 0.4)], [0, 1]),
            ([(1, 0.5), (1, 1.0), (1, 0.6)], [1, 2]),
            ([(1, 1.0), (1, 1.0), (1, 1.0)], [1, 2]),
        ] {
            let hits = [0, 1, 2].map(|arrival| Hit {
                point: Vec3::X * arrival as f32,
                priority: ranks[arrival].0,
                strength: ranks[arrival].1,
                ..HIT
            });
            let live = pool(|look| look.at_once = 2, &hits).live;
            let arrivals: Vec<_> = live.iter().map(|ripple| ripple.hit.point.x as u8).collect();
            assert_eq!(arrivals, kept, "{ranks:?}");
        }
        assert_eq!(pool(|_| {}, &[HIT; 9]).live.len(), 4);
    }

    /// The first impact of a scenario, and the match at that moment.
    fn first_impact(text: &str) -> (Stage, Frame, Event) {
        let scenario = Scenario::parse("crash", text).unwrap();
        let (content, mut state) = (scenario.content(), scenario.start());
        let crash = |_| {
            step(content, &mut state, &Inputs::default());
            Event::of(&state).find(|event| matches!(event.kind, EventKind::Impact { .. }))
        };
        let event = (0..30).find_map(crash).unwrap();
        (Stage::new(content), Frame::new(content, &state), event)
    }

    #[track_caller]
    fn assert_struck(target: &Target, event: &Event, face: Vec3, depth_m: f32) {
        let hit = target.hit(event).unwrap();
        assert!(hit.normal.dot(face) > 0.95, "{hit:?}");
        assert!((hit.point.dot(face) - depth_m).abs() < 0.25, "{hit:?}");
    }

    #[test]
    fn one_crash_strikes_both_cars_each_on_its_own_metal() {
        let text =
            "[[car]]\n[[car]]\nat = [-3.5, 0]\nheading = -90\nspeed_kmh = 40\n[[car]]\nat = [9, 0]";
        let (stage, frame, event) = first_impact(text);
        let car = |index: usize| Target::car(&frame.cars[index], &stage.models[0], default());
        assert_struck(&car(0), &event, Vec3::NEG_X, 0.9);
        assert_struck(&car(1), &event, Vec3::NEG_Z, 2.35);
        assert!(car(2).hit(&event).is_none());
    }

    #[test]
    fn a_skip_is_struck_on_the_side_that_the_car_meets() {
        let text = "[[car]]\nspeed_kmh = 40\n[[prop]]\nkind = 'skip'\nat = [0, -5]";
        let (stage, frame, event) = first_impact(text);
        let kind = stage.arena.kind_of(frame.props[0].id).unwrap();
        let skip = Target::prop(&frame.props[0], kind);
        assert_struck(&skip, &event, Vec3::Z, kind.size[2] / 2.0);
    }
}
