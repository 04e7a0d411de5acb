//! One client's conversation with the server, from its hello to its last message.

use std::error::Error;
use std::io;
use std::net::IpAddr;
use std::time::{Duration, Instant};

use axum::extract::ws::{Message, WebSocket};
use futures::StreamExt;
use futures::stream::SplitStream;
use tokio::time::{MissedTickBehavior, interval, interval_at, timeout};
use tokio_tungstenite::tungstenite;

use super::outbox::Outbox;
use super::rooms::{Applicant, SharedRooms};
use crate::signalling::allowance::Allowance;
use crate::signalling::protocol::{
    MAX_MESSAGE_BYTES, PING_INTERVAL, PROTOCOL, PeerId, SILENCE_LIMIT, ToClient, ToServer,
};
use crate::signalling::secrets::random_bytes;
use crate::signalling::turn::RENEWAL_INTERVAL;
use crate::signalling::{Refusal, relay};

/// Entering a full room takes an offer and a dozen candidates for each of its members.
const BURST_MESSAGES: u32 = 1000;
const MESSAGES_PER_SECOND: u32 = 100;
/// Closing a socket with unread data resets it, which can discard the reason that we just sent.
const FAREWELL_TIME: Duration = Duration::from_secs(1);

pub(super) async fn hold(socket: WebSocket, caller: IpAddr, room: String, rooms: SharedRooms) {
    let (writer, inbox) = socket.split();
    let (outbox, postbag) = Outbox::new();
    let mut client = Client {
        room,
        rooms,
        inbox,
        outbox,
        peer: None,
        messages: Allowance::new(BURST_MESSAGES, MESSAGES_PER_SECOND, Instant::now()),
        frames: None,
    };
    tokio::select! {
        _ = postbag.deliver(writer) => {}
        () = client.converse(caller) => {}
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
    /// Set while it is in the room.
    peer: Option<PeerId>,
    messages: Allowance,
    /// Set once it is in the room, if the server relays.
    frames: Option<Allowance>,
}

impl Drop for Client {
    fn drop(&mut self) {
        self.leave();
    }
}

impl Client {
    async fn converse(&mut self, caller: IpAddr) {
        let ending = match self.admit(caller).await {
            Ok(peer) => self.serve(peer).await,
            Err(ending) => ending,
        };
        self.leave();
        if let Ending::Refused(refusal) = ending {
            tracing::debug!("turned a client away: {refusal}");
            self.outbox.send(&ToClient::Refused(refusal));
            self.outbox.close();
            let _ = timeout(FAREWELL_TIME, self.wait_for_close()).await;
        }
    }

    async fn wait_for_close(&mut self) {
        while let Some(Ok(message)) = self.inbox.next().await {
            if matches!(message, Message::Close(_)) {
                return;
            }
        }
        std::future::pending().await
    }

    fn leave(&mut self) {
        if let Some(peer) = self.peer.take() {
            self.rooms.lock().leave(&self.room, peer, &self.outbox);
            tracing::debug!(room = self.room, ?peer, "left");
        }
    }

    async fn admit(&mut self, caller: IpAddr) -> Result<PeerId, Ending> {
        let challenge = random_bytes();
        self.outbox.send(&ToClient::Challenge(challenge));
        let hello = timeout(SILENCE_LIMIT, self.receive()).await;
        let ToServer::Hello(hello) = hello.map_err(|_| Refusal::Silent)?? else {
            return Err(Refusal::Unreadable.into());
        };
        if hello.protocol != PROTOCOL {
            return Err(Refusal::Protocol(PROTOCOL).into());
        }
        let peer = hello.ticket.ok_or(Refusal::Unreadable)?.peer();
        let verified = hello.proof.map(|proof| proof.verify(&challenge, peer));
        let applicant = Applicant {
            peer,
            caller,
            lock: verified
                .map(|it| it.ok_or(Refusal::WrongPassword))
                .transpose()?,
            spectator_lock: hello.spectator_lock,
            may_open: !hello.watch_only,
        };
        let mut rooms = self.rooms.lock();
        rooms.enter(&self.room, &applicant, self.outbox.clone())?;
        self.peer = Some(peer);
        self.frames = (rooms.relay_rate())
            .map(|rate| Allowance::new(rate.backlog_bytes(), rate.bytes_per_s(), Instant::now()));
        tracing::debug!(room = self.room, ?peer, "entered");
        Ok(peer)
    }

    /// Only a pong with the right number shows life. It proves that the client reads what we send
    /// and finishes the messages that it starts.
    async fn serve(&mut self, peer: PeerId) -> Ending {
        let patience = SILENCE_LIMIT.as_secs() / PING_INTERVAL.as_secs();
        let mut pings = interval(PING_INTERVAL);
        // After a pause of our own, clients get their full time to answer.
        pings.set_missed_tick_behavior(MissedTickBehavior::Delay);
        let mut renewals =
            interval_at((Instant::now() + RENEWAL_INTERVAL).into(), RENEWAL_INTERVAL);
        let (mut nonce, mut unanswered) = (fastrand::u32(..), 0);
        loop {
            tokio::select! {
                message = self.receive() => match message {
                    Ok(ToServer::Signal { to, signal }) => {
                        self.rooms.lock().pass_signal(&self.room, peer, to, signal);
                    }
                    Ok(ToServer::Pong(answer)) if answer == nonce => {
                        (nonce, unanswered) = (fastrand::u32(..), 0);
                    }
                    Ok(ToServer::Pong(_)) => {}
                    Ok(ToServer::Hello(_)) => return Refusal::Unreadable.into(),
                    Err(ending) => return ending,
                },
                _ = pings.tick() => {
                    if unanswered == patience {
                        return Refusal::Silent.into();
                    }
                    unanswered += 1;
                    self.outbox.send(&ToClient::Ping(nonce));
                }
                _ = renewals.tick() => {
                    self.outbox.send(&ToClient::Ice(self.rooms.lock().ice_for(peer)));
                }
            }
        }
    }

    /// The next message for the server itself. Frames are passed on meanwhile.
    async fn receive(&mut self) -> Result<ToServer, Ending> {
        loop {
            let message = self.inbox.next().await.ok_or(Ending::HungUp)?;
            let refusal = match message.map_err(|error| ending_of(&error))? {
                Message::Binary(frame) => {
                    self.pass_frame(&frame)?;
                    continue;
                }
                _ if !self.messages.spend(1, Instant::now()) => Refusal::TooFast,
                Message::Ping(_) | Message::Pong(_) => continue,
                Message::Close(_) => return Err(Ending::HungUp),
                Message::Text(text) if text.len() > MAX_MESSAGE_BYTES => {
                    Refusal::TooLarge(MAX_MESSAGE_BYTES)
                }
                Message::Text(text) => match serde_json::from_str(&text) {
                    Ok(message) => return Ok(message),
                    Err(_) => Refusal::Unreadable,
                },
            };
            return Err(refusal.into());
        }
    }

    fn pass_frame(&mut self, frame: &[u8]) -> Result<(), Refusal> {
        let (Some(from), Some(allowance), Some((to, bytes))) =
            (self.peer, &mut self.frames, relay::split(frame))
        else {
            return Err(Refusal::Unreadable);
        };
        if !allowance.spend(relay::cost(bytes.len()), Instant::now()) {
            return Err(Refusal::TooFast);
        }
        self.rooms.lock().pass_frame(&self.room, from, to, bytes);
        Ok(())
    }
}

/// Tells a broken limit from a connection that merely broke.
fn ending_of(error: &axum::Error) -> Ending {
    use tungstenite::Error::{Capacity, Io, Protocol, Utf8};
    use tungstenite::error::ProtocolError::ResetWithoutClosingHandshake;
    match error.source().and_then(|cause| cause.downcast_ref()) {
        Some(Io(cause)) if cause.kind() == io::ErrorKind::QuotaExceeded => Refusal::TooFast.into(),
        Some(Capacity(_)) => Refusal::TooLarge(relay::MAX_FRAME_BYTES).into(),
        Some(Protocol(ResetWithoutClosingHandshake)) => Ending::HungUp,
        Some(Protocol(_) | Utf8(_)) => Refusal::Unreadable.into(),
        _ => Ending::HungUp,
    }
}
