//! Seats, and the commands that change them.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::bot::Memory;
use crate::event::{EventKind, Happening};
use crate::rules::Standing;
use crate::state::World;
use crate::vehicle::Start;
use crate::{CarId, Content, ContentHash, Driver, SeatId, State};

/// The most seats that the simulation holds, as in a scenario.
pub const MAX_SEATS: u8 = 96;

/// The most seats in a match, bots included.
pub const MAX_MATCH_SEATS: u8 = 24;

/// The longest name, in characters.
pub const MAX_NAME_CHARS: usize = 24;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Seat {
    pub(crate) name: Arc<str>,
    pub(crate) driver: Driver,
    pub(crate) car: CarId,
    pub(crate) mind: Memory,
    pub(crate) standing: Standing,
}

/// A name as the game keeps it: [clean text](clean_text) of at most [`MAX_NAME_CHARS`].
pub fn clean_name(name: &str) -> String {
    clean_text(name, MAX_NAME_CHARS)
}

/// The text trimmed, cut short, and with nothing that could move a cursor or turn it around. It may come
/// out empty.
pub fn clean_text(text: &str, max_chars: usize) -> String {
    // Listed here and not taken from Unicode's tables, which change with the compiler's version.
    let is_plain = |letter: &char| {
        !matches!(letter, '\0'..='\u{1f}' | '\u{7f}'..='\u{9f}' | '\u{61c}' | '\u{200b}'..='\u{200f}')
            && !matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{206f}' | '\u{feff}')
    };
    let letters = text
        .chars()
        .filter(is_plain)
        .skip_while(|&letter| letter == ' ');
    letters
        .take(max_chars)
        .collect::<String>()
        .trim_end_matches(' ')
        .to_owned()
}

impl State {
    /// Puts a scenario's next car into the next seat. It does nothing if the vehicle is unknown or the
    /// seats are full.
    #[doc(hidden)]
    pub fn add_scripted_car(&mut self, content: &Content, start: &Start) {
        let seat = self.0.seats.first_free();
        if seat.0 < MAX_SEATS && content.vehicle(start.vehicle).is_some() {
            let car = self.0.start_car(content, seat, start);
            self.0
                .fill(seat, &format!("Car {}", seat.0), Driver::Player, car);
        }
    }
}

impl World {
    /// Every car that belongs to a seat: the one that it drives, and its trailer.
    pub(crate) fn rig(&self, seat: SeatId) -> impl Iterator<Item = CarId> + use<> {
        let cars = self
            .cars
            .iter()
            .filter(|(_, car)| car.seat == seat)
            .map(|(id, _)| id);
        cars.take(2)
            .collect::<arrayvec::ArrayVec<_, 2>>()
            .into_iter()
    }

    pub(crate) fn seat(
        &mut self,
        content: &Content,
        seat: SeatId,
        name: &str,
        vehicle: ContentHash,
        driver: Driver,
    ) {
        // Whoever comes after the end must not change the results.
        if seat.0 >= MAX_SEATS || content.vehicle(vehicle).is_none() || self.is_over() {
            return;
        }
        self.set_driver(seat, Driver::Bot);
        // A newcomer to a race starts from the grid, and not from where the last holder had got to.
        if let Some(held) = self.seats.get_mut(seat) {
            held.standing = Standing::default();
        }
        let car = self.spawn_rig(content, seat, vehicle);
        self.fill(seat, name, Driver::Bot, car);
        self.set_driver(seat, driver);
    }

    fn fill(&mut self, seat: SeatId, name: &str, driver: Driver, car: CarId) {
        let level = self.setup.bot_level;
        let (name, mind) = (
            clean_name(name).into(),
            Memory::new(level, self.random.bits()),
        );
        let standing = Standing::default();
        self.seats.insert(
            seat,
            Seat {
                name,
                driver,
                car,
                mind,
                standing,
            },
        );
        self.admit(seat);
    }

    pub(crate) fn set_driver(&mut self, id: SeatId, driver: Driver) {
        if let Some(seat) = self.seats.get_mut(id).filter(|seat| seat.driver != driver) {
            seat.driver = driver;
            let car = seat.car;
            let kind = match driver {
                Driver::Player => EventKind::PlayerJoined { seat: id },
                Driver::Bot => EventKind::PlayerLeft { seat: id },
            };
            self.events
                .push(Happening::at(self.body_of(car).position, kind));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_loses_only_what_could_disturb_a_screen() {
        assert_eq!(clean_name("  Zoë\u{1b}[31m\n\u{202e}Ω "), "Zoë[31mΩ");
        assert_eq!(clean_name(&"я".repeat(500)).chars().count(), MAX_NAME_CHARS);
    }
}
