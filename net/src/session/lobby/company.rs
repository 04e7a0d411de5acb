//! The others in the room: our links to them, and what each last said of itself.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use super::chat::Allowance;
use super::lanes::Lane;
use super::wire::{Agenda, Message, Presence};
use crate::output::Notice;
use crate::session::links::{Dropped, Incoming, Links};
use crate::session::peer::Peer;
use crate::session::seats::PeerId;
use crate::status::Stats;
use crate::transport::LinkEvent;

pub(super) struct Company {
    /// Time as the lobby has lived it: a pause of its own loop does not count.
    pub now: Duration,
    pub links: Links,
    pub guests: BTreeMap<PeerId, Guest>,
    pub own: Presence,
    /// We entered with the spectators' password.
    pub watch_only: bool,
    /// Our presence as the others know it, and how often it has changed.
    pub announced: (Presence, u64),
    /// What the session has yet to be told of its lanes.
    pub lane_events: VecDeque<LinkEvent>,
    pub lanes_opened: u64,
    pub heard: Vec<Heard>,
    pub stats: Stats,
}

/// A peer that has proved its key. All of this ends with its link.
#[derive(Default)]
pub(super) struct Guest {
    pub presence: Option<Presence>,
    /// The number of the presence that it last got from us.
    pub told: Option<u64>,
    pub lane: Option<Lane>,
    /// When we learned that the organiser has removed it.
    pub removed_at: Option<Duration>,
    chat: Allowance,
}

pub(super) enum Heard {
    Chat(PeerId, String),
    Notice(Notice),
}

/// Another member, who is heard, and is neither leaving nor removed.
#[derive(Clone, Copy)]
pub(super) struct Other<'a> {
    pub id: PeerId,
    pub peer: &'a Peer,
    pub presence: &'a Presence,
}

impl<'a> Other<'a> {
    pub(super) fn leads(self) -> bool {
        self.presence.organiser() == Some(self.id)
    }

    pub(super) fn agenda(self) -> Option<&'a Arc<Agenda>> {
        self.presence.agenda.as_ref()
    }
}

impl Company {
    pub(super) fn new(links: Links, own: Presence) -> Self {
        Self {
            now: Duration::ZERO,
            links,
            guests: BTreeMap::new(),
            announced: (own.clone(), 0),
            own,
            watch_only: false,
            lane_events: VecDeque::new(),
            lanes_opened: 0,
            heard: Vec::new(),
            stats: Stats::default(),
        }
    }

    pub(super) fn me(&self) -> PeerId {
        self.links.me
    }

    pub(super) fn other(&self, id: PeerId) -> Option<Other<'_>> {
        let (peer, guest) = (self.links.peers.get(&id)?, self.guests.get(&id)?);
        let presence = guest.presence.as_ref()?;
        (peer.is_live(self.now) && !presence.is_leaving && guest.removed_at.is_none())
            .then_some(Other { id, peer, presence })
    }

    pub(super) fn others(&self) -> impl Iterator<Item = Other<'_>> + Clone {
        self.guests.keys().filter_map(|&id| self.other(id))
    }

    pub(super) fn is_leaving(&self, id: PeerId) -> bool {
        let presence = self.guests.get(&id).and_then(|it| it.presence.as_ref());
        presence.is_some_and(|presence| presence.is_leaving)
    }

    /// Takes in an event that is the lobby's own.
    pub(super) fn receive(&mut self, event: LinkEvent) -> Result<(), Dropped> {
        let has_lobby = self.own.agenda.is_some();
        match self.links.receive(event, has_lobby, self.now)? {
            None => {}
            Some(Incoming::Reset(id)) => self.forget(id),
            Some(Incoming::OtherVersion(hello)) => {
                let notice = hello.refusal(self.links.version, has_lobby);
                self.heard.extend(notice.map(Heard::Notice));
            }
            Some(Incoming::Message(from, Message::Presence(mut presence))) => {
                presence.profile.is_spectating |= self.links.may_only_watch(from);
                self.guests.entry(from).or_default().presence = Some(presence);
                // Its session's hello may be the very next message.
                self.mind_lane(from);
            }
            Some(Incoming::Message(from, Message::Chat(text))) => {
                if !self.guests.entry(from).or_default().chat.may_hear(self.now) {
                    return Err(Dropped::Bad);
                }
                self.heard.push(Heard::Chat(from, text));
            }
            Some(Incoming::Pulse(..)) => return Err(Dropped::Bad),
        }
        Ok(())
    }

    pub(super) fn forget(&mut self, id: PeerId) {
        let lane = self.guests.remove(&id).and_then(|guest| guest.lane);
        (self.lane_events).extend(lane.map(|lane| LinkEvent::Down(lane.id)));
    }

    /// Leaves out whoever was removed.
    pub(super) fn tell_all(&mut self, message: &Message) {
        for (&id, _) in self.guests.iter().filter(|it| it.1.removed_at.is_none()) {
            self.links.send(id, message);
        }
    }

    /// Marks each guest whom the agenda has removed.
    pub(super) fn note_removals(&mut self) {
        for (&id, peer) in &self.links.peers {
            let agenda = self.own.agenda.as_ref();
            let is_removed = agenda.is_some_and(|it| it.door.has_removed(&peer.claim));
            let guest = self.guests.entry(id).or_default();
            guest.removed_at = is_removed.then(|| guest.removed_at.unwrap_or(self.now));
        }
    }

    /// Tells our presence to each guest that lacks it, and opens or closes lanes to suit.
    pub(super) fn announce(&mut self) {
        if self.own != self.announced.0 {
            self.announced = (self.own.clone(), self.announced.1 + 1);
        }
        for id in Vec::from_iter(self.links.peers.keys().copied()) {
            let told = &mut self.guests.entry(id).or_default().told;
            if told.replace(self.announced.1) != Some(self.announced.1) {
                self.links.send(id, &Message::Presence(self.own.clone()));
            }
            self.mind_lane(id);
        }
    }
}
