//! One Linux network namespace.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

/// A network namespace, kept alive by a process that ends when its input closes.
pub(super) struct Namespace(Child);

impl Namespace {
    /// `unshare` is a command that ends in the options of the `unshare` program.
    pub(super) fn hold(mut unshare: Command) -> Self {
        unshare.args(["sh", "-c", "echo ready && exec cat"]);
        unshare.stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut holder = unshare.spawn().expect("util-linux is installed");
        let mut ready = String::new();
        let output = holder.stdout.take().expect("piped above");
        BufReader::new(output).read_line(&mut ready).unwrap();
        let namespace = Self(holder);
        assert_eq!(ready, "ready\n", "cannot make a network namespace");
        namespace.configure("ip link set lo up");
        namespace
    }

    /// A command that runs the rest of its arguments in here, under its own process id, and dies
    /// with the thread that starts it.
    pub(super) fn enter(&self) -> Command {
        let mut command = Command::new("nsenter");
        let path = std::env::var("PATH").unwrap_or_default();
        command.env("PATH", format!("{path}:/usr/sbin:/sbin"));
        command.args(["--target", &self.0.id().to_string()]);
        command.args(["--user", "--net", "--preserve-credentials"]);
        // Linux shares the processor out by session, so with its own a peer keeps up on a busy machine.
        command.arg("setsid");
        command.args(["setpriv", "--pdeathsig", "KILL"]);
        command
    }

    /// Runs a shell script, and returns what it printed.
    pub(super) fn configure(&self, script: &str) -> String {
        let output = self.enter().args(["sh", "-ec", script]).output().unwrap();
        let complaint = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success(), "failed: {script}\n{complaint}");
        String::from_utf8_lossy(&output.stdout).into_owned()
    }

    pub(super) fn id(&self) -> u32 {
        self.0.id()
    }

    pub(super) fn proc_net(&self, file: &str) -> String {
        fs::read_to_string(format!("/proc/{}/net/{file}", self.0.id())).unwrap()
    }
}

impl Drop for Namespace {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}
