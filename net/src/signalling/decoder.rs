//! Signalling's messages for the property test and the fuzz target. Nothing here may panic,
//! whatever the bytes.

use std::net::Ipv4Addr;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::protocol::{Hello, PeerId, Signal, ToClient, ToServer, Welcome, to_json};
use super::{IceServers, relay};
use crate::webrtc::guess;

/// A websocket message in either direction, taken as far as its receiver takes it by itself.
pub fn signalling(bytes: &[u8]) -> bool {
    if let Some((peer, sealed)) = relay::split(bytes) {
        assert_eq!(relay::join(peer, sealed), bytes);
    }
    let (to_server, to_client) = (read(bytes), read(bytes));
    if let Some(ToServer::Hello(Hello {
        proof: Some(proof), ..
    })) = &to_server
    {
        proof.verify(&[0; 16], PeerId(0));
    }
    match &to_client {
        Some(ToClient::Welcome(Welcome { ice, .. }) | ToClient::Ice(ice)) => {
            assert!(
                IceServers::default()
                    .or(ice.clone())
                    .to_matchbox()
                    .urls
                    .len()
                    <= 5
            );
        }
        Some(ToClient::Signal {
            signal: Signal::Handshake { step, .. },
            ..
        }) => {
            guess::outside(step, Ipv4Addr::new(203, 0, 113, 5));
        }
        _ => {}
    }
    to_server.is_some() || to_client.is_some()
}

/// The server writes out again what it passes on, so that must not change its meaning.
fn read<M: Serialize + DeserializeOwned + PartialEq>(bytes: &[u8]) -> Option<M> {
    let message = serde_json::from_slice(bytes).ok()?;
    let again = serde_json::from_str::<M>(&to_json(&message));
    assert!(again.is_ok_and(|again| again == message));
    Some(message)
}

#[cfg(test)]
mod tests {
    use matchbox_socket::PeerSignal;

    use super::*;
    use crate::signalling::protocol::{Home, Member, TunnelStep};
    use crate::signalling::{Password, Refusal, RelayRate};

    fn samples() -> Vec<String> {
        let (peer, password) = (PeerId(7), Password::new("sesame"));
        let hello = Hello {
            proof: Some(password.prove(&[0; 16], peer)),
            ..Hello::default()
        };
        let welcome = Welcome {
            others: vec![Member {
                id: peer,
                watch_only: true,
                home: Home::At(Ipv4Addr::new(203, 0, 113, 9)),
            }],
            ice: IceServers::new(
                vec!["[fd00::1]:9".parse().unwrap()],
                "1:u:p@a.test".parse().ok(),
            ),
            relay: Some(RelayRate::default()),
            watch_only: false,
            spectator_lock: Some(password.lock()),
        };
        let candidate = r#"{"candidate":"candidate:7 1 udp 1 10.0.0.2 5000 typ host"}"#;
        let handshake = Signal::Handshake {
            attempt: 1,
            step: PeerSignal::IceCandidate(candidate.into()),
        };
        let tunnel = Signal::Tunnel {
            number: 1,
            step: TunnelStep::Offer([9; 32]),
        };
        vec![
            to_json(&ToServer::Hello(hello)),
            to_json(&ToServer::Signal {
                to: peer,
                signal: tunnel,
            }),
            to_json(&ToClient::Welcome(welcome)),
            to_json(&ToClient::Signal {
                from: peer,
                signal: handshake,
            }),
            to_json(&ToClient::Refused(Refusal::RoomFull(8))),
        ]
    }

    #[test]
    fn no_change_to_one_byte_of_a_sound_message_causes_a_panic() {
        for sample in samples().into_iter().map(String::into_bytes) {
            assert!(signalling(&sample));
            for index in 0..sample.len() {
                assert!(!signalling(&sample[..index]));
                for &byte in b"09a:@%[ \\\"\xff" {
                    let mut changed = sample.clone();
                    changed[index] = byte;
                    signalling(&changed);
                }
            }
        }
    }
}
