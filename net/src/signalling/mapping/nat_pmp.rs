//! A mapping by NAT-PMP, which is asked of the default gateway.

use std::net::{Ipv4Addr, SocketAddrV4};
use std::num::NonZeroU16;
use std::time::Duration;

use crab_nat::natpmp::{self, Failure};
use crab_nat::{InternetProtocol, PortMappingOptions, TimeoutConfig};

use super::{LEASE, MappingError, check_outside};

/// Under a second in all, since a router that does not speak it may just say nothing.
const TIMEOUTS: TimeoutConfig = TimeoutConfig {
    initial_timeout: Duration::from_millis(250),
    max_retries: 1,
    max_retry_timeout: None,
};

pub(super) struct Lease(crab_nat::PortMapping);

impl Lease {
    pub(super) async fn open(local: SocketAddrV4) -> Result<(SocketAddrV4, Self), MappingError> {
        // Only Linux has this file. Elsewhere there is UPnP, which finds the router by itself.
        let routes = std::fs::read_to_string("/proc/net/route").unwrap_or_default();
        let router = default_gateway(&routes).ok_or(MappingError::NoRouter)?;
        let port = NonZeroU16::new(local.port()).ok_or(MappingError::Refused)?;
        Self::open_at(router, port).await
    }

    async fn open_at(
        router: Ipv4Addr,
        port: NonZeroU16,
    ) -> Result<(SocketAddrV4, Self), MappingError> {
        let outside = natpmp::external_address(router.into(), Some(TIMEOUTS)).await;
        let outside = check_outside(outside.map_err(explain)?)?;
        let options = PortMappingOptions {
            external_port: Some(port),
            lifetime_seconds: Some(LEASE.as_secs() as u32),
            timeout_config: Some(TIMEOUTS),
        };
        let tcp = InternetProtocol::Tcp;
        let mapping = natpmp::port_mapping(router.into(), tcp, port, options).await;
        if matches!(mapping, Err(Failure::Timeout | Failure::InvalidResponse(_))) {
            // Only the answer may have been lost, and the port be open all the same.
            _ = natpmp::try_drop_mapping(router.into(), tcp, Some(port), Some(TIMEOUTS)).await;
        }
        // It has told its address, so even silence is a refusal.
        let mapping = mapping.map_err(|_| MappingError::Refused)?;
        let outside = SocketAddrV4::new(outside, mapping.external_port().get());
        Ok((outside, Self(mapping)))
    }

    pub(super) fn life(&self) -> Duration {
        Duration::from_secs(self.0.lifetime().into())
    }

    pub(super) async fn renew(&mut self) -> Result<(), MappingError> {
        self.0.renew().await.map_err(|_| MappingError::Refused)
    }

    pub(super) async fn remove(self) -> Result<(), MappingError> {
        self.0.try_drop().await.map_err(|_| MappingError::Refused)
    }
}

fn explain(failure: Failure) -> MappingError {
    match failure {
        Failure::NotAuthorized | Failure::OutOfResources => MappingError::Refused,
        Failure::NetworkFailure => MappingError::DoubleNat,
        _ => MappingError::NoRouter,
    }
}

/// The table's addresses are in hexadecimal, in this machine's byte order.
fn default_gateway(routes: &str) -> Option<Ipv4Addr> {
    let default_route = |row: &str| match *Vec::from_iter(row.split_whitespace()) {
        [_, "00000000", gateway, _, _, _, metric, "00000000", ..] => {
            let gateway = u32::from_str_radix(gateway, 16)
                .ok()
                .filter(|&it| it != 0)?;
            Some((metric.parse::<u32>().ok()?, gateway.to_ne_bytes()))
        }
        _ => None,
    };
    let (_, gateway) = routes.lines().filter_map(default_route).min()?;
    Some(gateway.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[cfg(target_endian = "little")]
    fn the_gateway_is_that_of_the_cheapest_default_route() {
        let routes = "Iface Destination Gateway Flags RefCnt Use Metric Mask MTU Window IRTT
            wlan0 00000000 0100A8C0 0003 0 0 600 00000000 0 0 0
            eth0 00000000 FE01A8C0 0003 0 0 100 00000000 0 0 0
            tun0 00000000 0100080A 0003 0 0 0 00000080 0 0 0
            eth0 0001A8C0 00000000 0001 0 0 100 00FFFFFF 0 0 0";
        assert_eq!(default_gateway(routes), Some([192, 168, 1, 254].into()));
        assert_eq!(default_gateway(""), None);
    }

    /// Asks a router of our own, which answers with these result codes: one for its address, and one for
    /// a mapping, or none. Returns the error, and the lifetime of each mapping that was asked for.
    #[cfg(target_os = "linux")]
    async fn refusal(of_address: u8, of_mapping: Option<u8>) -> (MappingError, Vec<u32>) {
        // The protocol fixes the port, so each run has a loopback address to itself.
        let router = Ipv4Addr::new(127, fastrand::u8(1..), fastrand::u8(..), 1);
        let socket = tokio::net::UdpSocket::bind((router, crab_nat::GATEWAY_PORT));
        let (socket, mut lifetimes) = (socket.await.unwrap(), Vec::new());
        let serve = async {
            let mut request = [0; 12];
            while let Ok((_, client)) = socket.recv_from(&mut request).await {
                let answer = if request[1] == 0 {
                    vec![0, 128, 0, of_address, 0, 0, 0, 1, 203, 0, 113, 7]
                } else {
                    lifetimes.push(u32::from_be_bytes(*request.last_chunk().unwrap()));
                    let Some(code) = of_mapping else { continue };
                    [&[0, 130, 0, code, 0, 0, 0, 1], &request[4..]].concat()
                };
                socket.send_to(&answer, client).await.unwrap();
            }
        };
        let error = tokio::select! {
            opened = Lease::open_at(router, NonZeroU16::new(4000).unwrap()) => opened.err(),
            () = serve => None,
        };
        lifetimes.dedup();
        (error.expect("no port is opened"), lifetimes)
    }

    #[tokio::test]
    #[cfg(target_os = "linux")]
    async fn a_refusal_is_named_and_a_mapping_whose_answer_is_lost_is_taken_back() {
        use MappingError::{DoubleNat, Refused};
        let [success, not_authorised, no_network, no_resources] = [0, 2, 3, 4];
        assert_eq!(refusal(not_authorised, None).await, (Refused, vec![]));
        assert_eq!(refusal(no_network, None).await, (DoubleNat, vec![]));
        for code in [not_authorised, no_resources] {
            assert_eq!(refusal(success, Some(code)).await, (Refused, vec![600]));
        }
        assert_eq!(refusal(success, None).await, (Refused, vec![600, 0]));
    }
}
