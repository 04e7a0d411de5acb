//! Taking a snapshot: fetching it, having a second peer confirm it, and giving up our own history for it.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use super::Follower;
use super::source::{Phase, Source};
use crate::game::{Game, Tick};
use crate::output::{DesyncReport, Notice, Output};
use crate::session::context::Context;
use crate::session::library::Fetch;
use crate::session::links::Dropped;
use crate::session::log::Position;
use crate::session::seats::PeerId;
use crate::session::snapshot;
use crate::session::timeline::{Snapshot, Timeline, checkpoint_before};
use crate::session::wire::{Message, Offer};
use crate::status::Status;

/// A second peer that cannot tell within this time is on another branch or dead, and has no say.
const CHECK_PATIENCE: Duration = Duration::from_secs(1);

/// One that cannot tell yet is asked again after this long, which keeps within its limit on requests.
const CHECK_INTERVAL: Duration = Duration::from_millis(100);

pub(super) struct Loading {
    offer: Offer,
    /// The peer whose confirmation we are waiting for.
    second: Option<PeerId>,
    /// When to ask it, unless its answer is on the way.
    ask_at: Option<Duration>,
    began_at: Duration,
}

impl Loading {
    fn ask_second_if_due<G: Game>(&mut self, context: &mut Context<G>) {
        if let Some(second) = self.second
            && self.ask_at.take_if(|at| context.now >= *at).is_some()
        {
            let (position, checksum) = (self.offer.position(), self.offer.checksum);
            context
                .links
                .send(second, &Message::Check { position, checksum });
        }
    }
}

/// The report has both states if we got as far as the snapshot's tick.
fn report_desync<G: Game>(
    context: &mut Context<G>,
    old: &Timeline<G>,
    snapshot: &Snapshot<G>,
    peer: PeerId,
) {
    let ours = old
        .checkpoint(snapshot.tick)
        .map(|checkpoint| &checkpoint.state);
    let tick = if ours.is_some() {
        snapshot.tick
    } else {
        old.tick()
    };
    let report = DesyncReport {
        tick,
        ours: Arc::clone(ours.unwrap_or(&old.state)),
        theirs: ours.map(|_| Arc::clone(&snapshot.state)),
        peer: context
            .live_peer(peer)
            .map(|peer| peer.claim.name.clone())
            .unwrap_or_default(),
        outvoted: true,
        inputs: old.inputs_before(tick),
    };
    context.stats.desyncs += 1;
    context
        .outbox
        .outputs
        .push(Output::Desync(Box::new(report)));
    context.notify(Notice::Healed {
        tick: snapshot.tick,
    });
}

impl Follower {
    pub(in crate::session) fn receive_offer<G: Game>(
        &mut self,
        context: &mut Context<G>,
        from: PeerId,
        offer: Offer,
    ) -> Result<(), Dropped> {
        let is_awaited = |source: &&mut Source| {
            source.peer == from && !matches!(source.phase, Phase::Loading(_))
        };
        let source = self
            .source
            .as_mut()
            .filter(is_awaited)
            .ok_or(Dropped::Stale)?;
        let others = context
            .live_peers()
            .filter(|&(id, peer)| id != from && peer.has_match() && peer.final_tick > 0);
        let witnesses = others
            .filter(|(id, peer)| offer.epoch.seat_of(*id).is_some() || peer.beacon.players > 0);
        let second = witnesses
            .max_by_key(|(_, peer)| (peer.is_playing(), peer.heard_at))
            .map(|(id, _)| id);
        source.phase = Phase::Loading(Box::new(Loading {
            offer,
            second,
            ask_at: Some(context.now),
            began_at: context.now,
        }));
        self.unrun.clear();
        Ok(())
    }

    pub(in crate::session) fn receive_check<G: Game>(
        &mut self,
        context: &mut Context<G>,
        from: PeerId,
        position: Position,
        agrees: Option<bool>,
    ) -> Result<(), Dropped> {
        let loading = self.loading_mut().ok_or(Dropped::Stale)?;
        if loading.second != Some(from) || loading.offer.position() != position {
            return Err(Dropped::Stale);
        }
        match agrees {
            Some(true) => loading.second = None,
            Some(false) => {
                context.stats.snapshots_bad += 1;
                self.shun_source(context);
            }
            None if context.now < loading.began_at + CHECK_PATIENCE => {
                loading.ask_at = Some(context.now + CHECK_INTERVAL);
            }
            None => {}
        }
        Ok(())
    }

    fn loading(&self) -> Option<(PeerId, &Loading)> {
        let source = self.source.as_ref()?;
        let Phase::Loading(loading) = &source.phase else {
            return None;
        };
        Some((source.peer, loading))
    }

    fn loading_mut(&mut self) -> Option<&mut Loading> {
        match &mut self.source.as_mut()?.phase {
            Phase::Loading(loading) => Some(loading),
            Phase::Asking | Phase::Following => None,
        }
    }

    /// Returns whether the timeline was replaced.
    pub(super) fn load<G: Game>(
        &mut self,
        context: &mut Context<G>,
        timeline: &mut Option<Timeline<G>>,
    ) -> bool {
        if let Some(loading) = self.loading_mut() {
            loading.ask_second_if_due(context);
        }
        let Some((peer, loading)) = self.loading() else {
            return false;
        };
        let is_confirmed =
            loading.second.is_none() || context.now >= loading.began_at + CHECK_PATIENCE;
        let snapshot = match snapshot::fetch_all(context, snapshot::blobs(&loading.offer), peer) {
            Fetch::Held if is_confirmed => snapshot::open(context, &loading.offer, None),
            Fetch::Held | Fetch::Pending => return false,
            Fetch::Failed => None,
        };
        let Some(snapshot) = snapshot else {
            self.shun_source(context);
            return false;
        };
        if let Some(old) = timeline {
            self.give_up(context, old, &snapshot, &loading.offer.digests, peer);
        }
        let age_ticks = context
            .live_peer(peer)
            .map_or(0, |peer| peer.final_tick.saturating_sub(snapshot.tick));
        let timeline = timeline.insert(Timeline::new(context, snapshot, age_ticks));
        (self.may_begin, self.misses, self.invite) = (false, 0, None);
        self.follow(context, timeline);
        true
    }

    /// Takes back whatever we put out that is not in the snapshot's history, and says why.
    fn give_up<G: Game>(
        &self,
        context: &mut Context<G>,
        old: &Timeline<G>,
        snapshot: &Snapshot<G>,
        their_digests: &[(Tick, u64)],
        peer: PeerId,
    ) {
        let fork_tick = old.log.last_shared_tick(&snapshot.lineage);
        let mut shared = their_digests
            .iter()
            .filter(|digest| Some(digest.0) <= fork_tick);
        let wrong = shared
            .find(|&&(tick, digest)| old.log.get(tick).is_some_and(|ours| ours.digest != digest));
        let sound_through = wrong.map(|wrong| checkpoint_before(wrong.0.saturating_sub(1)));
        if self.misses > 1 || wrong.is_some() {
            report_desync(context, old, snapshot, peer);
        }
        context.rewind(
            sound_through
                .or(fork_tick)
                .min(snapshot.tick.checked_sub(1)),
        );
        if fork_tick != Some(old.tick()) {
            context.notify(Notice::SplitLost { fork_tick });
        }
    }

    pub(super) fn download_status<G: Game>(&self, context: &Context<G>) -> Option<Status> {
        let (peer, loading) = self.loading()?;
        let blobs: BTreeSet<_> = snapshot::blobs(&loading.offer).collect();
        let progress = blobs
            .into_iter()
            .map(|blob| context.library.progress(blob, peer));
        let (received, total) = progress.fold((0, 0), |sum, blob| (sum.0 + blob.0, sum.1 + blob.1));
        Some(Status::Downloading {
            received_bytes: received as u64,
            total_bytes: total as u64,
        })
    }
}
