//! Clients of a signalling server that are not games: a crowd of good ones, or a single bad one.

use std::io::{ErrorKind, Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::time::Duration;

use clap::{Parser, Subcommand, ValueEnum};
use serde_json::{Value, json};
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::tungstenite::{self, Message, WebSocket};

/// Only a hang takes this long.
const PATIENCE: Duration = Duration::from_secs(60);

#[derive(Parser)]
struct Options {
    server: SocketAddr,
    #[command(subcommand)]
    task: Task,
}

#[derive(Subcommand)]
enum Task {
    /// Print the body of the health route
    Health,
    /// Fill rooms, print "in", and stay until killed
    Crowd { rooms: usize, peers: usize },
    /// Enter a room, break a rule, and print the server's refusal
    Pest { room: String, fault: Fault },
}

#[derive(Clone, Copy, ValueEnum)]
enum Fault {
    /// Text that is no message
    Rubbish,
    /// Bytes that are not even a websocket's
    Noise,
    /// One message that is too large
    Giant,
    /// Sound messages, too fast
    Chatter,
    /// Relayed frames for a member of the room, too fast
    Torrent,
}

struct Client {
    socket: WebSocket<TcpStream>,
    others: Vec<u64>,
}

impl Client {
    fn enter(server: SocketAddr, room: &str) -> Self {
        let stream = TcpStream::connect(server).unwrap();
        stream.set_nodelay(true).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        let config = WebSocketConfig::default().read_buffer_size(4096);
        let url = format!("ws://{server}/{room}");
        let (socket, _) =
            tungstenite::client::client_with_config(url, stream, Some(config)).unwrap();
        let others = Vec::new();
        let mut client = Self { socket, others };
        let ticket: [u8; 16] = std::array::from_fn(|_| fastrand::u8(..));
        let hello = json!({ "Hello": { "protocol": 1, "ticket": ticket } });
        client.socket.send(text(&hello)).unwrap();
        let welcome = client.wait_for("Welcome");
        let others = welcome["others"].as_array().unwrap().iter();
        client.others = others.map(|other| other["id"].as_u64().unwrap()).collect();
        client
    }

    /// Answers pings. A relayed frame reads as `{"Frame": null}`.
    fn read(&mut self) -> tungstenite::Result<Value> {
        let message = match self.socket.read()? {
            Message::Text(text) => serde_json::from_str(&text).unwrap(),
            Message::Binary(_) => json!({ "Frame": null }),
            _ => Value::Null,
        };
        if let Some(nonce) = message.get("Ping") {
            let _refused_already = self.socket.send(text(&json!({ "Pong": nonce })));
        }
        Ok(message)
    }

    fn wait_for(&mut self, kind: &str) -> Value {
        loop {
            let message = self.read().unwrap();
            if let Some(wanted) = message.get(kind) {
                return wanted.clone();
            }
            assert_eq!(message.get("Refused"), None);
        }
    }

    /// For a socket that does not block.
    fn catch_up(&mut self) {
        let error = std::iter::repeat_with(|| self.read()).find_map(Result::err);
        let is_drained = matches!(&error, Some(tungstenite::Error::Io(it)) if it.kind() == ErrorKind::WouldBlock);
        assert!(is_drained, "{error:?}");
    }
}

fn text(message: &Value) -> Message {
    Message::text(message.to_string())
}

fn frame(to: u64, bytes: usize) -> Message {
    Message::binary([&to.to_le_bytes()[..], &vec![0; bytes]].concat())
}

fn main() {
    let Options { server, task } = Options::parse();
    match task {
        Task::Health => health(server),
        Task::Crowd { rooms, peers } => crowd(server, rooms, peers),
        Task::Pest { room, fault } => pest(Client::enter(server, &room), fault),
    }
}

fn health(server: SocketAddr) {
    let (mut stream, mut answer) = (TcpStream::connect(server).unwrap(), String::new());
    stream.write_all(b"GET /health HTTP/1.0\r\n\r\n").unwrap();
    stream.read_to_string(&mut answer).unwrap();
    assert!(answer.starts_with("HTTP/1.0 200"), "{answer}");
    print!("{}", answer.split_once("\r\n\r\n").unwrap().1);
}

fn crowd(server: SocketAddr, rooms: usize, peers: usize) -> ! {
    rlimit::increase_nofile_limit((rooms * peers) as u64 + 32).unwrap();
    let mut settled = Vec::new();
    for room in 0..rooms {
        let enter = |_| Client::enter(server, &format!("room{room}"));
        let mut members = Vec::from_iter((0..peers).map(enter));
        let (last, earlier) = members.split_last_mut().unwrap();
        assert_eq!(last.others.len(), peers - 1);
        for &other in &last.others {
            last.socket.send(frame(other, 1000)).unwrap();
        }
        earlier
            .iter_mut()
            .for_each(|member| _ = member.wait_for("Frame"));
        for member in &members {
            member.socket.get_ref().set_nonblocking(true).unwrap();
        }
        settled.extend(members);
        if room % 10 == 0 {
            settled.iter_mut().for_each(Client::catch_up);
        }
    }
    println!("in");
    loop {
        settled.iter_mut().for_each(Client::catch_up);
        std::thread::sleep(Duration::from_millis(500));
    }
}

fn pest(mut client: Client, fault: Fault) {
    let (message, times) = match fault {
        Fault::Rubbish => (Message::text("{\"Hello\":[[[["), 1),
        Fault::Noise => {
            client.socket.get_mut().write_all(&[0xff; 100]).unwrap();
            (Message::text(""), 0)
        }
        Fault::Giant => (Message::text(" ".repeat(30_000)), 1),
        Fault::Chatter => (text(&json!({ "Pong": 0 })), 5000),
        Fault::Torrent => (frame(client.others[0], 16_000), 500),
    };
    let sent = (0..times).try_for_each(|_| client.socket.write(message.clone()));
    let _cut_off = sent.and_then(|()| client.socket.flush());
    println!("{}", client.wait_for("Refused"));
}
