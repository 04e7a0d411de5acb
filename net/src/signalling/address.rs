//! Where a room is, as players type it.

use std::fmt;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::str::FromStr;

use url::Url;

/// The TCP port of a signalling server whose address names none.
pub const DEFAULT_PORT: u16 = 3536;

/// The longest room name, in characters.
const MAX_ROOM_NAME: usize = 64;

/// A signalling server and one of its rooms: `host[:port][/room]`, or a `ws://` or `wss://` URL.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RoomAddress(Url);

/// Why some text is not a [`RoomAddress`].
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum AddressError {
    /// It has no readable host and port.
    #[error("{0}; expected host[:port][/room], or a ws:// or wss:// URL")]
    Malformed(#[from] url::ParseError),
    /// It is a URL of another kind.
    #[error("a room's URL starts with ws:// or wss://")]
    Scheme,
    /// It has a user name, a query or a fragment.
    #[error("a room's address has only a host, a port and a room name")]
    Extras,
    /// Its room name is too long or has other characters.
    #[error("a room name has up to {MAX_ROOM_NAME} letters, digits, '-', '_' and '.'")]
    RoomName,
}

impl RoomAddress {
    /// The default room of a server on this machine that listens at `listening`.
    pub fn local(mut listening: SocketAddr) -> Self {
        if listening.ip().is_unspecified() {
            listening.set_ip(match listening {
                SocketAddr::V4(_) => IpAddr::V4(Ipv4Addr::LOCALHOST),
                SocketAddr::V6(_) => IpAddr::V6(Ipv6Addr::LOCALHOST),
            });
        }
        // Rebuilt without an IPv6 scope, which a URL cannot hold.
        let socket = SocketAddr::new(listening.ip(), listening.port());
        Self(Url::parse(&format!("ws://{socket}/")).expect("a socket address is a URL's host"))
    }

    pub(crate) fn is_secure(&self) -> bool {
        self.0.scheme() == "wss"
    }

    pub(crate) fn url(&self) -> &str {
        self.0.as_str()
    }
}

/// Whether the address is one that the internet routes, and not one from behind a NAT.
pub(crate) fn is_public(address: Ipv4Addr) -> bool {
    // Providers keep 100.64.0.0/10 for NATs of their own.
    !(address.is_private()
        || address.is_loopback()
        || address.is_link_local()
        || matches!(address.octets(), [0 | 224.., ..] | [100, 64..128, ..]))
}

pub(super) fn is_room_name(name: &str) -> bool {
    name.len() <= MAX_ROOM_NAME
        && name
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte))
}

impl FromStr for RoomAddress {
    type Err = AddressError;

    fn from_str(text: &str) -> Result<Self, AddressError> {
        let url = if text.contains("://") {
            Url::parse(text)?
        } else {
            // Read under a scheme with no port of its own, so that ":80" differs from no port.
            let bare = Url::parse(&format!("room://{text}"))?;
            let mut url = Url::parse(&format!("ws://{text}"))?;
            url.set_port(Some(bare.port().unwrap_or(DEFAULT_PORT)))
                .map_err(|()| url::ParseError::EmptyHost)?;
            url
        };
        if !matches!(url.scheme(), "ws" | "wss") {
            return Err(AddressError::Scheme);
        }
        let has_login = !url.username().is_empty() || url.password().is_some();
        if has_login || url.query().is_some() || url.fragment().is_some() {
            return Err(AddressError::Extras);
        }
        // A proxy may put the server under a path; the room is always the last part.
        if !is_room_name(url.path().rsplit('/').next().unwrap_or_default()) {
            return Err(AddressError::RoomName);
        }
        Ok(Self(url))
    }
}

impl fmt::Display for RoomAddress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let url = self.url().trim_end_matches('/');
        match url.strip_prefix("ws://") {
            Some(short) if self.0.port().is_some() => f.write_str(short),
            _ => f.write_str(url),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_written_form_gives_its_url_and_prints_as_a_form_of_the_same_room() {
        for (text, url) in [
            ("example.test", "ws://example.test:3536/"),
            ("example.test:80", "ws://example.test/"),
            ("10.0.0.2:4000/friday", "ws://10.0.0.2:4000/friday"),
            ("[fd00::1]/a.b", "ws://[fd00::1]:3536/a.b"),
            ("ws://example.test/friday", "ws://example.test/friday"),
            ("wss://example.test/games/x", "wss://example.test/games/x"),
        ] {
            let address: RoomAddress = text.parse().unwrap();
            assert_eq!(address.url(), url);
            assert_eq!(address.to_string().parse(), Ok(address));
        }
    }

    #[test]
    fn each_mistake_is_named() {
        let error = |text: &str| text.parse::<RoomAddress>().unwrap_err();
        assert!(matches!(error(""), AddressError::Malformed(_)));
        assert!(matches!(error("host:99999"), AddressError::Malformed(_)));
        assert_eq!(error("http://host"), AddressError::Scheme);
        assert_eq!(error("me:secret@host"), AddressError::Extras);
        assert_eq!(error("host/two words"), AddressError::RoomName);
        assert_eq!(
            error(&format!("host/{}", "x".repeat(65))),
            AddressError::RoomName
        );
    }

    #[test]
    fn no_address_from_behind_a_nat_is_public() {
        let is_public = |text: &str| is_public(text.parse().unwrap());
        for text in [
            "192.168.1.2",
            "10.0.0.1",
            "100.64.0.1",
            "127.0.0.1",
            "0.0.0.0",
        ] {
            assert!(!is_public(text), "{text}");
        }
        assert!(is_public("203.0.113.5") && is_public("100.128.0.1"));
    }

    #[test]
    fn a_server_on_every_interface_is_reached_through_loopback() {
        let address = RoomAddress::local("0.0.0.0:4000".parse().unwrap());
        assert_eq!(address.url(), "ws://127.0.0.1:4000/");
    }
}
