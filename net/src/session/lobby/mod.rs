//! The lobby: it holds a room's links for a whole evening, and runs a new session for each match.

mod chat;
mod company;
mod lanes;
mod members;
mod organiser;
mod succession;
mod update;
mod wire;

use std::sync::Arc;
use std::time::Duration;

use crumple_sim::MAX_MATCH_SEATS;

use self::chat::Allowance;
pub use self::chat::{ChatLine, MAX_CHAT_CHARS};
use self::company::Company;
pub(super) use self::lanes::TRAILER_BYTES;
pub use self::members::{Member, MemberId};
pub use self::organiser::Denied;
use self::succession::Succession;
#[cfg(any(test, feature = "fuzzing"))]
pub(super) use self::wire::Message;
use self::wire::{Agenda, Fixture, Presence, Profile};
use super::clock::TICK;
use super::seats::clean_name;
use super::{Session, opening};
use crate::config::Config;
use crate::game::{BlobHash, Game, Seat};
use crate::output::{Notice, Output, Refusal};
use crate::status::{Stats, Status};

/// One peer's part in a room: its members, its chat, its organiser and its matches.
///
/// Like a [`Session`], it has no thread, clock or socket of its own: call [`Lobby::update`]
/// whenever [`Lobby::next_update_at`] comes.
pub struct Lobby<G: Game> {
    game: G,
    config: Config,
    company: Company,
    succession: Succession,
    chat: Allowance,
    attended: Option<Attended<G>>,
    /// A match that we have started, with its fixture's id, until we have left the one before.
    prepared: Option<(u64, Session<G>)>,
    sessions_made: u64,
    /// That of our latest session.
    mark: u8,
    /// The agenda whose changes have been put out.
    told_of: Option<Arc<Agenda>>,
    outputs: Vec<Output<G>>,
    last_stats: Stats,
    /// The caller's time at the latest update.
    updated_at: Option<Duration>,
    is_gone: bool,
}

/// The match that we are in.
struct Attended<G: Game> {
    session: Session<G>,
    fixture: Fixture,
    began_at: Duration,
    /// Since when neither we nor anyone in sight has held the match.
    unheld_since: Option<Duration>,
    has_had_seat: bool,
    is_ending: bool,
}

impl<G: Game + Clone> Lobby<G> {
    /// Starts looking for a lobby. [`Config::players`] is not used, as the organiser decides that.
    pub fn new(game: G, config: Config, vehicle_name: &str) -> Self {
        let links = opening::links(&game, &config);
        let presence = Presence::new(Profile {
            vehicle_name: clean_name(vehicle_name),
            vehicle: links.claim.vehicle,
            wanted_seat: None,
            is_ready: false,
            is_spectating: config.spectate,
        });
        Self {
            game,
            config,
            company: Company::new(links, presence),
            succession: Succession::default(),
            chat: Allowance::default(),
            attended: None,
            prepared: None,
            sessions_made: 0,
            mark: 0,
            told_of: None,
            outputs: Vec::new(),
            last_stats: Stats::default(),
            updated_at: None,
            is_gone: false,
        }
    }

    /// Chooses what to drive from the next match on.
    pub fn set_vehicle(&mut self, name: &str, bytes: Vec<u8>) {
        let profile = &mut self.company.own.profile;
        (profile.vehicle_name, profile.vehicle) = (clean_name(name), BlobHash::of(&bytes));
        self.config.vehicle = bytes;
    }

    /// Asks for a seat from the next match on. A member who has been here longer comes first.
    pub fn want_seat(&mut self, seat: Seat) {
        self.company.own.profile.wanted_seat = (seat.0 < MAX_MATCH_SEATS).then_some(seat);
    }

    /// Sets the ready mark, which each new match clears.
    pub fn set_ready(&mut self, is_ready: bool) {
        self.company.own.profile.is_ready = is_ready;
    }

    /// Gives up the seat and watches, or asks for a seat: in this match, and in those after it.
    pub fn set_spectating(&mut self, is_spectating: bool) {
        if self.company.watch_only && !is_spectating {
            return (self.outputs).push(Output::Notice(Notice::Refused(Refusal::WatchOnly)));
        }
        self.company.own.profile.is_spectating = is_spectating;
        if let Some(attended) = &mut self.attended {
            attended.session.set_spectating(is_spectating);
        }
    }

    /// For a peer that entered with the spectators' password, whom the others will give no seat.
    pub(crate) fn only_watch(&mut self) {
        if !std::mem::replace(&mut self.company.watch_only, true) {
            // The first call tells a player who wanted to drive why they cannot.
            self.set_spectating(self.company.own.profile.is_spectating);
            self.set_spectating(true);
        }
    }

    /// Leaves the match and the room. Keep updating until the status is [`Status::Finished`].
    pub fn leave(&mut self) {
        self.company.own.is_leaving = true;
        if let Some(attended) = &mut self.attended {
            attended.session.leave();
        }
    }

    /// When more is due, on the clock that [`Lobby::update`] is given.
    pub fn next_update_at(&self) -> Duration {
        let Some(updated_at) = self.updated_at else {
            return Duration::ZERO;
        };
        let in_match = self.session().map(Session::next_update_at);
        in_match.unwrap_or(updated_at + TICK).max(updated_at)
    }

    /// What this peer is doing now.
    pub fn status(&self) -> Status {
        match &self.attended {
            _ if self.is_gone => Status::Finished,
            _ if self.company.own.is_leaving => Status::Leaving,
            Some(attended) if attended.is_ending => Status::Switching,
            Some(attended) => attended.session.status(),
            None if self.is_open() => Status::InLobby,
            None => Status::Searching,
        }
    }

    /// The session of the match that this peer is in.
    pub fn session(&self) -> Option<&Session<G>> {
        self.attended.as_ref().map(|attended| &attended.session)
    }

    /// The counters of that match, or else of the one before.
    pub fn stats(&self) -> &Stats {
        self.session().map_or(&self.last_stats, Session::stats)
    }

    /// How many messages were malformed or against the rules before they reached any session.
    pub fn bad_packets(&self) -> u64 {
        self.company.stats.bad_packets
    }

    /// Whether this peer has founded a lobby or found one.
    pub fn is_open(&self) -> bool {
        self.agenda().is_some()
    }

    /// Whether this peer is the organiser.
    pub fn is_organiser(&self) -> bool {
        self.company.own.organiser() == Some(self.company.me()) && !self.company.own.is_leaving
    }

    /// Whether the organiser has started a match, and not ended it.
    pub fn has_match(&self) -> bool {
        self.fixture().is_some()
    }

    /// What an organiser last gave [`Lobby::set_options`]. It may come from a stranger.
    pub fn options(&self) -> &[u8] {
        self.agenda().map_or(&[], |agenda| &agenda.options)
    }

    /// Whether the seats are locked.
    pub fn is_locked(&self) -> bool {
        self.agenda().is_some_and(|it| it.door.guest_list.is_some())
    }

    /// The names of the only vehicles allowed, unless there are none.
    pub fn allowed_vehicles(&self) -> Vec<String> {
        let vehicles = self.agenda().into_iter().flat_map(|it| &it.door.vehicles);
        vehicles.map(|(name, _)| name.clone()).collect()
    }

    fn agenda(&self) -> Option<&Agenda> {
        self.company.own.agenda.as_deref()
    }

    fn fixture(&self) -> Option<Fixture> {
        self.agenda()?.fixture
    }
}
