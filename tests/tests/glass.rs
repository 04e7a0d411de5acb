//! The glass cutter and its settings.

use crumple_assets::glass::{Hit, Pane, Shard, Uncuttable};
use crumple_assets::look::GlassLook;
use crumple_assets::{check_file, stock_vehicles};
use fastrand::Rng;
use glam::{Quat, Vec2, Vec3, Vec3Swizzles, vec3};

/// A windscreen's shape, laid in the XY plane. Its area is 0.9 square metres.
const CORNERS: [Vec3; 4] = [
    vec3(-0.9, 0.0, 0.0),
    vec3(0.9, 0.0, 0.0),
    vec3(0.6, 0.6, 0.0),
    vec3(-0.6, 0.6, 0.0),
];
const MIDDLE: Vec3 = vec3(0.0, 0.3, 0.0);

fn cut(point: Vec3, seed: u32, look: &GlassLook) -> Vec<Shard> {
    let hit = Hit {
        point,
        direction: Vec3::NEG_Z,
        seed,
    };
    Pane::new(&CORNERS, 0.004).unwrap().cut(&hit, look)
}

fn look(change: impl FnOnce(&mut GlassLook)) -> GlassLook {
    let mut look = GlassLook::default();
    change(&mut look);
    look
}

fn corners(shard: &Shard) -> Vec<Vec2> {
    let placed = |corner: &Vec2| (shard.centre + shard.rotation * corner.extend(0.0)).xy();
    shard.outline.iter().map(placed).collect()
}

fn edges(corners: &[Vec2]) -> impl Iterator<Item = (&Vec2, &Vec2)> {
    corners.iter().zip(corners.iter().cycle().skip(1))
}

fn area(shard: &Shard) -> f32 {
    edges(&shard.outline)
        .map(|(a, b)| a.perp_dot(*b) / 2.0)
        .sum()
}

/// Positive inside a convex outline: the least, over its edges, of the area that an edge spans with a point.
fn depth(corners: &[Vec2], point: Vec2) -> f32 {
    edges(corners)
        .filter(|(a, b)| a.distance(**b) > 1e-6)
        .map(|(&a, &b)| (b - a).perp_dot(point - a))
        .fold(f32::MAX, f32::min)
}

fn check(text: &str) -> Result<Vec<String>, String> {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("file.toml");
    std::fs::write(&file, text).unwrap();
    let verdict = check_file(&file).map_err(|error| error.to_string())?;
    Ok(verdict.warnings)
}

#[test]
fn shards_are_convex_and_tile_the_pane_for_any_hit_seed_and_settings() {
    let mut random = Rng::with_seed(5);
    let outline = CORNERS.map(Vec3::xy);
    for case in 0..1500 {
        let anywhere = vec3(random.f32() * 2.4 - 1.2, random.f32() - 0.2, random.f32());
        let [corner, next] = [case, case + 1].map(|index| CORNERS[index % 4]);
        let point = [corner, corner.lerp(next, random.f32()), anywhere][case % 3];
        let look = look(|look| {
            if case % 5 > 1 {
                look.radial_cracks = random.u8(3..=24);
                look.rings = random.u8(1..=6);
                look.shards = [random.u8(3..=64); 2];
                look.shattered_radius = 0.02 + 3.0 * random.f32().powi(3);
                look.angle_jitter = 0.45 * f32::from(random.u8(0..=1));
                look.vertex_jitter = 0.45 * f32::from(random.u8(0..=1));
            }
        });
        let shards = cut(point, random.u32(..), &look);
        let [fewest, most] = look.shards.map(usize::from);
        assert!((fewest..=most).contains(&shards.len()), "case {case}");
        let total: f32 = shards.iter().map(area).sum();
        assert!((total - 0.9).abs() < 2e-5, "case {case}: {total}");

        let cells: Vec<_> = shards.iter().map(corners).collect();
        for cell in &cells {
            let within = |bounds: &[Vec2]| cell.iter().all(|&at| depth(bounds, at) > -1e-6);
            assert!(within(cell) && within(&outline), "case {case}");
        }
        // With the areas equal, no overlap means no gap.
        for shard in &shards {
            let covers = |cell: &&Vec<Vec2>| depth(cell, shard.centre.xy()) > 0.0;
            assert_eq!(cells.iter().filter(covers).count(), 1, "case {case}");
        }
    }
}

#[test]
fn the_same_hit_gives_the_same_pattern_and_a_set_seed_overrides_the_hits() {
    let (usual, seeded) = (GlassLook::default(), look(|look| look.seed = Some(7)));
    assert_eq!(cut(MIDDLE, 7, &usual), cut(MIDDLE, 7, &usual));
    assert_ne!(cut(MIDDLE, 7, &usual), cut(MIDDLE, 8, &usual));
    assert_eq!(cut(MIDDLE, 7, &usual), cut(MIDDLE, 8, &seeded));
}

#[test]
fn rings_lie_further_apart_away_from_the_hit() {
    let regular = look(|look| {
        (look.vertex_jitter, look.shattered_radius, look.shards) = (0.0, 0.25, [36; 2]);
    });
    let mut radii_mm: Vec<_> = (cut(MIDDLE, 1, &regular).iter().flat_map(corners))
        .map(|corner| (corner.distance(MIDDLE.xy()) * 1e3).round() as u32)
        .filter(|&radius_mm| radius_mm < 290)
        .collect();
    radii_mm.sort_unstable();
    radii_mm.dedup();
    assert_eq!(radii_mm, [0, 48, 136, 250]);
}

#[test]
fn shards_fly_along_the_blow_and_outward_and_fastest_near_the_hit() {
    for shard in cut(MIDDLE, 3, &look(|look| look.noise = 0.0)) {
        let from_hit = shard.centre - MIDDLE;
        let multiplier = 1.0 + 1.6 * (1.0 - from_hit.length() / 0.45).max(0.0);
        let expected = (Vec3::NEG_Z + 0.6 * from_hit.normalize()) * 3.2 * multiplier;
        assert!(shard.velocity_mps.abs_diff_eq(expected, 1e-3));
        assert!((89.9..540.1).contains(&shard.spin_radps.length().to_degrees()));
        assert_eq!(shard.life_s, None);
    }
    for shard in cut(MIDDLE, 3, &look(|look| look.stay = false)) {
        assert!((4.0..=8.0).contains(&shard.life_s.unwrap()));
    }
}

#[test]
fn shards_are_as_thick_as_their_pane_unless_that_is_too_thin_or_overridden() {
    let hit = Hit {
        point: MIDDLE,
        direction: Vec3::ZERO,
        seed: 0,
    };
    for (own_m, set_m, expected_m) in [
        (0.004, None, 0.004),
        (0.001, None, 0.006),
        (0.004, Some(0.02), 0.02),
    ] {
        let pane = Pane::new(&CORNERS, own_m).unwrap();
        let shards = pane.cut(&hit, &look(|look| look.thickness = set_m));
        assert_eq!(shards[0].thickness_m, expected_m);
    }
}

#[test]
fn only_a_nearly_flat_convex_pane_can_be_cut() {
    let fault = |corners: &[Vec3]| Pane::new(corners, 0.0).err();
    let [a, b, c, d] = CORNERS;
    let turn = Quat::from_scaled_axis(vec3(0.4, 2.0, -1.0));
    assert_eq!(
        fault(&[d, c + Vec3::Z * 0.02, b, a].map(|at| turn * at)),
        None
    );
    let warped = fault(&[a, b, c + Vec3::Z * 0.5, d]);
    assert!(matches!(warped, Some(Uncuttable::Warped { .. })));
    for corners in [&[a, c, b, d][..], &[a, b, MIDDLE / 3.0, d], &[a; 4], &[]] {
        assert_eq!(fault(corners), Some(Uncuttable::Misshapen));
    }
}

#[test]
fn check_warns_of_a_warped_pane_and_of_none_in_stock() {
    for name in stock_vehicles() {
        assert_eq!(check(&format!("base = '{name}'")), Ok(vec![]), "{name}");
    }
    let corners = "[[-0.7, 0.9, -1], [0.7, 0.9, -1], [0.6, 1.4, -0.3], [-0.6, 0.9, -0.3]]";
    let warnings = check(&format!(
        "base = 'sedan'\n[[pane]]\nname = 'bubble'\ncorners = {corners}"
    ));
    let [warning] = &warnings.unwrap()[..] else {
        panic!("one warning is due")
    };
    assert!(warning.contains("line 4") && warning.contains("not nearly flat"));
}

#[test]
fn settings_out_of_range_are_refused_by_name() {
    for setting in [
        "radial_cracks = 2",
        "radial_cracks = 25",
        "rings = 7",
        "shards = [18, 8]",
        "impulse = nan",
        "thickness = 0",
        "frame_materials = ['']",
    ] {
        let error = check(&format!("base = 'sedan'\n[look.glass]\n{setting}")).unwrap_err();
        let field = setting.split(' ').next().unwrap();
        assert!(error.contains("line 3") && error.contains(field), "{error}");
    }
}
