//! One WebRTC connection to one peer, on a matchbox socket of its own.
//!
//! matchbox can neither close one of a socket's connections nor time out a handshake, and a bad
//! offer panics its loop. With a socket for each link, dropping it closes just that link, and a
//! panic costs just that link.

use std::panic::AssertUnwindSafe;
use std::time::Duration;

use futures::channel::mpsc::{UnboundedReceiver, UnboundedSender};
use futures::future::BoxFuture;
use futures::{FutureExt, StreamExt};
use matchbox_socket::{ChannelConfig, Packet, PeerSignal, PeerState, WebRtcSocket};
use tokio::time::{Instant, sleep_until};

use super::signaller::{FAR_END, Handshake};
use crate::Channel;
use crate::signalling::IceServers;

/// How long a link may take to open. On a quiet machine it takes about half a second.
pub(super) const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(10);
/// An open link that has been quiet this long is probed, and again each time as long passes.
const PROBE_INTERVAL: Duration = Duration::from_secs(1);
/// A link is reported silent from this many unanswered probes on. ICE alone would take 30 s.
const PROBES_UNTIL_SILENT: u32 = 5;
/// An offer or an answer, and a candidate for each interface and server.
const MAX_STEPS: u32 = 64;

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
}

pub(super) enum Progress {
    /// For the far end, by way of signalling.
    Step(PeerSignal),
    Opened(Outlet),
    Received(Channel, Packet),
    /// Nothing has come for some seconds. The link may yet recover.
    Silent,
    /// The link is over.
    Failed(LinkFault),
}

/// The sending side of an open link, for use on any thread.
#[derive(Clone, Debug)]
pub(super) struct Outlet {
    unreliable: UnboundedSender<Addressed>,
    reliable: UnboundedSender<Addressed>,
}

impl Outlet {
    pub(super) fn send(&self, channel: Channel, bytes: Packet) {
        let queue = match channel {
            Channel::Unreliable => &self.unreliable,
            Channel::Reliable => &self.reliable,
        };
        let _just_closed = queue.unbounded_send((FAR_END, bytes));
    }

    /// Ends the socket's message loop, and with it the link.
    pub(super) fn close(&self) {
        self.reliable.close_channel();
    }
}

pub(super) struct Link {
    socket: WebRtcSocket,
    message_loop: BoxFuture<'static, ()>,
    handshake: Handshake,
    outlet: Outlet,
    unreliable: UnboundedReceiver<Addressed>,
    reliable: UnboundedReceiver<Addressed>,
    probes: (UnboundedSender<Addressed>, UnboundedReceiver<Addressed>),
    /// The servers that have yet to give us a candidate.
    unheard: IceServers,
    steps_fed: u32,
    is_open: bool,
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
            socket,
            message_loop: AssertUnwindSafe(message_loop)
                .catch_unwind()
                .map(drop)
                .boxed(),
            handshake,
            outlet: Outlet {
                unreliable: unreliable.0,
                reliable: reliable.0,
            },
            unreliable: unreliable.1,
            reliable: reliable.1,
            probes,
            unheard: ice,
            steps_fed: 0,
            is_open: false,
            deadline: Instant::now() + HANDSHAKE_TIMEOUT,
            unanswered_probes: 0,
        }
    }

    /// Takes a handshake step from the far end.
    pub(super) fn feed(&mut self, step: PeerSignal) {
        if self.steps_fed < MAX_STEPS {
            self.steps_fed += 1;
            self.handshake.feed(step);
        }
    }

    /// Drives the link until something happens. Safe to cancel; not to be called after `Failed`.
    pub(super) async fn next(&mut self) -> Progress {
        loop {
            // In this order, a link's packets all come between its opening and its closing.
            tokio::select! {
                biased;
                Some((_, bytes)) = self.reliable.next(), if self.is_open => {
                    self.note_life();
                    return Progress::Received(Channel::Reliable, bytes);
                }
                Some((_, bytes)) = self.unreliable.next(), if self.is_open => {
                    self.note_life();
                    return Progress::Received(Channel::Unreliable, bytes);
                }
                Some((_, bytes)) = self.probes.1.next(), if self.is_open => {
                    self.note_life();
                    if bytes == PROBE {
                        self.send_probe(PROBE_ANSWER);
                    }
                }
                Some(step) = self.handshake.from_socket.next() => {
                    self.note_candidate(&step);
                    return Progress::Step(step);
                }
                Some((_, state)) = self.socket.next() => return self.change_state(state),
                () = &mut self.message_loop => {
                    let fault = if self.is_open { LinkFault::Closed } else { LinkFault::Broken };
                    return Progress::Failed(fault);
                }
                () = sleep_until(self.deadline) => if let Some(event) = self.time_out() {
                    return event;
                },
            }
        }
    }

    fn change_state(&mut self, state: PeerState) -> Progress {
        match state {
            PeerState::Connected => {
                self.is_open = true;
                self.note_life();
                Progress::Opened(self.outlet.clone())
            }
            PeerState::Disconnected => Progress::Failed(LinkFault::Closed),
        }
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
        if !self.is_open {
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
