//! A mapping by UPnP, whose router is found with a multicast on the local network.

use std::net::{IpAddr, Ipv4Addr, SocketAddrV4};

use igd_next::aio::Gateway;
use igd_next::aio::tokio::{Tokio, search_gateway};
use igd_next::{AddPortError, PortMappingProtocol, RequestError, SearchOptions};
use tokio::time::{Instant, timeout_at};

use super::{LEASE, MappingError, PATIENCE, ask, check_outside};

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

/// Whether the router has said that it opened nothing.
fn is_refusal(error: &AddPortError) -> bool {
    match error {
        AddPortError::RequestError(cause) => matches!(cause, RequestError::ErrorCode(..)),
        _ => true,
    }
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
        let deadline = Instant::now() + PATIENCE;
        let outside = match timeout_at(deadline, router.get_external_ip()).await {
            Ok(Ok(IpAddr::V4(outside))) => check_outside(outside)?,
            _ => return Err(MappingError::Refused),
        };
        let mut lease = Self {
            router,
            local,
            port: local.port(),
        };
        for port in (local.port()..=u16::MAX).take(PORTS_TRIED) {
            lease.port = port;
            let answer = timeout_at(deadline, lease.add()).await;
            match answer {
                Ok(Ok(())) => return Ok((SocketAddrV4::new(outside, port), lease)),
                Ok(Err(AddPortError::PortInUse)) => {}
                Ok(Err(error)) if is_refusal(&error) => break,
                // Only the answer may have been lost, and the port be open all the same.
                _ => {
                    _ = ask(lease.remove()).await;
                    break;
                }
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

#[cfg(test)]
mod tests {
    use std::sync::{Arc, Mutex};

    use axum::Router;
    use tokio::net::TcpListener;

    use super::*;

    const ACTIONS: [&str; 3] = [
        "GetExternalIPAddress",
        "AddPortMapping",
        "DeletePortMapping",
    ];

    /// The actions that a router of our own is sent, which gives this answer to a mapping, or none.
    async fn actions_sent(answer: Option<&'static str>) -> Vec<&'static str> {
        let sent = Arc::new(Mutex::new(Vec::new()));
        let log = Arc::clone(&sent);
        let serve = move |request: String| {
            let action = ACTIONS
                .into_iter()
                .find(|&it| request.contains(it))
                .unwrap();
            log.lock().unwrap().push(action);
            async move {
                let address = "<NewExternalIPAddress>203.0.113.7</NewExternalIPAddress>";
                let body = match (action, answer) {
                    ("AddPortMapping", Some(answer)) => answer.to_owned(),
                    ("AddPortMapping", None) => std::future::pending().await,
                    _ => format!("<{action}Response>{address}</{action}Response>"),
                };
                format!("<Envelope><Body>{body}</Body></Envelope>")
            }
        };
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await.unwrap();
        let router = Gateway {
            addr: listener.local_addr().unwrap(),
            root_url: "/".into(),
            control_url: "/".into(),
            control_schema_url: "/".into(),
            control_schema: ACTIONS.map(|action| (action.to_owned(), Vec::new())).into(),
            service_type: "service".into(),
            provider: Tokio,
        };
        tokio::spawn(axum::serve(listener, Router::new().fallback(serve)).into_future());
        let opened = Lease::open(router, SocketAddrV4::new(Ipv4Addr::LOCALHOST, 4000)).await;
        assert_eq!(opened.err(), Some(MappingError::Refused));
        sent.lock().unwrap().clone()
    }

    #[tokio::test]
    async fn a_mapping_is_taken_back_if_its_answer_is_lost_but_not_if_it_was_refused() {
        assert_eq!(actions_sent(None).await, ACTIONS);
        assert_eq!(actions_sent(Some("garbled")).await, ACTIONS);
        let refusal = "<Fault><detail><UPnPError><errorCode>501</errorCode>\
            <errorDescription>no</errorDescription></UPnPError></detail></Fault>";
        assert_eq!(actions_sent(Some(refusal)).await, ACTIONS[..2]);
    }
}
