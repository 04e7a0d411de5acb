//! The server's listener. It bounds what a client can make the server hold before any message is
//! whole: the number of connections, the bytes read from each, and how long one may sit idle.

use std::io;
use std::net::SocketAddr;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::{Duration, Instant};

use axum::serve::Listener;
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::{Sleep, sleep};

use super::Limits;
use crate::signalling::RelayRate;
use crate::signalling::allowance::Allowance;

/// On top of what the relay allows.
const BURST_BYTES: u32 = 512 * 1024;
const BYTES_PER_SECOND: u32 = 32 * 1024;
/// Longer than a conversation's own patience, so this ends only connections that it does not have.
const IDLE_LIMIT: Duration = Duration::from_secs(20);
const SWITCHING_PROTOCOLS: &[u8] = b"HTTP/1.1 101";

pub(super) struct Gate {
    listener: TcpListener,
    places: Arc<Semaphore>,
    relay: Option<RelayRate>,
}

impl Gate {
    pub(super) fn new(listener: TcpListener, limits: Limits) -> Self {
        let places = limits.connections().min(Semaphore::MAX_PERMITS);
        Self {
            listener,
            places: Arc::new(Semaphore::new(places)),
            relay: limits.relay,
        }
    }

    fn allowance(&self) -> Allowance {
        Allowance::new(
            BURST_BYTES + self.relay.map_or(0, RelayRate::backlog_bytes),
            BYTES_PER_SECOND + self.relay.map_or(0, RelayRate::bytes_per_s),
            Instant::now(),
        )
    }
}

impl Listener for Gate {
    type Io = Metered;
    type Addr = SocketAddr;

    async fn accept(&mut self) -> (Metered, SocketAddr) {
        loop {
            let (stream, address) = Listener::accept(&mut self.listener).await;
            if let Ok(place) = self.places.clone().try_acquire_owned() {
                let connection = Metered {
                    stream,
                    bytes: self.allowance(),
                    reading: Patience::new(),
                    writing: Patience::new(),
                    is_websocket: false,
                    _place: place,
                };
                return (connection, address);
            }
        }
    }

    fn local_addr(&self) -> io::Result<SocketAddr> {
        self.listener.local_addr()
    }
}

/// A connection that fails once it floods or stalls.
pub(super) struct Metered {
    stream: TcpStream,
    bytes: Allowance,
    reading: Patience,
    writing: Patience,
    /// Until then the patience for reading is not renewed, or a byte now and then would hold a place for ever.
    is_websocket: bool,
    _place: OwnedSemaphorePermit,
}

impl Metered {
    /// A handshake is a string of small messages, each waiting for the last.
    pub(super) fn send_without_delay(&mut self) {
        let _only_slower = self.stream.set_nodelay(true);
    }
}

impl AsyncRead for Metered {
    fn poll_read(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        let before = buffer.filled().len();
        let read = Pin::new(&mut self.stream).poll_read(cx, buffer);
        let count = buffer.filled().len() - before;
        if !self.bytes.spend(count, Instant::now()) {
            buffer.set_filled(before);
            return Poll::Ready(Err(io::ErrorKind::QuotaExceeded.into()));
        }
        if read.is_ready() && !self.is_websocket {
            return read;
        }
        self.reading.watch(read, cx)
    }
}

impl AsyncWrite for Metered {
    fn poll_write(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        self.is_websocket |= bytes.starts_with(SWITCHING_PROTOCOLS);
        let written = Pin::new(&mut self.stream).poll_write(cx, bytes);
        self.writing.watch(written, cx)
    }

    fn poll_flush(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_flush(cx)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_shutdown(cx)
    }
}

/// Turns an operation that has been pending for [`IDLE_LIMIT`] into an error.
struct Patience(Option<Pin<Box<Sleep>>>);

impl Patience {
    fn new() -> Self {
        Self(None)
    }

    fn watch<T>(&mut self, poll: Poll<io::Result<T>>, cx: &mut Context<'_>) -> Poll<io::Result<T>> {
        if poll.is_ready() {
            self.0 = None;
            return poll;
        }
        let timer = self.0.get_or_insert_with(|| Box::pin(sleep(IDLE_LIMIT)));
        timer
            .as_mut()
            .poll(cx)
            .map(|()| Err(io::ErrorKind::TimedOut.into()))
    }
}
