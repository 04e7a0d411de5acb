//! Choosing whom to follow.

use std::cmp::Reverse;
use std::time::Duration;

use super::loading::Loading;
use super::{Follower, Wish};
use crate::game::{Game, TICKS_PER_SECOND, Tick};
use crate::session::context::Context;
use crate::session::links::Dropped;
use crate::session::peer::Peer;
use crate::session::seats::PeerId;
use crate::session::timeline::Timeline;
use crate::session::wire::{MAX_FEED_DEPTH, Message, Stance};

/// How long a source may leave us waiting for an answer, or for steps that it has.
const SOURCE_PATIENCE: Duration = Duration::from_secs(3);

const SHUN: Duration = Duration::from_secs(1);

/// Further behind than this, a snapshot is quicker than the log.
const MAX_CATCH_UP_TICKS: Tick = 15 * TICKS_PER_SECOND;

pub(super) struct Source {
    pub peer: PeerId,
    pub phase: Phase,
    /// Names our latest request, so that answers to an earlier one are ignored.
    pub serial: u32,
    pub progress_at: Duration,
}

pub(super) enum Phase {
    /// We have asked for its log or for a snapshot.
    Asking,
    Loading(Box<Loading>),
    Following,
}

/// Among peers with no player in sight, the highest of these holds the match for the rest.
type Seniority = (Tick, bool, Reverse<PeerId>);

fn seniority(id: PeerId, peer: &Peer) -> Seniority {
    let may_begin = peer.beacon.stance == Stance::Following { may_begin: true };
    (peer.final_tick, may_begin, Reverse(id))
}

/// Peers that have a match, and did not get it through us.
fn elders<G: Game>(context: &Context<G>) -> impl Iterator<Item = (PeerId, &Peer)> + Clone {
    let me = context.me();
    context.live_peers().filter(move |(_, peer)| {
        peer.has_match() && !(peer.beacon.players > 0 && peer.beacon.path.contains(&me))
    })
}

impl Follower {
    /// Whether no player is in sight, and no peer has a better claim than ours to begin play.
    pub(super) fn is_senior<G: Game>(&self, context: &Context<G>, timeline: &Timeline<G>) -> bool {
        let own = (timeline.tick(), self.may_begin, Reverse(context.me()));
        elders(context).all(|(id, peer)| peer.beacon.players == 0 && seniority(id, peer) < own)
    }

    fn best_source<G: Game>(
        &self,
        context: &Context<G>,
        timeline: Option<&Timeline<G>>,
        wish: Wish,
    ) -> Option<PeerId> {
        if elders(context).any(|(_, peer)| peer.beacon.players > 0) {
            return self.best_feeder(context, wish);
        }
        let (senior, _) = elders(context).max_by_key(|&(id, peer)| seniority(id, peer))?;
        let is_ours = timeline.is_some_and(|timeline| self.is_senior(context, timeline));
        (!is_ours && !self.shunned.contains_key(&senior)).then_some(senior)
    }

    fn best_feeder<G: Game>(&self, context: &Context<G>, wish: Wish) -> Option<PeerId> {
        let current = self.source.as_ref().map(|source| source.peer);
        let can_feed = |&(id, peer): &(PeerId, &Peer)| {
            let has_room = if wish.seat {
                peer.beacon.has_room_for_joiner
            } else {
                peer.beacon.has_room_for_spectator
            };
            let is_rooted = peer.beacon.players > 0 && peer.beacon.path.len() < MAX_FEED_DEPTH;
            is_rooted && (current == Some(id) || (has_room && !self.shunned.contains_key(&id)))
        };
        // A source is kept for as long as it works, except that a joiner moves up to a player.
        let moves_up = wish.seat && self.feeder().is_some() && self.invite.is_none();
        let rank = |&(id, peer): &(PeerId, &Peer)| {
            let is_closer = moves_up && peer.is_playing();
            // Each follower has its own order among equals, so that they do not all pick the same one.
            let spread = id.mixed_with(context.me());
            (
                is_closer,
                current == Some(id),
                !peer.beacon.leaving,
                peer.beacon.players,
                Reverse(peer.beacon.path.len()),
                spread,
            )
        };
        elders(context)
            .filter(can_feed)
            .max_by_key(rank)
            .map(|(id, _)| id)
    }

    pub(super) fn keep_best_source<G: Game>(
        &mut self,
        context: &mut Context<G>,
        mut timeline: Option<&mut Timeline<G>>,
        wish: Wish,
    ) {
        self.shunned.retain(|_, until| context.now < *until);
        if self.has_stalled(context, timeline.as_deref()) {
            self.shun_source(context);
        }
        let best = self.best_source(context, timeline.as_deref(), wish);
        if best.is_some() && best == self.source.as_ref().map(|source| source.peer) {
            return;
        }
        self.drop_source(context);
        if let Some(timeline) = &mut timeline {
            self.run_remaining(context, timeline);
        }
        let Some(peer) = best else { return };
        let their_tick = context.live_peer(peer).map_or(0, |peer| peer.final_tick);
        self.source = Some(Source {
            peer,
            phase: Phase::Asking,
            serial: 0,
            progress_at: context.now,
        });
        match timeline.filter(|timeline| {
            self.misses < 2 && their_tick <= timeline.tick() + MAX_CATCH_UP_TICKS
        }) {
            Some(timeline) => self.follow(context, timeline),
            None => context.links.send(peer, &Message::WantSnapshot(None)),
        }
    }

    /// Asks our source for its log from our final tick.
    pub(super) fn follow<G: Game>(&mut self, context: &mut Context<G>, timeline: &Timeline<G>) {
        let Some(source) = &mut self.source else {
            return;
        };
        let serial = context.rng.u32(..);
        *source = Source {
            peer: source.peer,
            phase: Phase::Asking,
            serial,
            progress_at: context.now,
        };
        context.links.send(
            source.peer,
            &Message::Follow {
                serial,
                from: timeline.log.position(),
            },
        );
    }

    fn has_stalled<G: Game>(
        &mut self,
        context: &Context<G>,
        timeline: Option<&Timeline<G>>,
    ) -> bool {
        let received = timeline.map_or(0, Timeline::tick) + self.unrun.len() as Tick;
        let Some(source) = &mut self.source else {
            return false;
        };
        let owes_nothing = match source.phase {
            Phase::Asking => false,
            Phase::Loading(_) => true,
            Phase::Following => context
                .live_peer(source.peer)
                .is_some_and(|peer| peer.final_tick <= received),
        };
        if owes_nothing {
            source.progress_at = context.now;
        }
        context.now >= source.progress_at + SOURCE_PATIENCE
    }

    pub(in crate::session) fn drop_source<G: Game>(&mut self, context: &mut Context<G>) {
        if let Some(source) = self.source.take() {
            context.links.send(source.peer, &Message::Unfollow);
        }
    }

    pub(super) fn shun_source<G: Game>(&mut self, context: &mut Context<G>) {
        self.shunned.extend(
            self.source
                .as_ref()
                .map(|source| (source.peer, context.now + SHUN)),
        );
        self.drop_source(context);
    }

    /// After a pause of our own, what is waiting in the feed would pass for the present.
    pub(in crate::session) fn wake<G: Game>(&mut self, context: &mut Context<G>) {
        if self.feeder().is_some() {
            self.unrun.clear();
            self.drop_source(context);
        }
    }

    pub(in crate::session) fn reset_link(&mut self, peer: PeerId) {
        self.source.take_if(|source| source.peer == peer);
    }

    pub(in crate::session) fn receive_feed_end<G: Game>(
        &mut self,
        context: &mut Context<G>,
        from: PeerId,
        serial: u32,
    ) -> Result<(), Dropped> {
        self.source
            .as_ref()
            .filter(|source| (source.peer, source.serial) == (from, serial))
            .ok_or(Dropped::Stale)?;
        self.shun_source(context);
        Ok(())
    }
}
