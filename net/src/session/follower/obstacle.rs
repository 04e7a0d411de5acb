//! Saying why we have no seat yet, so that nobody waits without knowing what for.

use std::time::Duration;

use super::Follower;
use crate::game::Game;
use crate::output::{Notice, Refusal};
use crate::session::context::Context;
use crate::session::peer::Peer;
use crate::session::seats::PeerId;
use crate::session::timeline::Timeline;
use crate::session::wire::{Message, Ready, Regard};

/// How long an obstacle must last before it is worth a word. Links can take seconds to open.
const UNREACHABLE_PATIENCE: Duration = Duration::from_secs(8);
const PATIENCE: Duration = Duration::from_secs(1);

pub(super) struct Obstacle {
    refusal: Refusal,
    /// When to tell of it, unless we have.
    tell_at: Option<Duration>,
}

impl Obstacle {
    fn new(refusal: Refusal, now: Duration) -> Self {
        let patience = match refusal {
            Refusal::Unreachable { .. } => UNREACHABLE_PATIENCE,
            _ => PATIENCE,
        };
        Self {
            refusal,
            tell_at: Some(now + patience),
        }
    }

    fn tell<G: Game>(&self, context: &mut Context<G>) {
        context.notify(Notice::Refused(self.refusal.clone()));
        if let Refusal::Unreachable { player, .. } = &self.refusal {
            let message = Message::CannotReach(player.clone());
            for peer in Vec::from_iter(context.links.peers.keys().copied()) {
                context.links.send(peer, &message);
            }
        }
    }
}

impl Follower {
    pub(super) fn watch_for_obstacle<G: Game>(
        &mut self,
        context: &mut Context<G>,
        timeline: &Timeline<G>,
    ) {
        let Some(ready) = self.ready.as_ref().filter(|_| self.invite.is_none()) else {
            return;
        };
        let refusal = self.refusal(context, timeline, ready);
        if self.obstacle.as_ref().map(|obstacle| &obstacle.refusal) != refusal.as_ref() {
            self.obstacle = refusal.map(|refusal| Obstacle::new(refusal, context.now));
        }
        if let Some(obstacle) = &mut self.obstacle
            && obstacle.tell_at.take_if(|at| context.now >= *at).is_some()
        {
            obstacle.tell(context);
        }
    }

    fn refusal<G: Game>(
        &self,
        context: &Context<G>,
        timeline: &Timeline<G>,
        ready: &Ready,
    ) -> Option<Refusal> {
        let mut regards = context.live_peers().map(|(_, peer)| peer.regard);
        if regards.any(|regard| regard == Regard::BadVehicle) {
            return Some(Refusal::Vehicle);
        }
        let company = self.company(context, timeline);
        if company.is_empty() || company.iter().any(|(id, _)| *id == context.me()) {
            return None;
        }
        let claim = &context.links.claim;
        let free = context.game.free_seats(&timeline.state);
        if self.players(context) > 0
            && let Err(refusal) = context.door.seat_for(claim, timeline.epoch(), &free)
        {
            return Some(refusal);
        }
        let (id, player) = company
            .into_iter()
            .find(|(id, _)| !ready.reaches.contains(id))?;
        if context.live_peer(id).is_some_and(Peer::is_too_far_to_play) {
            return Some(Refusal::Slow { player });
        }
        Some(Refusal::Unreachable {
            joiner: claim.name.clone(),
            player,
        })
    }

    /// Those whom we would play with: the players, or those who have gathered to begin.
    fn company<G: Game>(
        &self,
        context: &Context<G>,
        timeline: &Timeline<G>,
    ) -> Vec<(PeerId, String)> {
        if self.players(context) > 0 {
            return timeline.epoch().names();
        }
        let gathering = self.gathering_in_sight(context);
        gathering
            .map(|gathering| gathering.present.clone())
            .unwrap_or_default()
    }
}
