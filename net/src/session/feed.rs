//! Passing the log on to joiners and spectators. Nothing here ever waits for them.

use std::collections::BTreeMap;
use std::time::Duration;

use super::context::Context;
use super::log::{PackedStep, Position};
use super::seats::PeerId;
use super::snapshot;
use super::timeline::Timeline;
use super::wire::{MAX_STEPS, Message};
use crate::game::{Game, TICKS_PER_SECOND, Tick};

/// A follower gets no more than this beyond what it has run, so one that stalls fills no queue.
pub(super) const MAX_UNRUN_TICKS: Tick = 10 * TICKS_PER_SECOND;

/// A follower may come from a peer that was this far ahead of us.
const MAX_LEAD_TICKS: Tick = TICKS_PER_SECOND;

/// A spectator's steps wait this long for company, as a message costs far more than a step.
const BATCH: Duration = Duration::from_millis(95);

struct Feed {
    serial: u32,
    from: Position,
    /// `None` until our log has reached `from` and agreed with it.
    sent_through: Option<Tick>,
    sent_at: Duration,
}

#[derive(Default)]
pub(super) struct Feeds(BTreeMap<PeerId, Feed>);

impl Feeds {
    pub(super) fn begin(&mut self, peer: PeerId, serial: u32, from: Position) {
        self.0.insert(
            peer,
            Feed {
                serial,
                from,
                sent_through: None,
                sent_at: Duration::ZERO,
            },
        );
    }

    pub(super) fn forget(&mut self, peer: PeerId) {
        self.0.remove(&peer);
    }

    pub(super) fn includes(&self, peer: PeerId) -> bool {
        self.0.contains_key(&peer)
    }

    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    pub(super) fn joiners<G: Game>(&self, context: &Context<G>) -> usize {
        self.0
            .keys()
            .filter(|&&peer| wants_seat(context, peer))
            .count()
    }

    fn end<G: Game>(&mut self, context: &mut Context<G>, peer: PeerId) {
        if let Some(feed) = self.0.remove(&peer) {
            context.links.send(
                peer,
                &Message::FeedEnded {
                    serial: feed.serial,
                },
            );
        }
    }

    /// Our history has been replaced, so everyone must ask again.
    pub(super) fn end_all<G: Game>(&mut self, context: &mut Context<G>) {
        while let Some(&peer) = self.0.keys().next() {
            self.end(context, peer);
        }
    }

    /// Sends what is new, and ends feeds beyond `capacity`. `hurry` sends without batching.
    pub(super) fn update<G: Game>(
        &mut self,
        context: &mut Context<G>,
        timeline: &mut Timeline<G>,
        capacity: usize,
        hurry: bool,
    ) {
        while self.0.len() > capacity
            && let Some(peer) = self.first_to_go(context)
        {
            self.end(context, peer);
        }
        self.0.retain(|&peer, feed| {
            let goes_on =
                context.live_peer(peer).is_some() && feed.send(context, timeline, peer, hurry);
            // A follower that is on another branch, or too far behind, starts again from a snapshot.
            if !goes_on
                && (context.live_peer(peer).is_none()
                    || snapshot::offer(context, timeline, peer, None).is_err())
            {
                context.links.send(
                    peer,
                    &Message::FeedEnded {
                        serial: feed.serial,
                    },
                );
            }
            goes_on
        });
    }

    /// Spectators make way for joiners, who need the freshest log; after that, the newcomer goes.
    fn first_to_go<G: Game>(&self, context: &Context<G>) -> Option<PeerId> {
        let stays = |&(&peer, feed): &(&PeerId, &Feed)| {
            (wants_seat(context, peer), feed.sent_through.is_some())
        };
        self.0.iter().min_by_key(stays).map(|(&peer, _)| peer)
    }
}

fn wants_seat<G: Game>(context: &Context<G>, peer: PeerId) -> bool {
    context
        .links
        .peers
        .get(&peer)
        .is_some_and(|peer| peer.beacon.wants_seat)
}

impl Feed {
    /// Returns false if the follower's position is not in our log.
    fn send<G: Game>(
        &mut self,
        context: &mut Context<G>,
        timeline: &Timeline<G>,
        peer: PeerId,
        hurry: bool,
    ) -> bool {
        let log = &timeline.log;
        let next = match self.sent_through {
            Some(tick) if log.get(tick).is_some() => tick,
            None if self.from.tick > log.tick() => {
                return self.from.tick <= log.tick() + MAX_LEAD_TICKS;
            }
            None if log.position_at(self.from.tick) == Some(self.from) => self.from.tick,
            _ => return false,
        };
        let has_run = context
            .links
            .peers
            .get(&peer)
            .map_or(0, |peer| peer.final_tick)
            .clamp(self.from.tick, next);
        let count = ((has_run + MAX_UNRUN_TICKS)
            .min(log.tick())
            .saturating_sub(next) as usize)
            .min(MAX_STEPS);
        let is_due = hurry || wants_seat(context, peer) || context.now >= self.sent_at + BATCH;
        // The first message goes even if empty: it tells the follower that it is on our branch.
        if self.sent_through.is_none() || (count > 0 && is_due) {
            let entries = log.after(next).take(count);
            let steps = entries
                .map(|(entry, before)| (PackedStep::pack(&entry.step, before), entry.checksum))
                .collect();
            context.links.send(
                peer,
                &Message::Feed {
                    serial: self.serial,
                    steps,
                    final_tick: log.tick(),
                },
            );
            self.sent_through = Some(next + count as Tick);
            self.sent_at = context.now;
        }
        true
    }
}
