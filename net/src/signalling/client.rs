//! A client's websocket. matchbox's own never reconnects, so we keep this one ourselves.

use std::net::{IpAddr, Ipv4Addr};
use std::time::Duration;

use futures::{SinkExt, StreamExt};
use tokio::net::TcpStream;
use tokio::sync::mpsc;
use tokio::time::{Instant, sleep, sleep_until, timeout};
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::tungstenite::{self, Message};
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream, connect_async_tls_with_config};

use super::protocol::{
    Hello, Member, PROTOCOL, PeerId, SILENCE_LIMIT, Signal, ToClient, ToServer, Welcome, to_json,
};
use super::relay::{self, MAX_FRAME_BYTES};
use super::secrets::Lock;
use super::{IceServers, Password, Refusal, RoomAddress, Ticket, is_public, tls};

const ENTRY_TIMEOUT: Duration = Duration::from_secs(5);
const FIRST_RETRY: Duration = Duration::from_millis(100);
const SLOWEST_RETRY: Duration = Duration::from_secs(1);

/// What a client needs to enter a room.
pub(crate) struct Entry {
    pub address: RoomAddress,
    pub ticket: Ticket,
    pub password: Option<Password>,
    pub spectator_lock: Option<Lock>,
    /// The password has turned out to be the spectators'.
    pub watch_only: bool,
}

/// What one member of a room sends another by way of the server. Letters keep their order.
#[derive(Debug)]
pub(crate) enum Letter {
    Signal(Signal),
    Frame(Vec<u8>),
}

/// What the client learns.
#[derive(Debug)]
pub(crate) enum News {
    Entered {
        welcome: Welcome,
        /// Where the server is, if it was reached over the internet.
        server_home: Option<Ipv4Addr>,
    },
    Joined(Member),
    Left(PeerId),
    Letter(PeerId, Letter),
    Ice(IceServers),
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
    Untrusted(String),
    #[error("{0}")]
    Network(String),
}

impl Trouble {
    /// Whether a player who is still trying to get in should be told at once.
    pub(crate) fn is_lasting(&self) -> bool {
        match self {
            Self::Refused(refusal) => *refusal != Refusal::NotOpenYet,
            other => matches!(other, Self::Foreign | Self::Untrusted(_)),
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
            Error::Io(error) => match error.get_ref().and_then(|cause| cause.downcast_ref()) {
                Some(rustls::Error::InvalidCertificate(fault)) => {
                    Self::Untrusted(format!("its certificate cannot be trusted ({fault})"))
                }
                _ => Self::Network(error.to_string()),
            },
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
    mut entry: Entry,
    mut letters: mpsc::Receiver<(PeerId, Letter)>,
    news: mpsc::Sender<News>,
) {
    let mut pause = FIRST_RETRY;
    while !news.is_closed() {
        let entered = timeout(ENTRY_TIMEOUT, Connection::enter(&entry)).await;
        let trouble = match entered.unwrap_or(Err(Trouble::Silent)) {
            Ok((connection, welcome)) => {
                pause = FIRST_RETRY;
                entry.spectator_lock = welcome.spectator_lock;
                entry.watch_only = welcome.watch_only;
                // These belong to handshakes and tunnels that were cut short.
                while letters.try_recv().is_ok() {}
                let server_home = connection.server_home();
                let _ = news
                    .send(News::Entered {
                        welcome,
                        server_home,
                    })
                    .await;
                let Err(trouble) = connection.converse(&mut letters, &news).await else {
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

enum Heard {
    Text(ToClient),
    Frame(PeerId, Vec<u8>),
}

struct Connection(WebSocketStream<MaybeTlsStream<TcpStream>>);

impl Connection {
    async fn open(address: &RoomAddress) -> Result<Self, Trouble> {
        let config = WebSocketConfig::default()
            .read_buffer_size(MAX_FRAME_BYTES)
            .max_message_size(Some(MAX_FRAME_BYTES))
            .max_frame_size(Some(MAX_FRAME_BYTES));
        let trust = address.is_secure().then(tls::connector);
        let trust = trust.unwrap_or(Ok(None)).map_err(Trouble::Untrusted)?;
        let opening = connect_async_tls_with_config(address.url(), Some(config), true, trust);
        Ok(Self(opening.await?.0))
    }

    async fn enter(entry: &Entry) -> Result<(Self, Welcome), Trouble> {
        let mut connection = Self::open(&entry.address).await?;
        let Heard::Text(ToClient::Challenge(challenge)) = connection.receive().await? else {
            return Err(Trouble::Foreign);
        };
        let prove = |password: &Password| password.prove(&challenge, entry.ticket.peer());
        let hello = ToServer::Hello(Hello {
            protocol: PROTOCOL,
            ticket: Some(entry.ticket.clone()),
            proof: entry.password.as_ref().map(prove),
            spectator_lock: entry.spectator_lock,
            watch_only: entry.watch_only,
        });
        connection.send([text(&hello)]).await?;
        match connection.receive().await? {
            Heard::Text(ToClient::Welcome(welcome)) => Ok((connection, welcome)),
            _ => Err(Trouble::Foreign),
        }
    }

    fn server_home(&self) -> Option<Ipv4Addr> {
        match self.0.get_ref().get_ref().peer_addr().ok()?.ip() {
            IpAddr::V4(address) if is_public(address) => Some(address),
            _ => None,
        }
    }

    /// Returns `Ok` when our own side has shut down.
    async fn converse(
        mut self,
        letters: &mut mpsc::Receiver<(PeerId, Letter)>,
        news: &mpsc::Sender<News>,
    ) -> Result<(), Trouble> {
        let (mut heard_at, mut batch) = (Instant::now(), Vec::new());
        let batch_limit = letters.max_capacity();
        loop {
            tokio::select! {
                heard = self.receive() => {
                    heard_at = Instant::now();
                    self.pass_on(heard?, news).await?;
                }
                count = letters.recv_many(&mut batch, batch_limit) => match count {
                    0 => return Ok(()),
                    _ => self.send(batch.drain(..).map(address)).await?,
                },
                () = sleep_until(heard_at + SILENCE_LIMIT) => return Err(Trouble::Silent),
            }
        }
    }

    async fn pass_on(&mut self, heard: Heard, news: &mpsc::Sender<News>) -> Result<(), Trouble> {
        let item = match heard {
            Heard::Frame(from, bytes) => News::Letter(from, Letter::Frame(bytes)),
            Heard::Text(message) => match message {
                ToClient::Ping(nonce) => return self.send([text(&ToServer::Pong(nonce))]).await,
                ToClient::Joined(member) => News::Joined(member),
                ToClient::Left(peer) => News::Left(peer),
                ToClient::Signal { from, signal } => News::Letter(from, Letter::Signal(signal)),
                ToClient::Ice(ice) => News::Ice(ice),
                _ => return Err(Trouble::Foreign),
            },
        };
        let _ = news.send(item).await;
        Ok(())
    }

    /// They leave together, which saves on headers.
    async fn send(&mut self, messages: impl IntoIterator<Item = Message>) -> Result<(), Trouble> {
        let sending = async {
            for message in messages {
                self.0.feed(message).await?;
            }
            self.0.flush().await
        };
        let sent = timeout(SILENCE_LIMIT, sending).await;
        Ok(sent.map_err(|_| Trouble::Silent)??)
    }

    async fn receive(&mut self) -> Result<Heard, Trouble> {
        loop {
            return match self.0.next().await.ok_or(Trouble::Closed)?? {
                Message::Text(text) => match serde_json::from_str(&text) {
                    Ok(ToClient::Refused(refusal)) => Err(Trouble::Refused(refusal)),
                    Ok(message) => Ok(Heard::Text(message)),
                    Err(_) => Err(Trouble::Foreign),
                },
                Message::Binary(frame) => relay::split(&frame)
                    .map(|(from, bytes)| Heard::Frame(from, bytes.to_vec()))
                    .ok_or(Trouble::Foreign),
                Message::Close(_) => Err(Trouble::Closed),
                _ => continue,
            };
        }
    }
}

fn text(message: &ToServer) -> Message {
    Message::text(to_json(message))
}

fn address((to, letter): (PeerId, Letter)) -> Message {
    match letter {
        Letter::Signal(signal) => text(&ToServer::Signal { to, signal }),
        Letter::Frame(bytes) => Message::binary(relay::join(to, &bytes)),
    }
}
