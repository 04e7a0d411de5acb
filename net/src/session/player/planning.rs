//! Planned changes: joins and polite leaves, which stall nobody.

use std::sync::Arc;

use super::Player;
use super::mate::Mate;
use super::pulse::MAX_AHEAD_TICKS;
use crate::game::{Game, Tick};
use crate::session::admission::admit_joiners;
use crate::session::context::Context;
use crate::session::epoch::{Epoch, Origin, Plan};
use crate::session::links::Dropped;
use crate::session::seats::{PeerId, SeatSet};
use crate::session::timeline::Timeline;
use crate::session::wire::Message;

/// A cut is this far after the coordinator's next input, which is more than the prediction window.
pub(super) const PLAN_LEAD_TICKS: Tick = 30;

impl<G: Game> Player<G> {
    /// As coordinator, announces the next change once the last one is final.
    pub(super) fn plan(&mut self, context: &mut Context<G>, timeline: &mut Timeline<G>) {
        let epoch = Arc::clone(self.newest_epoch());
        if epoch.coordinator() != Some(context.me()) || epoch.id != timeline.epoch().id {
            return;
        }
        let leavers = self
            .tip_mates()
            .filter(|(_, mate)| mate.word.is_some_and(|word| word.leaving));
        let leaving: SeatSet = leavers
            .map(|(seat, _)| seat)
            .chain(self.is_leaving.then_some(self.seat))
            .collect();
        if leaving.len() == 0
            && !context
                .live_peers()
                .any(|(_, peer)| peer.beacon.ready.is_some())
        {
            return;
        }
        let cut = self.own.end() + PLAN_LEAD_TICKS;
        let mut draft = epoch.draft(cut, Origin::Planned { run: epoch.run() });
        // Leaves go first and alone: a joiner may be waiting for the place, or may not reach the leaver.
        let joining = if leaving.len() == 0 {
            admit_joiners(context, timeline, &mut draft)
        } else {
            Vec::new()
        };
        let plan = Plan {
            cut,
            leaving,
            joining,
        };
        if (leaving.len() > 0 || !plan.joining.is_empty())
            && self.adopt(context, timeline, &plan).is_ok()
        {
            for (_, claim) in &plan.joining {
                context.links.send(
                    claim.peer(),
                    &Message::Invite(Arc::clone(self.newest_epoch())),
                );
            }
            self.announced = Some(plan);
        }
    }

    pub(super) fn receive_plan(
        &mut self,
        context: &Context<G>,
        timeline: &mut Timeline<G>,
        from: PeerId,
        plan: &Plan,
    ) -> Result<(), Dropped> {
        if plan.cut <= self.newest_epoch().start {
            return Ok(());
        }
        let earliest = self.mates.get(&from).ok_or(Dropped::Stale)?.stream.end() + PLAN_LEAD_TICKS;
        let is_timely = (earliest..self.head + MAX_AHEAD_TICKS).contains(&plan.cut);
        if !is_timely || self.newest_epoch().coordinator() != Some(from) {
            return Err(Dropped::Bad);
        }
        self.adopt(context, timeline, plan)
    }

    fn adopt(
        &mut self,
        context: &Context<G>,
        timeline: &mut Timeline<G>,
        plan: &Plan,
    ) -> Result<(), Dropped> {
        let epoch = self
            .newest_epoch()
            .planned(plan)
            .filter(|epoch| self.may_adopt(context, epoch))
            .ok_or(Dropped::Bad)?;
        timeline
            .loaded
            .add_epoch(context, &epoch)
            .map_err(|_| Dropped::Bad)?;
        for &(seat, peer) in &epoch.players {
            if self.newest_epoch().seat_of(peer).is_none() {
                let mut mate = Mate::default();
                mate.enter(&epoch, seat, context.now);
                self.mates.insert(peer, mate);
            }
        }
        self.is_leaving |= epoch.seat_of(context.me()).is_none();
        self.chain.push_back(epoch);
        Ok(())
    }

    /// We hold this seat or none, and once it is given up we have no part in later plans.
    fn may_adopt(&self, context: &Context<G>, epoch: &Epoch) -> bool {
        let our_seat = epoch.seats().contains(self.seat).then_some(self.seat);
        self.last_tick().is_none() && epoch.seat_of(context.me()) == our_seat
    }
}
