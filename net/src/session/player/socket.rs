//! The socket that ggrs talks to. Nothing that ggrs writes to it leaves this machine.
//!
//! ggrs would send several messages a tick to each player, time its retries by the wall clock, and
//! trust what it receives. So our pulses carry the inputs, and this socket plays the part of each remote
//! player's ggrs: it answers the handshake at once, acknowledges everything, and delivers inputs that
//! have already been checked. ggrs keeps its message's fields private, so we go through serde.

use std::cell::RefCell;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use crate::game::ControlBytes;
use crate::session::codec;

/// The first variants of ggrs's message body, in its order.
#[derive(Serialize, Deserialize)]
enum Body {
    SyncRequest(u32),
    SyncReply(u32),
    Input {
        connections: Vec<(bool, ggrs::Frame)>,
        disconnect: bool,
        start: ggrs::Frame,
        ack: ggrs::Frame,
        bytes: Vec<u8>,
    },
}

/// Any number but zero, which ggrs takes for "not known yet".
const MAGIC: u16 = 1;

#[derive(Default)]
struct Shared {
    inbox: Vec<(usize, ggrs::Message)>,
    is_synchronised: bool,
}

/// Addresses are player handles.
#[derive(Clone, Default)]
pub(super) struct Socket(Rc<RefCell<Shared>>);

impl Socket {
    /// From here on, what ggrs sends need not even be read.
    pub(super) fn finish_handshake(&self) {
        self.0.borrow_mut().is_synchronised = true;
    }

    /// Hands ggrs a player's inputs from frame `start`, and acknowledges all that it has sent them.
    pub(super) fn deliver(
        &self,
        handle: usize,
        players: usize,
        start: ggrs::Frame,
        before: ControlBytes,
        inputs: &[ControlBytes],
    ) {
        let connections = vec![(false, ggrs::NULL_FRAME); players];
        let bytes = compress(before, inputs);
        self.queue(
            handle,
            Body::Input {
                connections,
                disconnect: false,
                start,
                ack: ggrs::Frame::MAX,
                bytes,
            },
        );
    }

    fn queue(&self, handle: usize, body: Body) {
        let message =
            codec::decode(&codec::encode(&(MAGIC, body))).expect("ggrs is pinned to this layout");
        self.0.borrow_mut().inbox.push((handle, message));
    }
}

/// ggrs's form of inputs: each is its length and its XOR with the one before, in runs of literal bytes.
fn compress(mut before: ControlBytes, inputs: &[ControlBytes]) -> Vec<u8> {
    const LENGTH: u8 = size_of::<ControlBytes>() as u8;
    const LITERAL_RUN: u8 = (2 + LENGTH) << 1;
    let mut bytes = Vec::with_capacity(inputs.len() * usize::from(3 + LENGTH));
    for input in inputs {
        bytes.extend([LITERAL_RUN, LENGTH, 0]);
        bytes.extend(input.iter().zip(before).map(|(new, old)| new ^ old));
        before = *input;
    }
    bytes
}

impl ggrs::NonBlockingSocket<usize> for Socket {
    fn send_to(&mut self, message: &ggrs::Message, &handle: &usize) {
        if self.0.borrow().is_synchronised {
            return;
        }
        if let Some((_, Body::SyncRequest(random))) =
            codec::decode::<(u16, Body)>(&codec::encode(message))
        {
            self.queue(handle, Body::SyncReply(random));
        }
    }

    fn receive_all_messages(&mut self) -> Vec<(usize, ggrs::Message)> {
        std::mem::take(&mut self.0.borrow_mut().inbox)
    }
}
