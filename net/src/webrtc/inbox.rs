//! What the transport's thread has for the session's.

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::RoomStatus;
use super::link::LinkFault;
use super::outlet::Outlet;
use crate::signalling::client::Trouble;
use crate::signalling::protocol::PeerId;
use crate::{Channel, LinkFacts, LinkId, MAX_MESSAGE_BYTES, Route};

/// The most messages of one link that wait to be polled: over ten seconds of a match.
const MAX_WAITING_MESSAGES: usize = 1024;

#[derive(Debug)]
pub(super) enum Arrival {
    Up(LinkId, Outlet, LinkFacts),
    Rerouted(LinkId, Route),
    Message(LinkId, Channel, Vec<u8>),
    Down(LinkId),
}

#[derive(Debug)]
pub(super) struct Entered {
    pub came_first: bool,
    pub watch_only: bool,
}

/// How things stand with one other peer.
#[derive(Clone, Debug, Default)]
pub(super) struct Standing {
    pub in_room: bool,
    pub linked: bool,
    /// Why the last handshake failed.
    pub fault: Option<LinkFault>,
}

#[derive(Debug, Default)]
pub(super) struct Inbox(Mutex<Contents>);

#[derive(Debug, Default)]
struct Contents {
    arrivals: VecDeque<Arrival>,
    waiting: BTreeMap<LinkId, usize>,
    links_opened: u64,
    /// `None` until the first try to enter the room has ended.
    signalling: Option<Result<Entered, Trouble>>,
    peers: BTreeMap<PeerId, Standing>,
}

impl Inbox {
    fn lock(&self) -> MutexGuard<'_, Contents> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn link_up(&self, outlet: Outlet, facts: LinkFacts) -> LinkId {
        let mut contents = self.lock();
        contents.links_opened += 1;
        let link = LinkId(contents.links_opened);
        contents.waiting.insert(link, 0);
        contents
            .arrivals
            .push_back(Arrival::Up(link, outlet, facts));
        link
    }

    pub(super) fn link_rerouted(&self, link: LinkId, route: Route) {
        self.lock()
            .arrivals
            .push_back(Arrival::Rerouted(link, route));
    }

    /// Returns whether the message was kept.
    pub(super) fn deliver(&self, link: LinkId, channel: Channel, bytes: &[u8]) -> bool {
        let contents = &mut *self.lock();
        let waiting = contents.waiting.entry(link).or_default();
        if *waiting == MAX_WAITING_MESSAGES {
            return false;
        }
        *waiting += 1;
        // One byte too many is enough for the session to count a message as oversized.
        let kept = bytes[..bytes.len().min(MAX_MESSAGE_BYTES + 1)].to_vec();
        (contents.arrivals).push_back(Arrival::Message(link, channel, kept));
        true
    }

    pub(super) fn link_down(&self, link: LinkId) {
        let mut contents = self.lock();
        contents.waiting.remove(&link);
        contents.arrivals.push_back(Arrival::Down(link));
    }

    pub(super) fn pop(&self) -> Option<Arrival> {
        let mut contents = self.lock();
        let arrival = contents.arrivals.pop_front()?;
        if let Arrival::Message(link, ..) = &arrival
            && let Some(waiting) = contents.waiting.get_mut(link)
        {
            *waiting -= 1;
        }
        Some(arrival)
    }

    pub(super) fn set_signalling(&self, signalling: Result<Entered, Trouble>) {
        self.lock().signalling = Some(signalling);
    }

    pub(super) fn has_signalling(&self) -> bool {
        matches!(self.lock().signalling, Some(Ok(_)))
    }

    /// Changes a peer's standing, and forgets a peer who is neither in the room nor linked.
    pub(super) fn amend(&self, peer: PeerId, change: impl FnOnce(&mut Standing)) {
        let peers = &mut self.lock().peers;
        change(peers.entry(peer).or_default());
        peers.retain(|_, standing| standing.in_room || standing.linked);
    }

    pub(super) fn room_status(&self) -> RoomStatus {
        let contents = self.lock();
        let in_room = || contents.peers.values().filter(|peer| peer.in_room);
        match &contents.signalling {
            None => RoomStatus::Entering,
            Some(Ok(entered)) => RoomStatus::Inside {
                came_first: entered.came_first,
                watch_only: entered.watch_only,
                others: in_room().count(),
                linked: in_room().filter(|peer| peer.linked).count(),
                link_trouble: in_room().find_map(|peer| Some(peer.fault.as_ref()?.to_string())),
            },
            Some(Err(trouble)) => RoomStatus::Outside {
                reason: trouble.to_string(),
                refused: trouble.is_lasting(),
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flooding_link_fills_only_its_own_share() {
        let inbox = Inbox::default();
        let (flooder, other) = (LinkId(1), LinkId(2));
        let flood = vec![0; 4 * MAX_MESSAGE_BYTES];
        let kept = (0..2 * MAX_WAITING_MESSAGES)
            .filter(|_| inbox.deliver(flooder, Channel::Unreliable, &flood))
            .count();
        assert_eq!(kept, MAX_WAITING_MESSAGES);
        assert!(inbox.deliver(other, Channel::Reliable, b"hello"));
        let Some(Arrival::Message(_, _, first)) = inbox.pop() else {
            panic!("a message is waiting");
        };
        assert_eq!(first.len(), MAX_MESSAGE_BYTES + 1);
        assert!(inbox.deliver(flooder, Channel::Unreliable, b"room again"));
    }
}
