//! Carries out commands.

use crate::math::{Fx, Vec3};
use crate::props::Cause;
use crate::state::World;
use crate::{Command, Content, SeatId, State};

/// As much as the largest blast puts into a body.
const MOST_JOULES: u32 = 2_000_000;

impl State {
    /// Carries out a command now. Use it to fill the seats before the first step; after that, commands
    /// belong in a step's [`Inputs`](crate::Inputs), so that a log can repeat them.
    pub fn apply(&mut self, content: &Content, command: &Command) {
        self.0.apply(content, command);
    }
}

impl World {
    pub(crate) fn apply(&mut self, content: &Content, command: &Command) {
        match *command {
            Command::Seat {
                seat,
                ref name,
                vehicle,
                driver,
            } => self.seat(content, seat, name, vehicle, driver),
            Command::SetDriver { seat, driver } => self.set_driver(seat, driver),
            Command::Repair { seat } if self.is_knocked_out(seat) => {}
            Command::Repair { seat } => self.rig(seat).for_each(|car| self.repair(content, car)),
            Command::Wash { seat } => self.rig(seat).for_each(|car| self.wash(car)),
            Command::Prop { prop, change } => self.command_prop(content, prop, change),
            Command::Place {
                seat,
                at_mm,
                heading_deg,
                speed_kmh,
            } => self.put(content, seat, at_mm, heading_deg, speed_kmh),
            Command::Hit {
                seat,
                point_mm,
                direction,
                joules,
            } => {
                let [point, direction] = [point_mm, direction].map(Vec3::from_thousandths);
                self.hit_car(content, seat, point, direction, joules);
            }
            Command::Score { .. } if self.is_over() => {}
            Command::Score { seat, points } => self.add_points(seat, points),
            Command::EndRound => self.end_round(),
        }
    }

    fn hit_car(&mut self, content: &Content, seat: SeatId, at: Vec3, along: Vec3, joules: u32) {
        let (Some(seat), Some(direction)) = (self.seats.get(seat), along.direction()) else {
            return;
        };
        let id = self.cars[seat.car].body;
        let body = self.bodies.get(id);
        let basis = body.rotation.basis();
        let on_the_car = body.outline.nearest(basis.to_local(at - body.position));
        let cause = Cause {
            by: None,
            point: body.position + basis.to_world(on_the_car),
            velocity: direction,
        };
        self.bodies.wake_around(id);
        let energy_kj = Fx::from_num(joules.min(MOST_JOULES)) / 1000;
        self.punch(content, id, &cause, energy_kj, None);
    }
}
