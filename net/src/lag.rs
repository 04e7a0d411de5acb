//! A bad connection on demand: delays and drops what another transport sends.

use std::collections::BTreeMap;
use std::time::Duration;

use crate::{Channel, LinkEvent, LinkId, Transport};

/// How bad to make a connection. The default changes nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Impairment {
    /// Added to every message sent.
    pub lag: Duration,
    /// Each message is up to this much earlier or later than `lag` alone would make it.
    pub jitter: Duration,
    /// The share of messages lost, from 0 to 1. A lost reliable one comes a round trip late.
    pub loss: f64,
}

struct Held {
    link: LinkId,
    channel: Channel,
    message: Vec<u8>,
}

/// A transport whose messages leave late. It reads no clock: call [`Lagged::advance`] often.
pub(crate) struct Lagged<T> {
    inner: T,
    impairment: Impairment,
    random: fastrand::Rng,
    now: Duration,
    /// By the time they are due, then in the order sent.
    held: BTreeMap<(Duration, u64), Held>,
    sent: u64,
    /// When each link's newest reliable message is due: no later one may overtake it.
    reliable_due: BTreeMap<LinkId, Duration>,
}

impl<T: Transport> Lagged<T> {
    /// Wraps `inner`. The seed picks the messages that suffer.
    pub(crate) fn new(inner: T, impairment: Impairment, seed: u64) -> Self {
        Self {
            inner,
            impairment,
            random: fastrand::Rng::with_seed(seed),
            now: Duration::ZERO,
            held: BTreeMap::new(),
            sent: 0,
            reliable_due: BTreeMap::new(),
        }
    }

    /// Sets the time, and sends whatever is due by then.
    pub(crate) fn advance(&mut self, now: Duration) {
        self.now = now;
        while let Some(first) = self.held.first_entry().filter(|first| first.key().0 <= now) {
            let held = first.remove();
            self.inner.send(held.link, held.channel, &held.message);
        }
        self.reliable_due.retain(|_, due| *due > now);
    }

    /// When the next held message is due.
    pub(crate) fn next_due(&self) -> Option<Duration> {
        self.held.keys().next().map(|&(due, _)| due)
    }

    /// When a message sent now should leave, if at all.
    fn due(&mut self, link: LinkId, channel: Channel) -> Option<Duration> {
        let Impairment { lag, jitter, loss } = self.impairment;
        let delay = (lag + jitter.mul_f64(2.0 * self.random.f64())).saturating_sub(jitter);
        let lost = self.random.f64() < loss;
        match channel {
            Channel::Unreliable => (!lost).then_some(self.now + delay),
            Channel::Reliable => {
                let resend = if lost { 2 * lag } else { Duration::ZERO };
                let due = self.reliable_due.entry(link).or_default();
                *due = (self.now + delay + resend).max(*due);
                Some(*due)
            }
        }
    }
}

impl<T: Transport> Transport for Lagged<T> {
    fn poll(&mut self) -> Option<LinkEvent> {
        self.inner.poll()
    }

    fn send(&mut self, link: LinkId, channel: Channel, message: &[u8]) {
        match self.due(link, channel) {
            Some(due) if due <= self.now => self.inner.send(link, channel, message),
            Some(due) => {
                self.sent += 1;
                let message = message.to_vec();
                let held = Held {
                    link,
                    channel,
                    message,
                };
                self.held.insert((due, self.sent), held);
            }
            None => {}
        }
    }

    fn close(&mut self, link: LinkId) {
        self.inner.close(link);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const COUNT: u16 = 2000;

    /// Keeps the number in each message sent.
    struct Recorder(Vec<u16>);

    impl Transport for Recorder {
        fn poll(&mut self) -> Option<LinkEvent> {
            None
        }

        fn send(&mut self, _: LinkId, _: Channel, message: &[u8]) {
            self.0.push(u16::from_le_bytes([message[0], message[1]]));
        }

        fn close(&mut self, _: LinkId) {}
    }

    /// Sends a numbered message every millisecond, and returns each arrival with its delay in ms.
    fn arrivals(channel: Channel, lag_ms: u64, jitter_ms: u64, loss: f64) -> Vec<(u16, u16)> {
        let impairment = Impairment {
            lag: Duration::from_millis(lag_ms),
            jitter: Duration::from_millis(jitter_ms),
            loss,
        };
        let mut lagged = Lagged::new(Recorder(Vec::new()), impairment, 7);
        let mut arrivals = Vec::new();
        for ms in 0..2 * COUNT {
            lagged.advance(Duration::from_millis(ms.into()));
            if ms < COUNT {
                lagged.send(LinkId(1), channel, &ms.to_le_bytes());
            }
            arrivals.extend(lagged.inner.0.drain(..).map(|sent| (sent, ms - sent)));
        }
        assert_eq!(lagged.next_due(), None);
        arrivals
    }

    #[test]
    fn with_no_impairment_every_message_leaves_at_once() {
        let expected: Vec<_> = (0..COUNT).map(|number| (number, 0)).collect();
        assert_eq!(arrivals(Channel::Unreliable, 0, 0, 0.0), expected);
        assert_eq!(arrivals(Channel::Reliable, 0, 0, 0.0), expected);
    }

    #[test]
    fn unreliable_messages_are_delayed_reordered_and_lost() {
        let arrivals = arrivals(Channel::Unreliable, 50, 10, 0.1);
        assert!((1750..1850).contains(&arrivals.len()), "{}", arrivals.len());
        assert!(arrivals.iter().all(|(_, delay)| (40..=60).contains(delay)));
        assert!(!arrivals.is_sorted());
    }

    #[test]
    fn a_lost_reliable_message_comes_a_round_trip_late_and_in_order() {
        let arrivals = arrivals(Channel::Reliable, 50, 0, 0.005);
        assert!(arrivals.iter().map(|&(number, _)| number).eq(0..COUNT));
        let delays = || arrivals.iter().map(|&(_, delay)| delay);
        assert_eq!((delays().min(), delays().max()), (Some(50), Some(150)));
    }
}
