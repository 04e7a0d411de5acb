//! One link's way through the signalling server's relay.

use tokio::sync::mpsc;

use super::link::LinkFault;
use super::seal::{Half, PublicKey, Seal, TAG_BYTES};
use crate::Channel;
use crate::signalling::client::Letter;
use crate::signalling::protocol::{PeerId, Signal, TunnelStep};
use crate::signalling::relay::Pacer;

/// The way to one peer through the server.
#[derive(Clone)]
pub(super) struct Post {
    pub peer: PeerId,
    pub letters: mpsc::Sender<(PeerId, Letter)>,
}

impl Post {
    pub(super) fn signal(&self, signal: Signal) {
        let _retried_if_lost = self.letters.try_send((self.peer, Letter::Signal(signal)));
    }

    pub(super) fn step(&self, number: u32, step: TunnelStep) {
        self.signal(Signal::Tunnel { number, step });
    }

    fn is_backed_up(&self) -> bool {
        self.letters.capacity() < self.letters.max_capacity() / 2
    }
}

/// The last byte of a frame.
const UNRELIABLE: u8 = 0;
const RELIABLE: u8 = 1;
const MOVED: u8 = 2;

/// What a frame of this message weighs.
pub(super) fn frame_bytes(message: &[u8]) -> usize {
    message.len() + 1 + TAG_BYTES
}

/// An offer of a tunnel that has had no answer.
pub(super) struct Offer {
    pub number: u32,
    half: Half,
}

impl Offer {
    pub(super) fn send(post: &Post) -> Option<Self> {
        let (number, half) = (fastrand::u32(..), Half::random()?);
        post.step(number, TunnelStep::Offer(half.public));
        Some(Self { number, half })
    }

    pub(super) fn accepted(self, theirs: PublicKey, post: &Post, pacer: Pacer) -> Option<Tunnel> {
        Some(Tunnel {
            number: self.number,
            seal: self.half.agree(theirs)?,
            post: post.clone(),
            pacer,
            we_moved: false,
            they_moved_to: None,
        })
    }
}

/// Dropping it tells the far end, unless both have moved on to a WebRTC connection.
pub(super) struct Tunnel {
    pub number: u32,
    seal: Seal,
    post: Post,
    pub pacer: Pacer,
    /// We send over a WebRTC connection now.
    pub we_moved: bool,
    /// The binding of the one that they send over.
    pub they_moved_to: Option<[u8; 32]>,
}

impl Tunnel {
    pub(super) fn accept(
        number: u32,
        theirs: PublicKey,
        post: &Post,
        pacer: Pacer,
    ) -> Option<Self> {
        let half = Half::random()?;
        post.step(number, TunnelStep::Accept(half.public));
        Offer { number, half }.accepted(theirs, post, pacer)
    }

    pub(super) fn binding(&self) -> [u8; 32] {
        self.seal.binding
    }

    /// A reliable message has been paid for already. An unreliable one is dropped if it is over the rate.
    pub(super) fn send(&mut self, channel: Channel, message: &[u8]) -> Result<(), LinkFault> {
        let now = std::time::Instant::now();
        match channel {
            Channel::Reliable => self.post_frame(RELIABLE, message),
            Channel::Unreliable if self.post.is_backed_up() => Ok(()),
            Channel::Unreliable if !self.pacer.pay_now(frame_bytes(message), now) => Ok(()),
            Channel::Unreliable => self.post_frame(UNRELIABLE, message),
        }
    }

    /// Says that this is our last frame, and vouches for the connection that we use from here on.
    pub(super) fn move_to(&mut self, binding: [u8; 32]) -> Result<(), LinkFault> {
        self.we_moved = true;
        self.post_frame(MOVED, &binding)
    }

    fn post_frame(&mut self, kind: u8, bytes: &[u8]) -> Result<(), LinkFault> {
        let frame = Letter::Frame(self.seal.close([bytes, &[kind]].concat()));
        let posted = self.post.letters.try_send((self.post.peer, frame));
        posted.map_err(|_| LinkFault::Flooded)
    }

    /// The message in a frame, if it holds one.
    pub(super) fn receive<'a>(
        &mut self,
        frame: &'a mut [u8],
    ) -> Result<Option<(Channel, &'a [u8])>, LinkFault> {
        match self.seal.open(frame).and_then(<[u8]>::split_last) {
            Some((&UNRELIABLE, message)) => Ok(Some((Channel::Unreliable, message))),
            Some((&RELIABLE, message)) => Ok(Some((Channel::Reliable, message))),
            Some((&MOVED, binding)) => {
                self.they_moved_to = Some(binding.try_into().map_err(|_| LinkFault::Garbled)?);
                Ok(None)
            }
            _ => Err(LinkFault::Garbled),
        }
    }
}

impl Drop for Tunnel {
    fn drop(&mut self) {
        if !(self.we_moved && self.they_moved_to.is_some()) {
            self.post.step(self.number, TunnelStep::Close);
        }
    }
}
