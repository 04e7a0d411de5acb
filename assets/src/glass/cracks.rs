//! Radial and ring cracks about a hit at the origin.
//!
//! Every cell is what straight cuts leave of the pane itself, so cells are convex and add up to it wherever the
//! hit is. Cells merge by leaving a crack out, which keeps both properties; joining polygons would not.

use std::f32::consts::{PI, TAU};

use fastrand::Rng;
use glam::Vec2;

use super::between;
use super::polygon::Polygon;
use crate::look::GlassLook;

/// A ring's radius goes with its number to this power, so rings lie further apart away from the hit.
const RING_GROWTH: f32 = 1.5;

/// The glass between two radial cracks, which are at most half a turn apart.
struct Wedge {
    from_rad: f32,
    width_rad: f32,
    /// The ends of each ring crack across it, from the hit outward.
    chords: Vec<[Vec2; 2]>,
}

/// The cells of a pane, as many as the settings ask for.
pub(super) fn cut(pane: &Polygon, look: &GlassLook, random: &mut Rng) -> Vec<Polygon> {
    let [fewest, most] = look.shards;
    let wanted = usize::from(random.u8(fewest.min(most)..=most));
    let mut wedges = wedges(look, random);
    loop {
        let cells: Vec<_> = wedges.iter().flat_map(|wedge| wedge.cells(pane)).collect();
        if cells.len() <= wanted || !(drop_chord(&mut wedges, random) || drop_radial(&mut wedges)) {
            return split_up_to(wanted, cells, random);
        }
    }
}

fn wedges(look: &GlassLook, random: &mut Rng) -> Vec<Wedge> {
    let gap_rad = TAU / f32::from(look.radial_cracks);
    // With few cracks, two that strayed apart would leave more than half a turn between them.
    let stray = look.angle_jitter.min((PI / gap_rad - 1.0) / 2.0);
    let start_rad = TAU * random.f32();
    let radial = |index: u8| {
        let angle_rad = start_rad + gap_rad * (f32::from(index) + between([-stray, stray], random));
        let crossing = |ring: u8| {
            let jitter = between([-1.0, 1.0], random) * look.vertex_jitter;
            let share = (f32::from(ring) + jitter) / f32::from(look.rings);
            Vec2::from_angle(angle_rad) * look.shattered_radius * share.powf(RING_GROWTH)
        };
        (angle_rad, (1..=look.rings).map(crossing).collect())
    };
    let radials: Vec<(f32, Vec<Vec2>)> = (0..look.radial_cracks).map(radial).collect();
    let neighbours = radials.iter().zip(radials.iter().cycle().skip(1));
    neighbours
        .map(|((from_rad, starts), (to_rad, ends))| Wedge {
            from_rad: *from_rad,
            width_rad: (to_rad - from_rad).rem_euclid(TAU),
            chords: starts.iter().zip(ends).map(|(&a, &b)| [a, b]).collect(),
        })
        .collect()
}

impl Wedge {
    /// Its share of the pane, from the hit outward. The last cell reaches the frame.
    fn cells(&self, pane: &Polygon) -> Vec<Polygon> {
        let [from, to] = [self.from_rad, self.from_rad + self.width_rad].map(Vec2::from_angle);
        let [beyond_first, _] = pane.clone().split(Vec2::ZERO, from);
        let [_, mut rest] = beyond_first.map_or([None, None], |half| half.split(Vec2::ZERO, to));
        let mut cells = Vec::new();
        for &[start, end] in &self.chords {
            let Some(glass) = rest else { break };
            let [inner, outer] = glass.split(start, end - start);
            cells.extend(inner);
            rest = outer;
        }
        cells.extend(rest);
        cells
    }
}

/// Leaves out a ring crack of one of the wedges that have the most, if any is left.
fn drop_chord(wedges: &mut [Wedge], random: &mut Rng) -> bool {
    let ranked = wedges
        .iter_mut()
        .filter(|wedge| !wedge.chords.is_empty())
        .max_by_key(|wedge| (wedge.chords.len(), random.u32(..)));
    ranked.is_some_and(|wedge| {
        let chord = random.u32(..wedge.chords.len() as u32);
        wedge.chords.remove(chord as usize);
        true
    })
}

/// Leaves out the radial crack between the narrowest two wedges. Of four or more, those span at most half a turn.
fn drop_radial(wedges: &mut Vec<Wedge>) -> bool {
    let count = wedges.len();
    let span_rad = |first: &usize| wedges[*first].width_rad + wedges[(first + 1) % count].width_rad;
    let narrowest = (0..count).min_by(|a, b| span_rad(a).total_cmp(&span_rad(b)));
    let Some(first) = narrowest.filter(|_| count > 3) else {
        return false;
    };
    wedges[first].width_rad = span_rad(&first);
    wedges.remove((first + 1) % count);
    true
}

/// Breaks the largest cell across its length until there are enough.
fn split_up_to(wanted: usize, mut cells: Vec<Polygon>, random: &mut Rng) -> Vec<Polygon> {
    for _ in cells.len()..wanted {
        cells.sort_by(|a, b| a.area().total_cmp(&b.area()));
        let Some(largest) = cells.pop() else { break };
        let slant = Vec2::from_angle(between([-0.5, 0.5], random));
        let (middle, across) = (largest.centroid(), slant.rotate(largest.diameter().perp()));
        cells.extend(largest.split(middle, across).into_iter().flatten());
    }
    cells
}
