//! Asking a home router to pass a TCP port on to this machine, for as long as a room is open.

mod nat_pmp;
mod upnp;

use std::io;
use std::net::{Ipv4Addr, SocketAddrV4};
use std::sync::{Arc, Mutex, OnceLock, mpsc};
use std::time::Duration;

use tokio::sync::oneshot;
use tokio::time::timeout;

use super::is_public;
use crate::webrtc::Background;

/// The router forgets a mapping this long after a crash. It is renewed at a third of its lease.
const LEASE: Duration = Duration::from_secs(10 * 60);
/// How long a router has for each of its answers.
const PATIENCE: Duration = Duration::from_secs(3);

/// Why no port was opened.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MappingError {
    /// No router has either protocol switched on.
    #[error("no router answered UPnP or NAT-PMP")]
    NoRouter,
    /// The router answered, and opened nothing.
    #[error("the router refused to open a port")]
    Refused,
    /// The router has no public address, so forwarding a port on it alone is no use.
    #[error("the router is behind another one, perhaps your provider's")]
    DoubleNat,
}

/// A TCP port that the router passes on to this machine. Dropping it removes the mapping.
#[derive(Debug)]
pub struct PortMapping {
    outcome: Outcome,
    stop: Option<oneshot::Sender<()>>,
    /// Closes once there is nothing left on the router.
    removed: Mutex<mpsc::Receiver<()>>,
    _thread: Background,
}

type Outcome = Arc<OnceLock<Result<SocketAddrV4, MappingError>>>;

impl PortMapping {
    /// Starts asking for a way in to `local`, by NAT-PMP and then UPnP, and returns at once.
    pub fn request(local: SocketAddrV4) -> io::Result<Self> {
        let (stop, stopped) = oneshot::channel();
        let (done, removed) = mpsc::channel();
        let outcome = Outcome::default();
        let work = hold(local, Arc::clone(&outcome), stopped);
        let work = async move {
            work.await;
            drop(done);
        };
        Ok(Self {
            outcome,
            stop: Some(stop),
            removed: Mutex::new(removed),
            _thread: Background::spawn("router", || Ok(work))?,
        })
    }

    /// Where the internet reaches the port. `None` for the few seconds that asking may take.
    pub fn outcome(&self) -> Option<Result<SocketAddrV4, MappingError>> {
        self.outcome.get().cloned()
    }
}

impl Drop for PortMapping {
    fn drop(&mut self) {
        self.stop = None;
        if let Ok(removed) = self.removed.get_mut() {
            // A request may be under way, and the removal comes after it.
            let _else_the_lease_runs_out = removed.recv_timeout(2 * PATIENCE);
        }
    }
}

async fn hold(local: SocketAddrV4, outcome: Outcome, mut stopped: oneshot::Receiver<()>) {
    if is_public(*local.ip()) {
        outcome.get_or_init(|| Ok(local));
        return;
    }
    let opened = Lease::open(local, &mut stopped).await;
    outcome.get_or_init(|| opened.as_ref().map(|it| it.0).map_err(Clone::clone));
    let Ok((_, mut lease)) = opened else { return };
    while timeout(lease.life() / 3, &mut stopped).await.is_err() {
        if ask(lease.renew()).await.is_err() {
            tracing::warn!("the router did not renew the port, so friends may be unable to join");
        }
    }
    if ask(lease.remove()).await.is_err() {
        tracing::warn!("the router did not close the port");
    }
}

async fn ask<T>(request: impl Future<Output = Result<T, MappingError>>) -> Result<T, MappingError> {
    let answer = timeout(PATIENCE, request).await;
    answer.unwrap_or(Err(MappingError::NoRouter))
}

/// Only a public address is worth a mapping.
fn check_outside(address: Ipv4Addr) -> Result<Ipv4Addr, MappingError> {
    let is_reachable = is_public(address);
    is_reachable
        .then_some(address)
        .ok_or(MappingError::DoubleNat)
}

enum Lease {
    NatPmp(nat_pmp::Lease),
    Upnp(Box<upnp::Lease>),
}

impl Lease {
    /// A stop ends the search, but never a request: that could leave a mapping unknown to us.
    async fn open(
        local: SocketAddrV4,
        stopped: &mut oneshot::Receiver<()>,
    ) -> Result<(SocketAddrV4, Self), MappingError> {
        let first_error = match nat_pmp::Lease::open(local).await {
            Ok((outside, lease)) => return Ok((outside, Self::NatPmp(lease))),
            Err(error) => error,
        };
        let router = tokio::select! {
            router = ask(upnp::find_router(*local.ip())) => router.map_err(|_| first_error)?,
            _ = stopped => return Err(MappingError::NoRouter),
        };
        let (outside, lease) = upnp::Lease::open(router, local).await?;
        Ok((outside, Self::Upnp(Box::new(lease))))
    }

    fn life(&self) -> Duration {
        match self {
            Self::NatPmp(lease) => lease.life().clamp(Duration::from_secs(30), LEASE),
            Self::Upnp(_) => LEASE,
        }
    }

    async fn renew(&mut self) -> Result<(), MappingError> {
        match self {
            Self::NatPmp(lease) => lease.renew().await,
            Self::Upnp(lease) => lease.renew().await,
        }
    }

    async fn remove(self) -> Result<(), MappingError> {
        match self {
            Self::NatPmp(lease) => lease.remove().await,
            Self::Upnp(lease) => lease.remove().await,
        }
    }
}
