//! How two peers learn each other's version and prove their keys.
//!
//! Each sends a hello with a fresh challenge, and answers the other's with a signed claim. The
//! signature covers the link's binding too, so it is worth nothing on any other link.

use serde::{Deserialize, Serialize};

use super::codec;
use super::seats::{Claim, is_clean_name};
use crate::config::Identity;
use crate::output::{Notice, Refusal, Version};
use crate::proof::{PublicKey, Signature};

const MAGIC: [u8; 8] = *b"crumple\0";

pub(super) type Challenge = [u8; 32];
type Binding = [u8; 32];

/// The first message on a link. Its layout never changes, so that any two versions can tell each other
/// which they are; later ones may add to its end.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Hello {
    pub version: Version,
    pub has_match: bool,
    pub challenge: Challenge,
}

impl Hello {
    /// What to say of a peer with another version. That of the match is the right one.
    pub(super) fn refusal(&self, ours: Version, we_have_match: bool) -> Option<Notice> {
        let refusal = |needed, found| Refusal::Version { needed, found };
        if we_have_match {
            Some(Notice::TurnedAway(refusal(ours, self.version)))
        } else {
            (self.has_match).then(|| Notice::Refused(refusal(self.version, ours)))
        }
    }

    pub(super) fn encode(&self) -> Vec<u8> {
        let Version { protocol, game } = self.version;
        let flags = [u8::from(self.has_match)];
        [
            &MAGIC[..],
            &protocol.to_le_bytes(),
            &game.to_le_bytes(),
            &flags,
            &self.challenge,
        ]
        .concat()
    }

    pub(super) fn decode(bytes: &[u8]) -> Option<Self> {
        let (protocol, rest) = bytes.strip_prefix(&MAGIC)?.split_first_chunk()?;
        let (game, rest) = rest.split_first_chunk()?;
        let (flags, rest) = rest.split_first()?;
        Some(Self {
            version: Version {
                protocol: u16::from_le_bytes(*protocol),
                game: u32::from_le_bytes(*game),
            },
            has_match: flags & 1 != 0,
            challenge: *rest.first_chunk()?,
        })
    }
}

/// The second message on a link.
#[derive(Serialize, Deserialize)]
struct Proof {
    claim: Claim,
    signature: Signature,
}

fn signed_text(claim: &Claim, challenge: &Challenge, binding: &Binding) -> Vec<u8> {
    codec::encode(&("crumple seat claim", challenge, binding, claim))
}

pub(super) fn prove(
    identity: &Identity,
    claim: &Claim,
    challenge: &Challenge,
    binding: &Binding,
) -> Vec<u8> {
    codec::encode(&Proof {
        claim: claim.clone(),
        signature: identity.sign(&signed_text(claim, challenge, binding)),
    })
}

/// The claim in a proof, if its key signed it together with our challenge and this link's binding.
pub(super) fn verify(bytes: &[u8], challenge: &Challenge, binding: &Binding) -> Option<Claim> {
    let Proof { claim, signature } = codec::decode(bytes)?;
    let text = signed_text(&claim, challenge, binding);
    (PublicKey(claim.key).has_signed(&text, signature) && is_clean_name(&claim.name))
        .then_some(claim)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::BlobHash;

    fn claim_of(identity: &Identity) -> Claim {
        Claim {
            key: identity.public_key().0,
            instance: 1,
            name: "Ann".to_owned(),
            vehicle: BlobHash([0; 32]),
        }
    }

    #[test]
    fn a_proof_answers_only_its_own_challenge_on_its_own_link() {
        let ann = Identity::from_bytes([1; 32]);
        let proof = prove(&ann, &claim_of(&ann), &[7; 32], &[1; 32]);
        assert_eq!(verify(&proof, &[7; 32], &[1; 32]), Some(claim_of(&ann)));
        assert_eq!(verify(&proof, &[8; 32], &[1; 32]), None);
        assert_eq!(verify(&proof, &[7; 32], &[2; 32]), None);
    }

    #[test]
    fn nobody_can_claim_the_key_of_another() {
        let (ann, bob) = (Identity::from_bytes([1; 32]), Identity::from_bytes([2; 32]));
        assert_eq!(
            verify(
                &prove(&bob, &claim_of(&ann), &[7; 32], &[1; 32]),
                &[7; 32],
                &[1; 32]
            ),
            None
        );
    }
}
