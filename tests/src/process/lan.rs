//! A private network: a switch and machines, each a Linux network namespace of its own.
//!
//! Nothing here has a route to the real network, and nothing needs root: all of it lives in one
//! user namespace that disappears with its last process.

use std::cell::Cell;
use std::net::Ipv4Addr;
use std::process::Command;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::Process;
use super::namespace::Namespace;

/// Matches run in real time, so two at once on a small machine would starve each other.
static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());

/// A switch with nothing plugged in yet.
pub struct Lan {
    switch: Namespace,
    subnet: [u8; 3],
    machines: Cell<u8>,
    _turn: MutexGuard<'static, ()>,
}

impl Lan {
    /// Builds the switch, once any other in this process is gone.
    pub fn build() -> Self {
        Self::on_subnet([10, 99, 0])
    }

    /// A switch that stands for the internet, and reaches the real one no more than any other does.
    /// miniupnpd will not map a port on a reserved address, even one kept for examples.
    pub fn internet() -> Self {
        Self::on_subnet([11, 0, 0])
    }

    fn on_subnet(subnet: [u8; 3]) -> Self {
        let turn = ONE_AT_A_TIME.lock().unwrap_or_else(PoisonError::into_inner);
        let mut unshare = Command::new("unshare");
        unshare.args(["--map-root-user", "--net"]);
        let switch = Namespace::hold(unshare);
        switch.configure("ip link add switch type bridge; ip link set switch up");
        Self {
            switch,
            subnet,
            machines: Cell::new(0),
            _turn: turn,
        }
    }

    /// A machine that has only loopback.
    pub fn offline_machine(&self) -> Machine<'_> {
        let mut unshare = self.switch.enter();
        unshare.args(["unshare", "--net"]);
        self.machines.set(self.machines.get() + 1);
        let [a, b, c] = self.subnet;
        Machine {
            lan: self,
            address: Ipv4Addr::new(a, b, c, self.machines.get()),
            namespace: Namespace::hold(unshare),
            number: self.machines.get(),
        }
    }

    /// A machine plugged into the switch.
    pub fn machine(&self) -> Machine<'_> {
        let machine = self.offline_machine();
        let (number, holder) = (machine.number, machine.namespace.id());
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
    pub(super) namespace: Namespace,
    pub(super) address: Ipv4Addr,
    pub(super) number: u8,
}

impl Machine<'_> {
    /// Its address on its own network.
    pub fn address(&self) -> Ipv4Addr {
        self.address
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
