//! A client's websocket. matchbox's own never reconnects, so we keep this one ourselves.

use std::time::Duration;

use futures::{SinkExt, StreamExt};
use tokio::net::TcpStream;
use tokio::sync::mpsc;
use tokio::time::{sleep, timeout};
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::tungstenite::{self, Message};
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream, connect_async_with_config};

use super::protocol::{
    MAX_MESSAGE_BYTES, PROTOCOL, PeerId, SILENCE_LIMIT, Signal, ToClient, ToServer, to_json,
};
use super::{IceServers, Password, Refusal, RoomAddress, Ticket};

const ENTRY_TIMEOUT: Duration = Duration::from_secs(5);
const FIRST_RETRY: Duration = Duration::from_millis(100);
const SLOWEST_RETRY: Duration = Duration::from_secs(1);

/// What a client needs to enter a room.
pub(crate) struct Entry {
    pub address: RoomAddress,
    pub ticket: Ticket,
    pub password: Option<Password>,
}

/// What the client learns.
#[derive(Debug)]
pub(crate) enum News {
    Entered {
        others: Vec<PeerId>,
        ice: IceServers,
    },
    Joined(PeerId),
    Left(PeerId),
    Signal(PeerId, Signal),
    /// The connection ended or could not be made. Another try follows.
    Away(Trouble),
}

/// Why the client is not in its room.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Trouble {
    #[error("the server refused: {0}")]
    Refused(Refusal),
    #[error("nothing is listening there")]
    NobodyThere,
    #[error("it does not answer")]
    Silent,
    #[error("it closed the connection")]
    Closed,
    #[error("what answers there is not a Crumple server of this version")]
    Foreign,
    #[error("{0}")]
    Network(String),
}

impl Trouble {
    /// Whether a player who is still trying to get in should be told at once.
    pub(crate) fn is_lasting(&self) -> bool {
        match self {
            Self::Refused(refusal) => *refusal != Refusal::NotOpenYet,
            other => matches!(other, Self::Foreign),
        }
    }
}

impl From<tungstenite::Error> for Trouble {
    fn from(error: tungstenite::Error) -> Self {
        use std::io::ErrorKind::{BrokenPipe, ConnectionRefused, ConnectionReset};
        use tungstenite::Error;
        use tungstenite::error::ProtocolError::{
            HandshakeIncomplete, ResetWithoutClosingHandshake,
        };
        match error {
            Error::Io(error) if error.kind() == ConnectionRefused => Self::NobodyThere,
            Error::Io(error) if matches!(error.kind(), ConnectionReset | BrokenPipe) => {
                Self::Closed
            }
            Error::Io(error) => Self::Network(error.to_string()),
            Error::ConnectionClosed
            | Error::AlreadyClosed
            | Error::Protocol(ResetWithoutClosingHandshake | HandshakeIncomplete) => Self::Closed,
            Error::Http(response) => Self::Network(format!("it answers {}", response.status())),
            Error::Tls(_) | Error::Url(_) => Self::Network(error.to_string()),
            _ => Self::Foreign,
        }
    }
}

/// Stays in the room, entering it again whenever it must, until `news` is closed.
pub(crate) async fn stay_in_room(
    entry: Entry,
    mut signals: mpsc::Receiver<(PeerId, Signal)>,
    news: mpsc::Sender<News>,
) {
    let mut pause = FIRST_RETRY;
    while !news.is_closed() {
        let entered = timeout(ENTRY_TIMEOUT, Connection::enter(&entry)).await;
        let trouble = match entered.unwrap_or(Err(Trouble::Silent)) {
            Ok((connection, welcome)) => {
                pause = FIRST_RETRY;
                // These belong to handshakes that were cut short.
                while signals.try_recv().is_ok() {}
                let _ = news.send(welcome).await;
                let Err(trouble) = connection.relay(&mut signals, &news).await else {
                    return;
                };
                trouble
            }
            Err(trouble) => trouble,
        };
        let _ = news.send(News::Away(trouble)).await;
        sleep(pause).await;
        pause = SLOWEST_RETRY.min(pause * 2);
    }
}

struct Connection(WebSocketStream<MaybeTlsStream<TcpStream>>);

impl Connection {
    async fn enter(entry: &Entry) -> Result<(Self, News), Trouble> {
        // A relayed message is a little longer than the one that the server accepted.
        let limit = Some(2 * MAX_MESSAGE_BYTES);
        let config = WebSocketConfig::default()
            .max_message_size(limit)
            .max_frame_size(limit);
        let (socket, _) =
            connect_async_with_config(entry.address.url(), Some(config), true).await?;
        let mut connection = Self(socket);
        let hello = ToServer::Hello {
            protocol: PROTOCOL,
            ticket: Some(entry.ticket.clone()),
            password: entry.password.clone(),
        };
        connection.send(&hello).await?;
        match connection.receive().await? {
            ToClient::Welcome { others, ice } => Ok((connection, News::Entered { others, ice })),
            _ => Err(Trouble::Foreign),
        }
    }

    /// Returns `Ok` when our own side has shut down.
    async fn relay(
        mut self,
        signals: &mut mpsc::Receiver<(PeerId, Signal)>,
        news: &mpsc::Sender<News>,
    ) -> Result<(), Trouble> {
        let mut silence = std::pin::pin!(sleep(SILENCE_LIMIT));
        loop {
            tokio::select! {
                message = self.receive() => {
                    silence.set(sleep(SILENCE_LIMIT));
                    self.pass_on(message?, news).await?;
                }
                signal = signals.recv() => match signal {
                    Some((to, signal)) => self.send(&ToServer::Relay { to, signal }).await?,
                    None => return Ok(()),
                },
                () = &mut silence => return Err(Trouble::Silent),
            }
        }
    }

    async fn pass_on(
        &mut self,
        message: ToClient,
        news: &mpsc::Sender<News>,
    ) -> Result<(), Trouble> {
        let item = match message {
            ToClient::Ping(nonce) => return self.send(&ToServer::Pong(nonce)).await,
            ToClient::Joined(peer) => News::Joined(peer),
            ToClient::Left(peer) => News::Left(peer),
            ToClient::Relay { from, signal } => News::Signal(from, signal),
            _ => return Err(Trouble::Foreign),
        };
        let _ = news.send(item).await;
        Ok(())
    }

    async fn send(&mut self, message: &ToServer) -> Result<(), Trouble> {
        let sending = self.0.send(Message::text(to_json(message)));
        let sent = timeout(SILENCE_LIMIT, sending).await;
        Ok(sent.map_err(|_| Trouble::Silent)??)
    }

    async fn receive(&mut self) -> Result<ToClient, Trouble> {
        loop {
            let text = match self.0.next().await.ok_or(Trouble::Closed)?? {
                Message::Text(text) => text,
                Message::Close(_) => return Err(Trouble::Closed),
                _ => continue,
            };
            match serde_json::from_str(&text).map_err(|_| Trouble::Foreign)? {
                ToClient::IdAssigned(_) => {}
                ToClient::Refused(refusal) => return Err(Trouble::Refused(refusal)),
                message => return Ok(message),
            }
        }
    }
}
