//! What every part of a session works with.

use std::sync::Arc;
use std::time::Duration;

use super::door::Door;
use super::epoch::{Epoch, Origin};
use super::library::Library;
use super::links::Links;
use super::peer::Peer;
use super::seats::PeerId;
use super::signing::{self, Signing};
use crate::game::{Game, SeatChange, Tick};
use crate::output::{FinalTick, Notice, Output, PredictedTick};
use crate::status::Stats;

pub(super) struct Context<G: Game> {
    pub game: G,
    /// Time as this session has lived it: a pause of its own loop does not count.
    pub now: Duration,
    pub links: Links,
    pub door: Door,
    pub library: Library,
    pub outbox: Outbox<G>,
    pub signing: Signing,
    pub stats: Stats,
    pub rng: fastrand::Rng,
}

impl<G: Game> Context<G> {
    pub(super) fn me(&self) -> PeerId {
        self.links.me
    }

    pub(super) fn live_peer(&self, id: PeerId) -> Option<&Peer> {
        self.links
            .peers
            .get(&id)
            .filter(|peer| peer.is_live(self.now))
    }

    pub(super) fn live_peers(&self) -> impl Iterator<Item = (PeerId, &Peer)> + Clone {
        self.links
            .peers
            .iter()
            .filter(|(_, peer)| peer.is_live(self.now))
            .map(|(&id, peer)| (id, peer))
    }

    pub(super) fn decree(&mut self) -> Origin {
        Origin::Decreed {
            salt: self.rng.u64(..),
        }
    }

    pub(super) fn notify(&mut self, notice: Notice) {
        self.outbox.outputs.push(Output::Notice(notice));
    }

    pub(super) fn show(&mut self, predicted: PredictedTick<G>) {
        if self.outbox.admits(predicted.tick) {
            self.outbox.latest = Some(predicted.clone());
            self.outbox.outputs.push(Output::Predicted(predicted));
        }
    }

    /// Puts out a final tick of `epoch`, and announces who came and went in it.
    pub(super) fn keep(&mut self, mut kept: FinalTick<G>, epoch: &Arc<Epoch>) {
        if !self.outbox.admits(kept.tick) {
            return;
        }
        self.stats.first_tick.get_or_insert(kept.tick);
        self.stats.final_tick = kept.tick;
        self.stats.checksum = kept.checksum;
        let changes = kept.inputs.iter().flat_map(|inputs| &inputs.changes);
        let notices: Vec<_> = changes
            .filter_map(|change| announcement(change, kept.tick, epoch))
            .collect();
        let endorsement = signing::sign(self, &mut kept, epoch);
        self.outbox.outputs.push(Output::Final(kept));
        self.outbox.outputs.extend(endorsement.map(Output::Signed));
        self.outbox
            .outputs
            .extend(notices.into_iter().map(Output::Notice));
    }

    /// Takes back every final tick after `keep_through`, if there is any.
    pub(super) fn rewind(&mut self, keep_through: Option<Tick>) {
        if self.stats.first_tick.is_some() && keep_through < Some(self.stats.final_tick) {
            self.stats.first_tick = self
                .stats
                .first_tick
                .filter(|&first| Some(first) <= keep_through);
            self.outbox.outputs.push(Output::Rewind { keep_through });
        }
    }
}

fn announcement(change: &SeatChange, tick: Tick, epoch: &Epoch) -> Option<Notice> {
    let (SeatChange::Taken { seat, .. } | SeatChange::Left(seat) | SeatChange::Returned(seat)) =
        *change;
    let name = epoch.holder(seat)?.name.clone();
    Some(match change {
        SeatChange::Taken { .. } => Notice::Joined {
            tick,
            seat,
            name,
            returned: false,
        },
        SeatChange::Returned(_) => Notice::Joined {
            tick,
            seat,
            name,
            returned: true,
        },
        SeatChange::Left(_) => Notice::Left { tick, seat, name },
    })
}

pub(super) struct Outbox<G: Game> {
    pub outputs: Vec<Output<G>>,
    pub latest: Option<PredictedTick<G>>,
    pub stop_at: Option<Tick>,
}

impl<G: Game> Outbox<G> {
    fn admits(&self, tick: Tick) -> bool {
        self.stop_at.is_none_or(|stop_at| tick <= stop_at)
    }
}
