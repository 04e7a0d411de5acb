//! Lets a test read and damage messages on their way out.

use crumple_net::memory::Endpoint;
use crumple_net::{Channel, LinkEvent, LinkId, Transport};

/// Is given the sender's place among the world's peers, the channel, and the message.
pub type Tap = Box<dyn FnMut(usize, Channel, &mut Vec<u8>)>;

pub(super) struct Tapped<'a> {
    pub inner: Endpoint<'a>,
    pub sender: usize,
    pub tap: &'a mut Option<Tap>,
}

impl Transport for Tapped<'_> {
    fn poll(&mut self) -> Option<LinkEvent> {
        self.inner.poll()
    }

    fn send(&mut self, link: LinkId, channel: Channel, message: &[u8]) {
        assert!(
            message.len() <= crumple_net::MAX_MESSAGE_BYTES,
            "a session sent {} bytes at once",
            message.len()
        );
        let Some(tap) = self.tap else {
            return self.inner.send(link, channel, message);
        };
        let mut message = message.to_vec();
        tap(self.sender, channel, &mut message);
        self.inner.send(link, channel, &message);
    }

    fn close(&mut self, link: LinkId) {
        self.inner.close(link);
    }
}
