//! The server's limits, met by a plain websocket client over loopback.

use futures::{SinkExt, StreamExt};
use tokio::net::TcpStream;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream, connect_async};

use super::*;
use crate::signalling::protocol::{
    Hello, MAX_MESSAGE_BYTES, PROTOCOL, PeerId, Signal, ToClient, ToServer, to_json,
};
use crate::signalling::{Refusal, relay};

struct Client(WebSocketStream<MaybeTlsStream<TcpStream>>);

impl Client {
    async fn connect(server: &Server) -> Self {
        let url = format!("ws://{}/room", server.address());
        Self(connect_async(url).await.unwrap().0)
    }

    async fn enter(server: &Server) -> (Self, PeerId) {
        let (mut client, ticket) = (Self::connect(server).await, Ticket::random());
        let peer = ticket.peer();
        let hello = ToServer::Hello(Hello {
            protocol: PROTOCOL,
            ticket: Some(ticket),
            ..Hello::default()
        });
        client.say(to_json(&hello)).await;
        let is_welcome = |it: &ToClient| matches!(it, ToClient::Welcome(_));
        client.wait_for(is_welcome).await;
        (client, peer)
    }

    async fn say(&mut self, text: String) {
        self.0.send(Message::text(text)).await.unwrap();
    }

    async fn wait_for(&mut self, wanted: impl Fn(&ToClient) -> bool) -> ToClient {
        loop {
            let bytes = self.0.next().await.unwrap().unwrap().into_data();
            let message = serde_json::from_slice(&bytes).unwrap();
            if wanted(&message) {
                return message;
            }
        }
    }

    async fn expect_refusal(&mut self, refusal: Refusal) {
        let heard = self.wait_for(|it| matches!(it, ToClient::Refused(_))).await;
        assert_eq!(heard, ToClient::Refused(refusal));
    }
}

fn start(config: ServerConfig) -> Server {
    Server::start(([127, 0, 0, 1], 0).into(), config).unwrap()
}

#[tokio::test]
async fn a_client_that_breaks_a_limit_is_told_why_and_the_room_carries_on() {
    let server = start(ServerConfig::default());
    let (mut bystander, bystander_id) = Client::enter(&server).await;
    let too_large = Refusal::TooLarge(MAX_MESSAGE_BYTES);
    for (text, times, refusal) in [
        ("{".to_owned(), 1, Refusal::Unreadable),
        (" ".repeat(MAX_MESSAGE_BYTES + 1), 1, too_large),
        (to_json(&ToServer::Pong(0)), 5000, Refusal::TooFast),
    ] {
        let (mut client, peer) = Client::enter(&server).await;
        for _ in 0..times {
            client.0.feed(Message::text(&text)).await.unwrap();
        }
        client.0.flush().await.unwrap();
        client.expect_refusal(refusal).await;
        bystander.wait_for(|it| *it == ToClient::Left(peer)).await;
    }

    let (mut caller, from) = Client::enter(&server).await;
    let (to, signal) = (bystander_id, Signal::CallMe);
    caller.say(to_json(&ToServer::Signal { to, signal })).await;
    let heard = (bystander.wait_for(|it| matches!(it, ToClient::Signal { .. }))).await;
    let signal = Signal::CallMe;
    assert_eq!(heard, ToClient::Signal { from, signal });
}

#[tokio::test]
async fn a_huge_message_is_cut_off_before_it_is_whole() {
    let server = start(ServerConfig::default());
    let (mut client, _) = Client::enter(&server).await;
    let huge = Message::text(" ".repeat(15 << 20));
    assert!(client.0.send(huge).await.is_err());
}

#[tokio::test]
async fn a_frame_comes_with_its_true_sender_unless_the_server_does_not_relay() {
    let server = start(ServerConfig::default());
    let (mut receiver, to) = Client::enter(&server).await;
    let (mut sender, from) = Client::enter(&server).await;
    let frame = Message::binary(relay::join(to, b"sealed"));
    sender.0.send(frame.clone()).await.unwrap();
    let heard = loop {
        if let Message::Binary(heard) = receiver.0.next().await.unwrap().unwrap() {
            break heard;
        }
    };
    assert_eq!(relay::split(&heard), Some((from, &b"sealed"[..])));

    let mut config = ServerConfig::default();
    config.limits.relay = None;
    let server = start(config);
    let (mut sender, _) = Client::enter(&server).await;
    sender.0.send(frame).await.unwrap();
    sender.expect_refusal(Refusal::Unreadable).await;
}

#[tokio::test]
async fn a_hello_that_was_overheard_opens_nothing() {
    let (password, ticket) = (Password::new("sesame"), Ticket::random());
    let server = start(ServerConfig {
        password: Some(password.clone()),
        ..ServerConfig::default()
    });
    let mut member = Client::connect(&server).await;
    let ToClient::Challenge(challenge) = member.wait_for(|_| true).await else {
        panic!("the challenge comes first");
    };
    let hello = to_json(&ToServer::Hello(Hello {
        protocol: PROTOCOL,
        proof: Some(password.prove(&challenge, ticket.peer())),
        ticket: Some(ticket),
        ..Hello::default()
    }));
    member.say(hello.clone()).await;
    assert!(matches!(
        member.wait_for(|_| true).await,
        ToClient::Welcome(_)
    ));
    let mut copier = Client::connect(&server).await;
    copier.say(hello).await;
    copier.expect_refusal(Refusal::WrongPassword).await;
}

#[tokio::test]
async fn another_version_is_told_which_it_needs() {
    let server = start(ServerConfig::default());
    let mut client = Client::connect(&server).await;
    let hello = r#"{"Hello":{"protocol":999,"novelty":true}}"#;
    client.say(hello.to_owned()).await;
    client.expect_refusal(Refusal::Protocol(PROTOCOL)).await;
}

#[tokio::test]
async fn connections_beyond_the_limit_are_closed() {
    let limits = Limits {
        rooms: 1,
        peers_per_room: 1,
        relay: None,
    };
    let server = start(ServerConfig {
        limits,
        ..ServerConfig::default()
    });
    let mut held = Vec::new();
    for _ in 0..limits.connections() {
        held.push(Client::connect(&server).await);
    }
    let one_more = connect_async(format!("ws://{}", server.address())).await;
    assert!(one_more.is_err());
}

#[test]
fn a_port_in_use_is_named() {
    let server = start(ServerConfig::default());
    let error = Server::start(server.address(), ServerConfig::default()).unwrap_err();
    let expected = format!("cannot listen on {}: the port is in use", server.address());
    assert_eq!(error.to_string(), expected);
}
