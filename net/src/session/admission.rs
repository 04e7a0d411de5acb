//! Who may take a seat, whether in a running match or at its start.

use super::context::Context;
use super::epoch::{Holder, Terms};
use super::library::Fetch;
use super::peer::Peer;
use super::seats::{Claim, PeerId};
use super::timeline::Timeline;
use super::wire::{Ready, Regard};
use crate::game::{Game, Seat};

/// Fetches and tries the vehicle of each peer that wants a seat, ahead of its getting one.
pub(super) fn inspect_vehicles<G: Game>(context: &mut Context<G>, timeline: &Timeline<G>) {
    let is_unchecked =
        |(_, peer): &(_, &Peer)| peer.beacon.wants_seat && peer.vehicle_is_usable.is_none();
    let unchecked: Vec<_> = context
        .live_peers()
        .filter(is_unchecked)
        .map(|(id, peer)| (id, peer.claim.vehicle))
        .collect();
    for (id, vehicle) in unchecked {
        if context.library.fetch(vehicle, id, context.now) == Fetch::Held {
            let is_usable = timeline.loaded.check_vehicle(context, vehicle).is_ok();
            context
                .links
                .peers
                .entry(id)
                .and_modify(|peer| peer.vehicle_is_usable = Some(is_usable));
        }
    }
}

/// What we would tell the coordinator, if we wanted a seat now.
pub(super) fn readiness<G: Game>(context: &Context<G>, timeline: &Timeline<G>) -> Ready {
    let welcoming = context
        .live_peers()
        .filter(|(_, peer)| peer.is_clear(context.now) && peer.regard == Regard::Welcome)
        .filter(|(_, peer)| !peer.is_too_far_to_play());
    Ready {
        epoch: timeline.epoch().id,
        reaches: welcoming.map(|(id, _)| id).collect(),
    }
}

/// Seats in `draft` every joiner who is ready, and is linked to all who would play with it.
pub(super) fn admit_joiners<G: Game>(
    context: &Context<G>,
    timeline: &Timeline<G>,
    draft: &mut Terms,
) -> Vec<(Seat, Claim)> {
    let free = context.game.free_seats(&timeline.state);
    let own = readiness(context, timeline);
    let mut admitted = Vec::new();
    for (id, peer) in context.live_peers() {
        let can_start = draft.start > timeline.tick() || peer.final_tick == draft.start;
        if can_start
            && peer.is_clear(context.now)
            && peer.vehicle_is_usable == Some(true)
            && is_linked_to_all(context, &own, draft, id)
            && let Ok(seat) = context.door.seat_for(&peer.claim, draft, &free)
            && draft.admit(seat, &peer.claim).is_some()
        {
            admitted.push((seat, peer.claim.clone()));
        }
    }
    admitted
}

/// Two who join together must each say that they reach the other, as each needs the other's vehicle.
fn is_linked_to_all<G: Game>(
    context: &Context<G>,
    own: &Ready,
    draft: &Terms,
    joiner: PeerId,
) -> bool {
    let ready_of = |id| match context.live_peer(id) {
        Some(peer) => peer.beacon.ready.as_ref(),
        None => (id == context.me()).then_some(own),
    };
    let reaches = |from, to| ready_of(from).is_some_and(|ready| ready.reaches.contains(&to));
    let is_linked = |holder: &Holder| {
        let other = holder.claim.peer();
        let is_joining_too = holder.playing_since == Some(draft.start);
        reaches(joiner, other) && (!is_joining_too || reaches(other, joiner))
    };
    ready_of(joiner).is_some_and(|ready| ready.epoch == own.epoch) && draft.playing().all(is_linked)
}
