//! The boundary between a session and whatever carries its messages.

/// The largest message that a session sends or accepts.
pub const MAX_MESSAGE_BYTES: usize = 16 * 1024;

/// This machine's name for one connection to one peer. A transport never uses an id twice.
///
/// It says nothing about who is at the other end: the session finds that out with its own hello.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LinkId(pub u64);

/// The two ways in which a link carries messages.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Channel {
    /// Each message arrives once and in order, for as long as the link is up.
    Reliable,
    /// A message may be lost, repeated or overtaken.
    Unreliable,
}

/// The way that a link's messages take.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Route {
    /// From one machine to the other.
    #[default]
    Direct,
    /// Through a TURN server.
    Turn,
    /// Through the signalling server, which may be the host's game.
    Signalling,
}

/// What a transport vouches for about a link.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LinkFacts {
    /// The same at both ends, and on no other link. A claim to a seat signs it, so a third peer
    /// cannot pass one on.
    pub binding: [u8; 32],
    /// The way that its messages take.
    pub route: Route,
    /// The far end entered the room with the spectators' password.
    pub watch_only: bool,
}

impl LinkFacts {
    /// Of a direct link to someone who may drive.
    pub fn new(binding: [u8; 32]) -> Self {
        Self {
            binding,
            route: Route::Direct,
            watch_only: false,
        }
    }
}

/// Something that happened to a link.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LinkEvent {
    /// Both channels are open. This comes before any of the link's messages.
    Up(LinkId, LinkFacts),
    /// The link goes another way from now on, and has lost nothing.
    Rerouted(LinkId, Route),
    /// A whole message arrived.
    Message(LinkId, Channel, Vec<u8>),
    /// The link is gone for good.
    Down(LinkId),
}

/// Carries messages between this peer and every other peer in its room.
///
/// A transport keeps trying to hold one link to each of them, so a link that went down or was closed
/// comes back under a new id if its peer is still there. No method blocks.
pub trait Transport {
    /// Takes the oldest event that is waiting.
    fn poll(&mut self) -> Option<LinkEvent>;

    /// Sends at most [`MAX_MESSAGE_BYTES`]. A message for a link that is down is dropped.
    fn send(&mut self, link: LinkId, channel: Channel, message: &[u8]);

    /// Closes a link. The session ignores any later event from it.
    fn close(&mut self, link: LinkId);
}

/// The transport of a match that is played alone: it never has a link.
#[derive(Clone, Copy, Debug, Default)]
pub struct Offline;

impl Transport for Offline {
    fn poll(&mut self) -> Option<LinkEvent> {
        None
    }

    fn send(&mut self, _link: LinkId, _channel: Channel, _message: &[u8]) {}

    fn close(&mut self, _link: LinkId) {}
}
