//! A strip of one surface along a path, whose bends may be banked.

use crumple_sim::DataError;
use crumple_sim::definition::{Checker, Fx};
use serde::Deserialize;

use super::{Grid, fade, float};
use crate::look::{Path, Stretch};
use crate::surfaces::Surfaces;

const PIECE_M: f32 = 3.0;
/// A bend is measured over this many pieces each way, so that its bank builds up before it.
const BEND_PIECES: usize = 5;
/// A bend of this radius, or a tighter one, has the whole bank.
const FULL_BANK_RADIUS_M: f32 = 40.0;
/// Beyond the track a bank is level for this far, to stand a fence on, and then falls away over this far.
const BANK_TOP_M: f64 = 3.5;
const BANK_BACK_M: f64 = 7.0;

#[derive(Deserialize)]
pub(super) struct Track {
    along: Path,
    surface: String,
    width: Fx,
    /// How high the outer edge of a bend is.
    #[serde(default)]
    bank: Fx,
}

/// How a point of the ground lies to the nearest part of a track.
#[derive(Clone, Copy)]
struct Beside {
    /// Its distance from the middle of the track: positive on the right.
    right_m: f64,
    /// From -1 where the track turns hard right to 1 where it turns hard left.
    turn: f64,
}

impl Track {
    pub(super) fn lay(
        &self,
        check: &Checker,
        surfaces: &Surfaces,
        grid: &mut Grid,
    ) -> Result<(), DataError> {
        self.along.validate(check)?;
        check.number("width", self.width, "1", "40")?;
        check.number("bank", self.bank, "0", "10")?;
        let surface = surfaces.index(check, Some(&self.surface))?;
        let half_m = float(self.width) / 2.0;
        let survey = self.survey(grid, half_m + BANK_TOP_M + BANK_BACK_M);
        for (index, beside) in survey.into_iter().enumerate() {
            let Some(Beside { right_m, turn }) = beside else {
                continue;
            };
            if right_m.abs() <= half_m {
                grid.surfaces[index] = surface;
            }
            let outward_m = right_m * turn.signum();
            let climb = (0.5 + 0.5 * outward_m / half_m).clamp(0.0, 1.0).powi(2);
            let back = fade((outward_m - half_m - BANK_TOP_M) / BANK_BACK_M);
            grid.heights_m[index] += float(self.bank) * turn.abs() * climb * back;
        }
        Ok(())
    }

    /// How each point of the grid lies to the track, if it is near.
    fn survey(&self, grid: &Grid, reach_m: f64) -> Vec<Option<Beside>> {
        let pieces = self.along.pieces_of(PIECE_M);
        let mut nearest: Vec<Option<Beside>> = vec![None; grid.heights_m.len()];
        for (number, piece) in pieces.iter().enumerate() {
            let [first, last] = [number, number + 1].map(|joint| self.turn(&pieces, joint));
            let (from, way) = (piece.from.as_dvec2(), piece.way().as_dvec2());
            let length_m = f64::from(piece.length_m()).max(f64::EPSILON);
            for (index, place) in grid.around(from, reach_m + length_m) {
                let along_m = way.dot(place - from).clamp(0.0, length_m);
                let aside = place - from - way * along_m;
                let distance_m = aside.length();
                if distance_m < nearest[index].map_or(reach_m, |old| old.right_m.abs()) {
                    nearest[index] = Some(Beside {
                        right_m: distance_m.copysign(way.perp_dot(aside)),
                        turn: first + (last - first) * along_m / length_m,
                    });
                }
            }
        }
        nearest
    }

    /// How hard the track turns left where two pieces meet, from -1 to 1.
    fn turn(&self, pieces: &[Stretch], joint: usize) -> f64 {
        let way = |piece: isize| {
            let count = pieces.len() as isize;
            let piece = if self.along.is_loop() {
                piece.rem_euclid(count)
            } else {
                piece.clamp(0, count - 1)
            };
            pieces[piece as usize].way()
        };
        let (joint, reach) = (joint as isize, BEND_PIECES as isize);
        let left_rad = way(joint + reach - 1).angle_to(way(joint - reach));
        let bend_m = (2 * reach - 1) as f32 * PIECE_M;
        f64::from(left_rad / bend_m * FULL_BANK_RADIUS_M).clamp(-1.0, 1.0)
    }
}
