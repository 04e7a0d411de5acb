//! Getting a seat: by invitation, or by beginning play ourselves when nobody is playing.

use std::sync::Arc;
use std::time::Duration;

use super::playback::MAX_CUSHION_TICKS;
use super::{Follower, Wish};
use crate::game::Game;
use crate::output::{Notice, Refusal};
use crate::session::admission::{admit_joiners, readiness};
use crate::session::context::Context;
use crate::session::epoch::Epoch;
use crate::session::links::Dropped;

use crate::session::timeline::Timeline;
use crate::session::wire::{Message, Regard};

/// How long we look for the players of a match before we carry it on without them.
const TAKEOVER_PATIENCE: Duration = Duration::from_secs(10);

/// How long an obstacle must last before it is worth a word. Links can take seconds to open.
const UNREACHABLE_PATIENCE: Duration = Duration::from_secs(8);
const REFUSAL_PATIENCE: Duration = Duration::from_secs(1);

impl Follower {
    pub(in crate::session) fn receive_invite<G: Game>(
        &mut self,
        context: &Context<G>,
        epoch: Arc<Epoch>,
    ) -> Result<(), Dropped> {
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
        self.ready =
            (wish.seat && (has_caught_up || is_senior)).then(|| readiness(context, timeline));
        self.tell_obstacle(context, timeline);
        self.invite.take_if(|epoch| epoch.start < timeline.tick());
        let has_come = |epoch: &Arc<Epoch>| {
            epoch.start == timeline.tick() && epoch.parent == timeline.epoch().id
        };
        if let Some(epoch) = self
            .invite
            .clone()
            .filter(|epoch| has_come(epoch) && self.unrun.is_empty())
        {
            let is_playable = epoch.may_follow(timeline.epoch())
                && timeline.loaded.add_epoch(context, &epoch).is_ok();
            if is_playable {
                return Some(epoch);
            }
        }
        if is_senior {
            return self.gather(context, timeline, wish);
        }
        self.may_begin &= self.players(context) == 0;
        self.gathering = None;
        None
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
        let own_seat = draft.seat_for(
            &context.links.claim,
            &context.game.free_seats(&timeline.state),
        );
        let is_seated = own_seat
            .filter(|_| wish.seat)
            .and_then(|seat| draft.admit(seat, &context.links.claim))
            .is_some();
        let joiners = admit_joiners(context, timeline, &mut draft);
        let present = joiners.len() + usize::from(is_seated);
        let needed = if timeline.tick() == 0 {
            wish.players
        } else {
            1
        };
        let since = self.gathering.map_or(context.now, |(since, _)| since);
        self.gathering = Some((since, (present as u8, needed as u8)));
        self.may_begin |= context.now >= since + TAKEOVER_PATIENCE;
        if present < needed || !self.may_begin {
            return None;
        }
        let epoch = draft
            .seal()
            .filter(|epoch| timeline.loaded.add_epoch(context, epoch).is_ok())?;
        for (_, claim) in joiners {
            context
                .links
                .send(claim.peer(), &Message::Invite(Arc::clone(&epoch)));
        }
        (self.may_begin, self.gathering) = (false, None);
        is_seated.then_some(epoch)
    }

    fn tell_obstacle<G: Game>(&mut self, context: &mut Context<G>, timeline: &Timeline<G>) {
        let Some(ready) = self.ready.as_ref().filter(|_| self.invite.is_none()) else {
            return;
        };
        let epoch = timeline.epoch();
        let has_players = self.players(context) > 0;
        let unreached = epoch
            .players
            .iter()
            .find(|player| player.1 != context.me() && !ready.reaches.contains(&player.1));
        let free = context.game.free_seats(&timeline.state);
        let refusal = if context
            .live_peers()
            .any(|(_, peer)| peer.regard == Regard::BadVehicle)
        {
            Some(Refusal::Vehicle)
        } else if has_players
            && epoch.seat_of(context.me()).is_none()
            && epoch.seat_for(&context.links.claim, &free).is_none()
        {
            Some(Refusal::Full)
        } else {
            let holder = unreached
                .filter(|_| has_players)
                .and_then(|player| epoch.holder(player.0));
            holder.map(|holder| Refusal::Unreachable {
                joiner: context.links.claim.name.clone(),
                player: holder.name.clone(),
            })
        };
        if self.obstacle.as_ref().map(|obstacle| &obstacle.0) != refusal.as_ref() {
            self.obstacle = refusal.map(|refusal| (refusal, context.now, false));
        }
        let Some((refusal, since, is_told @ false)) = &mut self.obstacle else {
            return;
        };
        let unreached = unreached.filter(|_| matches!(refusal, Refusal::Unreachable { .. }));
        if context.now >= *since + unreached.map_or(REFUSAL_PATIENCE, |_| UNREACHABLE_PATIENCE) {
            *is_told = true;
            context.notify(Notice::Refused(refusal.clone()));
            if let Some(&(seat, _)) = unreached {
                epoch
                    .players
                    .iter()
                    .for_each(|player| context.links.send(player.1, &Message::CannotReach(seat)));
            }
        }
    }
}
