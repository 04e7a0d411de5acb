//! Feeds one matchbox socket the handshake of one link, in place of matchbox's own websocket.

use std::sync::{Arc, Mutex};

use async_trait::async_trait;
use futures::StreamExt;
use futures::channel::mpsc::{UnboundedReceiver, UnboundedSender, unbounded};
use matchbox_socket::{
    PeerEvent, PeerId, PeerRequest, PeerSignal, SignalingError, Signaller, SignallerBuilder,
};
use uuid::Uuid;

/// A socket has one peer, so both ends can use the same two made-up ids.
const NEAR_END: PeerId = PeerId(Uuid::from_u128(1));
pub(super) const FAR_END: PeerId = PeerId(Uuid::from_u128(2));

/// Our side of a socket's signaller.
pub(super) struct Handshake {
    to_socket: UnboundedSender<PeerEvent>,
    /// Steps for the far end.
    pub from_socket: UnboundedReceiver<PeerSignal>,
}

impl Handshake {
    /// The socket makes the offer if `offering`, and else waits for one.
    pub(super) fn new(offering: bool) -> (Self, Arc<dyn SignallerBuilder>) {
        let (to_socket, events) = unbounded();
        let (steps, from_socket) = unbounded();
        let handshake = Self {
            to_socket,
            from_socket,
        };
        handshake.tell(PeerEvent::IdAssigned(NEAR_END));
        if offering {
            handshake.tell(PeerEvent::NewPeer(FAR_END));
        }
        let builder = OneUse(Mutex::new(Some(SocketSide { events, steps })));
        (handshake, Arc::new(builder))
    }

    /// Hands over a step from the far end.
    pub(super) fn feed(&self, step: PeerSignal) {
        self.tell(PeerEvent::Signal {
            sender: FAR_END,
            data: step,
        });
    }

    fn tell(&self, event: PeerEvent) {
        let _socket_ended = self.to_socket.unbounded_send(event);
    }
}

#[derive(Debug)]
struct SocketSide {
    events: UnboundedReceiver<PeerEvent>,
    steps: UnboundedSender<PeerSignal>,
}

#[async_trait]
impl Signaller for SocketSide {
    async fn send(&mut self, request: PeerRequest) -> Result<(), SignalingError> {
        if let PeerRequest::Signal { data, .. } = request {
            let _link_dropped = self.steps.unbounded_send(data);
        }
        Ok(())
    }

    async fn next_message(&mut self) -> Result<PeerEvent, SignalingError> {
        let event = self.events.next().await;
        event.ok_or(SignalingError::StreamExhausted)
    }
}

#[derive(Debug)]
struct OneUse(Mutex<Option<SocketSide>>);

#[async_trait]
impl SignallerBuilder for OneUse {
    async fn new_signaller(
        &self,
        _attempts: Option<u16>,
        _room_url: String,
    ) -> Result<Box<dyn Signaller>, SignalingError> {
        match self.0.lock().ok().and_then(|mut side| side.take()) {
            Some(side) => Ok(Box::new(side)),
            None => Err(SignalingError::UserImplementationError(
                "a link's signaller is built once".into(),
            )),
        }
    }
}
