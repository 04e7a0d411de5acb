//! Who may take a seat, whether in a running match or at its start.

use super::context::Context;
use super::epoch::Terms;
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
        .filter(|(_, peer)| peer.is_clear(context.now) && peer.regard == Regard::Welcome);
    Ready {
        epoch: timeline.epoch().id,
        reaches: welcoming.map(|(id, _)| id).collect(),
    }
}

/// Seats every joiner in `draft` who is ready, and is linked to all who would play with it.
///
/// The draft may already have joiners who were not there to be asked, such as ourselves: the test is
/// made from both ends wherever both are joiners.
pub(super) fn admit_joiners<G: Game>(
    context: &Context<G>,
    timeline: &Timeline<G>,
    draft: &mut Terms,
) -> Vec<(Seat, Claim)> {
    let free = context.game.free_seats(&timeline.state);
    let own = readiness(context, timeline);
    let mut admitted = Vec::new();
    for (id, peer) in context
        .live_peers()
        .filter(|(_, peer)| peer.is_clear(context.now))
    {
        let Some(ready) = peer
            .beacon
            .ready
            .as_ref()
            .filter(|ready| ready.epoch == own.epoch)
        else {
            continue;
        };
        let reaches_back = |other: PeerId| {
            let theirs = if other == context.me() {
                Some(&own)
            } else {
                context
                    .live_peer(other)
                    .and_then(|other| other.beacon.ready.as_ref())
            };
            theirs.is_some_and(|theirs| theirs.reaches.contains(&id))
        };
        let is_linked = draft
            .holders
            .iter()
            .all(|holder| match holder.playing_since {
                None => true,
                Some(since) => {
                    let other = holder.claim.peer();
                    ready.reaches.contains(&other) && (since < draft.start || reaches_back(other))
                }
            });
        let has_caught_up = draft.start > timeline.tick() || peer.final_tick == draft.start;
        if is_linked
            && has_caught_up
            && peer.vehicle_is_usable == Some(true)
            && let Some(seat) = draft.seat_for(&peer.claim, &free)
            && draft.admit(seat, &peer.claim).is_some()
        {
            admitted.push((seat, peer.claim.clone()));
        }
    }
    admitted
}
