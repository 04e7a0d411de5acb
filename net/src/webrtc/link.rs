//! One WebRTC connection to one peer, on a matchbox socket of its own.
//!
//! matchbox can neither close one of a socket's connections nor time out a handshake, and a bad
//! offer panics its loop. With a socket for each link, dropping it closes just that link, and a
//! panic costs just that link.

use std::future::poll_fn;
use std::panic::AssertUnwindSafe;
use std::task::{Context, Poll};
use std::time::Duration;

use futures::channel::mpsc::{UnboundedReceiver, UnboundedSender};
use futures::future::BoxFuture;
use futures::{FutureExt, StreamExt};
use matchbox_socket::{ChannelConfig, Packet, PeerSignal, PeerState, WebRtcSocket};
use tokio::time::{Instant, sleep_until};

use super::signaller::{FAR_END, Handshake};
use crate::signalling::IceServers;
use crate::{Channel, Route};

/// How long a link may take to open. On a quiet machine it takes about half a second.
pub(super) const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(10);
/// An open link that has been quiet this long is probed, and again each time as long passes.
const PROBE_INTERVAL: Duration = Duration::from_secs(1);
/// A link is reported silent from this many unanswered probes on. ICE alone would take 30 s.
const PROBES_UNTIL_SILENT: u32 = 5;
/// An offer or an answer, and a candidate and a guess for each interface and server.
const MAX_STEPS: u32 = 96;

const PROBE: &[u8] = b"?";
const PROBE_ANSWER: &[u8] = b"!";

type Addressed = (matchbox_socket::PeerId, Packet);

/// Why a link closed or never opened.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum LinkFault {
    #[error("it did not answer the call")]
    Unanswered,
    #[error("no route was found, and the {0} server at {1} did not answer")]
    SilentHelper(&'static str, String),
    #[error("no route was found; between different networks, try a STUN or TURN server")]
    NoRoute,
    #[error("the WebRTC handshake failed")]
    Broken,
    #[error("the link was closed")]
    Closed,
    #[error("the link went silent")]
    Silent,
    #[error("the link brought more messages than could wait")]
    Flooded,
    #[error("something was lost or changed on its way through the relay")]
    Garbled,
}

pub(super) enum Progress {
    /// The link has opened, or its route has become known or changed.
    Changed,
    Received(Channel, Packet),
    /// Nothing has come for some seconds. The link may yet recover.
    Silent,
    /// The link is over.
    Failed(LinkFault),
}

type Lane = (UnboundedSender<Addressed>, UnboundedReceiver<Addressed>);

/// A matchbox socket, with what we have seen of its one peer.
struct Socket {
    socket: WebRtcSocket,
    message_loop: BoxFuture<'static, ()>,
    is_open: bool,
    route: Option<Route>,
}

impl Socket {
    /// Only the message loop changes a socket's peers, so it is enough to look after each poll.
    fn poll(&mut self, context: &mut Context<'_>) -> Poll<Progress> {
        let has_ended = self.message_loop.poll_unpin(context).is_ready();
        let changes = self.socket.try_update_peers().unwrap_or_default();
        if has_ended || changes.contains(&(FAR_END, PeerState::Disconnected)) {
            let fault = if self.is_open {
                LinkFault::Closed
            } else {
                LinkFault::Broken
            };
            return Poll::Ready(Progress::Failed(fault));
        }
        let route = (self.socket.is_relayed(FAR_END)).map(|is_relayed| {
            if is_relayed {
                Route::Turn
            } else {
                Route::Direct
            }
        });
        if changes.is_empty() && route == self.route {
            return Poll::Pending;
        }
        (self.is_open, self.route) = (true, route);
        Poll::Ready(Progress::Changed)
    }
}

pub(super) struct Link {
    socket: Socket,
    handshake: Handshake,
    unreliable: Lane,
    reliable: Lane,
    probes: Lane,
    /// Hashes of the first offer and the first answer, which are the ones that matchbox uses.
    descriptions: [Option<[u8; 32]>; 2],
    is_offering: bool,
    /// The servers that have yet to give us a candidate.
    unheard: IceServers,
    steps_fed: u32,
    /// When the handshake fails or, once open, when the next probe goes out.
    deadline: Instant,
    unanswered_probes: u32,
}

impl Link {
    /// Begins a handshake, with our offer if `offering`.
    pub(super) fn new(offering: bool, ice: IceServers) -> Self {
        let (handshake, signaller) = Handshake::new(offering);
        let (mut socket, message_loop) = WebRtcSocket::builder("")
            .signaller_builder(signaller)
            .signaling_keep_alive_interval(None)
            .ice_server(ice.to_matchbox())
            .add_channel(ChannelConfig::unreliable())
            .add_channel(ChannelConfig::reliable())
            .add_channel(ChannelConfig::unreliable())
            .build();
        let [unreliable, reliable, probes] =
            [0, 1, 2].map(|index| socket.take_channel(index).expect("added above").split());
        Self {
            socket: Socket {
                socket,
                message_loop: AssertUnwindSafe(message_loop)
                    .catch_unwind()
                    .map(drop)
                    .boxed(),
                is_open: false,
                route: None,
            },
            handshake,
            unreliable,
            reliable,
            probes,
            descriptions: [None; 2],
            is_offering: offering,
            unheard: ice,
            steps_fed: 0,
            deadline: Instant::now() + HANDSHAKE_TIMEOUT,
            unanswered_probes: 0,
        }
    }

    pub(super) fn is_open(&self) -> bool {
        self.socket.is_open
    }

    /// `None` for the first moment after opening.
    pub(super) fn route(&self) -> Option<Route> {
        self.socket.route
    }

    /// The offer and the answer hold the fingerprints that DTLS has checked. They are hashed whole,
    /// so that no way of writing a fingerprint can mean one thing here and another there.
    pub(super) fn binding(&self) -> [u8; 32] {
        let both = self.descriptions.map(Option::unwrap_or_default).concat();
        blake3::derive_key("crumple WebRTC link 1", &both)
    }

    /// Takes a handshake step from the far end.
    pub(super) fn feed(&mut self, step: PeerSignal) {
        let is_out_of_turn = match step {
            PeerSignal::Offer(_) => self.is_offering,
            PeerSignal::Answer(_) => !self.is_offering,
            PeerSignal::IceCandidate(_) => false,
        };
        if self.steps_fed < MAX_STEPS && !is_out_of_turn {
            self.steps_fed += 1;
            self.note_description(&step);
            self.handshake.feed(step);
        }
    }

    pub(super) fn send(&self, channel: Channel, bytes: Packet) {
        let (queue, _) = match channel {
            Channel::Unreliable => &self.unreliable,
            Channel::Reliable => &self.reliable,
        };
        let _just_closed = queue.unbounded_send((FAR_END, bytes));
    }

    /// Drives the link until something happens, and gives `signal` its steps for the far end.
    /// Messages wait unless `may_read`. Safe to cancel; not to be called after `Failed`.
    pub(super) async fn next(&mut self, may_read: bool, signal: impl Fn(PeerSignal)) -> Progress {
        loop {
            // In this order, a link's packets all come before its closing.
            tokio::select! {
                biased;
                Some((_, bytes)) = self.reliable.1.next(), if may_read => {
                    self.note_life();
                    return Progress::Received(Channel::Reliable, bytes);
                }
                Some((_, bytes)) = self.unreliable.1.next(), if may_read => {
                    self.note_life();
                    return Progress::Received(Channel::Unreliable, bytes);
                }
                Some((_, bytes)) = self.probes.1.next(), if self.socket.is_open => {
                    self.note_life();
                    if bytes == PROBE {
                        self.send_probe(PROBE_ANSWER);
                    }
                }
                Some(step) = self.handshake.from_socket.next() => {
                    self.note_description(&step);
                    self.note_candidate(&step);
                    signal(step);
                }
                progress = poll_fn(|context| self.socket.poll(context)) => {
                    self.note_life();
                    return progress;
                }
                () = sleep_until(self.deadline) => if let Some(event) = self.time_out() {
                    return event;
                },
            }
        }
    }

    fn note_description(&mut self, step: &PeerSignal) {
        let (index, text) = match step {
            PeerSignal::Offer(text) => (0, text),
            PeerSignal::Answer(text) => (1, text),
            PeerSignal::IceCandidate(_) => return,
        };
        self.descriptions[index].get_or_insert_with(|| blake3::hash(text.as_bytes()).into());
    }

    fn note_life(&mut self) {
        self.deadline = Instant::now() + PROBE_INTERVAL;
        self.unanswered_probes = 0;
    }

    fn send_probe(&self, probe: &'static [u8]) {
        let _just_closed = (self.probes.0).unbounded_send((FAR_END, Packet::from_static(probe)));
    }

    fn note_candidate(&mut self, step: &PeerSignal) {
        match step {
            PeerSignal::IceCandidate(it) if it.contains(" typ srflx") => self.unheard.stun.clear(),
            PeerSignal::IceCandidate(it) if it.contains(" typ relay") => self.unheard.turn = None,
            _ => {}
        }
    }

    fn time_out(&mut self) -> Option<Progress> {
        if !self.is_open() {
            return Some(Progress::Failed(self.why_not_open()));
        }
        self.send_probe(PROBE);
        self.deadline = Instant::now() + PROBE_INTERVAL;
        self.unanswered_probes += 1;
        (self.unanswered_probes > PROBES_UNTIL_SILENT).then_some(Progress::Silent)
    }

    fn why_not_open(&self) -> LinkFault {
        if self.steps_fed == 0 {
            LinkFault::Unanswered
        } else if let Some(server) = &self.unheard.turn {
            LinkFault::SilentHelper("TURN", server.to_string())
        } else if let Some(server) = self.unheard.stun.first() {
            LinkFault::SilentHelper("STUN", server.to_string())
        } else {
            LinkFault::NoRoute
        }
    }
}
