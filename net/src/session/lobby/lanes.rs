//! Shares each link between the lobby and one match after another.
//!
//! A session sees lanes in place of links. One is open while both of its ends attend the same match.
//! Every packet ends with the marks of the two sessions that it is between, so one from an earlier
//! match fits no lane, however late it comes. The marks go at the end so that a hello stays a hello.

use std::time::Duration;

use super::company::Company;
use crate::session::LINGER;
use crate::session::links::Dropped;
use crate::session::receive::MAX_EVENTS_PER_UPDATE;
use crate::session::seats::PeerId;
use crate::transport::{Channel, LinkEvent, LinkId, MAX_MESSAGE_BYTES, Transport};

pub(in crate::session) const TRAILER_BYTES: usize = 1;

/// Marks count from 1 to this, and then begin again.
pub(super) const MAX_MARK: u8 = 15;

/// The sender's mark and the receiver's, in half a byte each.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Trailer(u8);

impl Trailer {
    const LOBBY: Self = Self(0);

    fn between(sender: u8, receiver: u8) -> Self {
        Self(sender << 4 | receiver)
    }

    fn reversed(self) -> Self {
        Self(self.0.rotate_left(4))
    }

    fn after(self, message: &[u8]) -> Vec<u8> {
        [message, &[self.0]].concat()
    }
}

/// A removed peer has this long to leave politely, which stalls nobody.
const TIME_TO_GO: Duration = LINGER.saturating_add(Duration::from_secs(1));

#[derive(Clone, Copy, Debug)]
pub(super) struct Lane {
    /// What the session knows it by.
    pub id: LinkId,
    link: LinkId,
    outbound: Trailer,
}

impl Company {
    /// The trailer of our session's packets for this guest, if there should be any.
    fn outbound(&self, id: PeerId) -> Option<Trailer> {
        let guest = self.guests.get(&id)?;
        let ours = self.announced.0.attendance?;
        let theirs = guest.presence.as_ref()?.attendance?;
        let is_shut_out = (guest.removed_at)
            .is_some_and(|since| guest.lane.is_none() || self.now >= since + TIME_TO_GO);
        (ours.fixture == theirs.fixture && guest.told == Some(self.announced.1) && !is_shut_out)
            .then_some(Trailer::between(ours.mark, theirs.mark))
    }

    pub(super) fn mind_lane(&mut self, id: PeerId) {
        let (outbound, facts) = (self.outbound(id), self.links.facts(id));
        let (Some(guest), Some(peer)) = (self.guests.get_mut(&id), self.links.peers.get(&id))
        else {
            return;
        };
        if let Some(old) = guest.lane.take_if(|lane| Some(lane.outbound) != outbound) {
            self.lane_events.push_back(LinkEvent::Down(old.id));
        }
        if let (None, Some(outbound), Some(facts)) = (guest.lane, outbound, facts) {
            self.lanes_opened += 1;
            let (id, link) = (LinkId(self.lanes_opened), peer.link);
            guest.lane = Some(Lane { id, link, outbound });
            self.lane_events.push_back(LinkEvent::Up(id, facts));
        }
    }

    fn lanes(&self) -> impl Iterator<Item = (PeerId, Lane)> {
        (self.guests.iter()).filter_map(|(&id, guest)| Some((id, guest.lane?)))
    }

    /// Passes an event to the lobby, or queues it for the session.
    fn sort(&mut self, event: LinkEvent) -> Result<(), Dropped> {
        let LinkEvent::Message(link, channel, mut bytes) = event else {
            return self.receive(event);
        };
        let trailer = bytes.pop().filter(|_| bytes.len() < MAX_MESSAGE_BYTES);
        let trailer = Trailer(trailer.ok_or(Dropped::Bad)?);
        if trailer == Trailer::LOBBY {
            return self.receive(LinkEvent::Message(link, channel, bytes));
        }
        let fits = |(_, lane): &(_, Lane)| lane.link == link && lane.outbound == trailer.reversed();
        let (id, lane) = self.lanes().find(fits).ok_or(Dropped::Stale)?;
        let peer = self.links.peer_mut(id)?;
        peer.heard_at = self.now;
        // Keepalives rest while a lane is open, for longer than a stamp can tell.
        peer.forget_stamp();
        (self.lane_events).push_back(LinkEvent::Message(lane.id, channel, bytes));
        Ok(())
    }

    /// Sends what the lobby has to send.
    pub(super) fn flush(&mut self, transport: &mut dyn Transport) {
        self.links.send_keepalives(0, self.now);
        let busy = self.lanes().map(|(_, lane)| lane.link).collect();
        (self.links).flush(&mut LobbyOutlet { transport, busy }, &mut self.stats);
    }
}

/// The transport as a session sees it. Polling it also takes in what is for the lobby.
pub(super) struct Lanes<'a> {
    company: &'a mut Company,
    transport: &'a mut dyn Transport,
    /// How many more events that are not for the session to take in this update.
    budget: usize,
}

impl<'a> Lanes<'a> {
    pub(super) fn new(company: &'a mut Company, transport: &'a mut dyn Transport) -> Self {
        Self {
            company,
            transport,
            budget: MAX_EVENTS_PER_UPDATE,
        }
    }

    fn lane(&self, id: LinkId) -> Option<Lane> {
        let mut lanes = self.company.lanes().map(|(_, lane)| lane);
        lanes.find(|lane| lane.id == id)
    }
}

impl Transport for Lanes<'_> {
    fn poll(&mut self) -> Option<LinkEvent> {
        while self.company.lane_events.is_empty() && self.budget > 0 {
            match self.company.sort(self.transport.poll()?) {
                Ok(()) => {}
                Err(Dropped::Bad) => self.company.stats.bad_packets += 1,
                Err(Dropped::Stale) => self.company.stats.stale_packets += 1,
            }
            self.budget -= usize::from(self.company.lane_events.is_empty());
        }
        self.company.lane_events.pop_front()
    }

    fn send(&mut self, lane: LinkId, channel: Channel, message: &[u8]) {
        if let Some(lane) = self.lane(lane) {
            (self.transport).send(lane.link, channel, &lane.outbound.after(message));
        }
    }

    /// A session closes a link to have it rebuilt, so the whole link goes.
    fn close(&mut self, lane: LinkId) {
        if let Some(lane) = self.lane(lane) {
            self.transport.close(lane.link);
            _ = self.company.receive(LinkEvent::Down(lane.link));
        }
    }
}

/// The transport as the lobby's own links send to it.
struct LobbyOutlet<'a> {
    transport: &'a mut dyn Transport,
    /// Links with a lane, whose traffic makes keepalives a waste.
    busy: Vec<LinkId>,
}

impl Transport for LobbyOutlet<'_> {
    fn poll(&mut self) -> Option<LinkEvent> {
        None
    }

    fn send(&mut self, link: LinkId, channel: Channel, message: &[u8]) {
        if channel == Channel::Reliable || !self.busy.contains(&link) {
            (self.transport).send(link, channel, &Trailer::LOBBY.after(message));
        }
    }

    fn close(&mut self, link: LinkId) {
        self.transport.close(link);
    }
}
