//! STUN and TURN servers. There are none unless a player or a server's operator names them.
//!
//! Both types are checked when they are made, from a flag or from the wire, because matchbox
//! panics on a URL that it cannot parse.

use std::fmt;
use std::str::FromStr;

use matchbox_socket::RtcIceServerConfig;
use serde::{Deserialize, Serialize};
use url::{Host, Url};

const DEFAULT_ICE_PORT: u16 = 3478;
const MAX_TEXT_BYTES: usize = 512;
/// A link asks every STUN server from every interface, so only this many are used.
const MAX_STUN_SERVERS: usize = 4;

/// Why some text names no STUN or TURN server.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum IceError {
    /// It has no readable host and port.
    #[error("expected host[:port]")]
    Endpoint,
    /// A TURN server lacks its user name or password.
    #[error("expected user:password@host[:port]")]
    Login,
}

/// A STUN server: `[stun:]host[:port]`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct StunServer(String);

/// A TURN server, reached over UDP: `[turn:]user:password@host[:port]`. Prints without its login.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct TurnServer {
    pub(super) endpoint: String,
    pub(super) user: String,
    pub(super) password: String,
}

/// The servers that help two peers reach each other. The default is none.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct IceServers {
    pub(crate) stun: Vec<StunServer>,
    pub(crate) turn: Option<TurnServer>,
}

impl IceServers {
    /// The first four of `stun`, and `turn`.
    pub fn new(mut stun: Vec<StunServer>, turn: Option<TurnServer>) -> Self {
        stun.truncate(MAX_STUN_SERVERS);
        Self { stun, turn }
    }

    /// These servers, then those of `others` that there is room for.
    pub(crate) fn or(&self, others: Self) -> Self {
        let new = others.stun.iter().filter(|stun| !self.stun.contains(stun));
        let stun = self.stun.iter().chain(new).cloned().collect();
        Self::new(stun, self.turn.clone().or(others.turn))
    }

    /// Never matchbox's default, which is a public STUN server.
    pub(crate) fn to_matchbox(&self) -> RtcIceServerConfig {
        let stun = self.stun.iter().map(|server| format!("stun:{server}"));
        let turn = self.turn.iter().map(|server| format!("turn:{server}"));
        RtcIceServerConfig {
            urls: stun.chain(turn).collect(),
            username: self.turn.as_ref().map(|turn| turn.user.clone()),
            credential: self.turn.as_ref().map(|turn| turn.password.clone()),
        }
    }
}

/// Normalises `host[:port]` to `host:port`.
pub(super) fn parse_endpoint(text: &str) -> Result<String, IceError> {
    if text.len() > MAX_TEXT_BYTES || text.contains(['/', '?', '#', '@']) {
        return Err(IceError::Endpoint);
    }
    let url = Url::parse(&format!("ice://{text}")).map_err(|_| IceError::Endpoint)?;
    let host = Host::parse(url.host_str().unwrap_or_default()).map_err(|_| IceError::Endpoint)?;
    Ok(format!("{host}:{}", url.port().unwrap_or(DEFAULT_ICE_PORT)))
}

impl FromStr for StunServer {
    type Err = IceError;

    fn from_str(text: &str) -> Result<Self, IceError> {
        parse_endpoint(text.strip_prefix("stun:").unwrap_or(text)).map(Self)
    }
}

impl FromStr for TurnServer {
    type Err = IceError;

    fn from_str(text: &str) -> Result<Self, IceError> {
        let (login, endpoint) = text.rsplit_once('@').ok_or(IceError::Login)?;
        // "turn:" may also be the start of the login of a user called "turn".
        let unprefixed = login
            .strip_prefix("turn:")
            .filter(|rest| rest.contains(':'));
        // Split at the last colon: short-lived user names have the form "expiry:name".
        let (user, password) = unprefixed
            .unwrap_or(login)
            .rsplit_once(':')
            .ok_or(IceError::Login)?;
        if user.is_empty() || password.is_empty() || login.len() > MAX_TEXT_BYTES {
            return Err(IceError::Login);
        }
        Ok(Self {
            endpoint: parse_endpoint(endpoint)?,
            user: user.to_owned(),
            password: password.to_owned(),
        })
    }
}

impl TryFrom<String> for StunServer {
    type Error = IceError;

    fn try_from(text: String) -> Result<Self, IceError> {
        text.parse()
    }
}

impl TryFrom<String> for TurnServer {
    type Error = IceError;

    fn try_from(text: String) -> Result<Self, IceError> {
        text.parse()
    }
}

impl From<StunServer> for String {
    fn from(server: StunServer) -> Self {
        format!("stun:{server}")
    }
}

impl From<TurnServer> for String {
    fn from(server: TurnServer) -> Self {
        format!("turn:{}:{}@{server}", server.user, server.password)
    }
}

impl fmt::Display for StunServer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl fmt::Display for TurnServer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.endpoint)
    }
}

impl fmt::Debug for TurnServer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "TurnServer({self})")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn servers(stun: &[&str], turn: Option<&str>) -> IceServers {
        let stun = stun.iter().map(|text| text.parse().unwrap()).collect();
        IceServers::new(stun, turn.map(|text| text.parse().unwrap()))
    }

    #[test]
    fn by_default_no_server_is_contacted() {
        assert!(IceServers::default().to_matchbox().urls.is_empty());
    }

    #[test]
    fn a_players_own_servers_come_before_the_operators() {
        let own = servers(&["a.test"], Some("17:me:pw@own.test:5000"));
        let operators = servers(&["stun:a.test:3478", "[fd00::1]"], Some("u:p@other.test"));
        let config = own.or(operators).to_matchbox();
        assert_eq!(
            config.urls,
            [
                "stun:a.test:3478",
                "stun:[fd00::1]:3478",
                "turn:own.test:5000"
            ]
        );
        assert_eq!(config.username.as_deref(), Some("17:me"));
        assert_eq!(config.credential.as_deref(), Some("pw"));
    }

    #[test]
    fn servers_cross_the_wire_whole_but_print_without_the_password() {
        let sent = servers(&["a.test"], Some("turn:hunter2@b.test"));
        let json = serde_json::to_string(&sent).unwrap();
        assert_eq!(serde_json::from_str::<IceServers>(&json).unwrap(), sent);
        assert!(!format!("{sent:?}").contains("hunter2"));
    }

    #[test]
    fn what_matchbox_would_panic_on_is_refused() {
        for text in ["", "stun://a.test", "a.test:port", "a b", "a.test?x=1"] {
            assert_eq!(
                text.parse::<StunServer>(),
                Err(IceError::Endpoint),
                "{text}"
            );
        }
        for text in ["a.test", "user@a.test", "user:@a.test"] {
            assert_eq!(text.parse::<TurnServer>(), Err(IceError::Login), "{text}");
        }
        assert!(serde_json::from_str::<IceServers>(r#"{"stun":["a b"],"turn":null}"#).is_err());
    }
}
