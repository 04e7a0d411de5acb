//! One client's conversation with the server, from its hello to its last message.
//!
//! matchbox's stock topologies have no limits and never free a room.

use std::error::Error;
use std::io;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use async_trait::async_trait;
use axum::extract::ws::{Message, WebSocket};
use futures::StreamExt;
use futures::stream::SplitStream;
use matchbox_signaling::{NoCallbacks, SignalingState, SignalingTopology, WsStateMeta};
use tokio::time::{MissedTickBehavior, interval, timeout};

use super::allowance::Allowance;
use super::rooms::{Outbox, Rooms};
use crate::signalling::Refusal;
use crate::signalling::protocol::{
    MAX_MESSAGE_BYTES, PING_INTERVAL, PROTOCOL, PeerId, SILENCE_LIMIT, ToClient, ToServer,
};

/// Entering a full room takes an offer and a dozen candidates for each of its members.
const BURST_MESSAGES: u32 = 1000;
const MESSAGES_PER_SECOND: u32 = 100;
/// Closing a socket with unread data resets it, which can discard the reason that we just sent.
const FAREWELL_TIME: Duration = Duration::from_secs(1);

#[derive(Clone)]
pub(super) struct SharedRooms(Arc<Mutex<Rooms>>);

impl SignalingState for SharedRooms {}

impl SharedRooms {
    pub(super) fn new(rooms: Rooms) -> Self {
        Self(Arc::new(Mutex::new(rooms)))
    }

    fn lock(&self) -> MutexGuard<'_, Rooms> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(super) struct CappedRooms;

#[async_trait]
impl SignalingTopology<NoCallbacks, SharedRooms> for CappedRooms {
    async fn state_machine(upgrade: WsStateMeta<NoCallbacks, SharedRooms>) {
        let mut client = Client {
            room: upgrade.room,
            rooms: upgrade.state,
            inbox: upgrade.receiver,
            outbox: Outbox(upgrade.sender),
            messages: Allowance::new(BURST_MESSAGES, MESSAGES_PER_SECOND, Instant::now()),
        };
        if let Ending::Refused(refusal) = client.converse().await {
            tracing::debug!("turned a client away: {refusal}");
            client.outbox.send(&ToClient::Refused(refusal));
            client.outbox.close();
            let drain = async { while let Some(Ok(_)) = client.inbox.next().await {} };
            let _ = timeout(FAREWELL_TIME, drain).await;
        }
    }
}

enum Ending {
    HungUp,
    Refused(Refusal),
}

impl From<Refusal> for Ending {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal)
    }
}

struct Client {
    room: String,
    rooms: SharedRooms,
    inbox: SplitStream<WebSocket>,
    outbox: Outbox,
    messages: Allowance,
}

impl Client {
    async fn converse(&mut self) -> Ending {
        let peer = match self.admit().await {
            Ok(peer) => peer,
            Err(ending) => return ending,
        };
        tracing::debug!(room = self.room, ?peer, "entered");
        let ending = self.relay(peer).await;
        self.rooms.lock().leave(&self.room, peer, &self.outbox);
        tracing::debug!(room = self.room, ?peer, "left");
        ending
    }

    async fn admit(&mut self) -> Result<PeerId, Ending> {
        let hello = timeout(SILENCE_LIMIT, self.receive()).await;
        match hello.map_err(|_| Refusal::Silent)?? {
            ToServer::Hello { protocol, .. } if protocol != PROTOCOL => {
                Err(Refusal::Protocol(PROTOCOL).into())
            }
            ToServer::Hello {
                ticket: Some(ticket),
                password,
                ..
            } => {
                let (peer, outbox) = (ticket.peer(), self.outbox.clone());
                self.rooms
                    .lock()
                    .enter(&self.room, peer, password, outbox)?;
                Ok(peer)
            }
            _ => Err(Refusal::Unreadable.into()),
        }
    }

    /// Only a pong with the right number shows life. It proves that the client reads what we send
    /// and finishes the messages that it starts, which bounds the buffers in both directions.
    async fn relay(&mut self, peer: PeerId) -> Ending {
        let patience = SILENCE_LIMIT.as_secs() / PING_INTERVAL.as_secs();
        let mut pings = interval(PING_INTERVAL);
        // After a pause of our own, clients get their full time to answer.
        pings.set_missed_tick_behavior(MissedTickBehavior::Delay);
        let (mut nonce, mut unanswered) = (fastrand::u32(..), 0);
        loop {
            tokio::select! {
                message = self.receive() => match message {
                    Ok(ToServer::Relay { to, signal }) => {
                        self.rooms.lock().relay(&self.room, peer, to, signal);
                    }
                    Ok(ToServer::Pong(answer)) if answer == nonce => {
                        (nonce, unanswered) = (fastrand::u32(..), 0);
                    }
                    Ok(ToServer::Pong(_)) => {}
                    Ok(ToServer::Hello { .. }) => return Refusal::Unreadable.into(),
                    Err(ending) => return ending,
                },
                _ = pings.tick() => {
                    if unanswered == patience {
                        return Refusal::Silent.into();
                    }
                    unanswered += 1;
                    self.outbox.send(&ToClient::Ping(nonce));
                }
            }
        }
    }

    async fn receive(&mut self) -> Result<ToServer, Ending> {
        loop {
            let message = self.inbox.next().await.ok_or(Ending::HungUp)?;
            let message = message.map_err(|error| ending_of(&error))?;
            if !self.messages.spend(1, Instant::now()) {
                return Err(Refusal::TooFast.into());
            }
            let refusal = match message {
                Message::Ping(_) | Message::Pong(_) => continue,
                Message::Close(_) => return Err(Ending::HungUp),
                Message::Text(text) if text.len() > MAX_MESSAGE_BYTES => {
                    Refusal::TooLarge(MAX_MESSAGE_BYTES)
                }
                Message::Text(text) => match serde_json::from_str(&text) {
                    Ok(message) => return Ok(message),
                    Err(_) => Refusal::Unreadable,
                },
                Message::Binary(_) => Refusal::Unreadable,
            };
            return Err(refusal.into());
        }
    }
}

/// Tells the gate's byte limit from a connection that merely broke.
fn ending_of(error: &axum::Error) -> Ending {
    let mut causes = std::iter::successors(error.source(), |&cause| cause.source());
    match causes.find_map(|cause| cause.downcast_ref::<io::Error>()) {
        Some(cause) if cause.kind() == io::ErrorKind::QuotaExceeded => Refusal::TooFast.into(),
        _ => Ending::HungUp,
    }
}
