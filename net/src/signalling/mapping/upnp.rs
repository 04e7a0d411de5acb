//! A mapping by UPnP, whose router is found with a multicast on the local network.

use std::net::{IpAddr, Ipv4Addr, SocketAddrV4};

use igd_next::aio::Gateway;
use igd_next::aio::tokio::{Tokio, search_gateway};
use igd_next::{AddPortError, PortMappingProtocol, SearchOptions};

use super::{LEASE, MappingError, check_outside};

/// What the router's own list of mappings shows.
const DESCRIPTION: &str = "Crumple";
/// Another game in the same home may have taken the port, so the next few are tried too.
const PORTS_TRIED: usize = 8;

pub(super) async fn find_router(local: Ipv4Addr) -> Result<Gateway<Tokio>, MappingError> {
    let mut options = SearchOptions::default();
    options.bind_addr = (local, 0).into();
    let router = search_gateway(options).await;
    router.map_err(|_| MappingError::NoRouter)
}

pub(super) struct Lease {
    router: Gateway<Tokio>,
    local: SocketAddrV4,
    port: u16,
}

impl Lease {
    pub(super) async fn open(
        router: Gateway<Tokio>,
        local: SocketAddrV4,
    ) -> Result<(SocketAddrV4, Self), MappingError> {
        let outside = match router.get_external_ip().await {
            Ok(IpAddr::V4(outside)) => check_outside(outside)?,
            _ => return Err(MappingError::Refused),
        };
        let mut lease = Self {
            router,
            local,
            port: local.port(),
        };
        for port in (local.port()..=u16::MAX).take(PORTS_TRIED) {
            lease.port = port;
            match lease.add().await {
                Ok(()) => return Ok((SocketAddrV4::new(outside, port), lease)),
                Err(AddPortError::PortInUse) => {}
                Err(_) => break,
            }
        }
        Err(MappingError::Refused)
    }

    async fn add(&self) -> Result<(), AddPortError> {
        let (tcp, local) = (PortMappingProtocol::TCP, self.local.into());
        let add = |seconds| (self.router).add_port(tcp, self.port, local, seconds, DESCRIPTION);
        match add(LEASE.as_secs() as u32).await {
            Err(AddPortError::OnlyPermanentLeasesSupported) => add(0).await,
            outcome => outcome,
        }
    }

    pub(super) async fn renew(&self) -> Result<(), MappingError> {
        self.add().await.map_err(|_| MappingError::Refused)
    }

    pub(super) async fn remove(self) -> Result<(), MappingError> {
        let removal = self.router.remove_port(PortMappingProtocol::TCP, self.port);
        removal.await.map_err(|_| MappingError::Refused)
    }
}
