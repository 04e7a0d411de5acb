//! What the session's thread has for one link.

use std::time::Instant;

use matchbox_socket::Packet;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tokio::time::sleep_until;

use super::tunnel::frame_bytes;
use crate::Channel;
use crate::signalling::relay::Pacer;

/// The sending side of an open link, for use on any thread. Dropping it closes the link.
#[derive(Debug)]
pub(super) struct Outlet {
    unreliable: UnboundedSender<Packet>,
    reliable: UnboundedSender<Packet>,
}

/// The other end of an [`Outlet`].
pub(super) struct Outflow {
    unreliable: UnboundedReceiver<Packet>,
    reliable: UnboundedReceiver<Packet>,
    /// The next reliable message, while it waits for the relay's rate to allow it.
    held: Option<Packet>,
}

impl Outlet {
    pub(super) fn new() -> (Self, Outflow) {
        let (unreliable, reliable) = (unbounded_channel(), unbounded_channel());
        let outlet = Self {
            unreliable: unreliable.0,
            reliable: reliable.0,
        };
        let outflow = Outflow {
            unreliable: unreliable.1,
            reliable: reliable.1,
            held: None,
        };
        (outlet, outflow)
    }

    pub(super) fn send(&self, channel: Channel, bytes: Packet) {
        let queue = match channel {
            Channel::Unreliable => &self.unreliable,
            Channel::Reliable => &self.reliable,
        };
        let _just_closed = queue.send(bytes);
    }
}

impl Outflow {
    /// The next message to send, or `None` once the link is closed. Safe to cancel.
    pub(super) async fn next(&mut self, pacer: Option<&Pacer>) -> Option<(Channel, Packet)> {
        let reliable = async {
            if self.held.is_none() {
                self.held = Some(self.reliable.recv().await?);
            }
            let bytes = frame_bytes(self.held.as_ref()?);
            while let Some(Err(due)) = pacer.map(|it| it.pay_or_wait(bytes, Instant::now())) {
                sleep_until(due.into()).await;
            }
            self.held.take()
        };
        tokio::select! {
            biased;
            message = reliable => Some((Channel::Reliable, message?)),
            message = self.unreliable.recv() => Some((Channel::Unreliable, message?)),
        }
    }
}
