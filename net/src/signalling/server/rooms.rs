//! Who is in which room. Every change happens under one lock, so two peers who enter at the same
//! moment always learn of each other.

use std::collections::BTreeMap;
use std::net::IpAddr;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

use axum::extract::ws::Message;

use super::outbox::Outbox;
use super::{Limits, ServerConfig};
use crate::signalling::address::is_room_name;
use crate::signalling::protocol::{Home, Member, PeerId, Signal, ToClient, Welcome, to_json};
use crate::signalling::secrets::Lock;
use crate::signalling::{IceServers, Password, Refusal, RelayRate, Ticket, is_public, relay};

#[derive(Clone)]
pub(super) struct SharedRooms(Arc<Mutex<Rooms>>);

impl SharedRooms {
    pub(super) fn new(config: ServerConfig) -> Self {
        Self(Arc::new(Mutex::new(Rooms::new(config))))
    }

    pub(super) fn lock(&self) -> MutexGuard<'_, Rooms> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A client that asks to enter.
pub(super) struct Applicant {
    pub peer: PeerId,
    pub caller: IpAddr,
    /// That of the password which it has proved that it holds.
    pub lock: Option<Lock>,
    /// For the room, should this client open it.
    pub spectator_lock: Option<Lock>,
    pub may_open: bool,
}

#[derive(Clone, Copy)]
struct Locks {
    players: Option<Lock>,
    spectators: Option<Lock>,
}

impl Locks {
    /// Returns whether the applicant may only watch.
    fn check(self, given: Option<Lock>) -> Result<bool, Refusal> {
        match (self.players, given) {
            _ if given == self.players => Ok(false),
            (_, Some(_)) if given == self.spectators => Ok(true),
            (Some(_), Some(_)) => Err(Refusal::WrongPassword),
            (Some(_), None) => Err(Refusal::PasswordNeeded),
            (None, _) => Err(Refusal::NoPassword),
        }
    }
}

struct Room {
    locks: Locks,
    members: BTreeMap<PeerId, (Member, Outbox)>,
}

impl Room {
    fn announce(&self, news: &ToClient) {
        (self.members.values()).for_each(|(_, outbox)| outbox.send(news));
    }
}

pub(super) struct Rooms {
    config: ServerConfig,
    /// Those of every room, if the server has a password.
    locks: Option<Locks>,
    rooms: BTreeMap<String, Room>,
}

impl Rooms {
    pub(super) fn new(config: ServerConfig) -> Self {
        let locks = config.password.as_ref().map(|password| Locks {
            players: Some(password.lock()),
            spectators: config.spectator_password.as_ref().map(Password::lock),
        });
        Self {
            config,
            locks,
            rooms: BTreeMap::new(),
        }
    }

    /// Lets a client in, in place of any older connection of its own.
    pub(super) fn enter(
        &mut self,
        name: &str,
        applicant: &Applicant,
        outbox: Outbox,
    ) -> Result<(), Refusal> {
        if !is_room_name(name) {
            return Err(Refusal::RoomName);
        }
        let existing = self.rooms.get(name).map(|room| room.locks);
        let locks = existing.or(self.locks).unwrap_or(Locks {
            players: applicant.lock,
            spectators: applicant.lock.and(applicant.spectator_lock),
        });
        let watch_only = (locks.check(applicant.lock)).map_err(|refusal| self.reword(refusal))?;
        self.check_space(name, applicant.peer, applicant.may_open && !watch_only)?;
        let member = Member {
            id: applicant.peer,
            watch_only,
            home: self.home_of(applicant.caller),
        };
        let (ice, relay) = (self.ice_for(member.id), self.relay_rate());
        let room = self.rooms.entry(name.to_owned()).or_insert(Room {
            locks,
            members: BTreeMap::new(),
        });
        if let Some((_, older)) = room.members.remove(&member.id) {
            older.close();
        }
        outbox.send(&ToClient::Welcome(Welcome {
            others: room.members.values().map(|&(other, _)| other).collect(),
            ice,
            relay,
            watch_only,
            spectator_lock: locks.spectators,
        }));
        room.announce(&ToClient::Joined(member));
        room.members.insert(member.id, (member, outbox));
        Ok(())
    }

    /// Those who were sent an invite know of no password.
    fn reword(&self, refusal: Refusal) -> Refusal {
        let is_by_invite = (self.config.password.as_ref()).is_some_and(|it| it.is_from_invite);
        match refusal {
            Refusal::PasswordNeeded if is_by_invite => Refusal::InviteNeeded,
            Refusal::WrongPassword if is_by_invite => Refusal::WrongInvite,
            other => other,
        }
    }

    fn check_space(&self, name: &str, peer: PeerId, may_open: bool) -> Result<(), Refusal> {
        let Limits {
            rooms,
            peers_per_room,
            ..
        } = self.config.limits;
        if let Some(room) = self.rooms.get(name) {
            let has_space = room.members.len() < peers_per_room || room.members.contains_key(&peer);
            return (has_space.then_some(())).ok_or(Refusal::RoomFull(peers_per_room));
        }
        match self.config.host.as_ref().map(Ticket::peer) {
            Some(host) if host != peer && self.rooms.is_empty() => Err(Refusal::NotOpenYet),
            Some(host) if host != peer => Err(Refusal::NoSuchRoom),
            _ if !may_open => Err(Refusal::NotOpenYet),
            _ if self.rooms.len() >= rooms => Err(Refusal::ServerFull(rooms)),
            _ => Ok(()),
        }
    }

    /// A server for many rooms may be behind a proxy, whose address is nobody's home.
    fn home_of(&self, caller: IpAddr) -> Home {
        match caller.to_canonical() {
            _ if self.config.host.is_none() => Home::Unknown,
            IpAddr::V4(address) if is_public(address) => Home::At(address),
            IpAddr::V6(address) if !address.is_loopback() => Home::Unknown,
            _ => Home::BesideServer,
        }
    }

    pub(super) fn ice_for(&self, peer: PeerId) -> IceServers {
        let issuer = self.config.turn_issuer.as_ref();
        let login = issuer.map(|issuer| issuer.login(peer, SystemTime::now()));
        IceServers::new(Vec::new(), login).or(self.config.ice.clone())
    }

    pub(super) fn relay_rate(&self) -> Option<RelayRate> {
        self.config.limits.relay
    }

    /// How many rooms there are, and how many peers in them all.
    pub(super) fn census(&self) -> (usize, usize) {
        let peers = self.rooms.values().map(|room| room.members.len());
        (self.rooms.len(), peers.sum())
    }

    /// Removes `peer`, unless it has since come back on another connection.
    pub(super) fn leave(&mut self, name: &str, peer: PeerId, outbox: &Outbox) {
        let Some(room) = self.rooms.get_mut(name) else {
            return;
        };
        if (room.members.get(&peer)).is_some_and(|(_, newest)| newest.is_same(outbox)) {
            room.members.remove(&peer);
            room.announce(&ToClient::Left(peer));
        }
        if room.members.is_empty() {
            self.rooms.remove(name);
        }
    }

    /// A receiver may just have left, which is no fault.
    fn outbox(&mut self, name: &str, peer: PeerId) -> Option<&mut Outbox> {
        Some(&mut self.rooms.get_mut(name)?.members.get_mut(&peer)?.1)
    }

    pub(super) fn pass_signal(&mut self, name: &str, from: PeerId, to: PeerId, signal: Signal) {
        if let Some(receiver) = self.outbox(name, to) {
            let text = to_json(&ToClient::Signal { from, signal });
            receiver.pass_on(from, text.len(), Message::text(text));
        }
    }

    pub(super) fn pass_frame(&mut self, name: &str, from: PeerId, to: PeerId, bytes: &[u8]) {
        if let Some(receiver) = self.outbox(name, to) {
            receiver.pass_on(from, bytes.len(), Message::binary(relay::join(from, bytes)));
        }
    }
}

#[cfg(test)]
mod tests;
