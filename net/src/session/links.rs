//! Turns the transport's bytes into checked messages from known peers, and back.

use std::collections::BTreeMap;
use std::time::Duration;

use super::fragments::Reliable;
use super::handshake::{self, Challenge, Hello};
use super::peer::Peer;
use super::seats::{Claim, PeerId};
use super::wire::{Datagram, MAX_LINKS, Pulse};
use super::{codec, fragments};
use crate::config::Identity;
use crate::game::Tick;
use crate::output::Version;
use crate::status::Stats;
use crate::transport::{
    Channel, LinkEvent, LinkFacts, LinkId, MAX_MESSAGE_BYTES, Route, Transport,
};

/// A link that is silent for this long is closed, so that the transport builds a fresh one.
const CLOSE_AFTER: Duration = Duration::from_secs(15);

/// So is one that has carried this many pieces (65 MB), which may all be sitting in its queue.
const MAX_PIECES_SERVED: usize = 4096;

/// Why a message was dropped.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Dropped {
    /// No honest peer sends this.
    Bad,
    /// It came too late or too early to be of use.
    Stale,
}

pub(super) enum Incoming<M> {
    Message(PeerId, M),
    /// A pulse, with the final tick that its offsets count from.
    Pulse(PeerId, Pulse, Tick),
    /// The peer's link ended or was replaced, and anything in flight is lost.
    Reset(PeerId),
    OtherVersion(Hello),
}

enum Stage {
    AwaitingHello,
    AwaitingProof,
    Open {
        peer: PeerId,
        partial: Vec<u8>,
    },
    /// Left to time out, since closing it could lose our hello.
    OtherVersion,
}

struct Link {
    stage: Stage,
    challenge: Challenge,
    facts: LinkFacts,
    opened_at: Duration,
}

pub(super) struct Links {
    pub claim: Claim,
    pub me: PeerId,
    pub version: Version,
    pub peers: BTreeMap<PeerId, Peer>,
    pub identity: Identity,
    entropy: [u8; 32],
    links: BTreeMap<LinkId, Link>,
    outgoing: Vec<(LinkId, Channel, Vec<u8>)>,
    closing: Vec<LinkId>,
}

impl Links {
    pub(super) fn new(
        identity: Identity,
        claim: Claim,
        version: Version,
        entropy: [u8; 32],
    ) -> Self {
        Self {
            me: claim.peer(),
            claim,
            version,
            peers: BTreeMap::new(),
            identity,
            entropy,
            links: BTreeMap::new(),
            outgoing: Vec::new(),
            closing: Vec::new(),
        }
    }

    pub(super) fn receive<M: Reliable>(
        &mut self,
        event: LinkEvent,
        has_match: bool,
        now: Duration,
    ) -> Result<Option<Incoming<M>>, Dropped> {
        match event {
            LinkEvent::Up(id, facts) => {
                self.open(id, facts, has_match, now);
                Ok(None)
            }
            LinkEvent::Rerouted(id, route) => {
                self.links.get_mut(&id).ok_or(Dropped::Stale)?.facts.route = route;
                Ok(None)
            }
            LinkEvent::Down(id) => Ok(self.forget(id).map(Incoming::Reset)),
            LinkEvent::Message(_, _, bytes) if bytes.len() > MAX_MESSAGE_BYTES => Err(Dropped::Bad),
            LinkEvent::Message(id, Channel::Reliable, bytes) => {
                self.receive_reliable(id, &bytes, now)
            }
            LinkEvent::Message(id, Channel::Unreliable, bytes) => {
                self.receive_datagram(id, &bytes, now)
            }
        }
    }

    fn open(&mut self, id: LinkId, facts: LinkFacts, has_match: bool, now: Duration) {
        if self.links.len() >= MAX_LINKS {
            return self.closing.push(id);
        }
        let challenge = *blake3::keyed_hash(&self.entropy, &id.0.to_le_bytes()).as_bytes();
        let hello = Hello {
            version: self.version,
            has_match,
            challenge,
        };
        self.outgoing.push((id, Channel::Reliable, hello.encode()));
        self.links.insert(
            id,
            Link {
                stage: Stage::AwaitingHello,
                challenge,
                facts,
                opened_at: now,
            },
        );
    }

    fn forget(&mut self, id: LinkId) -> Option<PeerId> {
        let Stage::Open { peer, .. } = self.links.remove(&id)?.stage else {
            return None;
        };
        self.peers.remove(&peer);
        Some(peer)
    }

    fn receive_reliable<M: Reliable>(
        &mut self,
        id: LinkId,
        bytes: &[u8],
        now: Duration,
    ) -> Result<Option<Incoming<M>>, Dropped> {
        let link = self.links.get_mut(&id).ok_or(Dropped::Stale)?;
        match &mut link.stage {
            Stage::AwaitingHello => {
                let hello = Hello::decode(bytes).ok_or(Dropped::Bad)?;
                if hello.version != self.version {
                    link.stage = Stage::OtherVersion;
                    return Ok(Some(Incoming::OtherVersion(hello)));
                }
                link.stage = Stage::AwaitingProof;
                let proof = handshake::prove(
                    &self.identity,
                    &self.claim,
                    &hello.challenge,
                    &link.facts.binding,
                );
                self.outgoing.push((id, Channel::Reliable, proof));
                Ok(None)
            }
            Stage::AwaitingProof => {
                let claim = handshake::verify(bytes, &link.challenge, &link.facts.binding)
                    .filter(|claim| claim.peer() != self.me);
                let peer = Peer::new(id, claim.ok_or(Dropped::Bad)?, now - link.opened_at, now);
                link.stage = Stage::Open {
                    peer: peer.claim.peer(),
                    partial: Vec::new(),
                };
                Ok(self.meet(peer))
            }
            Stage::Open { peer, partial } => {
                let Some(message) = fragments::assemble::<M>(partial, bytes)? else {
                    return Ok(None);
                };
                let sender = self.peers.get_mut(peer).ok_or(Dropped::Stale)?;
                sender.heard_at = now;
                if message.is_request() && !sender.may_request(now) {
                    return Err(Dropped::Bad);
                }
                Ok(Some(Incoming::Message(*peer, message)))
            }
            Stage::OtherVersion => Err(Dropped::Stale),
        }
    }

    /// A second link to one peer means that the first is dead, even if the transport has not said so.
    fn meet<M>(&mut self, peer: Peer) -> Option<Incoming<M>> {
        let id = peer.claim.peer();
        let replaced = self.peers.insert(id, peer)?;
        self.links.remove(&replaced.link);
        self.closing.push(replaced.link);
        Some(Incoming::Reset(id))
    }

    fn receive_datagram<M>(
        &mut self,
        id: LinkId,
        bytes: &[u8],
        now: Duration,
    ) -> Result<Option<Incoming<M>>, Dropped> {
        let datagram = Datagram::decode(bytes).ok_or(Dropped::Bad)?;
        let Some(&Link {
            stage: Stage::Open { peer: sender, .. },
            ..
        }) = self.links.get(&id)
        else {
            return Err(Dropped::Stale);
        };
        let peer = self.peers.get_mut(&sender).ok_or(Dropped::Stale)?;
        if !peer.accept(&datagram, now) {
            return Err(Dropped::Stale);
        }
        peer.heard_at = now;
        Ok(datagram
            .pulse
            .map(|pulse| Incoming::Pulse(sender, pulse, datagram.final_tick)))
    }

    /// What the transport says of our link to a peer.
    pub(super) fn facts(&self, id: PeerId) -> Option<LinkFacts> {
        Some(self.links.get(&self.peers.get(&id)?.link)?.facts)
    }

    pub(super) fn route(&self, id: PeerId) -> Route {
        self.facts(id).map_or(Route::Direct, |facts| facts.route)
    }

    pub(super) fn may_only_watch(&self, id: PeerId) -> bool {
        self.facts(id).is_some_and(|facts| facts.watch_only)
    }

    pub(super) fn peer_mut(&mut self, id: PeerId) -> Result<&mut Peer, Dropped> {
        self.peers.get_mut(&id).ok_or(Dropped::Stale)
    }

    /// Closes one link that has been silent for too long or has carried too much, and returns whose it was.
    pub(super) fn close_a_spent_link(&mut self, now: Duration) -> Option<PeerId> {
        let is_spent = |link: &Link| match &link.stage {
            Stage::Open { peer, .. } => self.peers.get(peer).is_none_or(|peer| {
                now >= peer.heard_at + CLOSE_AFTER || peer.pieces_served >= MAX_PIECES_SERVED
            }),
            _ => now >= link.opened_at + CLOSE_AFTER,
        };
        let (&id, _) = self.links.iter().find(|(_, link)| is_spent(link))?;
        self.closing.push(id);
        self.forget(id)
    }

    pub(super) fn send(&mut self, to: PeerId, message: &impl Reliable) {
        let Some(peer) = self.peers.get(&to) else {
            return;
        };
        for fragment in fragments::split(message) {
            self.outgoing.push((peer.link, Channel::Reliable, fragment));
        }
    }

    pub(super) fn send_pulse(&mut self, to: PeerId, pulse: Pulse, final_tick: Tick, now: Duration) {
        if let Some(peer) = self.peers.get_mut(&to) {
            let datagram = peer.stamp(final_tick, Some(pulse), now);
            self.outgoing
                .push((peer.link, Channel::Unreliable, codec::encode(&datagram)));
        }
    }

    pub(super) fn send_keepalives(&mut self, final_tick: Tick, now: Duration) {
        for peer in self
            .peers
            .values_mut()
            .filter(|peer| peer.needs_keepalive(now))
        {
            let datagram = peer.stamp(final_tick, None, now);
            self.outgoing
                .push((peer.link, Channel::Unreliable, codec::encode(&datagram)));
        }
    }

    pub(super) fn flush(&mut self, transport: &mut dyn Transport, stats: &mut Stats) {
        for (link, channel, bytes) in self.outgoing.drain(..) {
            stats.sent_packets += 1;
            stats.sent_bytes += bytes.len() as u64;
            transport.send(link, channel, &bytes);
        }
        self.closing
            .drain(..)
            .for_each(|link| transport.close(link));
    }
}
