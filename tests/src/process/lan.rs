//! A private network: a switch and machines, each a Linux network namespace of its own.
//!
//! Nothing here has a route to the real network, and nothing needs root: all of it lives in one
//! user namespace that disappears with its last process.

use std::cell::Cell;
use std::fs;
use std::io::{BufRead, BufReader};
use std::net::Ipv4Addr;
use std::process::{Child, Command, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::Process;

/// Matches run in real time, so two at once on a small machine would starve each other.
static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());

/// A network namespace, kept alive by a process that ends when its input closes.
struct Namespace(Child);

impl Namespace {
    /// `unshare` is a command that ends in the options of the `unshare` program.
    fn hold(mut unshare: Command) -> Self {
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
    fn enter(&self) -> Command {
        let mut command = Command::new("nsenter");
        command.args(["--target", &self.0.id().to_string()]);
        command.args(["--user", "--net", "--preserve-credentials"]);
        // Linux shares the processor out by session, so with its own a peer keeps up on a busy machine.
        command.arg("setsid");
        command.args(["setpriv", "--pdeathsig", "KILL"]);
        command
    }

    fn configure(&self, script: &str) {
        let script = format!("PATH=$PATH:/usr/sbin:/sbin\n{script}");
        let status = self.enter().args(["sh", "-ec", &script]).status().unwrap();
        assert!(status.success(), "failed: {script}");
    }

    fn proc_net(&self, file: &str) -> String {
        fs::read_to_string(format!("/proc/{}/net/{file}", self.0.id())).unwrap()
    }
}

impl Drop for Namespace {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// A switch with nothing plugged in yet.
pub struct Lan {
    switch: Namespace,
    machines: Cell<u8>,
    _turn: MutexGuard<'static, ()>,
}

impl Lan {
    /// Builds the switch, once any other in this process is gone.
    pub fn build() -> Self {
        let turn = ONE_AT_A_TIME.lock().unwrap_or_else(PoisonError::into_inner);
        let mut unshare = Command::new("unshare");
        unshare.args(["--map-root-user", "--net"]);
        let switch = Namespace::hold(unshare);
        switch.configure("ip link add switch type bridge; ip link set switch up");
        Self {
            switch,
            machines: Cell::new(0),
            _turn: turn,
        }
    }

    /// A machine that has only loopback.
    pub fn offline_machine(&self) -> Machine<'_> {
        let mut unshare = self.switch.enter();
        unshare.args(["unshare", "--net"]);
        self.machines.set(self.machines.get() + 1);
        Machine {
            lan: self,
            namespace: Namespace::hold(unshare),
            number: self.machines.get(),
        }
    }

    /// A machine plugged into the switch.
    pub fn machine(&self) -> Machine<'_> {
        let machine = self.offline_machine();
        let (number, holder) = (machine.number, machine.namespace.0.id());
        self.switch.configure(&format!(
            "ip link add port{number} type veth peer name eth0 netns {holder}
            ip link set port{number} master switch up"
        ));
        machine.namespace.configure(&format!(
            "ip address add {}/24 dev eth0
            ip link set eth0 up
            ip route add 224.0.0.0/4 dev eth0",
            machine.address()
        ));
        machine
    }
}

/// One host of a [`Lan`].
pub struct Machine<'lan> {
    lan: &'lan Lan,
    namespace: Namespace,
    number: u8,
}

impl Machine<'_> {
    /// Its address on the switch.
    pub fn address(&self) -> Ipv4Addr {
        Ipv4Addr::new(10, 99, 0, self.number)
    }

    /// Starts `crumple` here, in a new folder, with `arguments` split at spaces.
    pub fn run(&self, arguments: &str) -> Process {
        Process::start(self.launcher(), arguments)
    }

    /// A command that runs the rest of its arguments here, and dies with the calling thread.
    pub fn launcher(&self) -> Command {
        self.namespace.enter()
    }

    /// Stops or restarts the switch passing its frames. The machine sees no change in its link.
    pub fn set_reachable(&self, reachable: bool) {
        let master = if reachable {
            "master switch"
        } else {
            "nomaster"
        };
        let script = format!("ip link set port{} {master}", self.number);
        self.lan.switch.configure(&script);
    }

    /// From now on it sends nothing but TCP, as behind a strict firewall.
    pub fn allow_only_tcp(&self) {
        let script = "ip rule add ipproto udp blackhole; ip rule add ipproto icmp blackhole";
        self.namespace.configure(script);
    }

    /// The bytes that have left its interface, Ethernet headers included.
    pub fn sent_bytes(&self) -> u64 {
        let table = self.namespace.proc_net("dev");
        let (_, counters) = table.split_once("eth0:").expect("it is plugged in");
        // Eight columns of received counts come first.
        let sent = counters.split_whitespace().nth(8);
        sent.and_then(|count| count.parse().ok()).unwrap()
    }

    /// The UDP datagrams that have come to a port where nothing listens.
    pub fn unheard_datagrams(&self) -> u64 {
        let table = self.namespace.proc_net("snmp");
        let mut rows = table.lines().filter(|row| row.starts_with("Udp:"));
        let (names, counts) = (rows.next().unwrap(), rows.next().unwrap());
        let mut columns = names.split(' ').zip(counts.split(' '));
        let (_, count) = columns.find(|&(name, _)| name == "NoPorts").unwrap();
        count.parse().unwrap()
    }
}
