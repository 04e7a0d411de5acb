//! What stands round the arena. A row of the look has a few meshes, each built facing -Z, which its pieces share.

mod buildings;
mod letters;
mod machines;
mod nature;
mod signs;
mod site;
mod venue;

use std::f32::consts::{PI, TAU};

use bevy::light::NotShadowCaster;
use bevy::prelude::*;
use crumple_assets::look::{ArenaLook, Decor, DecorKind};
use fastrand::Rng;

use super::Builder;
use super::stains::Stains;
use super::terrain::Land;
use crate::palette::linear;
use crate::strew::GOLDEN_ANGLE_RAD;
pub(super) use site::Site;

/// How many different meshes a row has at most.
const VARIANTS: usize = 4;
/// The width of a sign that is given none.
const SIGN_WIDTH_M: f32 = 12.0;
/// How many clouds a crowded sky has.
const MAX_CLOUDS: f32 = 80.0;

/// Where a piece stands.
struct Spot {
    at: Vec2,
    heading_rad: f32,
    /// How far it is from one piece of its row to the next.
    gap_m: f32,
}

/// `share` thins out trees, crowds and clouds.
pub(super) fn build(
    builder: &mut Builder,
    look: &ArenaLook,
    land: &Land,
    stains: &mut Stains,
    share: f32,
) {
    for (row, decor) in look.decor.iter().enumerate() {
        let mut random = Rng::with_seed(row as u64);
        let spots = spots(decor, &mut random);
        let mesh = |(variant, spot): (usize, &Spot)| {
            let paint = linear(decor.colour.unwrap_or(look.colour(row + variant)));
            let mut site = Site::new(random.fork(), paint);
            model(&mut site, decor, spot.gap_m, share);
            builder.mesh(site.finish())
        };
        let meshes: Vec<_> = spots.iter().take(VARIANTS).enumerate().map(mesh).collect();
        for (spot, mesh) in spots.iter().zip(meshes.iter().cycle()) {
            let [thinning, turn, size] = [(); 3].map(|()| random.f32());
            if is_tree(decor.kind) && thinning > share {
                continue;
            }
            let (heading_rad, scale) = if is_wild(decor.kind) {
                (TAU * turn, decor.scale * (0.75 + 0.6 * size))
            } else {
                (spot.heading_rad, decor.scale)
            };
            let place = Transform::from_translation(land.point(spot.at))
                .with_rotation(Quat::from_rotation_y(heading_rad))
                .with_scale(Vec3::splat(scale));
            builder
                .spawn(mesh, place)
                .insert_if(NotShadowCaster, || casts_no_shadow(decor.kind));
            stains.shade(spot.at, scale * shade_radius_m(decor.kind));
        }
    }
    clouds(builder, look.clouds * share.sqrt());
}

fn model(site: &mut Site, decor: &Decor, gap_m: f32, share: f32) {
    let (width_m, text) = (decor.width.unwrap_or(SIGN_WIDTH_M), &decor.text);
    let gap_m = gap_m / decor.scale;
    match decor.kind {
        DecorKind::Tree => site.tree(),
        DecorKind::Pine => site.pine(),
        DecorKind::Poplar => site.poplar(),
        DecorKind::Bush => site.bush(),
        DecorKind::Mountain => site.mountain(),
        DecorKind::Stand => site.stand(share),
        DecorKind::Floodlight => site.floodlight(),
        DecorKind::Flag => site.flag(),
        DecorKind::Bunting => site.bunting(gap_m),
        DecorKind::Tent => site.tent(),
        DecorKind::Fence => site.fence(gap_m),
        DecorKind::Gantry => site.gantry(width_m, text),
        DecorKind::Billboard => site.billboard(width_m, text),
        DecorKind::Lettering => site.lettering(width_m, text),
        DecorKind::Balloon => site.balloon(),
        DecorKind::FerrisWheel => site.ferris_wheel(),
        DecorKind::Windpump => site.windpump(),
        DecorKind::Turbine => site.turbine(),
        DecorKind::Barn => site.barn(),
        DecorKind::House => site.house(),
        DecorKind::Silo => site.silo(),
        DecorKind::Hangar => site.hangar(text),
        DecorKind::Tower => site.tower(),
        DecorKind::Container => site.containers(),
        _ => {}
    }
}

fn is_tree(kind: DecorKind) -> bool {
    matches!(kind, DecorKind::Tree | DecorKind::Pine | DecorKind::Poplar)
}

/// Whether each piece has a size and a heading of its own.
fn is_wild(kind: DecorKind) -> bool {
    is_tree(kind) || matches!(kind, DecorKind::Bush | DecorKind::Mountain)
}

fn casts_no_shadow(kind: DecorKind) -> bool {
    matches!(kind, DecorKind::Lettering | DecorKind::Mountain)
}

/// How far round a piece the ground sees less of the sky.
fn shade_radius_m(kind: DecorKind) -> f32 {
    match kind {
        DecorKind::Poplar | DecorKind::Bush => 2.8,
        DecorKind::Tree | DecorKind::Pine | DecorKind::Silo | DecorKind::Container => 4.6,
        DecorKind::Tent | DecorKind::Tower => 6.5,
        DecorKind::House => 10.0,
        DecorKind::Barn => 14.0,
        _ => 0.0,
    }
}

fn spots(decor: &Decor, random: &mut Rng) -> Vec<Spot> {
    let count = usize::from(decor.count);
    let even: Vec<Spot> = if let Some(path) = &decor.along {
        let pieces = path.pieces(count).into_iter();
        pieces
            .map(|piece| Spot {
                at: piece.middle(),
                heading_rad: piece.broadside_deg().to_radians(),
                gap_m: piece.length_m(),
            })
            .collect()
    } else {
        let step_rad = (decor.arc[1] - decor.arc[0]).to_radians() / count as f32;
        let on_arc = |index: usize| {
            let bearing_rad = decor.arc[0].to_radians() + (index as f32 + 0.5) * step_rad;
            Spot {
                at: Vec2::from(decor.at) + ahead(bearing_rad) * decor.radius,
                heading_rad: bearing_rad + PI,
                gap_m: 2.0 * decor.radius * (step_rad.abs().min(1.0) / 2.0).tan(),
            }
        };
        (0..count).map(on_arc).collect()
    };
    let scattered = |spot: Spot| {
        let ahead = ahead(spot.heading_rad);
        let aside_m = (random.f32() - 0.5) * spot.gap_m.min(decor.spread);
        Spot {
            at: spot.at + ahead.perp() * aside_m - ahead * decor.spread * random.f32(),
            heading_rad: spot.heading_rad + decor.heading.to_radians(),
            ..spot
        }
    };
    even.into_iter().map(scattered).collect()
}

/// The (x, z) direction of a heading.
fn ahead(heading_rad: f32) -> Vec2 {
    -Vec2::from_angle(heading_rad).yx()
}

/// Far clouds are larger, so that the low sky, which is most of what a driver sees, is well filled.
fn clouds(builder: &mut Builder, cover: f32) {
    let mut random = Rng::with_seed(7);
    let meshes = [(); VARIANTS].map(|()| {
        let mut site = Site::new(random.fork(), LinearRgba::WHITE);
        site.cloud();
        builder.mesh(site.finish())
    });
    for (index, mesh) in (0..(cover * MAX_CLOUDS) as u32).zip(meshes.iter().cycle()) {
        let (bearing_rad, far) = (index as f32 * GOLDEN_ANGLE_RAD, random.f32());
        let at = ahead(bearing_rad) * 800_f32.lerp(3400.0, far);
        let place = Transform::from_xyz(at.x, 270.0 + 230.0 * random.f32(), at.y)
            .with_rotation(Quat::from_rotation_y(bearing_rad + random.f32() - 0.5))
            .with_scale(Vec3::splat(
                36_f32.lerp(105.0, far) * (0.55 + 0.8 * random.f32()),
            ));
        builder.spawn(mesh, place).insert(NotShadowCaster);
    }
}
