//! The session: a state machine that is handed packets and the time, and puts out ticks.
//!
//! `docs/network.md` explains the protocol.

mod admission;
mod beacon;
mod clock;
pub(crate) mod codec;
mod content;
mod context;
#[cfg(any(test, feature = "fuzzing"))]
pub mod decoders;
mod door;
mod epoch;
mod feed;
mod follower;
mod fragments;
mod handshake;
mod library;
mod links;
mod lobby;
mod log;
mod opening;
mod peer;
mod player;
mod receive;
mod rivalry;
mod seats;
mod signing;
mod snapshot;
mod timeline;
mod update;
mod wire;

use std::time::Duration;

use self::clock::Clock;
use self::context::Context;
use self::feed::Feeds;
use self::follower::{Follower, Wish};
pub use self::lobby::{ChatLine, Denied, Lobby, MAX_CHAT_CHARS, Member, MemberId};
pub(crate) use self::peer::MAX_PLAYING_ROUND_TRIP;
use self::player::Player;
use self::rivalry::Rivalry;
use self::timeline::{Snapshot, Timeline};
use self::wire::Beacon;
use crate::config::{Config, ConfigError, NewMatch};
use crate::game::{Game, Seat, Tick};
use crate::output::PredictedTick;
use crate::status::{PeerInfo, Stats, Status};

/// One peer's part in a match, as player or spectator.
///
/// It has no thread, clock or socket of its own: call [`Session::update`] whenever
/// [`Session::next_update_at`] comes.
pub struct Session<G: Game> {
    context: Context<G>,
    /// `None` until we have created a match or been sent one. A player always has one.
    timeline: Option<Timeline<G>>,
    role: Role<G>,
    wish: Wish,
    /// The match that we would create, until we have one.
    opening: Option<Snapshot<G>>,
    /// Since when we have known only peers that have no match either.
    matchless_since: Option<Duration>,
    feeds: Feeds,
    /// Our beacon, and how often it has changed.
    beacon: (Beacon, u64),
    clock: Clock,
    /// The caller's time at the latest update.
    updated_at: Option<Duration>,
    /// When our own loop last came back from a pause.
    woke_at: Option<Duration>,
    swept_at: Duration,
    /// Controls that no tick has taken yet.
    unused_controls: Option<G::Controls>,
    departure: Departure,
}

enum Role<G: Game> {
    Follower(Box<Follower>),
    Player(Box<Player<G>>, Rivalry),
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Departure {
    Staying,
    /// We linger until the others have our last final tick, or the deadline.
    Leaving {
        last_tick: Tick,
        deadline: Duration,
    },
    Gone,
}

/// The longest that leaving takes.
const LINGER: Duration = Duration::from_secs(2);

impl<G: Game> Session<G> {
    /// Starts looking for a match. `new_match` is used only if this peer comes to create it.
    pub fn new(
        game: G,
        config: Config,
        new_match: NewMatch<G::State>,
    ) -> Result<Self, ConfigError> {
        let wish = Wish::of(&config);
        let (context, opening) = opening::prepare(game, config, new_match)?;
        Ok(Self::searching(context, wish, Some(opening)))
    }

    /// Starts looking for a match that another peer has created.
    fn joining(game: G, config: Config) -> Self {
        let wish = Wish::of(&config);
        Self::searching(opening::context(game, config), wish, None)
    }

    fn searching(context: Context<G>, wish: Wish, opening: Option<Snapshot<G>>) -> Self {
        Self {
            context,
            timeline: None,
            role: Role::Follower(Box::default()),
            wish,
            opening,
            matchless_since: None,
            feeds: Feeds::default(),
            beacon: Default::default(),
            clock: Clock::default(),
            updated_at: None,
            woke_at: None,
            swept_at: Duration::ZERO,
            unused_controls: None,
            departure: Departure::Staying,
        }
    }

    /// Creates the match, unless this peer has one. Call it on finding the room empty, or to play alone.
    ///
    /// A session also does so by itself when it has peers and none of them offers a match.
    pub fn create_match(&mut self) {
        if let Some(opening) = self.opening.take()
            && let Role::Follower(follower) = &mut self.role
        {
            follower.drop_source(&mut self.context);
            follower.may_begin = true;
            self.timeline = Some(Timeline::new(&mut self.context, opening, 0));
        }
    }

    /// Gives up the seat and watches, or asks for a seat.
    pub fn set_spectating(&mut self, spectating: bool) {
        self.wish.seat = !spectating && self.departure == Departure::Staying;
    }

    /// Leaves without stalling anyone. Keep updating until the status is [`Status::Finished`].
    pub fn leave(&mut self) {
        if self.departure == Departure::Staying {
            let last_tick = self.context.stats.final_tick;
            self.departure = Departure::Leaving {
                last_tick,
                deadline: self.context.now + LINGER,
            };
            self.wish.seat = false;
        }
    }

    /// When the next tick is due, on the clock that [`Session::update`] is given.
    pub fn next_update_at(&self) -> Duration {
        self.updated_at.unwrap_or_default()
            + self.clock.next_tick_at().saturating_sub(self.context.now)
    }

    /// The newest tick put out for showing.
    pub fn latest(&self) -> Option<PredictedTick<G>> {
        self.context.outbox.latest.clone()
    }

    /// This peer's seat, while it is playing.
    pub fn seat(&self) -> Option<Seat> {
        self.player().map(|player| player.seat)
    }

    /// What the session is doing now.
    pub fn status(&self) -> Status {
        match (self.departure, &self.role) {
            (Departure::Gone, _) => Status::Finished,
            (Departure::Leaving { .. }, _) => Status::Leaving,
            (_, Role::Player(player, _)) if player.is_recovering() => Status::Recovering,
            (_, Role::Player(..)) => Status::Playing,
            (_, Role::Follower(follower)) => {
                follower.status(&self.context, self.timeline.as_ref(), self.wish)
            }
        }
    }

    /// The session's counters.
    pub fn stats(&self) -> &Stats {
        &self.context.stats
    }

    /// The peers that this one hears.
    pub fn peers(&self) -> Vec<PeerInfo> {
        let epoch = self.timeline.as_ref().map(Timeline::epoch);
        let info = |(id, peer): (_, &peer::Peer)| {
            let holder = epoch.and_then(|epoch| epoch.holder(epoch.seat_of(id)?));
            PeerInfo {
                name: holder
                    .map_or(&peer.claim.name, |holder| &holder.name)
                    .clone(),
                seat: holder.map(|holder| holder.seat),
                ping: peer.round_trip,
                fed: self.feeds.includes(id),
            }
        };
        self.context.live_peers().map(info).collect()
    }

    /// Whether this peer neither plays, nor is fed the log, nor holds the match for others.
    pub(crate) fn is_adrift(&self) -> bool {
        matches!(&self.role, Role::Follower(follower) if follower.is_adrift())
    }

    fn player(&self) -> Option<&Player<G>> {
        match &self.role {
            Role::Player(player, _) => Some(player),
            Role::Follower(_) => None,
        }
    }

    fn final_tick(&self) -> Tick {
        self.timeline.as_ref().map_or(0, Timeline::tick)
    }
}
