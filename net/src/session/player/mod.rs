//! A peer that has a seat: it sends inputs, predicts the others', and vouches for ticks.

mod advance;
mod audit;
mod mate;
mod planning;
mod predictor;
mod pulse;
mod recovery;
mod socket;
mod stream;
mod survivors;

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use self::audit::Audit;
use self::mate::Mate;
use self::predictor::Predictor;
use self::recovery::Recovery;
use self::stream::Stream;
use super::context::Context;
use super::epoch::{Epoch, Plan};
use super::log::Step;
use super::rivalry::Standing;
use super::seats::{PeerId, SeatSet};
use super::timeline::Timeline;
use super::wire::Regard;
use crate::game::{ControlBytes, Game, Seat, Tick};

/// Ticks run in this order: final, confirmed and head on top of each other, with our own inputs reaching
/// a little past the head. Only the confirmed tick may be on either side of the head.
pub(super) struct Player<G: Game> {
    pub seat: Seat,
    /// Once set, the seat is given up even if the wish changes back.
    pub is_leaving: bool,
    /// This run's epochs that are not yet behind the final tick, oldest first. Never empty.
    chain: VecDeque<Arc<Epoch>>,
    /// Everyone else who plays in any of them.
    mates: BTreeMap<PeerId, Mate>,
    own: Stream,
    /// The steps from the final tick to the confirmed one. None is ever taken back.
    unsettled: VecDeque<Step>,
    /// The first tick for which we lack an input.
    confirmed: Tick,
    /// The tick being shown.
    head: Tick,
    input_delay_ticks: Tick,
    /// One for each epoch that has ticks between the confirmed one and the head.
    predictors: VecDeque<Predictor>,
    /// The last plan that we announced in this run.
    announced: Option<Plan>,
    recovery: Option<Recovery>,
    audit: Audit<G>,
    settled_at: Duration,
    stall_ticks: Tick,
    ticks_since_pulse: Tick,
}

/// What the rest of the session must know after a player's update.
pub(super) struct Progress {
    pub took_controls: bool,
    /// The timeline was replaced by the majority's.
    pub healed: bool,
}

impl<G: Game> Player<G> {
    /// Takes `seat` in an epoch that begins at the timeline's final tick.
    pub(super) fn new(context: &Context<G>, epoch: Arc<Epoch>, seat: Seat) -> Self {
        let start = epoch.start;
        let mut player = Self {
            seat,
            is_leaving: false,
            chain: VecDeque::new(),
            mates: BTreeMap::new(),
            own: Stream::blank(start, epoch.first_input_tick(seat)),
            unsettled: VecDeque::new(),
            confirmed: start,
            head: start,
            input_delay_ticks: 0,
            predictors: VecDeque::new(),
            announced: None,
            recovery: None,
            audit: Audit::new(start),
            settled_at: context.now,
            stall_ticks: 0,
            ticks_since_pulse: Tick::MAX,
        };
        player.begin_run(context, epoch);
        player
    }

    /// Starts afresh with an epoch that begins at the confirmed tick. Our own inputs carry over.
    fn begin_run(&mut self, context: &Context<G>, epoch: Arc<Epoch>) {
        self.mates.retain(|&peer, _| epoch.seat_of(peer).is_some());
        for &(seat, peer) in epoch
            .players
            .iter()
            .filter(|player| player.1 != context.me())
        {
            self.mates
                .entry(peer)
                .or_default()
                .enter(&epoch, seat, context.now);
        }
        while self.own.end() < epoch.start {
            self.own.push(ControlBytes::default());
        }
        self.head = self.head.max(epoch.start);
        self.chain = VecDeque::from([epoch]);
        self.predictors.clear();
        self.announced = None;
        self.recovery = None;
        self.settled_at = context.now;
        self.choose_input_delay(context);
    }

    pub(super) fn update(
        &mut self,
        context: &mut Context<G>,
        timeline: &mut Timeline<G>,
        due: Tick,
        controls: ControlBytes,
        is_waking: bool,
    ) -> Progress {
        self.watch_for_silence(context, timeline, is_waking);
        if self.recovery.is_some() {
            self.recover(context, timeline);
        } else {
            self.plan(context, timeline);
        }
        let healed = self.audit(context, timeline);
        let own_end = self.own.end();
        // Inputs may come many times between two ticks, and one rollback serves them all.
        if due > 0 || healed {
            self.advance(context, timeline, due, controls);
            self.settle(context, timeline);
            self.send_pulses(context, timeline, due);
        }
        context.stats.input_delay_ticks = self.input_delay_ticks;
        Progress {
            took_controls: self.own.end() > own_end,
            healed,
        }
    }

    fn newest_epoch(&self) -> &Arc<Epoch> {
        self.chain.back().expect("the chain is never empty")
    }

    fn epoch_at(&self, tick: Tick) -> &Arc<Epoch> {
        self.chain
            .iter()
            .rfind(|epoch| epoch.start <= tick)
            .unwrap_or(&self.chain[0])
    }

    /// The epoch of the next step to be confirmed.
    fn tip(&self) -> &Arc<Epoch> {
        self.epoch_at(self.confirmed)
    }

    /// The cut that ends an epoch of the chain, if one is planned.
    fn end_of(&self, epoch: &Epoch) -> Option<Tick> {
        self.chain
            .iter()
            .map(|later| later.start)
            .find(|&start| start > epoch.start)
    }

    /// The cut at which our seat goes to a bot, if that is planned.
    fn last_tick(&self) -> Option<Tick> {
        self.chain
            .iter()
            .find(|epoch| !epoch.seats().contains(self.seat))
            .map(|epoch| epoch.start)
    }

    fn tip_mates(&self) -> impl Iterator<Item = (Seat, &Mate)> {
        self.tip()
            .players
            .iter()
            .filter_map(|(seat, peer)| Some((*seat, self.mates.get(peer)?)))
    }

    /// The players of the tip whose pulses reach us, and ourselves.
    fn hears(&self, now: Duration) -> SeatSet {
        let heard = self
            .tip_mates()
            .filter(|(_, mate)| mate.heard(now).is_some());
        heard.map(|(seat, _)| seat).chain([self.seat]).collect()
    }

    pub(super) fn standing(&self, now: Duration, final_tick: Tick) -> Standing {
        let hears = self.hears(now);
        let lowest = self
            .tip()
            .players
            .iter()
            .find(|player| hears.contains(player.0));
        let (lowest_seat, leader) = *lowest.unwrap_or(&self.chain[0].players[0]);
        Standing {
            players: hears.len() as u8,
            tick: final_tick,
            lowest_seat,
            leader,
        }
    }

    pub(super) fn counts(&self, peer: PeerId) -> bool {
        self.mates.contains_key(&peer)
    }

    pub(super) fn is_recovering(&self) -> bool {
        self.recovery.is_some()
    }

    /// Whether we are leaving, and staying longer would help nobody.
    pub(super) fn has_left(&self, context: &Context<G>) -> bool {
        let cut = self.last_tick().unwrap_or(Tick::MAX);
        let needs_us = |(&id, mate): (&PeerId, &Mate)| {
            let goes_on = !mate.word.is_some_and(|word| word.leaving);
            goes_on
                && context
                    .live_peer(id)
                    .is_some_and(|peer| peer.regard == Regard::Teammate && peer.final_tick < cut)
        };
        self.is_leaving && (self.is_recovering() || !self.mates.iter().any(needs_us))
    }

    /// What we sent this peer may be lost.
    pub(super) fn reset_link(&mut self, peer: PeerId) {
        if let Some(recovery) = &mut self.recovery {
            recovery
                .reported_to
                .take_if(|reported_to| *reported_to == peer);
        }
    }
}
