//! Finds the action for a spectator: the car that is about to be in the biggest crash.

use bevy::prelude::*;
use crumple_sim::view::{CarView, Frame, SeatView};
use crumple_sim::{Driver, SeatId, TICKS_PER_SECOND};

/// No shot is shorter, so that a crash is seen to its end.
const MIN_SHOT_TICKS: u32 = 4 * TICKS_PER_SECOND;
/// Another car must promise this many times more to be worth a cut.
const CUT_ADVANTAGE: f32 = 1.6;
/// How far ahead a crash is foreseen.
const HORIZON_S: f32 = 3.0;
/// Cars whose centres pass this near will probably touch.
const NEAR_MISS_M: f32 = 4.0;
/// People are better to watch than bots.
const PERSON_FACTOR: f32 = 1.5;

#[derive(Default)]
pub(super) struct Director {
    cut_at_tick: u32,
}

impl Director {
    /// Whom to show in this frame.
    pub(super) fn choose(&mut self, frame: &Frame, shown: Option<SeatId>) -> Option<SeatId> {
        let shown = shown.and_then(|seat| frame.seat(seat));
        if shown.is_some() && frame.tick.abs_diff(self.cut_at_tick) < MIN_SHOT_TICKS {
            return shown.map(|seat| seat.id);
        }
        let promises = frame
            .seats
            .iter()
            .map(|seat| (seat.id, promise(frame, seat)));
        let (best, most) = promises.max_by(|a, b| a.1.total_cmp(&b.1))?;
        match shown {
            Some(shown) if most <= CUT_ADVANTAGE * promise(frame, shown) => Some(shown.id),
            _ => {
                self.cut_at_tick = frame.tick;
                Some(best)
            }
        }
    }
}

/// Roughly a speed in m/s.
fn promise(frame: &Frame, seat: &SeatView) -> f32 {
    let is_running = |car: &&CarView| car.health > 0.0 && seat.standing.out.is_none();
    let Some(car) = frame.car(seat.car).filter(is_running) else {
        return 0.0;
    };
    let others = frame.cars.iter().filter(|other| other.seat != seat.id);
    let crash_mps = others
        .map(|other| crash_mps(car, other))
        .fold(0.0, f32::max);
    // With no crash in sight, a fast car or a leader will do.
    let pace = 0.15 * Vec3::from(car.velocity_mps).length() + 2.0 / f32::from(seat.place.max(1));
    let factor = if seat.driver == Driver::Player {
        PERSON_FACTOR
    } else {
        1.0
    };
    factor * (crash_mps + pace)
}

/// The closing speed of two cars that hold their courses, by how squarely they will meet.
fn crash_mps(car: &CarView, other: &CarView) -> f32 {
    let offset = Vec3::from(other.centre_of_mass) - Vec3::from(car.centre_of_mass);
    let closing = Vec3::from(car.velocity_mps) - Vec3::from(other.velocity_mps);
    let nearest_in_s = offset.dot(closing) / closing.length_squared().max(1.0);
    if !(0.0..HORIZON_S).contains(&nearest_in_s) {
        return 0.0;
    }
    let miss_m = (offset - closing * nearest_in_s).length();
    closing.length() * (1.0 - miss_m / NEAR_MISS_M).max(0.0)
}

#[cfg(test)]
mod tests {
    use crumple_assets::Scenario;

    use super::*;

    #[test]
    fn the_camera_cuts_to_a_coming_crash_but_not_in_the_middle_of_a_shot() {
        let cars = "ticks = 1
            [[car]]\nat = [50, 0]\nspeed_kmh = 100
            [[car]]\nat = [0, 0]\nspeed_kmh = 50
            [[car]]\nat = [0, -30]";
        let scenario = Scenario::parse("crash", cars).unwrap();
        let mut frame = Frame::new(scenario.content(), &scenario.start());
        let (mut director, lone_racer) = (Director::default(), Some(SeatId(0)));
        assert_eq!(director.choose(&frame, lone_racer), lone_racer);
        frame.tick = MIN_SHOT_TICKS;
        assert_eq!(director.choose(&frame, lone_racer), Some(SeatId(1)));
    }
}
