//! What only the organiser can do.

use std::sync::Arc;

use super::wire::{Agenda, Fixture, MAX_OPTIONS_BYTES};
use super::{Lobby, MemberId};
use crate::config::{ConfigError, NewMatch};
use crate::game::{BlobHash, Game, Seat};
use crate::session::door::{MAX_ALLOWED_VEHICLES, MAX_REMOVED, Removed};
use crate::session::seats::{PlayerId, clean_name};
use crate::session::{Session, codec};

/// Why a lobby did not do as it was asked.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Denied {
    /// This peer is not the organiser.
    #[error("only the organiser can do that")]
    NotOrganiser,
    /// A match needs a player.
    #[error("nobody has a car, and a match needs at least one player")]
    NobodyDrives,
    /// The match cannot be started as it is.
    #[error(transparent)]
    Match(#[from] ConfigError),
    /// The member has gone, or is the organiser.
    #[error("there is no such player to remove")]
    NoSuchMember,
    /// The options are over their limit.
    #[error("the match's options take more than {MAX_OPTIONS_BYTES} bytes")]
    OptionsTooLong,
    /// The list of vehicles is over its limit.
    #[error("at most {MAX_ALLOWED_VEHICLES} vehicles can be listed")]
    TooManyVehicles,
    /// Chat is over its rate.
    #[error("that is too many lines at once; wait a moment")]
    TooFast,
}

impl<G: Game + Clone> Lobby<G> {
    /// Shows everyone the options of the next match: up to 1 KiB, which only the game reads.
    pub fn set_options(&mut self, options: Vec<u8>) -> Result<(), Denied> {
        if options.len() > MAX_OPTIONS_BYTES {
            return Err(Denied::OptionsTooLong);
        }
        self.amend(|agenda| agenda.options = options)
    }

    /// Ends any match that is running, and starts this one with the members in their seats, which it
    /// should leave free.
    pub fn start(&mut self, new_match: NewMatch<G::State>) -> Result<(), Denied> {
        self.check_role()?;
        match self.line_up() {
            seats if seats.is_empty() => Err(Denied::NobodyDrives),
            seats => self.open(new_match, seats.len(), seats),
        }
    }

    /// Like [`Lobby::start`], but the match waits for this many players, and seats them as they come.
    pub fn start_with(
        &mut self,
        players: usize,
        new_match: NewMatch<G::State>,
    ) -> Result<(), Denied> {
        self.check_role()?;
        self.open(new_match, players, Vec::new())
    }

    /// Takes everyone back to the lobby.
    pub fn end_match(&mut self) -> Result<(), Denied> {
        self.amend(|agenda| agenda.fixture = None)
    }

    /// Sends a member out of the room, and keeps their key out.
    pub fn remove(&mut self, member: MemberId) -> Result<(), Denied> {
        self.check_role()?;
        let links = &self.company.links;
        let peer = links.peers.get(&member.0).ok_or(Denied::NoSuchMember)?;
        let removed = Removed {
            name: self
                .member(member.0)
                .map_or(peer.claim.name.clone(), |it| it.name),
            key: peer.claim.key,
            instance: (peer.claim.key == links.claim.key).then_some(peer.claim.instance),
        };
        self.amend(|agenda| {
            let list = &mut agenda.door.removed;
            list.push(removed);
            list.drain(..list.len().saturating_sub(MAX_REMOVED));
        })
    }

    /// While seats are locked, only those who had one at the time of locking may drive.
    pub fn set_locked(&mut self, is_locked: bool) -> Result<(), Denied> {
        let timeline = self.session().and_then(|it| it.timeline.as_ref());
        let holders = timeline.into_iter().flat_map(|it| &it.epoch().holders);
        let in_lobby = self.line_up().into_iter().map(|(player, _)| player);
        let seated = in_lobby.chain(holders.map(|holder| holder.claim.player()));
        let guest_list = is_locked.then(|| seated.collect());
        self.amend(|agenda| agenda.door.guest_list = guest_list)
    }

    /// Gives new seats only to these vehicles, each a name and its hash; or to any, if there are none.
    pub fn limit_vehicles(&mut self, vehicles: &[(String, BlobHash)]) -> Result<(), Denied> {
        if vehicles.len() > MAX_ALLOWED_VEHICLES {
            return Err(Denied::TooManyVehicles);
        }
        let clean = vehicles.iter().map(|(name, it)| (clean_name(name), *it));
        self.amend(|agenda| agenda.door.vehicles = clean.collect())
    }

    fn open(
        &mut self,
        new_match: NewMatch<G::State>,
        players: usize,
        reserved: Vec<(PlayerId, Seat)>,
    ) -> Result<(), Denied> {
        let config = self.next_config(players);
        let id = codec::short_hash(&("fixture", config.entropy));
        self.prepared = Some((id, Session::new(self.game.clone(), config, new_match)?));
        self.amend(|agenda| {
            let players = players as u8;
            agenda.fixture = Some(Fixture { id, players });
            agenda.door.reserved = reserved;
        })
    }

    fn check_role(&self) -> Result<(), Denied> {
        (self.is_organiser().then_some(())).ok_or(Denied::NotOrganiser)
    }

    pub(super) fn amend(&mut self, change: impl FnOnce(&mut Agenda)) -> Result<(), Denied> {
        self.check_role()?;
        if let Some(agenda) = self.company.own.agenda.as_mut().map(Arc::make_mut) {
            change(agenda);
            agenda.revision = agenda.revision.saturating_add(1);
        }
        Ok(())
    }
}
