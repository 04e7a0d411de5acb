//! Each decoder of bytes from a peer, with what must hold of whatever it accepts.
//!
//! Property tests and the fuzz targets both call these. None may panic, whatever the bytes.

use super::fragments::{Reliable, assemble};
use super::handshake::{self, Hello};
use super::wire::{Datagram, Message};
use super::{codec, lobby, snapshot};
use crate::game::{Game, TickInputs};
pub use crate::signalling::decoder::signalling;

/// The first message on a link. Returns whether it was accepted, as do the others.
pub fn hello(bytes: &[u8]) -> bool {
    Hello::decode(bytes)
        .inspect(|hello| assert_eq!(Hello::decode(&hello.encode()), Some(*hello)))
        .is_some()
}

/// The second message on a link, in answer to a challenge and a binding of zeros.
pub fn proof(bytes: &[u8]) -> bool {
    handshake::verify(bytes, &[0; 32], &[0; 32]).is_some()
}

/// An unreliable message.
pub fn datagram(bytes: &[u8]) -> bool {
    let Some(datagram) = Datagram::decode(bytes) else {
        return false;
    };
    assert_eq!(Datagram::decode(&codec::encode(&datagram)), Some(datagram));
    true
}

/// A reliable message, in one fragment.
pub fn message(bytes: &[u8]) -> bool {
    let Ok(Some(message)) = assemble::<Message>(&mut Vec::new(), bytes) else {
        return false;
    };
    if let Message::Report { tail, tip: epoch } | Message::Resume { tail, epoch } = &message {
        for step in (tail.first..)
            .zip(&tail.steps)
            .filter_map(|(tick, step)| step.unpack(tick, &tail.before))
        {
            assert_eq!(step.inputs(epoch).controls.len(), step.epoch.players.len());
        }
    }
    assert_eq!(Message::decode(&codec::encode(&message)), Some(message));
    true
}

/// A reliable message of the lobby, in one fragment.
pub fn lobby(bytes: &[u8]) -> bool {
    let Ok(Some(message)) = assemble::<lobby::Message>(&mut Vec::new(), bytes) else {
        return false;
    };
    assert_eq!(Reliable::decode(&codec::encode(&message)), Some(message));
    true
}

/// A snapshot's compressed state. One that is accepted must be safe to step.
pub fn snapshot<G: Game>(game: &G, content: &G::Content, bytes: &[u8]) -> bool {
    let Some(mut state) = snapshot::unpack(game, content, bytes) else {
        return false;
    };
    game.step(content, &mut state, &TickInputs::default());
    game.checksum(&state);
    true
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::sample::Index;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;
    use crate::config::Identity;
    use crate::game::{BlobHash, Seat};
    use crate::output::Version;
    use crate::session::epoch::{Epoch, EpochId, Origin, Plan, Terms};
    use crate::session::fragments::{FRAGMENT_BYTES, split};
    use crate::session::log::{PackedStep, Step};
    use crate::session::seats::{Claim, SeatSet};
    use crate::session::wire::{Beacon, Offer, Offset, Piece, Pulse, Regard, Tail};

    type Decoder = fn(&[u8]) -> bool;

    const HASH: BlobHash = BlobHash([9; 32]);

    fn claim(number: u8) -> Claim {
        Claim {
            key: Identity::from_bytes([number; 32]).public_key().0,
            instance: 1,
            name: format!("p{number}"),
            vehicle: HASH,
        }
    }

    fn first_epoch() -> Arc<Epoch> {
        let origin = Origin::Decreed { salt: 1 };
        let mut terms = Terms {
            parent: EpochId::default(),
            origin,
            start: 0,
            arena: HASH,
            unclaimed_vehicles: vec![HASH],
            holders: Vec::new(),
        };
        terms.admit(Seat(2), &claim(1)).unwrap();
        terms.seal().unwrap()
    }

    fn plan() -> Plan {
        Plan {
            cut: 70,
            leaving: SeatSet::default(),
            joining: vec![(Seat(3), claim(2))],
        }
    }

    fn sample_datagram() -> Datagram {
        let pulse = Pulse {
            run: first_epoch().run(),
            first: Offset::new(40, 35),
            inputs: vec![[1, 2, 3, 4]; 9],
            ack: Offset::new(38, 35),
            confirmed: Offset::new(37, 35),
            head: Offset::new(47, 35),
            digest: Some(77),
            hears: first_epoch().seats(),
            awaits: Some(Seat(2)),
            leaving: false,
            plan: Some(Box::new(plan())),
        };
        Datagram {
            sent_ms: 900,
            echo_ms: Some(800),
            final_tick: 35,
            pulse: Some(pulse),
        }
    }

    fn sample_messages() -> Vec<Message> {
        let before = first_epoch();
        let epoch = before.planned(&plan()).unwrap();
        let step = PackedStep::pack(
            &Step {
                epoch: Arc::clone(&epoch),
                controls: Default::default(),
            },
            &before,
        );
        let lineage = [(before.id, 0), (epoch.id, 70)].into();
        let beacon = Beacon {
            path: vec![claim(1).peer()],
            ..Beacon::default()
        };
        vec![
            Message::Beacon {
                beacon,
                regard: Regard::Welcome,
                final_tick: 5,
            },
            Message::Piece(Piece {
                blob: HASH,
                index: 0,
                blob_bytes: 3,
                checksum: 4,
                bytes: vec![1, 2, 3],
            }),
            Message::Offer(Box::new(Offer {
                history: Default::default(),
                tick: 90,
                epoch: Arc::clone(&epoch),
                checksum: 1,
                digest: 2,
                state: HASH,
                lineage,
                digests: vec![(60, 3)],
            })),
            Message::Feed {
                serial: 1,
                steps: vec![(step.clone(), 8)],
                final_tick: 71,
            },
            Message::Invite(Arc::clone(&epoch)),
            Message::Resume {
                tail: Tail {
                    first: 70,
                    before,
                    steps: vec![step],
                },
                epoch,
            },
        ]
    }

    fn samples() -> Vec<(Decoder, Vec<u8>)> {
        let greeting = Hello {
            version: Version {
                protocol: 1,
                game: 2,
            },
            has_match: true,
            challenge: [5; 32],
        };
        let mut samples: Vec<(Decoder, _)> = vec![
            (hello, greeting.encode()),
            (
                proof,
                handshake::prove(
                    &Identity::from_bytes([1; 32]),
                    &claim(1),
                    &[0; 32],
                    &[0; 32],
                ),
            ),
            (datagram, codec::encode(&sample_datagram())),
        ];
        samples.extend(
            sample_messages()
                .iter()
                .map(|sample| (message as Decoder, codec::encode(&(0_u8, sample)))),
        );
        samples.extend(
            (lobby::Message::samples(&claim(1)).iter())
                .map(|sample| (lobby as Decoder, codec::encode(&(0_u8, sample)))),
        );
        samples
    }

    #[test]
    fn a_message_is_accepted_whole_and_never_in_part() {
        for (decode, bytes) in samples() {
            assert!(decode(&bytes));
            assert!((0..bytes.len()).all(|length| !decode(&bytes[..length])));
        }
    }

    #[test]
    fn a_plan_cannot_give_away_the_seat_of_an_absent_player() {
        let leaving = Plan {
            cut: 30,
            leaving: first_epoch().seats(),
            joining: Vec::new(),
        };
        let absent = first_epoch().planned(&leaving).unwrap();
        let claimed_by = |number| {
            absent.planned(&Plan {
                joining: vec![(Seat(2), claim(number))],
                ..plan()
            })
        };
        assert!(claimed_by(1).is_some() && claimed_by(2).is_none());
    }

    #[test]
    fn fragments_cannot_pile_up_without_limit() {
        let (mut fragments, fragment) = (Vec::new(), vec![1; FRAGMENT_BYTES]);
        let refusals = (0..100)
            .filter(|_| assemble::<Message>(&mut fragments, &fragment).is_err())
            .count();
        assert!(refusals > 0 && fragments.len() <= 128 * 1024);
    }

    #[test]
    fn a_message_longer_than_one_fragment_is_put_together_again() {
        let long = Message::Piece(Piece {
            blob: HASH,
            index: 0,
            blob_bytes: 0,
            checksum: 0,
            bytes: vec![7; 20_000],
        });
        let mut partial = Vec::new();
        let fragments = split(&long);
        let results: Vec<_> = fragments
            .iter()
            .map(|fragment| assemble(&mut partial, fragment))
            .collect();
        assert_eq!(results, [Ok(None), Ok(Some(long))]);
    }

    fn seeded() -> Config {
        Config {
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            cases: 2000,
            ..Config::default()
        }
    }

    #[test]
    fn a_damaged_message_is_refused_or_sound_and_a_damaged_proof_is_always_refused() {
        let samples = samples();
        proptest!(seeded(), |(sample: Index, changes in vec((any::<Index>(), 1..=u8::MAX), 1..4))| {
            let (decode, original) = sample.get(&samples);
            let mut bytes = original.clone();
            changes.iter().for_each(|(at, flip)| *at.get_mut(&mut bytes) ^= flip);
            decode(&bytes);
            prop_assert!(bytes == *original || !proof(&bytes));
        });
    }

    #[test]
    fn random_bytes_are_refused() {
        proptest!(seeded(), |(bytes in vec(any::<u8>(), 100..600))| {
            prop_assert!(!hello(&bytes) && !proof(&bytes) && !datagram(&bytes) && !message(&bytes));
            prop_assert!(!lobby(&bytes));
        });
    }
}
