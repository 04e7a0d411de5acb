//! Running the steps that come down the feed.

use std::sync::Arc;

use super::Follower;
use super::source::Phase;
use crate::game::{Game, Tick};
use crate::session::context::Context;
use crate::session::feed::MAX_UNRUN_TICKS;
use crate::session::library::Fetch;
use crate::session::links::Dropped;
use crate::session::log::PackedStep;
use crate::session::seats::PeerId;
use crate::session::snapshot;
use crate::session::timeline::{Timeline, Warrant};

/// Steps come in batches and sometimes late, so smooth playback stays this far behind them.
const CUSHION_TICKS: Tick = 12;

/// More than this in hand is run as fast as is fair to the rest of the update.
pub(super) const MAX_CUSHION_TICKS: Tick = 30;
const CATCH_UP_TICKS_PER_UPDATE: Tick = 30;

impl Follower {
    pub(in crate::session) fn receive_feed<G: Game>(
        &mut self,
        context: &Context<G>,
        timeline: &Timeline<G>,
        from: PeerId,
        serial: u32,
        steps: &[(PackedStep, u64)],
    ) -> Result<(), Dropped> {
        let source = self
            .source
            .as_mut()
            .filter(|source| (source.peer, source.serial) == (from, serial))
            .ok_or(Dropped::Stale)?;
        if matches!(source.phase, Phase::Loading(_)) {
            return Err(Dropped::Stale);
        }
        if self.unrun.len() + steps.len() > 2 * MAX_UNRUN_TICKS as usize {
            return Err(Dropped::Bad);
        }
        for (packed, checksum) in steps {
            let before = self
                .unrun
                .back()
                .map_or(timeline.epoch(), |(step, _)| &step.epoch);
            let step = packed
                .unpack(timeline.tick() + self.unrun.len() as Tick, before)
                .ok_or(Dropped::Bad)?;
            self.unrun.push_back((step, *checksum));
        }
        source.phase = Phase::Following;
        source.progress_at = context.now;
        Ok(())
    }

    /// How far ahead of a comfortable distance behind the feed we are.
    pub(in crate::session) fn lead_ticks(&self) -> f32 {
        if self.feeder().is_some() {
            (CUSHION_TICKS as f32 - self.unrun.len() as f32) / 2.0
        } else {
            0.0
        }
    }

    pub(super) fn play_back<G: Game>(
        &mut self,
        context: &mut Context<G>,
        timeline: &mut Timeline<G>,
        due: Tick,
    ) {
        let in_hand = self.unrun.len() as Tick;
        let count = match in_hand {
            // The others will soon be waiting for us.
            _ if self.invite.is_some() => in_hand,
            0..=MAX_CUSHION_TICKS => due,
            _ => in_hand - CUSHION_TICKS,
        };
        for _ in 0..count.min(CATCH_UP_TICKS_PER_UPDATE) {
            if !self.run_next(context, timeline) {
                break;
            }
        }
    }

    /// Runs what a lost source left us, unless that would take long: the next source has it too.
    pub(super) fn run_remaining<G: Game>(
        &mut self,
        context: &mut Context<G>,
        timeline: &mut Timeline<G>,
    ) {
        self.unrun.truncate(2 * MAX_CUSHION_TICKS as usize);
        while self.run_next(context, timeline) {}
        self.unrun.clear();
    }

    fn run_next<G: Game>(&mut self, context: &mut Context<G>, timeline: &mut Timeline<G>) -> bool {
        let Some(epoch) = self.unrun.front().map(|(step, _)| Arc::clone(&step.epoch)) else {
            return false;
        };
        if epoch.id != timeline.epoch().id && timeline.loaded.add_epoch(context, &epoch).is_err() {
            let fetch = self
                .feeder()
                .map(|feeder| snapshot::fetch_all(context, epoch.vehicles(), feeder));
            if fetch != Some(Fetch::Pending) {
                self.distrust_source(context);
            }
            return false;
        }
        let Some((step, checksum)) = self.unrun.pop_front() else {
            return false;
        };
        let state = timeline.run(&context.game, &step);
        if context.game.checksum(&state) != checksum {
            self.misses = self.misses.saturating_add(1);
            self.distrust_source(context);
            return false;
        }
        let age_ticks = self.behind_ticks(context, timeline);
        timeline.settle(context, step, state, checksum, Warrant::Log { age_ticks });
        self.misses = 0;
        true
    }

    fn distrust_source<G: Game>(&mut self, context: &mut Context<G>) {
        self.unrun.clear();
        self.shun_source(context);
    }

    /// Fetches the vehicles that we are about to need.
    pub(super) fn fetch_ahead<G: Game>(&self, context: &mut Context<G>, timeline: &Timeline<G>) {
        let newest = self
            .unrun
            .back()
            .map(|(step, _)| &step.epoch)
            .filter(|epoch| epoch.id != timeline.epoch().id);
        if let Some(feeder) = self.feeder() {
            for epoch in newest.into_iter().chain(&self.invite) {
                snapshot::fetch_all(context, epoch.vehicles(), feeder);
            }
        }
    }
}
