//! The one packet that a player sends to each other player.

use super::Player;
use super::mate::{Mate, SILENCE, Word};
use super::planning::PLAN_LEAD_TICKS;
use crate::game::{Game, Tick};
use crate::session::context::Context;
use crate::session::links::Dropped;
use crate::session::seats::PeerId;
use crate::session::timeline::{CHECKPOINT_TICKS, Timeline, checkpoint_before};
use crate::session::wire::{MAX_PULSE_INPUTS, Offset, Pulse};

/// With more mates than this, pulses go every second tick. A datagram's headers outweigh its inputs.
const MAX_MATES_AT_FULL_RATE: usize = 3;

/// No honest player's inputs are further ahead of our head than this.
pub(super) const MAX_AHEAD_TICKS: Tick = 256;

impl<G: Game> Player<G> {
    pub(super) fn send_pulses(
        &mut self,
        context: &mut Context<G>,
        timeline: &Timeline<G>,
        due: Tick,
    ) {
        self.ticks_since_pulse = self.ticks_since_pulse.saturating_add(due);
        let interval_ticks = 1 + Tick::from(self.mates.len() > MAX_MATES_AT_FULL_RATE);
        if self.ticks_since_pulse < interval_ticks {
            return;
        }
        self.ticks_since_pulse = 0;
        for (&peer, mate) in self
            .mates
            .iter()
            .filter(|(_, mate)| mate.since <= self.own.end())
        {
            let pulse = self.pulse_for(mate, context, timeline);
            context
                .links
                .send_pulse(peer, pulse, timeline.tick(), context.now);
        }
    }

    fn pulse_for(&self, mate: &Mate, context: &Context<G>, timeline: &Timeline<G>) -> Pulse {
        let offset = |tick| Offset::new(tick, timeline.tick());
        let first = mate.acked.max(self.own.start());
        // Whoever takes the input at which a plan was announced takes the plan with it. Nobody can run
        // more than a window past that input without it, so everyone has the plan before its cut.
        let plan = self
            .announced
            .as_ref()
            .filter(|plan| mate.acked + PLAN_LEAD_TICKS <= plan.cut);
        let is_news = timeline.tick() % CHECKPOINT_TICKS < CHECKPOINT_TICKS / 2;
        let checkpoint = timeline
            .log
            .get(checkpoint_before(timeline.tick()))
            .filter(|_| is_news);
        Pulse {
            run: self.tip().run(),
            first: offset(first),
            inputs: (first..)
                .map_while(|tick| self.own.get(tick))
                .take(MAX_PULSE_INPUTS)
                .collect(),
            ack: offset(mate.stream.end()),
            confirmed: offset(self.confirmed),
            head: offset(self.head),
            digest: checkpoint.map(|entry| entry.digest),
            hears: self.hears(context.now),
            awaits: self.recovery.as_ref().map(|recovery| recovery.coordinator),
            leaving: self.is_leaving,
            plan: plan.cloned().map(Box::new),
        }
    }

    pub(in crate::session) fn receive_pulse(
        &mut self,
        context: &Context<G>,
        timeline: &mut Timeline<G>,
        from: PeerId,
        pulse: &Pulse,
        their_final: Tick,
    ) -> Result<(), Dropped> {
        let is_our_run = pulse.run == self.tip().run();
        let Pulse {
            run,
            hears,
            awaits,
            leaving,
            ..
        } = *pulse;
        let head = pulse.head.tick(their_final);
        let mate = self.mates.get_mut(&from).ok_or(Dropped::Stale)?;
        mate.word = Some(Word {
            came_at: context.now,
            run,
            head,
            hears,
            awaits,
            leaving,
        });
        if !is_our_run {
            return Err(Dropped::Stale);
        }
        let [first, ack, confirmed] =
            [pulse.first, pulse.ack, pulse.confirmed].map(|offset| offset.tick(their_final));
        if first > self.head + MAX_AHEAD_TICKS || ack > self.own.end().max(mate.since) {
            return Err(Dropped::Bad);
        }
        if let Some(plan) = &pulse.plan {
            self.receive_plan(context, timeline, from, plan)?;
        }
        let mate = self.mates.get_mut(&from).ok_or(Dropped::Stale)?;
        mate.due_by = context.now + SILENCE;
        mate.stream.merge(first, &pulse.inputs);
        mate.acked = mate.acked.max(ack);
        mate.confirmed = mate.confirmed.max(Some(confirmed));
        if let Some(digest) = pulse.digest {
            mate.note_digest(checkpoint_before(their_final), digest);
        }
        Ok(())
    }
}
