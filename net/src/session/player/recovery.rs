//! Going on without a player who went silent.
//!
//! Survivors stop confirming, report what they have confirmed to their coordinator, and take the longest
//! report back with a new epoch at its end. A player accepts that only if it extends all that the player
//! has confirmed. So whatever it has vouched for stays, however coordinators race or die, and the rest of
//! this file only has to make sure that some attempt succeeds.

use std::sync::Arc;
use std::time::Duration;

use super::Player;
use super::mate::{Mate, Report};
use super::survivors::survivors;
use crate::game::{Game, Seat, Tick};
use crate::session::context::Context;
use crate::session::epoch::{Epoch, Origin};
use crate::session::links::Dropped;
use crate::session::log::{PackedStep, Step};
use crate::session::seats::{PeerId, SeatSet};
use crate::session::timeline::Timeline;
use crate::session::wire::{MAX_STEPS, Message, Tail};

/// With no tick made final for this long, whoever holds the match up counts as silent.
const MAX_HOLD_UP: Duration = Duration::from_secs(3);

/// How long a coordinator waits for a survivor's report.
const REPORT_PATIENCE: Duration = Duration::from_secs(2);

/// How long fewer than half of the players wait for the rest.
const MINORITY_PATIENCE: Duration = Duration::from_secs(5);

/// How long a peer whose own loop was paused looks for the match, unless it has a majority.
const WAKING_PATIENCE: Duration = Duration::from_secs(10);

#[derive(Debug)]
pub(super) struct Recovery {
    pub coordinator: Seat,
    pub reported_to: Option<PeerId>,
    began_at: Duration,
    was_waking: bool,
}

impl Recovery {
    fn patience(&self) -> Duration {
        if self.was_waking {
            WAKING_PATIENCE
        } else {
            MINORITY_PATIENCE
        }
    }
}

impl<G: Game> Player<G> {
    pub(super) fn watch_for_silence(
        &mut self,
        context: &Context<G>,
        timeline: &Timeline<G>,
        is_waking: bool,
    ) {
        if self.recovery.is_some() || self.last_tick().is_some_and(|last| timeline.tick() >= last) {
            return;
        }
        // A joiner cannot speak before its cut is final.
        let run_start = self.chain[0].start;
        for mate in self
            .mates
            .values_mut()
            .filter(|mate| mate.since > timeline.tick().max(run_start))
        {
            mate.expect_first_pulse(context.now);
        }
        let run = self.tip().run();
        let has_given_up = |mate: &Mate| {
            mate.word
                .is_some_and(|word| word.run == run && word.awaits.is_some())
        };
        let is_held_up = context.now >= self.settled_at + MAX_HOLD_UP;
        if is_held_up {
            self.shun_laggards(timeline.tick());
        }
        let is_lost = |(&peer, mate): (&PeerId, &Mate)| {
            // The first pulse of a run comes a round trip after we have started it.
            let first = context.live_peer(peer).filter(|_| mate.confirmed.is_none());
            let allowance = first.map_or(Duration::ZERO, |peer| peer.round_trip);
            context.now >= mate.due_by + allowance || has_given_up(mate)
        };
        if is_held_up || self.mates.iter().any(is_lost) {
            self.recovery = Some(Recovery {
                coordinator: self.seat,
                reported_to: None,
                began_at: context.now,
                was_waking: is_waking,
            });
        }
    }

    fn shun_laggards(&mut self, final_tick: Tick) {
        for mate in self.mates.values_mut() {
            mate.is_shunned = if final_tick < self.confirmed {
                mate.confirmed <= Some(final_tick)
            } else {
                mate.stream.end() <= self.confirmed
            };
        }
    }

    pub(super) fn recover(&mut self, context: &mut Context<G>, timeline: &mut Timeline<G>) {
        let Some(mut recovery) = self.recovery.take() else {
            return;
        };
        let waited = context.now - recovery.began_at;
        // If all else fails, play on alone: splits mend themselves.
        let alone = SeatSet::default().with(self.seat);
        let chosen = if waited < recovery.patience() + REPORT_PATIENCE {
            self.survivors(context.now)
        } else {
            alone
        };
        recovery.coordinator = chosen.iter().next().unwrap_or(self.seat);
        let mut reporters = None;
        if recovery.coordinator == self.seat {
            let ready: SeatSet = self
                .reports(context.now, chosen)
                .map(|(seat, _)| seat)
                .chain([self.seat])
                .collect();
            let needed = self.tip().players.len() + usize::from(recovery.was_waking);
            let is_enough = 2 * ready.len() >= needed || waited >= recovery.patience();
            reporters =
                (is_enough && (ready == chosen || waited >= REPORT_PATIENCE)).then_some(ready);
        } else if let Some(&(_, peer)) = self
            .tip()
            .players
            .iter()
            .find(|player| player.0 == recovery.coordinator)
            && recovery.reported_to != Some(peer)
            && context.links.peers.contains_key(&peer)
        {
            let Report { tail, tip } = self.own_report(timeline);
            context.links.send(peer, &Message::Report { tail, tip });
            recovery.reported_to = Some(peer);
        }
        self.recovery = Some(recovery);
        if let Some(reporters) = reporters {
            self.decree(context, timeline, reporters);
        }
    }

    fn survivors(&self, now: Duration) -> SeatSet {
        let heard: Vec<_> = self
            .tip_mates()
            .filter_map(|(seat, mate)| Some((seat, mate.heard(now)?.hears)))
            .collect();
        let own = self.hears(now);
        let hears = |seat| {
            heard
                .iter()
                .find(|mate| mate.0 == seat)
                .map(|mate| mate.1)
                .or((seat == self.seat).then_some(own))
        };
        survivors(self.tip().seats(), hears)
    }

    /// The reports of those among `seats` who are waiting for us.
    fn reports(&self, now: Duration, seats: SeatSet) -> impl Iterator<Item = (Seat, &Report)> {
        self.tip_mates()
            .filter(move |(seat, _)| seats.contains(*seat))
            .filter_map(move |(seat, mate)| {
                let (word, report) = (mate.heard(now)?, mate.report.as_ref()?);
                (word.awaits == Some(self.seat) && word.run == report.tip.run())
                    .then_some((seat, report))
            })
    }

    fn own_report(&self, timeline: &Timeline<G>) -> Report {
        let epochs =
            std::iter::once(timeline.epoch()).chain(self.unsettled.iter().map(|step| &step.epoch));
        let steps = self
            .unsettled
            .iter()
            .zip(epochs)
            .map(|(step, before)| PackedStep::pack(step, before))
            .collect();
        let tail = Tail {
            first: timeline.tick(),
            before: Arc::clone(timeline.epoch()),
            steps,
        };
        Report {
            tail,
            tip: Arc::clone(self.tip()),
        }
    }

    /// Begins the next run from the longest report that we can follow ourselves.
    fn decree(&mut self, context: &mut Context<G>, timeline: &mut Timeline<G>, reporters: SeatSet) {
        let origin = context.decree();
        let own = self.own_report(timeline);
        let draft = |report: &Report| {
            let (last, _) = self.extension(timeline, &report.tail)?;
            let mut terms = report.tip.draft(report.tail.end(), origin);
            terms.keep_players(|seat| reporters.contains(seat));
            // A joiner who never had a confirmed tick has no car to keep.
            terms.holders.retain(|holder| {
                holder.playing_since.is_some() || last.holder(holder.seat).is_some()
            });
            let epoch = terms
                .seal()
                .filter(|epoch| epoch.seat_of(context.me()) == Some(self.seat))?;
            Some((report.tail.clone(), epoch))
        };
        let reports = self
            .reports(context.now, reporters)
            .map(|(_, report)| report)
            .chain([&own]);
        let Some((tail, epoch)) = reports.filter_map(draft).max_by_key(|(tail, _)| tail.end())
        else {
            return;
        };
        if self
            .resume(context, timeline, &tail, Arc::clone(&epoch))
            .is_ok()
        {
            let message = Message::Resume { tail, epoch };
            self.mates
                .keys()
                .for_each(|&peer| context.links.send(peer, &message));
        } else {
            self.mates.values_mut().for_each(|mate| mate.report = None);
        }
    }

    /// The steps that a tail adds to ours, after the epoch of its last step, if it contains all of ours
    /// and gives our seat the very controls that we sent.
    fn extension(&self, timeline: &Timeline<G>, tail: &Tail) -> Option<(Arc<Epoch>, Vec<Step>)> {
        let ours = self
            .unsettled
            .back()
            .map_or(timeline.epoch(), |step| &step.epoch);
        let mut last = Arc::clone(&tail.before);
        let mut meets_ours = tail.first == self.confirmed && last.id == ours.id;
        let mut added = Vec::new();
        for (tick, packed) in (tail.first..).zip(&tail.steps) {
            let step = packed.unpack(tick, &last)?;
            last = Arc::clone(&step.epoch);
            meets_ours |= tick + 1 == self.confirmed && last.id == ours.id;
            added.extend((tick >= self.confirmed).then_some(step));
        }
        let is_ours = |(tick, step): (Tick, &Step)| {
            step.controls_of(self.seat)
                .is_some_and(|controls| self.own.get(tick) == Some(controls))
        };
        let is_genuine = (self.confirmed..).zip(&added).all(is_ours);
        let fits = self.unsettled.len() + added.len() <= MAX_STEPS;
        (meets_ours && is_genuine && fits).then_some((last, added))
    }

    pub(in crate::session) fn receive_report(
        &mut self,
        from: PeerId,
        tail: Tail,
        tip: Arc<Epoch>,
    ) -> Result<(), Dropped> {
        self.mates.get_mut(&from).ok_or(Dropped::Stale)?.report = Some(Report { tail, tip });
        Ok(())
    }

    pub(in crate::session) fn receive_resume(
        &mut self,
        context: &Context<G>,
        timeline: &mut Timeline<G>,
        from: PeerId,
        tail: &Tail,
        epoch: Arc<Epoch>,
    ) -> Result<(), Dropped> {
        if self.recovery.is_none() || !self.counts(from) {
            return Err(Dropped::Stale);
        }
        self.resume(context, timeline, tail, epoch)
    }

    fn resume(
        &mut self,
        context: &Context<G>,
        timeline: &mut Timeline<G>,
        tail: &Tail,
        epoch: Arc<Epoch>,
    ) -> Result<(), Dropped> {
        let (last, added) = self.extension(timeline, tail).ok_or(Dropped::Stale)?;
        let is_lawful = matches!(epoch.origin, Origin::Decreed { .. })
            && epoch.start == tail.end()
            && epoch.may_follow(&last)
            && epoch.seat_of(context.me()) == Some(self.seat);
        let mut load = |epoch: &Epoch| timeline.loaded.add_epoch(context, epoch).is_ok();
        if !(is_lawful && added.iter().all(|step| load(&step.epoch)) && load(&epoch)) {
            return Err(Dropped::Bad);
        }
        self.unsettled.extend(added);
        self.confirmed = epoch.start;
        self.begin_run(context, epoch);
        Ok(())
    }
}
