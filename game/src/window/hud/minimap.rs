//! The arena from above, in the bottom left corner, with every car on it. North, -Z, is up.

use bevy::asset::RenderAssetUsages;
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use crumple_sim::ContentHash;
use crumple_sim::view::{ArenaView, CarView, SeatView, SolidView, TerrainView};

use crate::window::element::Element;
use crate::window::link::Latest;
use crate::window::settings::Settings;
use crate::window::style::{self, AMBER, Corner, INK, WHITE};
use crate::window::watching::Watching;

const SIDE_PX: f32 = 160.0;
const TEXELS: u32 = 256;
/// Of an arena with nothing in it.
const MIN_SIDE_M: f32 = 60.0;
const WALL: [u8; 4] = [225, 225, 215, 255];
const ROUTE: [u8; 4] = [200, 160, 60, 255];

/// The picture of an arena, and the square of ground that it covers.
pub(super) struct Chart {
    arena: ContentHash,
    image: Handle<Image>,
    area_m: Rect,
}

pub(super) fn minimap(
    (latest, watching, settings): (Res<Latest>, Res<Watching>, Res<Settings>),
    mut images: ResMut<Assets<Image>>,
    mut chart: Local<Option<Chart>>,
) -> Option<Element> {
    let frame = latest
        .round_in_play()
        .filter(|_| settings.interface.minimap)?;
    let arena = &latest.stage.as_ref()?.arena;
    chart.take_if(|chart| chart.arena != arena.hash);
    let chart = chart.get_or_insert_with(|| {
        let area_m = area_m(arena);
        let image = images.add(paint(arena, area_m));
        Chart {
            arena: arena.hash,
            image,
            area_m,
        }
    });
    let place = |point: [f32; 3], size_px: f32| {
        let share = (Vec3::from(point).xz() - chart.area_m.min) / chart.area_m.size();
        let corner = share.clamp(Vec2::ZERO, Vec2::ONE) * SIDE_PX - 0.5 * size_px;
        style::row(0.0)
            .size(size_px, size_px)
            .round(size_px)
            .at(corner)
    };
    let dot = |seat: &SeatView, car: &CarView| {
        let colour = style::colour_of(seat.id, seat.standing.team);
        match seat.standing.out {
            None if car.health > 0.0 => place(car.centre_of_mass, 9.0)
                .background(colour)
                .border(1.0, INK),
            _ => place(car.centre_of_mass, 6.0).border(1.0, colour),
        }
    };
    let others = frame
        .seats
        .iter()
        .filter(|seat| Some(seat.id) != watching.seat());
    let dots = others.filter_map(|seat| Some(dot(seat, frame.car(seat.car)?)));
    let mut map = Element::image(chart.image.clone())
        .size(SIDE_PX, SIDE_PX)
        .children(dots);
    if let Some((seat, car)) = watching.seat().and_then(|seat| latest.seat_and_car(seat)) {
        let next = (seat.standing.race)
            .and_then(|it| arena.checkpoints.get(usize::from(it.next_checkpoint)));
        let pointer = place(car.centre_of_mass, 18.0).justify(JustifyContent::Center);
        let pointer = pointer.child(style::shadowed(style::body("➤", 17.0, WHITE), 1.0).rigid());
        map = map
            .children(next.map(|gate| place(gate.centre, 14.0).border(2.0, AMBER)))
            .child(pointer.turned(-(car.heading_deg + 90.0).to_radians()));
    }
    let card = style::card(style::row(0.0), [4.0, 4.0]).child(map);
    Some(style::corner(Corner::BottomLeft, 0.0).child(card))
}

/// A square round everything that is built.
fn area_m(arena: &ArenaView) -> Rect {
    let solids = arena.solids.iter().map(footprint_m);
    let gates = (arena.checkpoints.iter()).map(|gate| {
        // A replay's radius may be negative, which `Rect::from_center_half_size` answers with a panic.
        let centre_m = Vec3::from(gate.centre).xz();
        Rect::from_corners(centre_m - gate.radius_m, centre_m + gate.radius_m)
    });
    let least = Rect::from_center_size(Vec2::ZERO, Vec2::splat(MIN_SIDE_M));
    let all = solids.chain(gates).fold(least, |all, one| all.union(one));
    Rect::from_center_size(all.center(), Vec2::splat(1.06 * all.size().max_element()))
}

fn footprint_m(solid: &SolidView) -> Rect {
    let axes = Mat3::from_quat(Quat::from_array(solid.pose.rotation)).abs();
    Rect::from_center_size(
        Vec3::from(solid.pose.position).xz(),
        (axes * Vec3::from(solid.size)).xz(),
    )
}

fn paint(arena: &ArenaView, area_m: Rect) -> Image {
    let texel_m = area_m.width() / TEXELS as f32;
    let centre_m = |texel: UVec2| area_m.min + (texel.as_vec2() + 0.5) * texel_m;
    let texels_in = |part_m: Rect| {
        let corner = |at_m: Vec2| {
            ((at_m - area_m.min) / texel_m)
                .as_uvec2()
                .min(UVec2::splat(TEXELS - 1))
        };
        let (first, last) = (corner(part_m.min - texel_m), corner(part_m.max + texel_m));
        (first.y..=last.y).flat_map(move |y| (first.x..=last.x).map(move |x| UVec2::new(x, y)))
    };
    let mut texels: Vec<[u8; 4]> = texels_in(area_m)
        .map(|it| ground(arena, centre_m(it)))
        .collect();
    let mut ink = |texel: UVec2, colour| texels[(texel.y * TEXELS + texel.x) as usize] = colour;
    let gates = || {
        arena
            .checkpoints
            .iter()
            .map(|gate| Vec3::from(gate.centre).xz())
    };
    for (from, to) in gates().zip(gates().cycle().skip(1)) {
        let steps = (from.distance(to) / texel_m).max(1.0);
        let line = (0..steps as u32).map(|step| from.lerp(to, step as f32 / steps));
        let texels = line.flat_map(|at_m| texels_in(Rect::from_corners(at_m, at_m)));
        texels.for_each(|texel| ink(texel, ROUTE));
    }
    for solid in &arena.solids {
        let (centre, into_solid) = (
            Vec3::from(solid.pose.position),
            Quat::from_array(solid.pose.rotation).inverse(),
        );
        // Even a thin wall gets a line.
        let reach_m = (0.5 * Vec3::from(solid.size).xz()).max(Vec2::splat(0.8 * texel_m));
        for texel in texels_in(footprint_m(solid)) {
            let offset = (centre_m(texel) - centre.xz()).extend(0.0).xzy();
            if (into_solid * offset).xz().abs().cmple(reach_m).all() {
                ink(texel, WALL);
            }
        }
    }
    let size = Extent3d {
        width: TEXELS,
        height: TEXELS,
        ..default()
    };
    let (format, usage) = (TextureFormat::Rgba8UnormSrgb, RenderAssetUsages::default());
    Image::new(
        size,
        TextureDimension::D2,
        texels.into_flattened(),
        format,
        usage,
    )
}

/// Dark, so that the cars stand out.
fn ground(arena: &ArenaView, at_m: Vec2) -> [u8; 4] {
    let surface = match &arena.terrain {
        TerrainView::Plane { surface, .. } => Some(surface),
        TerrainView::Heightfield {
            points,
            spacing_m,
            surfaces,
            ..
        } => {
            let last = Vec2::new(points[0].into(), points[1].into()) - 1.0;
            let point = (at_m / *spacing_m + 0.5 * last)
                .round()
                .min(last)
                .as_uvec2();
            surfaces.get((point.y * u32::from(points[0]) + point.x) as usize)
        }
        _ => None,
    };
    let name = surface.and_then(|&index| arena.surfaces.get(usize::from(index)));
    match name.map(String::as_str) {
        Some("asphalt") => [62, 64, 70, 255],
        Some("grass") => [38, 62, 38, 255],
        Some("mud" | "swamp") => [58, 46, 32, 255],
        Some("snow") => [130, 138, 150, 255],
        Some("water") => [34, 70, 100, 255],
        _ => [96, 76, 54, 255],
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_checkpoint_with_a_negative_radius_is_charted() {
        let mut arena = ArenaView::default();
        arena.checkpoints.resize(1, Default::default());
        arena.checkpoints[0].radius_m = -100.0;
        assert_eq!(area_m(&arena).width().round(), 212.0);
    }
}
