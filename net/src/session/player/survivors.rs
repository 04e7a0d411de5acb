//! Who goes on when not every player hears every other.

use crate::game::Seat;
use crate::session::seats::SeatSet;

/// The players who go on together. `hears` has whom a player hears, itself included, if we hear that one.
///
/// While two cannot hear each other, the one missing most links goes, then the higher seat. A link
/// between two players whom we do not hear is taken to work.
pub(super) fn survivors(players: SeatSet, hears: impl Fn(Seat) -> Option<SeatSet>) -> SeatSet {
    let is_heard = |seat| {
        players
            .iter()
            .filter_map(&hears)
            .any(|heard| heard.contains(seat))
    };
    let may_hear = |listener, speaker| hears(listener).is_none_or(|heard| heard.contains(speaker));
    let mut left: SeatSet = players.iter().filter(|&seat| is_heard(seat)).collect();
    loop {
        let missing = |a| {
            left.iter()
                .filter(|&b| a != b && !(may_hear(a, b) && may_hear(b, a)))
                .count()
        };
        match left.iter().map(|seat| (missing(seat), seat)).max() {
            Some((1.., worst)) => left = left.without(worst),
            _ => return left,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn set(seats: &[u8]) -> SeatSet {
        seats.iter().map(|&seat| Seat(seat)).collect()
    }

    fn survivors_of(hears: &[Option<&[u8]>]) -> SeatSet {
        let players = (0..hears.len() as u8).map(Seat).collect();
        survivors(players, |seat| hears[usize::from(seat.0)].map(set))
    }

    #[test]
    fn a_player_whom_nobody_hears_goes() {
        assert_eq!(
            survivors_of(&[None, Some(&[1, 2]), Some(&[1, 2])]),
            set(&[1, 2])
        );
    }

    #[test]
    fn of_two_who_cannot_hear_each_other_the_higher_seat_goes_from_every_point_of_view() {
        let (first, second, both) = (&[0, 2][..], &[1, 2][..], &[0, 1, 2][..]);
        assert_eq!(
            survivors_of(&[Some(first), Some(second), Some(both)]),
            set(&[0, 2])
        );
        assert_eq!(survivors_of(&[Some(first), None, Some(both)]), set(&[0, 2]));
        assert_eq!(
            survivors_of(&[None, Some(second), Some(both)]),
            set(&[0, 2])
        );
    }

    #[test]
    fn the_one_missing_more_links_goes_even_from_the_lowest_seat() {
        let hears = [
            Some(&[0, 3][..]),
            Some(&[1, 2, 3]),
            Some(&[1, 2, 3]),
            Some(&[0, 1, 2, 3]),
        ];
        assert_eq!(survivors_of(&hears), set(&[1, 2, 3]));
    }
}
