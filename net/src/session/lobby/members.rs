//! The list of members, and the seat that each would start the next match in.

use std::time::Duration;

use crumple_sim::MAX_MATCH_SEATS;

use super::Lobby;
use super::wire::Profile;
use crate::config::MAX_PLAYERS;
use crate::game::{Game, Seat};
use crate::output::Refusal;
use crate::session::seats::{Claim, PeerId, PlayerId, SeatSet, unique_name};
use crate::transport::Route;

/// Names a member for as long as its game is in the room.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct MemberId(pub(super) PeerId);

/// Someone in the room, as this peer sees them.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Member {
    /// What to call it by.
    pub id: MemberId,
    /// Its name, numbered if an earlier member has it.
    pub name: String,
    /// The name of its vehicle.
    pub vehicle: String,
    /// Where it would start the next match. `None` if it watches or is barred.
    pub seat: Option<Seat>,
    /// Why it would get no seat, though it wants one.
    pub barred: Option<Refusal>,
    /// The round trip to it.
    pub ping: Duration,
    /// The way that this peer's link to it takes.
    pub route: Route,
    /// Whether it has marked itself ready for the next match.
    pub is_ready: bool,
    /// Whether it wants only to watch.
    pub is_spectating: bool,
    /// Whether it is the organiser.
    pub is_organiser: bool,
    /// Whether it is this peer.
    pub is_me: bool,
}

impl<G: Game + Clone> Lobby<G> {
    /// Everyone in the room, this peer included, longest there first.
    pub fn members(&self) -> Vec<Member> {
        let Some(agenda) = self.agenda() else {
            return Vec::new();
        };
        let mut members: Vec<Member> = Vec::new();
        let mut wishes = Vec::new();
        for (id, claim, profile) in self.roll() {
            let claim = Claim {
                vehicle: profile.vehicle,
                ..claim.clone()
            };
            let full = (wishes.len() == MAX_PLAYERS).then_some(Refusal::Full);
            let barred = (agenda.door.refusal(&claim).or(full)).filter(|_| !profile.is_spectating);
            if !profile.is_spectating && barred.is_none() {
                wishes.push((members.len(), profile.wanted_seat));
            }
            members.push(Member {
                id: MemberId(id),
                name: unique_name(&claim.name, |name| members.iter().any(|it| it.name == name)),
                vehicle: profile.vehicle_name.clone(),
                seat: None,
                barred,
                ping: self.ping(id),
                route: self.company.links.route(id),
                is_ready: profile.is_ready,
                is_spectating: profile.is_spectating,
                is_organiser: id == agenda.organiser,
                is_me: id == self.company.me(),
            });
        }
        hand_out_seats(&mut members, &wishes);
        members
    }

    pub(super) fn member(&self, id: PeerId) -> Option<Member> {
        self.members().into_iter().find(|member| member.id.0 == id)
    }

    /// The members that have a seat.
    pub(super) fn line_up(&self) -> Vec<(PlayerId, Seat)> {
        let members = self.roll().into_iter().zip(self.members());
        members
            .filter_map(|((_, claim, _), member)| Some((claim.player(), member.seat?)))
            .collect()
    }

    fn roll(&self) -> Vec<(PeerId, &Claim, &Profile)> {
        let company = &self.company;
        let others = (company.others()).map(|it| (it.id, &it.peer.claim, &it.presence.profile));
        let own = (company.me(), &company.links.claim, &company.own.profile);
        let mut roll: Vec<_> = others.chain([own]).collect();
        let order = self.agenda().map_or(&[][..], |agenda| &agenda.order);
        let place = |id| order.iter().position(|&it| it == id).unwrap_or(order.len());
        roll.sort_by_key(|&(id, ..)| (place(id), id));
        roll
    }

    /// While the session has a lane to a member, only the session measures it.
    fn ping(&self, id: PeerId) -> Duration {
        let lane = self.company.guests.get(&id).and_then(|guest| guest.lane);
        let in_match = self.session().zip(lane).and_then(|(session, lane)| {
            let mut peers = session.context.links.peers.values();
            peers.find(|peer| peer.link == lane.id)
        });
        let peer = in_match.or(self.company.links.peers.get(&id));
        peer.map_or(Duration::ZERO, |peer| peer.round_trip)
    }
}

/// Wishes are granted in order. Everyone else gets the lowest seat that is left.
fn hand_out_seats(members: &mut [Member], wishes: &[(usize, Option<Seat>)]) {
    let mut taken = SeatSet::default();
    let mut take = |seat: Seat| {
        let was_free = !taken.contains(seat);
        taken = taken.with(seat);
        was_free
    };
    for &(index, wish) in wishes {
        members[index].seat = wish.filter(|&seat| take(seat));
    }
    for &(index, _) in wishes {
        let seat = &mut members[index].seat;
        *seat = seat.or_else(|| (0..MAX_MATCH_SEATS).map(Seat).find(|&seat| take(seat)));
    }
}
