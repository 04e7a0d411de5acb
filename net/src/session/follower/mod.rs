//! A peer that has no seat: it runs the final ticks of another peer's log.

mod loading;
mod obstacle;
mod playback;
mod seeking;
mod source;

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use self::obstacle::Obstacle;
use self::source::{Phase, Source};
use super::context::Context;
use super::epoch::Epoch;
use super::log::Step;
use super::seats::PeerId;
use super::timeline::{MAX_SHOWN_AGE_TICKS, Timeline};
use super::wire::{Beacon, Gathering, MAX_FEED_DEPTH, Ready, Stance};
use crate::config::Config;
use crate::game::{Game, Tick};
use crate::status::Status;

/// What the user wants of this peer.
#[derive(Clone, Copy, Debug)]
pub(super) struct Wish {
    pub seat: bool,
    /// How many players a new match waits for.
    pub players: usize,
}

impl Wish {
    pub(super) fn of(config: &Config) -> Self {
        Self {
            seat: !config.spectate,
            players: config.players,
        }
    }
}

#[derive(Default)]
pub(super) struct Follower {
    /// We know that nobody is playing: we created the match, or have looked for long enough.
    pub may_begin: bool,
    source: Option<Source>,
    /// Peers that failed us, and until when we pass them over.
    shunned: BTreeMap<PeerId, Duration>,
    /// The steps after the final tick, each with the checksum that it must lead to.
    unrun: VecDeque<(Step, u64)>,
    /// Checksums missed in a row. The first may be the source's fault; the second is ours.
    misses: u8,
    invite: Option<Arc<Epoch>>,
    ready: Option<Ready>,
    /// We have said that we are ready, so an invitation may come even if we no longer want it.
    has_asked: bool,
    /// Since when it has fallen to us to begin play, and how that stands.
    gathering: Option<(Duration, Gathering)>,
    obstacle: Option<Obstacle>,
}

/// What the rest of the session must do after a follower's update.
pub(super) enum Change {
    None,
    /// The timeline was replaced by a snapshot.
    Reloaded,
    /// We play in this epoch, which begins at our final tick.
    Seated(Arc<Epoch>),
}

impl Follower {
    pub(super) fn update<G: Game>(
        &mut self,
        context: &mut Context<G>,
        timeline: &mut Option<Timeline<G>>,
        wish: Wish,
        due: Tick,
    ) -> Change {
        self.keep_best_source(context, timeline.as_mut(), wish);
        if self.load(context, timeline) {
            return Change::Reloaded;
        }
        let Some(timeline) = timeline else {
            return Change::None;
        };
        self.fetch_ahead(context, timeline);
        self.play_back(context, timeline, due);
        self.seek_seat(context, timeline, wish)
            .map_or(Change::None, Change::Seated)
    }

    /// The peer that we follow, once it has agreed that we are on its branch.
    fn feeder(&self) -> Option<PeerId> {
        self.source
            .as_ref()
            .filter(|source| matches!(source.phase, Phase::Following))
            .map(|source| source.peer)
    }

    pub(super) fn is_adrift(&self) -> bool {
        self.feeder().is_none() && self.gathering.is_none()
    }

    /// Live players in the branch that we follow.
    fn players<G: Game>(&self, context: &Context<G>) -> u8 {
        self.feeder()
            .and_then(|feeder| context.live_peer(feeder))
            .map_or(0, |feeder| feeder.beacon.players)
    }

    fn behind_ticks<G: Game>(&self, context: &Context<G>, timeline: &Timeline<G>) -> Tick {
        let source = self
            .source
            .as_ref()
            .and_then(|source| context.live_peer(source.peer));
        source
            .map_or(0, |source| {
                source.final_tick.saturating_sub(timeline.tick())
            })
            .max(self.unrun.len() as Tick)
    }

    /// Our beacon, but for what it says of our wishes and of our room for followers.
    pub(super) fn beacon<G: Game>(&self, context: &Context<G>) -> Beacon {
        let feeder = self
            .feeder()
            .and_then(|id| Some((id, context.live_peer(id)?)));
        let path = feeder.map(|(id, feeder)| feeder.beacon.path.iter().copied().chain([id]));

        Beacon {
            stance: Stance::Following {
                may_begin: self.may_begin,
            },
            gathering: self.gathering.clone().map(|(_, gathering)| gathering),
            players: self.players(context),
            path: path.into_iter().flatten().take(MAX_FEED_DEPTH).collect(),
            ready: self.ready.clone(),
            ..Beacon::default()
        }
    }

    pub(super) fn status<G: Game>(
        &self,
        context: &Context<G>,
        timeline: Option<&Timeline<G>>,
        wish: Wish,
    ) -> Status {
        if let Some(status) = self.download_status(context) {
            return status;
        }
        let Some(timeline) = timeline else {
            return Status::Searching;
        };
        let behind_ticks = self.behind_ticks(context, timeline);
        if behind_ticks > MAX_SHOWN_AGE_TICKS {
            Status::CatchingUp { behind_ticks }
        } else if let Some(gathering) = self.gathering_in_sight(context) {
            Status::WaitingForPlayers {
                present: gathering.present.len(),
                needed: gathering.needed.into(),
            }
        } else if wish.seat {
            Status::WaitingForSeat
        } else {
            Status::Spectating
        }
    }

    /// The gathering that we hold, or that the peer whom we follow holds.
    fn gathering_in_sight<'a, G: Game>(&'a self, context: &'a Context<G>) -> Option<&'a Gathering> {
        let ours = self.gathering.as_ref().map(|(_, gathering)| gathering);
        ours.or_else(|| context.live_peer(self.feeder()?)?.beacon.gathering.as_ref())
    }
}
