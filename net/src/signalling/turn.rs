//! Short-lived TURN logins, as coturn's `use-auth-secret` checks them.

use std::fmt;
use std::time::{Duration, SystemTime};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use hmac::{Hmac, Mac};
use sha1::Sha1;

use super::ice::parse_endpoint;
use super::protocol::PeerId;
use super::{IceError, TurnServer};

const LOGIN_LIFE: Duration = Duration::from_secs(60 * 60);
/// A client gets a new login this often, for links that it builds late in an evening.
pub(super) const RENEWAL_INTERVAL: Duration = Duration::from_secs(20 * 60);

/// A TURN server and the secret that it shares with a signalling server, which no client sees.
#[derive(Clone)]
pub struct TurnIssuer {
    endpoint: String,
    secret: Vec<u8>,
}

impl TurnIssuer {
    /// For the server at `[turn:]host[:port]`.
    pub fn new(endpoint: &str, secret: &[u8]) -> Result<Self, IceError> {
        Ok(Self {
            endpoint: parse_endpoint(endpoint.strip_prefix("turn:").unwrap_or(endpoint))?,
            secret: secret.to_vec(),
        })
    }

    pub(super) fn login(&self, peer: PeerId, now: SystemTime) -> TurnServer {
        let expiry = (now + LOGIN_LIFE).duration_since(SystemTime::UNIX_EPOCH);
        let user = format!("{}:{:016x}", expiry.unwrap_or_default().as_secs(), peer.0);
        let mac = Hmac::<Sha1>::new_from_slice(&self.secret).expect("HMAC takes any key");
        TurnServer {
            endpoint: self.endpoint.clone(),
            password: BASE64_STANDARD.encode(mac.chain_update(&user).finalize().into_bytes()),
            user,
        }
    }
}

impl fmt::Debug for TurnIssuer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "TurnIssuer({})", self.endpoint)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The password is from `openssl dgst -sha1 -hmac north -binary | base64`.
    #[test]
    fn a_login_names_its_peer_and_expires_in_an_hour() {
        let issuer = TurnIssuer::new("turn:a.test", b"north").unwrap();
        let login = issuer.login(
            PeerId(255),
            SystemTime::UNIX_EPOCH + Duration::from_secs(1000),
        );
        let text = "turn:4600:00000000000000ff:rEY2PNeU4jGbRdxE62NO66+r6ec=@a.test:3478";
        assert_eq!(String::from(login.clone()), text);
        assert_eq!(text.parse(), Ok(login));
    }
}
