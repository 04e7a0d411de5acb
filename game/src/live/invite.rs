//! Invites: a room's address, a `+`, and the secret that lets its holder in.

use std::net::SocketAddrV4;
use std::str::FromStr;
use std::sync::Weak;

use crumple_net::signalling::{InviteSecret, MappingError, PortMapping, RoomAddress};

/// It is in no host or room name, and means nothing to a shell.
const SEPARATOR: char = '+';

/// What a player types or pastes to join: an address, or an invite.
#[derive(Clone, Debug)]
pub(crate) struct Destination {
    pub address: RoomAddress,
    pub secret: Option<InviteSecret>,
}

impl FromStr for Destination {
    type Err = String;

    /// No error repeats the text.
    fn from_str(text: &str) -> Result<Self, String> {
        let mut parts = text.trim().splitn(2, SEPARATOR);
        let address = RoomAddress::from_str(parts.next().unwrap_or_default());
        let secret = parts.next().map(InviteSecret::from_str).transpose();
        Ok(Self {
            address: address.map_err(|error| error.to_string())?,
            secret: secret.map_err(|error| error.to_string())?,
        })
    }
}

/// The makings of a room's invite, for its host or for a guest who came by it.
#[derive(Clone)]
pub(crate) struct Inviter {
    pub secret: InviteSecret,
    pub way_in: WayIn,
}

#[derive(Clone)]
pub(crate) enum WayIn {
    Known(RoomAddress),
    Router {
        local: SocketAddrV4,
        mapping: Weak<PortMapping>,
    },
}

/// An invite as it stands. It has no `Debug`, since it must reach no log.
#[derive(Clone, PartialEq, Eq)]
pub(crate) enum Invite {
    /// The router has yet to answer.
    Awaited,
    Ready(String),
    /// The router opened no port, so this one works only on the host's own network.
    Local {
        text: String,
        advice: String,
    },
}

impl Inviter {
    pub(crate) fn invite(&self) -> Invite {
        let text = |address: String| format!("{address}{SEPARATOR}{}", self.secret.reveal());
        match &self.way_in {
            WayIn::Known(address) => Invite::Ready(text(address.to_string())),
            WayIn::Router { local, mapping } => match mapping.upgrade().and_then(|it| it.outcome())
            {
                None => Invite::Awaited,
                Some(Ok(outside)) => Invite::Ready(text(outside.to_string())),
                Some(Err(error)) => Invite::Local {
                    text: text(local.to_string()),
                    advice: advice(&error, *local),
                },
            },
        }
    }
}

fn advice(error: &MappingError, local: SocketAddrV4) -> String {
    let (port, address) = (local.port(), local.ip());
    let routers = match error {
        MappingError::DoubleNat => "both routers'",
        _ => "your router's",
    };
    format!(
        "Not open to the internet: {error}. Let another friend host, or forward TCP port {port} to \
         {address} in {routers} settings and put your public address in the invite."
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_invite_is_read_back_and_a_damaged_one_is_not_repeated() {
        let address: RoomAddress = "203.0.113.5:4000".parse().unwrap();
        let inviter = Inviter {
            secret: InviteSecret::random(),
            way_in: WayIn::Known(address.clone()),
        };
        let Invite::Ready(text) = inviter.invite() else {
            panic!("a guest's invite waits for nothing");
        };
        let read: Destination = format!(" {text}\r\n").parse().unwrap();
        assert_eq!((read.address, read.secret), (address, Some(inviter.secret)));
        let error = text[..text.len() - 1].parse::<Destination>().unwrap_err();
        assert_eq!(error, "the invite is cut short or mistyped; copy all of it");
        assert_eq!("a.test/friday".parse::<Destination>().unwrap().secret, None);
    }
}
