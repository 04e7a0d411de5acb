//! Finding a desync, reporting it, and healing it from the majority.

use std::cmp::Reverse;
use std::sync::Arc;
use std::time::Duration;

use super::Player;
use crate::game::{Game, Seat, Tick};
use crate::output::{DesyncReport, Notice, Output};
use crate::session::context::Context;
use crate::session::library::Fetch;
use crate::session::links::Dropped;
use crate::session::seats::PeerId;
use crate::session::snapshot;
use crate::session::timeline::{Checkpoint, Snapshot, Timeline, Warrant};
use crate::session::wire::{Message, Offer};

/// How long the other side has to hand over its state.
const DISPUTE_PATIENCE: Duration = Duration::from_secs(10);

pub(super) struct Audit<G: Game> {
    /// Checkpoints up to here need no vote.
    voted_through: Tick,
    /// The newest tick at which we were with the majority.
    sound_through: Tick,
    /// The last vote was not unanimous, so another like it is no news.
    is_divided: bool,
    dispute: Option<Dispute<G>>,
}

/// A vote that was not unanimous, while we fetch the state of someone on the other side.
struct Dispute<G: Game> {
    report: DesyncReport<G>,
    peer: PeerId,
    their_digest: u64,
    offer: Option<Box<Offer>>,
    began_at: Duration,
}

struct Ballot {
    seat: Seat,
    peer: PeerId,
    digest: u64,
}

impl<G: Game> Audit<G> {
    pub(super) fn new(tick: Tick) -> Self {
        Self {
            voted_through: tick,
            sound_through: tick,
            is_divided: false,
            dispute: None,
        }
    }
}

impl<G: Game> Dispute<G> {
    fn begin(
        context: &mut Context<G>,
        timeline: &Timeline<G>,
        checkpoint: &Checkpoint<G>,
        opponent: &Ballot,
        outvoted: bool,
    ) -> Self {
        let (tick, peer) = (checkpoint.tick, opponent.peer);
        context.stats.desyncs += 1;
        context.links.send(peer, &Message::WantSnapshot(Some(tick)));
        let holder = timeline.epoch().holder(opponent.seat);
        let report = DesyncReport {
            tick,
            ours: Arc::clone(&checkpoint.state),
            theirs: None,
            peer: holder.map(|holder| holder.name.clone()).unwrap_or_default(),
            outvoted,
            inputs: timeline.inputs_before(tick),
        };
        Self {
            report,
            peer,
            their_digest: opponent.digest,
            offer: None,
            began_at: context.now,
        }
    }
}

/// The lowest seat of the largest side. So the coordinator breaks a tie.
fn winner(ballots: &[Ballot]) -> Option<&Ballot> {
    let votes = |ballot: &Ballot| {
        ballots
            .iter()
            .filter(|other| other.digest == ballot.digest)
            .count()
    };
    ballots
        .iter()
        .max_by_key(|ballot| (votes(ballot), Reverse(ballot.seat)))
}

impl<G: Game> Player<G> {
    /// Returns whether the timeline was replaced.
    pub(super) fn audit(&mut self, context: &mut Context<G>, timeline: &mut Timeline<G>) -> bool {
        let Some(dispute) = self.audit.dispute.take() else {
            self.vote(context, timeline);
            return false;
        };
        let fetch = dispute.offer.as_ref().map_or(Fetch::Pending, |offer| {
            context
                .library
                .fetch(offer.state, dispute.peer, context.now)
        });
        let is_hopeful = context.now < dispute.began_at + DISPUTE_PATIENCE
            && context.live_peer(dispute.peer).is_some();
        if fetch == Fetch::Pending && is_hopeful {
            self.audit.dispute = Some(dispute);
            return false;
        }
        let offer = dispute.offer.filter(|_| fetch == Fetch::Held);
        let theirs =
            offer.and_then(|offer| snapshot::open(context, &offer, Some(timeline.loaded.clone())));
        let report = DesyncReport {
            theirs: theirs.as_ref().map(|snapshot| Arc::clone(&snapshot.state)),
            ..dispute.report
        };
        let cure = theirs.filter(|_| report.outvoted);
        context
            .outbox
            .outputs
            .push(Output::Desync(Box::new(report)));
        cure.map(|snapshot| self.heal(context, timeline, snapshot))
            .is_some()
    }

    /// The ballots at a checkpoint, once everyone who played it and still plays has cast one.
    fn ballots(
        &self,
        context: &Context<G>,
        timeline: &Timeline<G>,
        tick: Tick,
    ) -> Option<Vec<Ballot>> {
        let entry = timeline.log.get(tick)?;
        let voters = entry
            .step
            .epoch
            .players
            .iter()
            .filter(|player| self.tip().players.contains(player));
        let digest = |peer| {
            if peer == context.me() {
                Some(entry.digest)
            } else {
                self.mates.get(&peer)?.digest_at(tick)
            }
        };
        voters
            .map(|&(seat, peer)| {
                Some(Ballot {
                    seat,
                    peer,
                    digest: digest(peer)?,
                })
            })
            .collect()
    }

    fn vote(&mut self, context: &mut Context<G>, timeline: &Timeline<G>) {
        let open = timeline
            .checkpoints
            .iter()
            .filter(|checkpoint| checkpoint.tick > self.audit.voted_through);
        let mut polled = open.filter_map(|checkpoint| {
            Some((
                checkpoint,
                self.ballots(context, timeline, checkpoint.tick)?,
            ))
        });
        let Some((checkpoint, ballots)) = polled.next() else {
            return;
        };
        let tick = checkpoint.tick;
        self.audit.voted_through = tick;
        let Some((winner, own)) =
            winner(&ballots).zip(ballots.iter().find(|ballot| ballot.peer == context.me()))
        else {
            return;
        };
        let outvoted = own.digest != winner.digest;
        let opponent = if outvoted {
            Some(winner)
        } else {
            ballots.iter().find(|ballot| ballot.digest != own.digest)
        };
        let was_divided = std::mem::replace(&mut self.audit.is_divided, opponent.is_some());
        if !outvoted {
            self.audit.sound_through = tick;
        }
        let Some(opponent) = opponent.filter(|_| outvoted || !was_divided) else {
            return;
        };
        self.audit.dispute = Some(Dispute::begin(
            context, timeline, checkpoint, opponent, outvoted,
        ));
    }

    pub(in crate::session) fn receive_offer(
        &mut self,
        timeline: &Timeline<G>,
        from: PeerId,
        offer: Box<Offer>,
    ) -> Result<(), Dropped> {
        let dispute = self
            .audit
            .dispute
            .as_mut()
            .filter(|dispute| dispute.peer == from)
            .ok_or(Dropped::Stale)?;
        let ours = timeline
            .log
            .position_at(dispute.report.tick)
            .ok_or(Dropped::Stale)?;
        if (offer.tick, offer.epoch.id, offer.digest)
            != (ours.tick, ours.epoch, dispute.their_digest)
        {
            return Err(Dropped::Stale);
        }
        dispute.offer = Some(offer);
        Ok(())
    }

    /// Takes the majority's state and runs our log from there. Our inputs were never in doubt, so we
    /// keep our seat and nobody waits.
    fn heal(
        &mut self,
        context: &mut Context<G>,
        timeline: &mut Timeline<G>,
        snapshot: Snapshot<G>,
    ) {
        let steps: Vec<_> = timeline
            .log
            .after(snapshot.tick)
            .map(|(entry, _)| entry.step.clone())
            .collect();
        context.rewind(Some(self.audit.sound_through));
        context.notify(Notice::Healed {
            tick: snapshot.tick,
        });
        self.audit = Audit {
            voted_through: timeline.tick(),
            ..Audit::new(snapshot.tick)
        };
        let age_ticks = |tick: Tick| self.head - tick;
        let snapshot = Snapshot {
            lineage: timeline.log.lineage().clone(),
            ..snapshot
        };
        let age = age_ticks(snapshot.tick);
        *timeline = Timeline::new(context, snapshot, age);
        for step in steps {
            let state = timeline.run(&context.game, &step);
            let checksum = context.game.checksum(&state);
            timeline.settle(
                context,
                step,
                state,
                checksum,
                Warrant::Log {
                    age_ticks: age_ticks(timeline.tick() + 1),
                },
            );
        }
    }
}
