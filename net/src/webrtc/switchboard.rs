//! Follows the room, and keeps a task running for each other peer in it.

use std::collections::BTreeMap;
use std::sync::Arc;

use tokio::sync::mpsc;

use super::inbox::{Entered, Inbox};
use super::neighbour::{Neighbour, Word};
use crate::signalling::client::{Entry, News, stay_in_room};
use crate::signalling::protocol::{PeerId, Signal};
use crate::signalling::{IceServers, Limits};

/// A full room, and as many again whose links have yet to time out.
const MAX_NEIGHBOURS: usize = 2 * Limits::MAX_PEERS_PER_ROOM;
/// The length of each queue between tasks. A handshake that overflows one is tried again.
const QUEUE: usize = 512;

struct Switchboard {
    me: PeerId,
    ice: IceServers,
    signals: mpsc::Sender<(PeerId, Signal)>,
    inbox: Arc<Inbox>,
    neighbours: BTreeMap<PeerId, mpsc::Sender<Word>>,
}

pub(super) async fn run(entry: Entry, own_ice: IceServers, inbox: Arc<Inbox>) {
    let (signals, outgoing) = mpsc::channel(QUEUE);
    let (incoming, mut news) = mpsc::channel(QUEUE);
    let mut board = Switchboard {
        me: entry.ticket.peer(),
        ice: own_ice.clone(),
        signals,
        inbox,
        neighbours: BTreeMap::new(),
    };
    tokio::spawn(stay_in_room(entry, outgoing, incoming));
    while let Some(news) = news.recv().await {
        match news {
            News::Entered { others, ice } => {
                board.ice = own_ice.or(ice);
                others.iter().for_each(|&peer| board.greet(peer));
                let entered = if others.is_empty() {
                    Entered::First
                } else {
                    Entered::AfterOthers
                };
                board.inbox.set_signalling(Ok(entered));
            }
            News::Joined(peer) => board.greet(peer),
            News::Left(peer) => board.see_off(peer),
            News::Signal(peer, signal) => board.tell(peer, Word::Signal(signal)),
            News::Away(trouble) => {
                board.inbox.set_signalling(Err(trouble));
                (board.neighbours.keys()).for_each(|&peer| board.see_off(peer));
            }
        }
    }
}

impl Switchboard {
    fn greet(&mut self, peer: PeerId) {
        self.neighbours.retain(|_, task| !task.is_closed());
        if !self.neighbours.contains_key(&peer) {
            if self.neighbours.len() == MAX_NEIGHBOURS {
                return;
            }
            let (sender, words) = mpsc::channel(QUEUE);
            let (signals, inbox) = (self.signals.clone(), Arc::clone(&self.inbox));
            tokio::spawn(Neighbour::new(peer, self.me < peer, signals, inbox).run(words));
            self.neighbours.insert(peer, sender);
        }
        self.inbox.amend(peer, |standing| standing.in_room = true);
        self.tell(peer, Word::InRoom(self.ice.clone()));
    }

    fn see_off(&self, peer: PeerId) {
        self.inbox.amend(peer, |standing| standing.in_room = false);
        self.tell(peer, Word::OutOfRoom);
    }

    fn tell(&self, peer: PeerId, word: Word) {
        if let Some(task) = self.neighbours.get(&peer) {
            let _ended_or_flooded = task.try_send(word);
        }
    }
}
