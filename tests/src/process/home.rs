//! A home on a private internet: one machine behind a router of nftables.

use std::net::Ipv4Addr;

use super::{Daemon, Lan, Machine};

/// How a router picks the outer port of a connection.
#[derive(Clone, Copy)]
pub enum Nat {
    /// It keeps the inner one, as most home routers do.
    Usual,
    /// It picks a new one for each destination, so no peer can be told which to aim at.
    Symmetric,
}

/// What a router's miniupnpd answers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mapper {
    /// Only UPnP.
    Upnp,
    /// Only NAT-PMP.
    NatPmp,
    /// UPnP, and it denies every request.
    Refusing,
}

/// A machine, and the router that lets nothing in that the machine did not ask for.
pub struct Home<'lan> {
    /// The player's machine.
    pub machine: Machine<'lan>,
    /// Its router, whose address is the home's public one.
    pub router: Machine<'lan>,
}

impl Lan {
    /// A home whose router is plugged into the switch.
    pub fn home(&self, nat: Nat) -> Home<'_> {
        let (router, mut machine) = (self.machine(), self.offline_machine());
        let gateway = Ipv4Addr::new(192, 168, router.number, 1);
        machine.address = Ipv4Addr::new(192, 168, router.number, 2);
        let ports = match nat {
            Nat::Usual => "",
            Nat::Symmetric => "fully-random",
        };
        router.namespace.configure(&format!(
            "ip link add inside type veth peer name eth0 netns {}
            ip address add {gateway}/24 dev inside
            ip link set inside up
            echo 1 > /proc/sys/net/ipv4/ip_forward
            nft 'table inet filter {{
                chain mapped {{ }}
                chain mapped_in {{ }}
                chain mapped_out {{ }}
                chain input {{ type filter hook input priority 0; iifname eth0 drop; }}
                chain forward {{
                    type filter hook forward priority 0; policy drop
                    iifname inside accept; ct state established,related accept; jump mapped
                }}
                chain prerouting {{ type nat hook prerouting priority -100; jump mapped_in; }}
                chain postrouting {{
                    type nat hook postrouting priority 100
                    jump mapped_out; oifname eth0 masquerade {ports}
                }}
            }}'",
            machine.namespace.id()
        ));
        machine.namespace.configure(&format!(
            "ip address add {}/24 dev eth0
            ip link set eth0 up
            ip route add default via {gateway}",
            machine.address
        ));
        Home { machine, router }
    }
}

impl Home<'_> {
    /// Starts miniupnpd on the router.
    pub fn run_mapper(&self, mapper: Mapper) -> Daemon {
        let yes = |is_on| if is_on { "yes" } else { "no" };
        let settings = format!(
            "ext_ifname=eth0
            listening_ip=inside
            ipv6_disable=yes
            secure_mode=yes
            uuid=00000000-0000-0000-0000-000000000001
            upnp_forward_chain=mapped
            upnp_nat_chain=mapped_in
            upnp_nat_postrouting_chain=mapped_out
            enable_upnp={}
            enable_natpmp={}
            {} 1024-65535 192.168.0.0/16 1024-65535\n",
            yes(mapper != Mapper::NatPmp),
            // Refused by NAT-PMP, miniupnpd tries every other port, which takes it minutes.
            yes(mapper == Mapper::NatPmp),
            if mapper == Mapper::Refusing {
                "deny"
            } else {
                "allow"
            },
        );
        let port = if mapper == Mapper::NatPmp { 5351 } else { 1900 };
        let script = "exec miniupnpd -d -f settings -P pid";
        Daemon::start(&self.router, &settings, script, port)
    }

    /// How many ports the router passes on.
    pub fn mapped_ports(&self) -> usize {
        let rules = (self.router.namespace).configure("nft list chain inet filter mapped_in");
        rules.matches("dnat").count()
    }

    /// Passes a TCP port on to the machine, as a player would in the router's settings.
    pub fn forward_by_hand(&self, port: u16) {
        self.router.namespace.configure(&format!(
            "nft add rule inet filter mapped_in tcp dport {port} dnat ip to {}
            nft add rule inet filter mapped tcp dport {port} accept",
            self.machine.address
        ));
    }

    /// Stops or restarts the router passing UDP.
    pub fn set_udp(&self, is_passed: bool) {
        self.router.namespace.configure(if is_passed {
            "nft delete table inet no_udp"
        } else {
            "nft 'table inet no_udp {
                chain forward { type filter hook forward priority -1; meta l4proto udp drop; }
            }'"
        });
    }
}
