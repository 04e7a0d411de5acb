//! Handing each message to the part of the session that it is for.

use super::handshake::Hello;
use super::library::Library;
use super::links::{Dropped, Incoming};
use super::seats::PeerId;
use super::wire::Message;
use super::{Role, Session, signing, snapshot};
use crate::game::Game;
use crate::output::{Notice, Refusal};
use crate::transport::{Channel, LinkEvent, Transport};

/// A flood delays what is behind it, but not our own ticks.
pub(super) const MAX_EVENTS_PER_UPDATE: usize = 4096;

impl<G: Game> Session<G> {
    /// After a pause, queued datagrams describe a match that has moved on, so all are dropped.
    pub(super) fn receive(&mut self, transport: &mut dyn Transport, was_paused: bool) {
        let mut budget = MAX_EVENTS_PER_UPDATE;
        while budget > 0
            && let Some(event) = transport.poll()
        {
            if let LinkEvent::Message(_, _, bytes) = &event {
                self.context.stats.received_packets += 1;
                self.context.stats.received_bytes += bytes.len() as u64;
            }
            let outcome =
                if was_paused && matches!(event, LinkEvent::Message(_, Channel::Unreliable, _)) {
                    Err(Dropped::Stale)
                } else {
                    budget -= 1;
                    self.receive_event(event)
                };
            match outcome {
                Ok(()) => {}
                Err(Dropped::Bad) => self.context.stats.bad_packets += 1,
                Err(Dropped::Stale) => self.context.stats.stale_packets += 1,
            }
        }
        if let Some(peer) = self.context.links.close_a_spent_link(self.context.now) {
            self.reset_link(peer);
        }
    }

    fn receive_event(&mut self, event: LinkEvent) -> Result<(), Dropped> {
        match self
            .context
            .links
            .receive(event, self.timeline.is_some(), self.context.now)?
        {
            None => {}
            Some(Incoming::Reset(peer)) => self.reset_link(peer),
            Some(Incoming::OtherVersion(hello)) => self.refuse_version(hello),
            Some(Incoming::Message(from, message)) => self.receive_message(from, message)?,
            Some(Incoming::Pulse(from, pulse, their_final)) => {
                match (&mut self.role, &mut self.timeline) {
                    (Role::Player(player, _), Some(timeline)) => {
                        player.receive_pulse(&self.context, timeline, from, &pulse, their_final)?
                    }
                    _ => return Err(Dropped::Stale),
                }
            }
        }
        Ok(())
    }

    fn reset_link(&mut self, peer: PeerId) {
        self.feeds.forget(peer);
        self.context.library.forget_peer(peer);
        match &mut self.role {
            Role::Player(player, _) => player.reset_link(peer),
            Role::Follower(follower) => follower.reset_link(peer),
        }
    }

    fn refuse_version(&mut self, hello: Hello) {
        if let Some(notice) = hello.refusal(self.context.links.version, self.timeline.is_some()) {
            self.context.notify(notice);
        }
    }

    fn receive_message(&mut self, from: PeerId, message: Message) -> Result<(), Dropped> {
        let context = &mut self.context;
        match message {
            Message::Beacon {
                mut beacon,
                regard,
                final_tick,
            } => {
                // Nobody gets a seat without wanting one first.
                beacon.wants_seat &= !context.links.may_only_watch(from);
                let peer = context.links.peer_mut(from)?;
                (peer.beacon, peer.regard, peer.final_tick) = (beacon, regard, final_tick);
            }
            Message::WantPiece { blob, index } => {
                Library::receive_want(&mut context.links, from, blob, index)?
            }
            Message::Piece(piece) => {
                context
                    .library
                    .receive_piece(from, piece, &mut context.stats, context.now)?
            }
            Message::NoSuchBlob(blob) => context.library.receive_refusal(from, blob)?,
            Message::WantSnapshot(tick) => snapshot::offer(
                context,
                self.timeline.as_mut().ok_or(Dropped::Stale)?,
                from,
                tick,
            )?,
            Message::Check { position, checksum } => {
                let agrees = self
                    .timeline
                    .as_ref()
                    .and_then(|timeline| snapshot::vouch(timeline, position, checksum));
                context
                    .links
                    .send(from, &Message::Checked { position, agrees });
            }
            Message::Follow {
                serial,
                from: position,
            } => self.feeds.begin(from, serial, position),
            Message::Signed { tick, signature } => {
                signing::receive(context, from, tick, signature)?
            }
            Message::Unfollow => self.feeds.forget(from),
            Message::CannotReach(player) => self.receive_complaint(from, player)?,
            message => self.receive_for_role(from, message)?,
        }
        Ok(())
    }

    fn receive_for_role(&mut self, from: PeerId, message: Message) -> Result<(), Dropped> {
        let context = &mut self.context;
        match (&mut self.role, &mut self.timeline, message) {
            (Role::Follower(follower), _, Message::Offer(offer)) => {
                follower.receive_offer(context, from, *offer)
            }
            (Role::Follower(follower), _, Message::Checked { position, agrees }) => {
                follower.receive_check(context, from, position, agrees)
            }
            (
                Role::Follower(follower),
                Some(timeline),
                Message::Feed {
                    serial,
                    steps,
                    final_tick,
                },
            ) => {
                follower.receive_feed(context, timeline, from, serial, &steps)?;
                context.links.peer_mut(from)?.final_tick = final_tick;
                Ok(())
            }
            (Role::Follower(follower), _, Message::FeedEnded { serial }) => {
                follower.receive_feed_end(context, from, serial)
            }
            (Role::Follower(follower), Some(timeline), Message::Invite(epoch)) => {
                follower.receive_invite(context, timeline, from, epoch)
            }
            (Role::Player(player, _), Some(timeline), Message::Offer(offer)) => {
                player.receive_offer(timeline, from, offer)
            }
            (Role::Player(player, _), _, Message::Report { tail, tip }) => {
                player.receive_report(from, tail, tip)
            }
            (Role::Player(player, _), Some(timeline), Message::Resume { tail, epoch }) => {
                player.receive_resume(context, timeline, from, &tail, epoch)
            }
            _ => Err(Dropped::Stale),
        }
    }

    /// A peer gets to say this once for each link.
    fn receive_complaint(&mut self, from: PeerId, player: String) -> Result<(), Dropped> {
        let peer = self.context.links.peer_mut(from)?;
        if std::mem::replace(&mut peer.has_complained, true) {
            return Err(Dropped::Stale);
        }
        let joiner = peer.claim.name.clone();
        let refusal = Refusal::Unreachable { joiner, player };
        self.context.notify(Notice::TurnedAway(refusal));
        Ok(())
    }
}
