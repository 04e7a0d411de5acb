//! One turn of the session's loop.

use std::collections::BTreeSet;
use std::time::Duration;

use super::clock::{TICK, has_lasted};
use super::follower::Change;
use super::player::Player;
use super::rivalry::Rivalry;
use super::{Departure, Role, Session, admission, signing};
use crate::game::{Game, Tick};
use crate::output::Output;
use crate::transport::Transport;

/// A gap this long between updates means that our own loop was paused.
pub(super) const PAUSE: Duration = Duration::from_millis(500);

/// Silence that begins this soon after a pause of ours is more likely our fault than theirs.
const WAKING: Duration = Duration::from_secs(2);

/// How long peers that all lack a match wait for one, before the first of them creates it.
pub(super) const MATCHLESS_PATIENCE: Duration = Duration::from_secs(5);

const SWEEP_INTERVAL: Duration = Duration::from_secs(1);

impl<G: Game> Session<G> {
    /// Takes in what has arrived, runs the ticks that are due, and sends what there is to send.
    ///
    /// `now` is from any clock that never runs backwards. `controls` are what the player holds down.
    pub fn update(
        &mut self,
        now: Duration,
        controls: G::Controls,
        transport: &mut dyn Transport,
    ) -> Vec<Output<G>> {
        let was_paused = self.pass_time(now);
        let due = self.clock.take_due(self.context.now);
        if self.departure != Departure::Gone {
            self.receive(transport, was_paused);
            self.create_match_if_nobody_has();
            self.update_follower(due);
            self.update_player(due, controls);
            self.serve_others(due);
            self.depart();
            self.send_beacons();
            self.context
                .links
                .send_keepalives(self.final_tick(), self.context.now);
            self.context.links.flush(transport, &mut self.context.stats);
            self.sweep();
        }
        std::mem::take(&mut self.context.outbox.outputs)
    }

    /// Returns whether we were paused. A pause counts as one tick, so nobody seems silent for it.
    fn pass_time(&mut self, now: Duration) -> bool {
        let elapsed = self
            .updated_at
            .replace(now)
            .map_or(Duration::ZERO, |before| now.saturating_sub(before));
        let was_paused = elapsed >= PAUSE;
        self.context.now += if was_paused { TICK } else { elapsed };
        if was_paused {
            self.woke_at = Some(self.context.now);
            self.context
                .links
                .peers
                .values_mut()
                .for_each(|peer| peer.forget_stamp());
            if let Role::Follower(follower) = &mut self.role {
                follower.wake(&mut self.context);
            }
        }
        was_paused
    }

    fn create_match_if_nobody_has(&mut self) {
        let context = &self.context;
        let is_first = || {
            let mut peers = context.live_peers().peekable();
            peers.peek().is_some() && peers.all(|(id, peer)| !peer.has_match() && context.me() < id)
        };
        let is_ours_to_create = self.timeline.is_none() && is_first();
        let since = &mut self.matchless_since;
        if has_lasted(since, is_ours_to_create, MATCHLESS_PATIENCE, context.now) {
            self.create_match();
        }
    }

    fn update_follower(&mut self, due: Tick) {
        let Role::Follower(follower) = &mut self.role else {
            return;
        };
        if self.departure != Departure::Staying {
            return follower.drop_source(&mut self.context);
        }
        let change = follower.update(&mut self.context, &mut self.timeline, self.wish, due);
        if due > 0 {
            self.clock.steer(follower.lead_ticks());
        }
        match change {
            Change::None => {}
            Change::Reloaded => {
                self.opening = None;
                self.feeds.end_all(&mut self.context);
            }
            Change::Seated(epoch) => {
                follower.drop_source(&mut self.context);
                if let Some(seat) = epoch.seat_of(self.context.me()) {
                    self.role = Role::Player(
                        Box::new(Player::new(&self.context, epoch, seat)),
                        Rivalry::default(),
                    );
                }
            }
        }
    }

    fn update_player(&mut self, due: Tick, newer: G::Controls) {
        let unused = self.unused_controls.take();
        let (Role::Player(player, rivalry), Some(timeline)) = (&mut self.role, &mut self.timeline)
        else {
            return;
        };
        let context = &mut self.context;
        let controls = unused.map_or(newer, |unused| context.game.latch(unused, newer));
        let is_waking = self
            .woke_at
            .is_some_and(|woke_at| context.now < woke_at + WAKING);
        player.is_leaving |= !self.wish.seat;
        let progress = player.update(
            context,
            timeline,
            due,
            context.game.encode_controls(controls),
            is_waking,
        );
        self.unused_controls = (!progress.took_controls).then_some(controls);
        if due > 0 {
            self.clock.steer(player.lead_ticks(context));
        }
        if progress.healed {
            self.feeds.end_all(context);
        }
        let is_beaten = !player.is_leaving
            && rivalry.must_give_way(context, player.standing(context.now, timeline.tick()));
        if is_beaten || player.has_left(context) {
            timeline.drop_predictions();
            self.role = Role::Follower(Box::default());
        }
    }

    fn serve_others(&mut self, due: Tick) {
        let capacity = self.feed_capacity();
        let plays = self.wish.seat || self.player().is_some();
        // A follower drops a source that has no players, so that one must have sent it everything.
        let hurry = self.beacon.0.leaving || self.beacon.0.players == 0;
        if let Some(timeline) = &mut self.timeline {
            self.feeds
                .update(&mut self.context, timeline, capacity, hurry);
            if plays || self.beacon.0.players == 0 {
                admission::inspect_vehicles(&mut self.context, timeline);
            }
        }
        self.context
            .library
            .exchange(&mut self.context.links, self.context.now, due > 0);
    }

    fn depart(&mut self) {
        if self.timeline.is_some()
            && self
                .context
                .outbox
                .stop_at
                .is_some_and(|stop_at| self.final_tick() >= stop_at)
        {
            self.leave();
        }
        if let Departure::Leaving {
            last_tick,
            deadline,
        } = self.departure
        {
            let lacks_it = |(_, peer): (_, &super::peer::Peer)| {
                peer.has_match() && peer.final_tick < last_tick
            };
            // Our beacon must have said that we are leaving, with our final tick, for the others' sake.
            let is_done = self.player().is_none()
                && self.beacon.0.leaving
                && !signing::is_awaited(&self.context)
                && !self.context.live_peers().any(lacks_it);
            if is_done || self.context.now >= deadline {
                self.departure = Departure::Gone;
            }
        }
    }

    fn sweep(&mut self) {
        if self.context.now < self.swept_at + SWEEP_INTERVAL {
            return;
        }
        self.swept_at = self.context.now;
        let links = &self.context.links;
        let mut in_use = BTreeSet::from([links.claim.vehicle]);
        in_use.extend(
            links
                .peers
                .values()
                .flat_map(|peer| peer.offered.into_iter().chain([peer.claim.vehicle])),
        );
        in_use.extend(
            self.opening
                .iter()
                .flat_map(|opening| opening.loaded.blobs()),
        );
        if let Some(timeline) = &self.timeline {
            in_use.extend(timeline.loaded.blobs());
            in_use.extend(
                timeline
                    .checkpoints
                    .iter()
                    .filter_map(|checkpoint| checkpoint.blob),
            );
        }
        self.context.library.sweep(&in_use, self.context.now);
    }
}
