//! Moving the head, the confirmed tick and the final tick on.

use std::sync::Arc;
use std::time::Duration;

use super::Player;
use super::predictor::Predictor;
use super::stream::Stream;
use crate::game::{ControlBytes, Game, PREDICTION_WINDOW_TICKS, Tick};
use crate::session::clock::TICK;
use crate::session::context::Context;
use crate::session::epoch::Epoch;
use crate::session::log::{Controls, Step};
use crate::session::timeline::Timeline;

/// Reports ride with inputs, so only a player who withholds them brings us near this.
const MAX_UNSETTLED_TICKS: usize = 120;

/// Inputs are kept this long after they are final, for a predictor that has yet to be handed them.
const KEPT_INPUT_TICKS: Tick = 4 * PREDICTION_WINDOW_TICKS;

const MAX_INPUT_DELAY_TICKS: Tick = 5;

/// A player that is this far behind all the others jumps, a few ticks an update, as drifting would be slow.
const JUMP_FROM_TICKS: f32 = 4.0;
const MAX_JUMP_TICKS: f32 = 8.0;

/// An older pulse says little about where its sender is now.
const MAX_WORD_AGE: Duration = Duration::from_millis(200);

impl<G: Game> Player<G> {
    /// Hides half of the longest one-way trip: more feels sluggish, and less makes rollbacks show.
    pub(super) fn choose_input_delay(&mut self, context: &Context<G>) {
        let round_trips = self
            .mates
            .keys()
            .filter_map(|&peer| context.live_peer(peer))
            .map(|peer| peer.round_trip);
        let longest = round_trips.max().unwrap_or_default();
        let ticks = (longest / 4).div_duration_f32(TICK);
        // A change repeats or skips one sample of the controls, so a ping on the edge makes none.
        if (ticks - self.input_delay_ticks as f32).abs() > 0.75 {
            self.input_delay_ticks = (ticks.round() as Tick).min(MAX_INPUT_DELAY_TICKS);
        }
    }

    /// How many ticks we are ahead of each player who has spoken lately.
    fn leads(&self, context: &Context<G>) -> impl Iterator<Item = f32> {
        self.mates.iter().filter_map(|(&peer, mate)| {
            let word = mate.word.filter(|word| {
                word.run == self.tip().run() && context.now < word.came_at + MAX_WORD_AGE
            })?;
            let since_sent = context.now - word.came_at + context.live_peer(peer)?.round_trip / 2;
            Some(
                self.head.wrapping_sub(word.head).cast_signed() as f32
                    - since_sent.div_duration_f32(TICK),
            )
        })
    }

    /// The mean lead. Each pair's leads cancel, so steering by it leaves the match's own speed alone.
    pub(in crate::session) fn lead_ticks(&self, context: &Context<G>) -> f32 {
        let leads = self
            .leads(context)
            .map(|lead| lead.clamp(-JUMP_FROM_TICKS, JUMP_FROM_TICKS));
        let (sum, count) = leads.fold((0.0, 0.0), |(sum, count), lead| (sum + lead, count + 1.0));
        sum / f32::max(count, 1.0)
    }

    fn jump_ticks(&self, context: &Context<G>, due: Tick) -> Tick {
        let behind = self
            .leads(context)
            .map(|lead| -lead - due as f32)
            .reduce(f32::min)
            .unwrap_or(0.0);
        if due > 0 && behind >= JUMP_FROM_TICKS {
            behind.min(MAX_JUMP_TICKS) as Tick
        } else {
            0
        }
    }

    pub(super) fn advance(
        &mut self,
        context: &mut Context<G>,
        timeline: &mut Timeline<G>,
        due: Tick,
        controls: ControlBytes,
    ) {
        self.confirm(context);
        for tick in 0..due + self.jump_ticks(context, due) {
            if self.last_tick().is_some_and(|last| self.head >= last) {
                break;
            }
            if self.head < self.confirmed + PREDICTION_WINDOW_TICKS {
                self.advance_head(context, controls);
            } else if tick < due {
                self.stall_ticks += 1;
                context.stats.stalled_ticks += 1;
                context.stats.longest_stall =
                    context.stats.longest_stall.max(TICK * self.stall_ticks);
            }
        }
        self.update_predictors(context, due > 0);
        let final_tick = timeline.tick();
        timeline.predict(
            context,
            (final_tick..self.head).map_while(|tick| self.best_step(tick, final_tick)),
        );
    }

    fn advance_head(&mut self, context: &Context<G>, controls: ControlBytes) {
        if self
            .chain
            .iter()
            .skip(1)
            .any(|epoch| epoch.start == self.head)
        {
            self.choose_input_delay(context);
        }
        // We make the delay ourselves: ggrs would fill it with blanks at the start of every epoch.
        while self.own.end() <= self.head + self.input_delay_ticks {
            self.own.push(controls);
        }
        self.head += 1;
        self.stall_ticks = 0;
        self.confirm(context);
    }

    fn streams(&self, context: &Context<G>, epoch: &Epoch) -> Vec<&Stream> {
        let stream = |peer| {
            if peer == context.me() {
                &self.own
            } else {
                &self.mates[&peer].stream
            }
        };
        epoch
            .players
            .iter()
            .map(|player| stream(player.1))
            .collect()
    }

    /// Confirms each tick for which every input is here, unless we have given up on this run.
    fn confirm(&mut self, context: &Context<G>) {
        while self.recovery.is_none()
            && self.unsettled.len() < MAX_UNSETTLED_TICKS
            && self.last_tick().is_none_or(|last| self.confirmed < last)
        {
            let epoch = Arc::clone(self.tip());
            let mut controls = Controls::default();
            for (slot, stream) in controls.iter_mut().zip(self.streams(context, &epoch)) {
                let Some(input) = stream.get(self.confirmed) else {
                    return;
                };
                *slot = input;
            }
            self.unsettled.push_back(Step { epoch, controls });
            self.confirmed += 1;
        }
    }

    /// Brings the guesses up to the head. An epoch keeps its predictor until its cut is confirmed, so
    /// that a late correction in it runs again across the cut.
    fn update_predictors(&mut self, context: &Context<G>, is_ticking: bool) {
        let mut predictors = std::mem::take(&mut self.predictors);
        let is_open = |epoch: &Epoch| self.end_of(epoch).is_none_or(|end| self.confirmed < end);
        predictors.retain(|predictor| is_open(&predictor.epoch));
        for epoch in self
            .chain
            .iter()
            .filter(|epoch| epoch.start < self.head && is_open(epoch))
        {
            let streams = self.streams(context, epoch);
            let known = predictors
                .iter()
                .position(|predictor| predictor.epoch.id == epoch.id);
            let index = known.unwrap_or_else(|| {
                predictors.push_back(Predictor::new(Arc::clone(epoch), self.seat, &streams));
                predictors.len() - 1
            });
            let predictor = &mut predictors[index];
            let is_past_cut = self.end_of(epoch).is_some_and(|end| self.head > end);
            let advances = self
                .head
                .saturating_sub(predictor.end())
                .max((is_past_cut && is_ticking).into());
            (0..advances).for_each(|_| predictor.advance(&streams));
        }
        self.predictors = predictors;
    }

    fn best_step(&self, tick: Tick, final_tick: Tick) -> Option<Step> {
        self.unsettled
            .get((tick - final_tick) as usize)
            .cloned()
            .or_else(|| {
                let predictor = self
                    .predictors
                    .iter()
                    .rfind(|predictor| predictor.epoch.start <= tick)?;
                Some(Step {
                    epoch: Arc::clone(&predictor.epoch),
                    controls: predictor.guess(tick)?,
                })
            })
    }

    /// The tick up to which all of an epoch's players have reported, once they have all reached it.
    fn witnessed(&self, context: &Context<G>, epoch: &Epoch) -> Option<Tick> {
        let report = |peer| {
            if peer == context.me() {
                Some(self.confirmed)
            } else {
                self.mates[&peer].confirmed
            }
        };
        let least = epoch
            .players
            .iter()
            .map(|player| report(player.1))
            .min()??;
        let through = least
            .min(self.end_of(epoch).unwrap_or(Tick::MAX))
            .min(self.confirmed);
        (through >= epoch.start).then_some(through)
    }

    /// Makes final what every player of some epoch holds, and forgets what that leaves behind.
    pub(super) fn settle(&mut self, context: &mut Context<G>, timeline: &mut Timeline<G>) {
        for epoch in &self.chain {
            let through = self.witnessed(context, epoch).unwrap_or(0).min(self.head);
            for _ in timeline.tick()..through {
                timeline.settle_prediction(context, epoch.seats().iter().collect());
                self.unsettled.pop_front();
                self.settled_at = context.now;
            }
        }
        while self
            .chain
            .get(1)
            .is_some_and(|next| next.start <= timeline.tick() && next.seats().contains(self.seat))
        {
            self.chain.pop_front();
            self.mates
                .retain(|&peer, _| self.chain.iter().any(|epoch| epoch.seat_of(peer).is_some()));
        }
        let oldest = timeline.tick().saturating_sub(KEPT_INPUT_TICKS);
        self.own.forget_before(oldest);
        self.mates
            .values_mut()
            .for_each(|mate| mate.stream.forget_before(oldest));
    }
}
