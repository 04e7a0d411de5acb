//! The boxes that a modelled vehicle collides with.

use glam::Vec3;

use crate::model::divide::divided;
use crate::model::extent::Extent;
use crate::model::facet::Facet;
use crate::model::{Cause, Face};

const MAX_HULLS: usize = 4;
const THINNEST_M: f32 = 0.31;
/// Whatever hangs lower, such as a mud flap, is no part of the floor.
const LOWEST_M: f32 = 0.14;
const SAMPLE_M: f32 = 0.15;
/// The share of the bodywork that may stand out of each end of the main box: mirrors, aerials and tow balls.
const PROUD: Vec3 = Vec3::new(0.008, 0.004, 0.003);
/// The same for the cabin, whose box ends part of the way up its sloping glass.
const CABIN_PROUD: Vec3 = Vec3::new(0.06, 0.01, 0.08);
/// A cabin gets its own box if that leaves out this share of the single box.
const WORTH_A_CABIN: f32 = 0.1;
const BELT_STEPS: u8 = 24;

/// The main body first, and then the cabin, if there is one.
pub(super) struct Hulls(pub Vec<Extent>);

/// A point of the bodywork, and the area that it stands for.
type Sample = (Vec3, f32);

impl Hulls {
    /// The boxes round the model's own colliders, or else one or two that fit its bodywork.
    pub(super) fn find(colliders: &[Facet], bodywork: &[Facet]) -> Result<Self, Cause> {
        let objects = colliders.chunk_by(|a, b| a.object == b.object);
        let mut boxes: Vec<_> = objects
            .map(|it| Extent::of(it).at_least(THINNEST_M))
            .collect();
        boxes.sort_by(|a, b| volume_m3(b).total_cmp(&volume_m3(a)));
        match boxes.len() {
            0 if bodywork.is_empty() => Err("has no bodywork".into()),
            0 => Ok(Self::fit(bodywork)),
            1..=MAX_HULLS => Ok(Self(boxes)),
            count => Err(format!("has {count} colliders, and may have {MAX_HULLS}")),
        }
    }

    pub(super) fn bounds(&self) -> Extent {
        Extent::around(self.0.iter().flat_map(|hull| [hull.min, hull.max]))
    }

    fn fit(bodywork: &[Facet]) -> Self {
        let faces: Vec<Face> = bodywork.iter().map(|facet| facet.face).collect();
        let sample = |face: &Face| (face.centre(), face.area_m2());
        let samples: Vec<Sample> = divided(&faces, SAMPLE_M).iter().map(sample).collect();
        let sorted = [0, 1, 2].map(|axis| {
            let mut sorted = samples.clone();
            sorted.sort_by(|a, b| a.0[axis].total_cmp(&b.0[axis]));
            sorted
        });
        let mut whole = bulk(&sorted, f32::MIN, PROUD);
        whole.min.y = whole.min.y.max(LOWEST_M);
        whole.max = whole.max.max(whole.min + THINNEST_M);
        let (lowest_m, highest_m) = (whole.min.y + THINNEST_M, whole.max.y - THINNEST_M);
        let split = |step: u8| {
            let belt_m =
                lowest_m + (highest_m - lowest_m) * f32::from(step) / f32::from(BELT_STEPS);
            let (mut main, mut cabin) = (whole, bulk(&sorted, belt_m, CABIN_PROUD));
            (main.max.y, cabin.min.y, cabin.max.y) = (belt_m, belt_m, whole.max.y);
            [main, cabin]
        };
        let total_m3 = |boxes: &[Extent; 2]| boxes.iter().map(volume_m3).sum::<f32>();
        let splits = (0..=BELT_STEPS)
            .filter(|_| lowest_m <= highest_m)
            .map(split);
        let best = splits
            .filter(|[_, cabin]| cabin.size().min_element() > THINNEST_M - 0.005)
            .min_by(|a, b| total_m3(a).total_cmp(&total_m3(b)))
            .filter(|best| total_m3(best) < (1.0 - WORTH_A_CABIN) * volume_m3(&whole));
        Self(best.map_or(vec![whole], Vec::from))
    }
}

fn volume_m3(extent: &Extent) -> f32 {
    extent.size().element_product()
}

/// The box round the samples above a height, less a share of their area at each end of each axis. It is the
/// same to the left as to the right.
fn bulk(sorted: &[Vec<Sample>; 3], above_m: f32, proud: Vec3) -> Extent {
    let is_above = |sample: &&Sample| sample.0.y > above_m;
    let area_m2: f32 = sorted[0].iter().filter(is_above).map(|it| it.1).sum();
    let end = |axis: usize, samples: &mut dyn Iterator<Item = &Sample>| {
        let mut left_m2 = proud[axis] * area_m2;
        let mut beyond = samples.filter(is_above).skip_while(|sample| {
            left_m2 -= sample.1;
            left_m2 > 0.0
        });
        beyond.next().map_or(0.0, |sample| sample.0[axis])
    };
    let min = Vec3::from([0, 1, 2].map(|axis| end(axis, &mut sorted[axis].iter())));
    let max = Vec3::from([0, 1, 2].map(|axis| end(axis, &mut sorted[axis].iter().rev())));
    let half_m = (max.x - min.x) / 2.0;
    Extent {
        min: min.with_x(-half_m),
        max: max.with_x(half_m),
    }
}
