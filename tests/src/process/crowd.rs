//! Test clients of a signalling server. They run as the program `callers`, so as to be on its network.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use serde_json::Value;

use super::{Machine, Process};

/// The program `callers`, on a machine whose own signalling server is the only one that it calls.
pub struct Callers<'a> {
    /// Where the program is.
    pub program: &'a Path,
    /// The server's machine.
    pub machine: &'a Machine<'a>,
}

/// Clients that stay in their rooms until this is dropped.
pub struct Crowd(Child);

impl Callers<'_> {
    fn command(&self, arguments: &str) -> Command {
        let mut command = self.machine.launcher();
        command.arg(self.program).arg("127.0.0.1:3536");
        command.args(arguments.split_whitespace());
        command
    }

    /// Runs it to its end, and returns what it printed.
    pub fn run(&self, arguments: &str) -> String {
        let output = self.command(arguments).output().unwrap();
        assert!(
            output.status.success(),
            "{}",
            String::from_utf8_lossy(&output.stderr)
        );
        String::from_utf8(output.stdout).unwrap()
    }

    /// The rooms and the peers that the health route reports.
    pub fn census(&self) -> (u64, u64) {
        let health: Value = serde_json::from_str(&self.run("health")).unwrap();
        assert_eq!(health["status"], "ok");
        let count = |field| health[field].as_u64().unwrap();
        (count("rooms"), count("peers"))
    }

    /// Returns once all are in, and each has been reached by a room-mate through the relay.
    pub fn crowd(&self, rooms: u64, peers: u64) -> Crowd {
        let mut command = self.command(&format!("crowd {rooms} {peers}"));
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut line = String::new();
        BufReader::new(child.stdout.take().unwrap())
            .read_line(&mut line)
            .unwrap();
        let crowd = Crowd(child);
        assert_eq!(line, "in\n", "the crowd did not get in");
        crowd
    }

    /// Fills 200 rooms with 8 clients each, and has them leave. Returns the server's kB while it is full.
    pub fn fill_and_empty(&self, server: &mut Process) -> u64 {
        let crowd = self.crowd(200, 8);
        assert_eq!(self.census(), (200, 1600));
        let full_kb = server.resident_kb();
        drop(crowd);
        server.wait_until("an empty server", |_| self.census() == (0, 0));
        full_kb
    }
}

impl Drop for Crowd {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}
