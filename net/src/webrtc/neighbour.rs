//! Keeps one link to one other peer, rebuilding it for as long as that peer is in the room.
//!
//! Of each pair, the peer with the lower id makes the offers, and the other asks for one whenever
//! it has no link. An open link does not depend on signalling: it stays when its peer leaves the
//! room, which may only mean that the server restarted.

use std::sync::Arc;
use std::time::Duration;

use matchbox_socket::PeerSignal;
use tokio::sync::mpsc;
use tokio::time::{Instant, sleep_until};

use super::inbox::Inbox;
use super::link::{HANDSHAKE_TIMEOUT, Link, LinkFault, Progress};
use crate::signalling::IceServers;
use crate::signalling::protocol::{PeerId, Signal};
use crate::{Channel, LinkId};

const FIRST_RETRY: Duration = Duration::from_millis(100);
const SLOWEST_RETRY: Duration = Duration::from_secs(3);

/// What the room says about the peer.
pub(super) enum Word {
    /// It or we have just entered.
    InRoom(IceServers),
    OutOfRoom,
    Signal(Signal),
}

struct Attempt {
    number: u32,
    link: Link,
    began: Instant,
    /// Set once the link is open.
    id: Option<LinkId>,
}

pub(super) struct Neighbour {
    peer: PeerId,
    we_offer: bool,
    signals: mpsc::Sender<(PeerId, Signal)>,
    inbox: Arc<Inbox>,
    /// The servers to link through, while the peer is in the room.
    reachable: Option<IceServers>,
    attempt: Option<Attempt>,
    /// We have asked for an offer, and none has come.
    asked: bool,
    next_call: Instant,
    pause: Duration,
}

impl Neighbour {
    pub(super) fn new(
        peer: PeerId,
        we_offer: bool,
        signals: mpsc::Sender<(PeerId, Signal)>,
        inbox: Arc<Inbox>,
    ) -> Self {
        Self {
            peer,
            we_offer,
            signals,
            inbox,
            reachable: None,
            attempt: None,
            asked: false,
            next_call: Instant::now(),
            pause: FIRST_RETRY,
        }
    }

    /// Ends when the peer is neither in the room nor linked.
    pub(super) async fn run(mut self, mut words: mpsc::Receiver<Word>) {
        while self.reachable.is_some() || self.attempt.is_some() || !words.is_empty() {
            let may_call = self.attempt.is_none() && self.reachable.is_some();
            tokio::select! {
                word = words.recv() => match word {
                    Some(word) => self.hear(word).await,
                    None => return,
                },
                Some(progress) = advance(&mut self.attempt) => self.follow(progress),
                () = sleep_until(self.next_call), if may_call => self.call(),
            }
        }
    }

    fn is_linked(&self) -> bool {
        (self.attempt.as_ref()).is_some_and(|attempt| attempt.id.is_some())
    }

    async fn hear(&mut self, word: Word) {
        match word {
            Word::InRoom(ice) => self.set_reachable(Some(ice)),
            Word::OutOfRoom => self.set_reachable(None),
            // Signals keep their order, so one that finds a handshake under way crossed our offer.
            Word::Signal(Signal::CallMe) if self.is_linked() => self.end(LinkFault::Closed),
            Word::Signal(Signal::CallMe) => {}
            Word::Signal(Signal::Handshake { attempt, step }) => {
                if !self.we_offer && matches!(step, PeerSignal::Offer(_)) {
                    // A connection is costly to build, and this thread carries every link.
                    if let Some(current) = &self.attempt {
                        sleep_until(current.began + FIRST_RETRY).await;
                    }
                    self.end(LinkFault::Closed);
                    self.begin(attempt);
                }
                if let Some(current) = self.attempt.as_mut().filter(|it| it.number == attempt) {
                    current.link.feed(step);
                }
            }
        }
    }

    /// A handshake under way may have lost steps with the old connection, so it starts again.
    fn set_reachable(&mut self, ice: Option<IceServers>) {
        self.reachable = ice;
        if !self.is_linked() {
            (self.attempt, self.asked) = (None, false);
            self.next_call = Instant::now();
        }
    }

    fn call(&mut self) {
        if self.we_offer {
            return self.begin(fastrand::u32(..));
        }
        if std::mem::replace(&mut self.asked, true) {
            self.report(LinkFault::Unanswered);
        }
        self.signal(Signal::CallMe);
        self.next_call = Instant::now() + HANDSHAKE_TIMEOUT;
    }

    fn begin(&mut self, number: u32) {
        self.asked = false;
        self.attempt = self.reachable.clone().map(|ice| Attempt {
            number,
            link: Link::new(self.we_offer, ice),
            began: Instant::now(),
            id: None,
        });
    }

    fn follow(&mut self, progress: Progress) {
        let Some(attempt) = &mut self.attempt else {
            return;
        };
        match progress {
            Progress::Step(step) => {
                let attempt = attempt.number;
                self.signal(Signal::Handshake { attempt, step });
            }
            Progress::Opened(outlet) => {
                tracing::debug!(peer = ?self.peer, took = ?attempt.began.elapsed(), "linked");
                attempt.id = Some(self.inbox.link_up(outlet));
                (self.inbox).amend(self.peer, |it| (it.linked, it.fault) = (true, None));
            }
            Progress::Received(channel, bytes) => {
                let kept = (attempt.id).is_some_and(|id| self.inbox.deliver(id, channel, &bytes));
                if !kept && channel == Channel::Reliable {
                    self.end(LinkFault::Flooded);
                }
            }
            // Without signalling there is no building another, so this one gets ICE's full time.
            Progress::Silent if !self.inbox.has_signalling() => {}
            Progress::Silent => self.end(LinkFault::Silent),
            Progress::Failed(fault) => self.end(fault),
        }
    }

    /// Drops the link or handshake, if any, and sets the time of the next.
    fn end(&mut self, fault: LinkFault) {
        let Some(attempt) = self.attempt.take() else {
            return;
        };
        if let Some(id) = attempt.id {
            tracing::debug!(peer = ?self.peer, "unlinked: {fault}");
            self.inbox.link_down(id);
            self.inbox.amend(self.peer, |it| it.linked = false);
        } else if fault != LinkFault::Closed {
            self.report(fault);
        }
        // Only quick failures need slowing down.
        if attempt.began.elapsed() > SLOWEST_RETRY {
            self.pause = FIRST_RETRY;
        }
        self.next_call = Instant::now() + self.pause;
        self.pause = SLOWEST_RETRY.min(self.pause * 2);
    }

    fn report(&self, fault: LinkFault) {
        tracing::debug!(peer = ?self.peer, "no link: {fault}");
        self.inbox.amend(self.peer, |it| it.fault = Some(fault));
    }

    fn signal(&self, signal: Signal) {
        let _retried_if_lost = self.signals.try_send((self.peer, signal));
    }
}

async fn advance(attempt: &mut Option<Attempt>) -> Option<Progress> {
    Some(attempt.as_mut()?.link.next().await)
}
