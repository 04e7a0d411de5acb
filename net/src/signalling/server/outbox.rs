//! What waits to be written to one connection.

use std::collections::BTreeMap;
use std::sync::Arc;

use axum::extract::ws::{Message, WebSocket};
use futures::SinkExt;
use futures::stream::SplitSink;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::signalling::protocol::{PeerId, ToClient, to_json};
use crate::signalling::relay;

/// How much from any one sender may wait for a client that reads slowly.
const MAX_WAITING_BYTES: usize = 256 * 1024;

type Waiting = (Message, Option<OwnedSemaphorePermit>);

/// The way to one connection.
#[derive(Clone)]
pub(super) struct Outbox {
    queue: UnboundedSender<Waiting>,
    /// Each sender has its own, so that one who floods crowds nobody out.
    spaces: BTreeMap<PeerId, Arc<Semaphore>>,
}

/// The other end of an [`Outbox`].
pub(super) struct Postbag(UnboundedReceiver<Waiting>);

impl Outbox {
    pub(super) fn new() -> (Self, Postbag) {
        let (queue, waiting) = unbounded_channel();
        let spaces = BTreeMap::new();
        (Self { queue, spaces }, Postbag(waiting))
    }

    pub(super) fn is_same(&self, other: &Self) -> bool {
        self.queue.same_channel(&other.queue)
    }

    /// The server's own word is never dropped. A client that does not read it misses its pings.
    pub(super) fn send(&self, message: &ToClient) {
        let _gone_already = self.queue.send((Message::text(to_json(message)), None));
    }

    /// Passes on another client's message, if there is space. A loss costs the two their link.
    pub(super) fn pass_on(&mut self, from: PeerId, bytes: usize, message: Message) {
        // A space that no waiting message holds is as good as new.
        (self.spaces).retain(|&sender, space| sender == from || Arc::strong_count(space) > 1);
        let new = || Arc::new(Semaphore::new(MAX_WAITING_BYTES));
        let space = self.spaces.entry(from).or_insert_with(new);
        let space = Arc::clone(space).try_acquire_many_owned(relay::cost(bytes) as u32);
        if let Ok(space) = space {
            let _gone_already = self.queue.send((message, Some(space)));
        }
    }

    pub(super) fn close(&self) {
        let _gone_already = self.queue.send((Message::Close(None), None));
    }
}

impl Postbag {
    /// Writes until the connection fails. Messages that are waiting together leave together.
    pub(super) async fn deliver(
        mut self,
        mut socket: SplitSink<WebSocket, Message>,
    ) -> Result<(), axum::Error> {
        while let Some((message, _space)) = self.0.recv().await {
            socket.feed(message).await?;
            if self.0.is_empty() {
                socket.flush().await?;
            }
        }
        Ok(())
    }

    #[cfg(test)]
    pub(super) fn take(&mut self) -> Vec<Message> {
        std::iter::from_fn(|| Some(self.0.try_recv().ok()?.0)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_sender_can_fill_only_its_own_share_for_a_client_that_does_not_read() {
        let (mut outbox, mut postbag) = Outbox::new();
        for _ in 0..2 {
            for sender in [1; 100].into_iter().chain([2]) {
                outbox.pass_on(PeerId(sender), 16_000, Message::binary(Vec::new()));
            }
            outbox.send(&ToClient::Ping(1));
            let share = MAX_WAITING_BYTES / relay::cost(16_000);
            assert_eq!(postbag.take().len(), share + 2);
        }
    }
}
