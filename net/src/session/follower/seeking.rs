//! Getting a seat: by invitation, or by beginning play ourselves when nobody is playing.

use std::sync::Arc;
use std::time::Duration;

use super::playback::MAX_CUSHION_TICKS;
use super::{Follower, Wish};
use crate::game::Game;
use crate::session::admission::{admit_joiners, readiness};
use crate::session::context::Context;
use crate::session::epoch::{Epoch, Origin};
use crate::session::links::Dropped;
use crate::session::seats::PeerId;
use crate::session::timeline::Timeline;
use crate::session::wire::{Gathering, Message};

/// How long we look for the players of a match before we carry it on without them.
const TAKEOVER_PATIENCE: Duration = Duration::from_secs(10);

impl Follower {
    pub(in crate::session) fn receive_invite<G: Game>(
        &mut self,
        context: &Context<G>,
        timeline: &Timeline<G>,
        from: PeerId,
        epoch: Arc<Epoch>,
    ) -> Result<(), Dropped> {
        // Not only our source: a player who has started may have won us over before this came.
        let is_gathering = context
            .live_peer(from)
            .is_some_and(|peer| peer.beacon.gathering.is_some());
        let may_invite = match epoch.origin {
            Origin::Planned { .. } => timeline.epoch().seat_of(from).is_some(),
            Origin::Decreed { .. } => is_gathering && epoch.start == timeline.tick(),
        };
        if !(may_invite && self.has_asked) {
            return Err(Dropped::Stale);
        }
        epoch.seat_of(context.me()).ok_or(Dropped::Bad)?;
        self.invite = Some(epoch);
        Ok(())
    }

    /// Returns the epoch in which we play from now on.
    pub(super) fn seek_seat<G: Game>(
        &mut self,
        context: &mut Context<G>,
        timeline: &mut Timeline<G>,
        wish: Wish,
    ) -> Option<Arc<Epoch>> {
        let is_senior = self.is_senior(context, timeline);
        let has_caught_up =
            self.feeder().is_some() && self.behind_ticks(context, timeline) <= MAX_CUSHION_TICKS;
        let is_ready = wish.seat && (has_caught_up || is_senior);
        self.has_asked |= is_ready;
        self.ready = is_ready.then(|| readiness(context, timeline));
        self.watch_for_obstacle(context, timeline);
        if let Some(epoch) = self.take_up_invite(context, timeline) {
            return Some(epoch);
        }
        if is_senior {
            return self.gather(context, timeline, wish);
        }
        self.may_begin &= self.players(context) == 0;
        self.gathering = None;
        None
    }

    /// If the log goes on past the cut without us, the plan came to nothing.
    fn take_up_invite<G: Game>(
        &mut self,
        context: &Context<G>,
        timeline: &mut Timeline<G>,
    ) -> Option<Arc<Epoch>> {
        self.invite.take_if(|epoch| epoch.start < timeline.tick());
        let epoch = self.invite.as_ref()?;
        let can_begin = (epoch.start, epoch.parent) == (timeline.tick(), timeline.epoch().id)
            && self.unrun.is_empty()
            && epoch.may_follow(timeline.epoch())
            && timeline.loaded.add_epoch(context, epoch).is_ok();
        self.invite.take_if(|_| can_begin)
    }

    /// Begins play with everyone who is ready, once there are enough of them.
    fn gather<G: Game>(
        &mut self,
        context: &mut Context<G>,
        timeline: &mut Timeline<G>,
        wish: Wish,
    ) -> Option<Arc<Epoch>> {
        let mut draft = timeline.epoch().draft(timeline.tick(), context.decree());
        draft.keep_players(|_| false);
        let claim = &context.links.claim;
        let free = context.game.free_seats(&timeline.state);
        if wish.seat
            && let Ok(seat) = context.door.seat_for(claim, &draft, &free)
        {
            draft.admit(seat, claim)?;
        }
        let joiners = admit_joiners(context, timeline, &mut draft);
        let epoch = draft.seal()?;
        let is_new = timeline.tick() == 0;
        let needed = if is_new { wish.players } else { 1 };
        let gathering = Gathering {
            present: epoch.names(),
            needed: needed as u8,
        };
        let since = self
            .gathering
            .take()
            .map_or(context.now, |(since, _)| since);
        self.gathering = Some((since, gathering));
        self.may_begin |= context.now >= since + TAKEOVER_PATIENCE;
        if epoch.players.len() < needed || !self.may_begin {
            return None;
        }
        timeline.loaded.add_epoch(context, &epoch).ok()?;
        let invite = Message::Invite(Arc::clone(&epoch));
        for (_, claim) in joiners {
            context.links.send(claim.peer(), &invite);
        }
        (self.may_begin, self.gathering) = (false, None);
        epoch.seat_of(context.me()).map(|_| epoch)
    }
}
