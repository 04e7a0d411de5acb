//! Builds an arena's ground: shapes add to its height, and tracks and then patches paint its surface.

mod shapes;
mod track;

use crumple_sim::DataError;
use crumple_sim::definition::{
    Checker, Fx, HEIGHT_STEPS_PER_METRE, MAX_TERRAIN_POINTS_ALONG, Terrain,
};
use glam::{DVec2, dvec2};
use serde::Deserialize;

use crate::surfaces::Surfaces;
use shapes::{Bank, Jump, Mound, Patch};
use track::Track;

const MAX_SHAPES: usize = 256;
const MAX_TRACKS: usize = 16;

#[derive(Deserialize)]
pub(crate) struct TerrainFile {
    size: [Fx; 2],
    spacing: Fx,
    surface: Option<String>,
    #[serde(default)]
    bank: Vec<Bank>,
    #[serde(default)]
    mound: Vec<Mound>,
    #[serde(default)]
    jump: Vec<Jump>,
    #[serde(default)]
    track: Vec<Track>,
    #[serde(default)]
    patch: Vec<Patch>,
}

/// The ground as it is being shaped. Both lists run along X first.
struct Grid {
    points: [u16; 2],
    spacing_m: f64,
    heights_m: Vec<f64>,
    surfaces: Vec<u8>,
}

impl TerrainFile {
    pub(crate) fn compile(&self, surfaces: &Surfaces) -> Result<Terrain, DataError> {
        let check = Checker::default().table("terrain");
        let mut grid = self.level_grid(&check, surfaces)?;
        check.each("bank", &self.bank, 0..=MAX_SHAPES, |check, bank| {
            bank.shape(check, &mut grid)
        })?;
        check.each("mound", &self.mound, 0..=MAX_SHAPES, |check, mound| {
            mound.shape(check, &mut grid)
        })?;
        check.each("jump", &self.jump, 0..=MAX_SHAPES, |check, jump| {
            jump.shape(check, &mut grid)
        })?;
        check.each("track", &self.track, 0..=MAX_TRACKS, |check, track| {
            track.lay(check, surfaces, &mut grid)
        })?;
        check.each("patch", &self.patch, 0..=MAX_SHAPES, |check, patch| {
            patch.paint(check, surfaces, &mut grid)
        })?;
        let steps = |height_m: &f64| (height_m * f64::from(HEIGHT_STEPS_PER_METRE)).round() as i32;
        Ok(Terrain::Heightfield {
            points: grid.points,
            spacing: self.spacing,
            heights: grid.heights_m.iter().map(steps).collect(),
            surfaces: grid.surfaces,
        })
    }

    fn level_grid(&self, check: &Checker, surfaces: &Surfaces) -> Result<Grid, DataError> {
        for side in self.size {
            check.number("size", side, "10", "4000")?;
        }
        check.number("spacing", self.spacing, "0.25", "8")?;
        let points = self
            .size
            .map(|side| (side / self.spacing).ceil().saturating_to_num::<u16>() + 1);
        let most = MAX_TERRAIN_POINTS_ALONG - 1;
        check.require(
            "spacing",
            points[0].max(points[1]) <= MAX_TERRAIN_POINTS_ALONG,
            format_args!("is too fine: the ground may have {most} squares along each side"),
        )?;
        let count = usize::from(points[0]) * usize::from(points[1]);
        Ok(Grid {
            points,
            spacing_m: float(self.spacing),
            heights_m: vec![0.0; count],
            surfaces: vec![surfaces.index(check, self.surface.as_deref())?; count],
        })
    }
}

impl Grid {
    /// The index and the place of at least every point within `reach_m` of a centre.
    fn around(&self, centre: DVec2, reach_m: f64) -> impl Iterator<Item = (usize, DVec2)> + use<> {
        let (spacing_m, width) = (self.spacing_m, usize::from(self.points[0]));
        let last = DVec2::from(self.points.map(f64::from)) - 1.0;
        let [least, most] = [-reach_m, reach_m].map(|side_m| {
            let point = ((centre + side_m) / spacing_m + last / 2.0).round();
            point.clamp(DVec2::ZERO, last).as_usizevec2()
        });
        (least.y..=most.y).flat_map(move |row| {
            (least.x..=most.x).map(move |column| {
                let place = (dvec2(column as f64, row as f64) - last / 2.0) * spacing_m;
                (row * width + column, place)
            })
        })
    }

    /// Adds a height to each point near `at`, given the point's offset from there.
    fn raise(&mut self, at: [Fx; 2], reach_m: f64, height_m: impl Fn(DVec2) -> f64) {
        let centre = DVec2::from(at.map(float));
        for (index, place) in self.around(centre, reach_m) {
            self.heights_m[index] += height_m(place - centre);
        }
    }
}

pub(crate) fn float(value: Fx) -> f64 {
    value.to_num()
}

/// Falls smoothly from 1 to 0 as `share` goes from 0 to 1.
fn fade(share: f64) -> f64 {
    (1.0 + (share.clamp(0.0, 1.0) * std::f64::consts::PI).cos()) / 2.0
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::file::read;

    /// The height and the surface at a place on 100 m of grass with these shapes.
    fn ground(shapes: &str) -> impl Fn(i32, i32) -> (f64, String) + use<> {
        let text = format!("size = [100, 100]\nspacing = 1\nsurface = 'grass'\n{shapes}");
        let file: TerrainFile = read(&toml::Value::Table(text.parse().unwrap())).unwrap();
        let rows = Surfaces::new(&[], &[].into(), &crate::Catalogue::default()).unwrap();
        let terrain = file.compile(&rows).unwrap();
        move |x, z| {
            let Terrain::Heightfield { surfaces, .. } = &terrain else {
                unreachable!()
            };
            let row = usize::from(surfaces[((z + 50) * 101 + x + 50) as usize]);
            let height_m = float(terrain.height([x, z].map(Fx::from_num)));
            (height_m, rows.physical()[row].name.clone())
        }
    }

    #[test]
    fn a_jump_climbs_to_its_lip_along_its_heading() {
        let at = ground(
            "jump = [{ at = [0, 0], heading = 90, width = 8, height = 2, run_up = 10, table = 4, landing = 12 }]",
        );
        let heights = [11, 0, -4, -10, -16].map(|x| at(x, 3).0);
        assert_eq!(heights, [0.0, 2.0, 2.0, 1.0, 0.0]);
        assert_eq!(at(0, 12).0, 0.0);
    }

    #[test]
    fn a_track_is_banked_on_the_outside_of_its_bends_only() {
        let track = |path: &str| {
            ground(&format!(
                "track = [{{ surface = 'dirt', width = 10, bank = 2, along = {path} }}]"
            ))
        };
        let ring = track("{ through = [[25, 0], [0, 25], [-25, 0], [0, -25]], closed = true }");
        assert_eq!(
            [18, 25, 32].map(|x| ring(x, 0).1),
            ["grass", "dirt", "grass"]
        );
        assert_eq!([19, 31, 45].map(|x| ring(x, 0).0), [0.0, 2.0, 0.0]);
        let straight = track("{ through = [[-40, 0], [40, 0]] }");
        assert_eq!([-5, 5].map(|z| straight(0, z).0), [0.0; 2]);
    }

    #[test]
    fn an_oblong_patch_turns_with_its_heading() {
        let at = ground("patch = [{ surface = 'mud', at = [0, 0], size = [20, 4], heading = 45 }]");
        assert_eq!([at(6, -6).1, at(6, 6).1], ["mud", "grass"]);
    }
}
