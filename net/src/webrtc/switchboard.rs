//! Follows the room, and keeps a task running for each other peer in it.

use std::collections::BTreeMap;
use std::net::Ipv4Addr;
use std::sync::Arc;
use std::time::Instant;

use tokio::sync::mpsc;

use super::inbox::{Entered, Inbox};
use super::neighbour::{Neighbour, Reach, Word};
use super::tunnel::Post;
use crate::signalling::client::{Entry, Letter, News, stay_in_room};
use crate::signalling::protocol::{Home, Member, PeerId, Welcome};
use crate::signalling::relay::Pacer;
use crate::signalling::{IceServers, Limits, is_public};

/// A full room, and as many again whose links have yet to time out.
const MAX_NEIGHBOURS: usize = 2 * Limits::MAX_PEERS_PER_ROOM;
/// The length of each queue between tasks. A handshake or a tunnel that overflows one is built again.
const QUEUE: usize = 512;
/// So that a flood of letters cannot crowd out word that their sender has left.
const KEPT_FROM_LETTERS: usize = 32;

struct Switchboard {
    me: PeerId,
    ice: IceServers,
    pacer: Option<Pacer>,
    server_home: Option<Ipv4Addr>,
    letters: mpsc::Sender<(PeerId, Letter)>,
    inbox: Arc<Inbox>,
    neighbours: BTreeMap<PeerId, mpsc::Sender<Word>>,
}

pub(super) async fn run(entry: Entry, own_ice: IceServers, inbox: Arc<Inbox>) {
    let (letters, outgoing) = mpsc::channel(QUEUE);
    let (incoming, mut news) = mpsc::channel(QUEUE);
    let mut board = Switchboard {
        me: entry.ticket.peer(),
        ice: own_ice.clone(),
        pacer: None,
        server_home: None,
        letters,
        inbox,
        neighbours: BTreeMap::new(),
    };
    tokio::spawn(stay_in_room(entry, outgoing, incoming));
    while let Some(news) = news.recv().await {
        match news {
            News::Entered {
                welcome,
                server_home,
            } => {
                (board.ice, board.server_home) = (own_ice.or(welcome.ice.clone()), server_home);
                board.enter(&welcome);
            }
            News::Joined(member) => board.greet(member),
            News::Left(peer) => board.see_off(peer),
            News::Letter(peer, letter) => board.tell(peer, Word::Letter(letter)),
            News::Ice(ice) => {
                board.ice = own_ice.or(ice);
                (board.neighbours.keys())
                    .for_each(|&it| board.tell(it, Word::Ice(board.ice.clone())));
            }
            News::Away(trouble) => {
                board.inbox.set_signalling(Err(trouble));
                (board.neighbours.keys()).for_each(|&peer| board.see_off(peer));
            }
        }
    }
}

impl Switchboard {
    fn enter(&mut self, welcome: &Welcome) {
        self.pacer = welcome.relay.map(|rate| Pacer::new(rate, Instant::now()));
        welcome.others.iter().for_each(|&other| self.greet(other));
        self.inbox.set_signalling(Ok(Entered {
            came_first: welcome.others.is_empty(),
            watch_only: welcome.watch_only,
        }));
    }

    fn greet(&mut self, member: Member) {
        let peer = member.id;
        self.neighbours.retain(|_, task| !task.is_closed());
        if !self.neighbours.contains_key(&peer) {
            if self.neighbours.len() == MAX_NEIGHBOURS {
                return;
            }
            let (sender, words) = mpsc::channel(QUEUE);
            let (letters, inbox) = (self.letters.clone(), Arc::clone(&self.inbox));
            tokio::spawn(Neighbour::new(self.me < peer, Post { peer, letters }, inbox).run(words));
            self.neighbours.insert(peer, sender);
        }
        self.inbox.amend(peer, |standing| standing.in_room = true);
        let reach = Reach {
            ice: self.ice.clone(),
            pacer: self.pacer.clone(),
            home: match member.home {
                Home::Unknown => None,
                Home::BesideServer => self.server_home,
                Home::At(address) => is_public(address).then_some(address),
            },
            watch_only: member.watch_only,
        };
        self.tell(peer, Word::InRoom(reach));
    }

    fn see_off(&self, peer: PeerId) {
        self.inbox.amend(peer, |standing| standing.in_room = false);
        self.tell(peer, Word::OutOfRoom);
    }

    fn tell(&self, peer: PeerId, word: Word) {
        let kept_free = if matches!(word, Word::Letter(_)) {
            KEPT_FROM_LETTERS
        } else {
            0
        };
        if let Some(task) = self
            .neighbours
            .get(&peer)
            .filter(|it| it.capacity() > kept_free)
        {
            let _ended_or_flooded = task.try_send(word);
        }
    }
}
