//! Tries, again and again, for a WebRTC connection to one peer.
//!
//! Of each pair, the peer with the lower id makes the offers, and the other asks for one whenever
//! it has no link.

use std::net::Ipv4Addr;
use std::time::Duration;

use matchbox_socket::PeerSignal;
use tokio::time::{Instant, sleep_until};

use super::guess;
use super::link::{HANDSHAKE_TIMEOUT, Link, LinkFault, Progress};
use super::tunnel::Post;
use crate::signalling::IceServers;
use crate::signalling::protocol::Signal;

const FIRST_RETRY: Duration = Duration::from_millis(100);
const SLOWEST_RETRY: Duration = Duration::from_secs(3);
/// A pair that is relayed looks for a better route this often.
const RELAYED_RETRY: Duration = Duration::from_secs(30);

struct Attempt {
    number: u32,
    link: Link,
    began: Instant,
}

pub(super) struct Dialler {
    pub we_offer: bool,
    post: Post,
    attempt: Option<Attempt>,
    /// We have asked for an offer, and none has come.
    asked: bool,
    pub next_call: Instant,
    pause: Duration,
}

impl Dialler {
    pub(super) fn new(we_offer: bool, post: Post) -> Self {
        Self {
            we_offer,
            post,
            attempt: None,
            asked: false,
            next_call: Instant::now(),
            pause: FIRST_RETRY,
        }
    }

    pub(super) fn is_idle(&self) -> bool {
        self.attempt.is_none()
    }

    pub(super) fn open_link(&self) -> Option<&Link> {
        Some(&self.attempt.as_ref()?.link).filter(|link| link.is_open())
    }

    /// Makes an offer or asks for one. Fails if the last time that we asked had no answer.
    pub(super) fn call(&mut self, ice: &IceServers) -> Result<(), LinkFault> {
        if self.we_offer {
            self.begin(fastrand::u32(..), ice);
            return Ok(());
        }
        self.post.signal(Signal::CallMe);
        self.next_call = Instant::now() + HANDSHAKE_TIMEOUT;
        let is_ignored = std::mem::replace(&mut self.asked, true);
        (!is_ignored).then_some(()).ok_or(LinkFault::Unanswered)
    }

    /// A connection is costly to build, and this thread carries every link.
    pub(super) async fn rest(&mut self) {
        if let Some(began) = self.attempt.as_ref().map(|current| current.began) {
            sleep_until(began + FIRST_RETRY).await;
        }
    }

    pub(super) fn begin(&mut self, number: u32, ice: &IceServers) {
        self.asked = false;
        self.attempt = Some(Attempt {
            number,
            link: Link::new(self.we_offer, ice.clone()),
            began: Instant::now(),
        });
    }

    /// Takes a handshake step from a peer whose router is at `home`.
    pub(super) fn feed(&mut self, attempt: u32, step: PeerSignal, home: Option<Ipv4Addr>) {
        if let Some(current) = self.attempt.as_mut().filter(|it| it.number == attempt) {
            let guess = home.and_then(|home| guess::outside(&step, home));
            for step in [step].into_iter().chain(guess) {
                current.link.feed(step);
            }
        }
    }

    /// Drives the connection, as [`Link::next`] does, and sends its steps. While idle, it waits.
    pub(super) async fn next(&mut self, may_read: bool) -> Progress {
        let Some(Attempt { number, link, .. }) = &mut self.attempt else {
            return std::future::pending().await;
        };
        let attempt = *number;
        let send = |step| self.post.signal(Signal::Handshake { attempt, step });
        link.next(may_read, send).await
    }

    /// Forgets a handshake that may have lost steps, so as to start again at once.
    pub(super) fn reset(&mut self) {
        (self.attempt, self.asked) = (None, false);
        self.next_call = Instant::now();
    }

    /// Drops the connection or handshake, if any, and sets the time of the next.
    pub(super) fn hang_up(&mut self, is_relayed: bool) {
        // Only quick failures need slowing down.
        self.pause = match self.attempt.take() {
            Some(it) if it.began.elapsed() < SLOWEST_RETRY => SLOWEST_RETRY.min(self.pause * 2),
            Some(_) => FIRST_RETRY,
            None => self.pause,
        };
        self.next_call = Instant::now()
            + if is_relayed {
                RELAYED_RETRY
            } else {
                self.pause
            };
    }
}
