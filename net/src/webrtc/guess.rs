//! A direct route between homes with no STUN server.
//!
//! Many home routers keep a datagram's port when they replace its address. So a peer's public
//! address, which a host's server knows, and the port of its private one are worth a try.

use std::net::Ipv4Addr;

use matchbox_socket::PeerSignal;
use serde_json::Value;

/// ICE's usual priority for an address that STUN has found.
const PRIORITY: u32 = 100 << 24 | 0xff_ffff;

/// If the step is a candidate on a private network: the same port, at the address `home`.
pub(crate) fn outside(step: &PeerSignal, home: Ipv4Addr) -> Option<PeerSignal> {
    let PeerSignal::IceCandidate(json) = step else {
        return None;
    };
    let mut fields: Value = serde_json::from_str(json).ok()?;
    let line = fields.get_mut("candidate")?;
    let words = Vec::from_iter(line.as_str()?.split(' '));
    let [_, "1", "udp", _, inside, port, "typ", "host", ..] = *words else {
        return None;
    };
    let (inside, port): (Ipv4Addr, u16) = (inside.parse().ok()?, port.parse().ok()?);
    *line = format!(
        "candidate:{port} 1 udp {PRIORITY} {home} {port} typ srflx raddr {inside} rport {port}"
    )
    .into();
    (inside != home).then(|| PeerSignal::IceCandidate(fields.to_string()))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn candidate(line: &str) -> PeerSignal {
        PeerSignal::IceCandidate(json!({ "candidate": line, "sdpMid": "0" }).to_string())
    }

    #[test]
    fn only_a_private_candidate_gives_a_guess() {
        let guess = |line| outside(&candidate(line), Ipv4Addr::new(203, 0, 113, 5));
        let expected =
            "candidate:5000 1 udp 1694498815 203.0.113.5 5000 typ srflx raddr 10.0.0.2 rport 5000";
        assert_eq!(
            guess("candidate:7 1 udp 2130706431 10.0.0.2 5000 typ host"),
            Some(candidate(expected))
        );
        assert_eq!(guess(expected), None);
        assert_eq!(guess("candidate:7 1 udp 1 203.0.113.5 5000 typ host"), None);
        assert_eq!(guess("candidate:7 1 udp 1 fd00::2 5000 typ host"), None);
    }
}
