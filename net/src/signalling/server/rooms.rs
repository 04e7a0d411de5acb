//! Who is in which room. Every change happens under one lock, so two peers who enter at the same
//! moment always learn of each other.

use std::collections::{BTreeMap, HashMap};

use axum::extract::ws::Message;
use matchbox_signaling::common_logic::SignalingChannel;

use super::{Limits, ServerConfig};
use crate::signalling::address::is_room_name;
use crate::signalling::protocol::{PeerId, Signal, ToClient, to_json};
use crate::signalling::{Password, Refusal, Ticket};

/// The way to one connection.
#[derive(Clone)]
pub(super) struct Outbox(pub SignalingChannel);

impl Outbox {
    pub(super) fn send(&self, message: &ToClient) {
        let _gone_already = self.0.send(Ok(Message::text(to_json(message))));
    }

    pub(super) fn close(&self) {
        let _gone_already = self.0.send(Ok(Message::Close(None)));
    }
}

struct Room {
    password: Option<Password>,
    members: BTreeMap<PeerId, Outbox>,
}

impl Room {
    fn announce(&self, news: &ToClient) {
        self.members.values().for_each(|member| member.send(news));
    }
}

pub(super) struct Rooms {
    config: ServerConfig,
    rooms: HashMap<String, Room>,
}

impl Rooms {
    pub(super) fn new(config: ServerConfig) -> Self {
        let rooms = HashMap::new();
        Self { config, rooms }
    }

    /// Lets `peer` in, in place of any older connection of its own.
    pub(super) fn enter(
        &mut self,
        name: &str,
        peer: PeerId,
        password: Option<Password>,
        outbox: Outbox,
    ) -> Result<(), Refusal> {
        self.check_entry(name, peer, password.as_ref())?;
        let room = self.rooms.entry(name.to_owned()).or_insert(Room {
            password,
            members: BTreeMap::new(),
        });
        if let Some(older) = room.members.remove(&peer) {
            older.close();
        }
        outbox.send(&ToClient::Welcome {
            others: room.members.keys().copied().collect(),
            ice: self.config.ice.clone(),
        });
        room.announce(&ToClient::Joined(peer));
        room.members.insert(peer, outbox);
        Ok(())
    }

    fn check_entry(
        &self,
        name: &str,
        peer: PeerId,
        given: Option<&Password>,
    ) -> Result<(), Refusal> {
        let Limits {
            rooms,
            peers_per_room,
        } = self.config.limits;
        if !is_room_name(name) {
            return Err(Refusal::RoomName);
        }
        if let Some(wanted) = &self.config.password {
            check_password(Some(wanted), given)?;
        }
        let Some(room) = self.rooms.get(name) else {
            let host = self.config.host.as_ref().map(Ticket::peer);
            if host.is_some_and(|host| host != peer) {
                let is_early = self.rooms.is_empty();
                return Err(if is_early {
                    Refusal::NotOpenYet
                } else {
                    Refusal::NoSuchRoom
                });
            }
            let has_space = self.rooms.len() < rooms;
            return has_space.then_some(()).ok_or(Refusal::ServerFull(rooms));
        };
        check_password(room.password.as_ref(), given)?;
        let has_space = room.members.len() < peers_per_room || room.members.contains_key(&peer);
        has_space
            .then_some(())
            .ok_or(Refusal::RoomFull(peers_per_room))
    }

    /// Removes `peer`, unless it has since come back on another connection.
    pub(super) fn leave(&mut self, name: &str, peer: PeerId, outbox: &Outbox) {
        let Some(room) = self.rooms.get_mut(name) else {
            return;
        };
        if (room.members.get(&peer)).is_some_and(|newest| newest.0.same_channel(&outbox.0)) {
            room.members.remove(&peer);
            room.announce(&ToClient::Left(peer));
        }
        if room.members.is_empty() {
            self.rooms.remove(name);
        }
    }

    /// Passes a signal on within one room. Its receiver may just have left, which is no fault.
    pub(super) fn relay(&self, name: &str, from: PeerId, to: PeerId, signal: Signal) {
        if let Some(receiver) = self.rooms.get(name).and_then(|room| room.members.get(&to)) {
            receiver.send(&ToClient::Relay { from, signal });
        }
    }
}

fn check_password(wanted: Option<&Password>, given: Option<&Password>) -> Result<(), Refusal> {
    match (wanted, given) {
        _ if wanted == given => Ok(()),
        (Some(_), Some(_)) => Err(Refusal::WrongPassword),
        (Some(_), None) => Err(Refusal::PasswordNeeded),
        (None, _) => Err(Refusal::NoPassword),
    }
}

#[cfg(test)]
mod tests {
    use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};

    use super::*;

    struct Client {
        outbox: Outbox,
        inbox: UnboundedReceiver<Result<Message, axum::Error>>,
    }

    impl Client {
        fn heard(&mut self) -> Vec<ToClient> {
            std::iter::from_fn(|| self.inbox.try_recv().ok())
                .filter_map(|message| serde_json::from_slice(&message.unwrap().into_data()).ok())
                .collect()
        }
    }

    fn enter(rooms: &mut Rooms, name: &str, peer: u64, password: &str) -> Result<Client, Refusal> {
        let (sender, inbox) = unbounded_channel();
        let outbox = Outbox(sender);
        let password = (!password.is_empty()).then(|| Password::new(password));
        rooms.enter(name, PeerId(peer), password, outbox.clone())?;
        Ok(Client { outbox, inbox })
    }

    fn welcome(others: &[u64]) -> ToClient {
        ToClient::Welcome {
            others: others.iter().copied().map(PeerId).collect(),
            ice: Default::default(),
        }
    }

    #[test]
    fn members_hear_of_their_own_room_only() {
        let mut rooms = Rooms::new(ServerConfig::default());
        let mut first = enter(&mut rooms, "a", 1, "").unwrap();
        let mut second = enter(&mut rooms, "a", 2, "").unwrap();
        let mut stranger = enter(&mut rooms, "b", 3, "").unwrap();
        rooms.relay("b", PeerId(3), PeerId(1), Signal::CallMe);
        rooms.leave("a", PeerId(2), &second.outbox);
        let (joined, left) = (ToClient::Joined(PeerId(2)), ToClient::Left(PeerId(2)));
        assert_eq!(first.heard(), [welcome(&[]), joined, left]);
        assert_eq!(second.heard(), [welcome(&[1])]);
        assert_eq!(stranger.heard(), [welcome(&[])]);
    }

    #[test]
    fn a_peer_that_reconnects_keeps_its_place_when_its_old_connection_ends() {
        let mut config = ServerConfig::default();
        config.limits.peers_per_room = 2;
        let mut rooms = Rooms::new(config);
        let mut watcher = enter(&mut rooms, "a", 1, "").unwrap();
        let old = enter(&mut rooms, "a", 2, "").unwrap();
        let mut new = enter(&mut rooms, "a", 2, "").unwrap();
        rooms.leave("a", PeerId(2), &old.outbox);
        assert_eq!(new.heard(), [welcome(&[1])]);
        assert!(!watcher.heard().contains(&ToClient::Left(PeerId(2))));
        let refusal = enter(&mut rooms, "a", 3, "").err();
        assert_eq!(refusal, Some(Refusal::RoomFull(2)));
    }

    #[test]
    fn an_empty_room_frees_its_place_and_its_password() {
        let mut config = ServerConfig::default();
        config.limits.rooms = 1;
        let mut rooms = Rooms::new(config);
        let owner = enter(&mut rooms, "a", 1, "secret").unwrap();
        let mut refusal = |name, password| enter(&mut rooms, name, 2, password).err();
        assert_eq!(refusal("b", ""), Some(Refusal::ServerFull(1)));
        assert_eq!(refusal("a", ""), Some(Refusal::PasswordNeeded));
        assert_eq!(refusal("a", "guess"), Some(Refusal::WrongPassword));
        rooms.leave("a", PeerId(1), &owner.outbox);
        assert!(enter(&mut rooms, "a", 2, "").is_ok());
        let refusal = enter(&mut rooms, "a", 1, "secret").err();
        assert_eq!(refusal, Some(Refusal::NoPassword));
    }

    #[test]
    fn only_the_host_opens_a_room() {
        let ticket = Ticket::random();
        let host = ticket.peer().0;
        let mut rooms = Rooms::new(ServerConfig {
            host: Some(ticket),
            ..ServerConfig::default()
        });
        let refusal = enter(&mut rooms, "a", 1, "").err();
        assert_eq!(refusal, Some(Refusal::NotOpenYet));
        assert!(enter(&mut rooms, "a", host, "").is_ok());
        assert!(enter(&mut rooms, "a", 1, "").is_ok());
        let refusal = enter(&mut rooms, "typo", 2, "").err();
        assert_eq!(refusal, Some(Refusal::NoSuchRoom));
    }
}
