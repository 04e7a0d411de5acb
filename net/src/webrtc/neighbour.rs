//! Keeps one link to one other peer, rebuilding it for as long as that peer is in the room.
//!
//! A link is a WebRTC connection if one opens soon, and else a tunnel through the server. When a
//! connection opens later, the link moves to it, and loses or reorders no message.
//!
//! A connection does not depend on signalling: it stays when its peer leaves the room, which may
//! only mean that the server restarted.

use std::net::Ipv4Addr;
use std::sync::Arc;
use std::time::Duration;

use matchbox_socket::{Packet, PeerSignal};
use tokio::sync::mpsc;
use tokio::time::{Instant, sleep_until};

use super::dialler::Dialler;
use super::inbox::Inbox;
use super::link::{HANDSHAKE_TIMEOUT, LinkFault, Progress};
use super::outlet::{Outflow, Outlet};
use super::tunnel::{Offer, Post, Tunnel};
use crate::signalling::IceServers;
use crate::signalling::client::Letter;
use crate::signalling::protocol::{Signal, TunnelStep};
use crate::signalling::relay::Pacer;
use crate::{Channel, LinkFacts, LinkId, Route};

/// How long a connection has to open before the pair starts out on the relay.
const RELAY_DELAY: Duration = Duration::from_secs(2);

/// What the room says about the peer.
pub(super) enum Word {
    /// It or we have just entered.
    InRoom(Reach),
    OutOfRoom,
    Ice(IceServers),
    Letter(Letter),
}

/// How to reach a peer who is in the room.
pub(super) struct Reach {
    pub ice: IceServers,
    /// `None` if the server does not relay.
    pub pacer: Option<Pacer>,
    pub home: Option<Ipv4Addr>,
    pub watch_only: bool,
}

/// The link as the session knows it.
struct Open {
    id: LinkId,
    route: Route,
    outflow: Outflow,
}

pub(super) struct Neighbour {
    post: Post,
    inbox: Arc<Inbox>,
    reach: Option<Reach>,
    dialler: Dialler,
    offer: Option<Offer>,
    next_offer: Instant,
    /// Once we have left the tunnel, the peer must have too by then.
    move_by: Instant,
    /// Only while the link is open, and has not wholly moved to a connection.
    tunnel: Option<Tunnel>,
    open: Option<Open>,
}

impl Neighbour {
    pub(super) fn new(we_offer: bool, post: Post, inbox: Arc<Inbox>) -> Self {
        Self {
            dialler: Dialler::new(we_offer, post.clone()),
            post,
            inbox,
            reach: None,
            offer: None,
            next_offer: Instant::now(),
            move_by: Instant::now(),
            tunnel: None,
            open: None,
        }
    }

    /// Ends when the peer is neither in the room nor linked.
    pub(super) async fn run(mut self, mut words: mpsc::Receiver<Word>) {
        while self.reach.is_some() || self.open.is_some() || !words.is_empty() {
            let (we_offer, is_open) = (self.dialler.we_offer, self.open.is_some());
            let may_call = self.dialler.is_idle() && self.reach.is_some() && (we_offer || !is_open);
            let may_offer = we_offer && !is_open && self.pacer().is_some();
            let (may_read, next_call) = (self.is_connected(), self.dialler.next_call);
            let tunnel = self.tunnel.as_ref().filter(|tunnel| !tunnel.we_moved);
            let is_moving = self.tunnel.as_ref().is_some_and(|tunnel| tunnel.we_moved);
            let outcome = tokio::select! {
                word = words.recv() => match word {
                    Some(word) => self.hear(word).await,
                    None => return,
                },
                progress = self.dialler.next(may_read) => self.follow(progress),
                message = outgoing(&mut self.open, tunnel.map(|it| &it.pacer)) => self.send(message),
                () = sleep_until(next_call), if may_call => {
                    self.call();
                    Ok(())
                }
                () = sleep_until(self.move_by), if is_moving => Err(LinkFault::Silent),
                () = sleep_until(self.next_offer), if may_offer => {
                    self.next_offer = Instant::now() + HANDSHAKE_TIMEOUT;
                    self.offer = Offer::send(&self.post);
                    Ok(())
                }
            };
            if let Err(fault) = outcome.and_then(|()| self.settle()) {
                self.end(&fault);
            }
        }
    }

    fn pacer(&self) -> Option<Pacer> {
        self.reach.as_ref()?.pacer.clone()
    }

    /// Whether the link is open, and on a WebRTC connection alone.
    fn is_connected(&self) -> bool {
        self.open.is_some() && self.tunnel.is_none()
    }

    async fn hear(&mut self, word: Word) -> Result<(), LinkFault> {
        match word {
            Word::InRoom(reach) => self.set_reach(Some(reach)),
            Word::OutOfRoom => self.set_reach(None),
            Word::Ice(ice) => {
                if let Some(reach) = &mut self.reach {
                    reach.ice = ice;
                }
            }
            Word::Letter(Letter::Signal(signal)) => self.hear_signal(signal).await?,
            Word::Letter(Letter::Frame(mut frame)) => {
                if let Some(tunnel) = &mut self.tunnel
                    && let Some((channel, message)) = tunnel.receive(&mut frame)?
                {
                    self.deliver(channel, message)?;
                }
            }
        }
        Ok(())
    }

    /// Letters may have been lost with the old connection to the server, so all that needs them starts again.
    fn set_reach(&mut self, reach: Option<Reach>) {
        self.reach = reach;
        if !self.is_connected() {
            self.end(&LinkFault::Closed);
            self.dialler.reset();
        }
    }

    async fn hear_signal(&mut self, signal: Signal) -> Result<(), LinkFault> {
        match signal {
            // Signals keep their order, so one that finds a handshake under way crossed our offer.
            Signal::CallMe if self.is_connected() => return Err(LinkFault::Closed),
            Signal::CallMe => {}
            Signal::Handshake { attempt, step } => {
                if !self.dialler.we_offer && matches!(step, PeerSignal::Offer(_)) {
                    self.dialler.rest().await;
                    self.lose_connection(&LinkFault::Closed);
                    if let Some(reach) = &self.reach {
                        self.dialler.begin(attempt, &reach.ice);
                    }
                }
                let home = self.reach.as_ref().and_then(|reach| reach.home);
                self.dialler.feed(attempt, step, home);
            }
            Signal::Tunnel { number, step } => self.hear_of_tunnel(number, step)?,
        }
        Ok(())
    }

    /// The end that is offered a tunnel decides whether the link begins on it.
    fn hear_of_tunnel(&mut self, number: u32, step: TunnelStep) -> Result<(), LinkFault> {
        let offer = self.offer.take_if(|offer| offer.number == number);
        let tunnel = match (step, offer, self.pacer()) {
            (TunnelStep::Close, ..) => {
                let is_ours = self.tunnel.as_ref().is_some_and(|it| it.number == number);
                return (!is_ours).then_some(()).ok_or(LinkFault::Closed);
            }
            (TunnelStep::Offer(_), ..) if self.dialler.we_offer || self.is_connected() => None,
            (TunnelStep::Offer(key), _, Some(pacer)) => {
                if self.tunnel.is_some() {
                    self.end(&LinkFault::Closed);
                }
                Tunnel::accept(number, key, &self.post, pacer)
            }
            (TunnelStep::Accept(key), Some(offer), Some(pacer)) => {
                offer.accepted(key, &self.post, pacer)
            }
            _ => None,
        };
        match tunnel {
            Some(tunnel) => {
                self.open_link(tunnel.binding(), Route::Signalling);
                self.tunnel = Some(tunnel);
            }
            None => self.post.step(number, TunnelStep::Close),
        }
        Ok(())
    }

    fn call(&mut self) {
        if let Some(Err(fault)) = (self.reach.as_ref()).map(|it| self.dialler.call(&it.ice)) {
            self.report(&fault);
        }
    }

    fn follow(&mut self, progress: Progress) -> Result<(), LinkFault> {
        match progress {
            Progress::Changed => {}
            Progress::Received(channel, message) => self.deliver(channel, &message)?,
            // Without signalling there is no building another, so this one gets ICE's full time.
            Progress::Silent if !self.inbox.has_signalling() => {}
            Progress::Silent => self.lose_connection(&LinkFault::Silent),
            Progress::Failed(fault) => self.lose_connection(&fault),
        }
        Ok(())
    }

    fn deliver(&self, channel: Channel, message: &[u8]) -> Result<(), LinkFault> {
        let kept =
            (self.open.as_ref()).is_some_and(|it| self.inbox.deliver(it.id, channel, message));
        let is_whole = kept || channel == Channel::Unreliable;
        is_whole.then_some(()).ok_or(LinkFault::Flooded)
    }

    fn send(&mut self, message: Option<(Channel, Packet)>) -> Result<(), LinkFault> {
        let (channel, message) = message.ok_or(LinkFault::Closed)?;
        match (&mut self.tunnel, self.dialler.open_link()) {
            (_, Some(connection)) => connection.send(channel, message),
            (Some(tunnel), None) => tunnel.send(channel, &message)?,
            (None, None) => {}
        }
        Ok(())
    }

    /// Puts the link on the connection, if that is open. Each end reads from it only once the other
    /// has said, through the tunnel, that nothing more comes that way.
    fn settle(&mut self) -> Result<(), LinkFault> {
        let Some(connection) = self.dialler.open_link() else {
            let is_deserted = self
                .tunnel
                .as_ref()
                .is_some_and(|it| it.they_moved_to.is_some());
            let is_hopeless = is_deserted && self.dialler.is_idle();
            return (!is_hopeless).then_some(()).ok_or(LinkFault::Closed);
        };
        let (binding, route) = (connection.binding(), connection.route());
        if let Some(tunnel) = &mut self.tunnel {
            if !tunnel.we_moved {
                tunnel.move_to(binding)?;
                self.move_by = Instant::now() + HANDSHAKE_TIMEOUT;
            }
            match tunnel.they_moved_to {
                None => return Ok(()),
                Some(theirs) if theirs == binding => self.tunnel = None,
                Some(_) => return Err(LinkFault::Garbled),
            }
        }
        match (&mut self.open, route) {
            (None, _) if self.offer.is_none() => self.open_link(binding, route.unwrap_or_default()),
            (Some(open), Some(route)) if open.route != route => {
                open.route = route;
                self.inbox.link_rerouted(open.id, route);
            }
            _ => {}
        }
        Ok(())
    }

    fn open_link(&mut self, binding: [u8; 32], route: Route) {
        tracing::debug!(peer = ?self.post.peer, ?route, "linked");
        let facts = LinkFacts {
            binding,
            route,
            watch_only: self.reach.as_ref().is_none_or(|reach| reach.watch_only),
        };
        let (outlet, outflow) = Outlet::new();
        let id = self.inbox.link_up(outlet, facts);
        self.open = Some(Open { id, route, outflow });
        (self.inbox).amend(self.post.peer, |it| (it.linked, it.fault) = (true, None));
    }

    /// The link goes with the connection, unless neither end has left the tunnel for it.
    fn lose_connection(&mut self, fault: &LinkFault) {
        match &self.tunnel {
            Some(tunnel) if !tunnel.we_moved && tunnel.they_moved_to.is_none() => {
                tracing::debug!(peer = ?self.post.peer, "still relayed: {fault}");
                self.dialler.hang_up(true);
            }
            _ if self.open.is_some() => self.end(fault),
            _ => {
                self.report(fault);
                self.dialler.hang_up(false);
            }
        }
    }

    /// Drops the link, and whatever was under way for it.
    fn end(&mut self, fault: &LinkFault) {
        if let Some(open) = self.open.take() {
            tracing::debug!(peer = ?self.post.peer, "unlinked: {fault}");
            self.inbox.link_down(open.id);
            self.inbox.amend(self.post.peer, |it| it.linked = false);
        }
        (self.tunnel, self.offer) = (None, None);
        self.next_offer = Instant::now() + RELAY_DELAY;
        self.dialler.hang_up(false);
    }

    fn report(&self, fault: &LinkFault) {
        if *fault != LinkFault::Closed {
            tracing::debug!(peer = ?self.post.peer, "no link: {fault}");
            (self.inbox).amend(self.post.peer, |it| it.fault = Some(fault.clone()));
        }
    }
}

async fn outgoing(open: &mut Option<Open>, pacer: Option<&Pacer>) -> Option<(Channel, Packet)> {
    match open {
        Some(open) => open.outflow.next(pacer).await,
        None => std::future::pending().await,
    }
}
