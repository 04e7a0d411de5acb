//! What players sign, so that a replay can settle a dispute.

use std::fmt;

use ed25519_dalek::{Signer, VerifyingKey};
use serde::{Deserialize, Serialize};

use crate::config::Identity;
use crate::game::{BlobHash, Seat, TickInputs};
use crate::session::codec;

/// Keeps a signed statement from passing for anything else that the same key signs.
const STATEMENT_CONTEXT: &str = "crumple replay statement 1";

/// The public half of an [`Identity`]. It displays as hex.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct PublicKey(pub [u8; 32]);

impl Identity {
    /// The key by which others know this player.
    pub fn public_key(&self) -> PublicKey {
        PublicKey(self.0.verifying_key().to_bytes())
    }

    pub(crate) fn sign(&self, text: &[u8]) -> Signature {
        let signature = self.0.sign(text);
        Signature(*signature.r_bytes(), *signature.s_bytes())
    }
}

impl PublicKey {
    pub(crate) fn has_signed(self, text: &[u8], Signature(r, s): Signature) -> bool {
        let signature = ed25519_dalek::Signature::from_components(r, s);
        VerifyingKey::from_bytes(&self.0)
            .is_ok_and(|key| key.verify_strict(text, &signature).is_ok())
    }
}

impl fmt::Display for PublicKey {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|byte| write!(out, "{byte:02x}"))
    }
}

/// Each seat that belongs to a player, present or not, in seat order.
pub(crate) type Keys = Vec<(Seat, PublicKey)>;

/// A hash of every input and checksum since tick 0. Unlike the log's digest, it cannot be forged.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct RunningHash([u8; 32]);

impl RunningHash {
    /// The hash after one more step.
    pub(crate) fn then(self, inputs: &TickInputs, checksum: u64) -> Self {
        Self(blake3::hash(&codec::encode(&(self, inputs, checksum))).into())
    }
}

/// "This is the match so far, this is how it stands, and these are its players."
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Statement([u8; 32]);

impl Statement {
    /// The state is hashed whole: a replay that begins at this tick has no steps to bear it out.
    pub(crate) fn new(history: RunningHash, arena: BlobHash, state: &[u8], keys: &Keys) -> Self {
        let text = codec::encode(&(history, arena, BlobHash::of(state), keys));
        Self(blake3::derive_key(STATEMENT_CONTEXT, &text))
    }

    pub(crate) fn sign(&self, identity: &Identity) -> Signature {
        identity.sign(&self.0)
    }

    pub(crate) fn is_signed(&self, by: PublicKey, signature: Signature) -> bool {
        by.has_signed(&self.0, signature)
    }
}

/// An Ed25519 signature.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Signature([u8; 32], [u8; 32]);

/// What a replay keeps of a final tick in order to check signatures.
#[derive(Clone, Debug, Default)]
pub(crate) struct Evidence {
    pub history: RunningHash,
    pub keys: Keys,
    /// Present at the ticks that players sign.
    pub statement: Option<Statement>,
}

/// A peer's signature of a tick, not yet checked. It may come before that tick is final here.
#[derive(Clone, Copy, Debug)]
pub struct Endorsement {
    pub(crate) tick: crate::Tick,
    pub(crate) key: PublicKey,
    pub(crate) signature: Signature,
}
