//! What gets a game into a room. None of it can be printed by accident.

use std::fmt;
use std::str::FromStr;

use ed25519_dalek::{Signature, Signer, SigningKey, VerifyingKey};
use serde::{Deserialize, Serialize};

use super::protocol::PeerId;

/// A server's fresh number for each connection.
pub(crate) type Challenge = [u8; 16];

pub(crate) fn random_bytes<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).expect("the system has random numbers");
    bytes
}

/// A random secret that gives one running game the same id each time that it connects.
/// Others in the room see only the id, so they cannot pose as its holder.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ticket([u8; 16]);

impl Ticket {
    /// A new ticket from the operating system's random numbers.
    pub fn random() -> Self {
        Self(random_bytes())
    }

    pub(crate) fn peer(&self) -> PeerId {
        let [a, b, c, d, e, f, g, h, ..] = blake3::derive_key("crumple peer id 1", &self.0);
        PeerId(u64::from_le_bytes([a, b, c, d, e, f, g, h]))
    }
}

impl fmt::Debug for Ticket {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Ticket({:?})", self.peer())
    }
}

/// A room's password. It is the seed of a key that signs the server's challenge, so nothing that
/// crosses the network can be used again.
#[derive(Clone, PartialEq, Eq)]
pub struct Password {
    seed: [u8; 32],
    pub(crate) is_from_invite: bool,
}

/// The public half of a password: enough to check it, and no use for getting in.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Lock([u8; 32]);

/// Shows that a client holds the password of a lock.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Proof {
    lock: Lock,
    signature: ([u8; 32], [u8; 32]),
}

impl Password {
    /// The password with this text.
    pub fn new(text: &str) -> Self {
        Self {
            seed: blake3::derive_key("crumple room password 1", text.as_bytes()),
            is_from_invite: false,
        }
    }

    pub(crate) fn lock(&self) -> Lock {
        Lock(
            SigningKey::from_bytes(&self.seed)
                .verifying_key()
                .to_bytes(),
        )
    }

    pub(crate) fn prove(&self, challenge: &Challenge, peer: PeerId) -> Proof {
        let signature = SigningKey::from_bytes(&self.seed).sign(&signed_text(challenge, peer));
        Proof {
            lock: self.lock(),
            signature: (*signature.r_bytes(), *signature.s_bytes()),
        }
    }
}

impl Proof {
    /// The lock that it opens, if it answers this challenge for this peer.
    pub(crate) fn verify(&self, challenge: &Challenge, peer: PeerId) -> Option<Lock> {
        let signature = Signature::from_components(self.signature.0, self.signature.1);
        let key = VerifyingKey::from_bytes(&self.lock.0).ok()?;
        let verdict = key.verify_strict(&signed_text(challenge, peer), &signature);
        verdict.is_ok().then_some(self.lock)
    }
}

fn signed_text(challenge: &Challenge, peer: PeerId) -> Vec<u8> {
    [b"crumple room entry", &challenge[..], &peer.0.to_le_bytes()].concat()
}

impl fmt::Debug for Password {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Password(..)")
    }
}

impl fmt::Debug for Lock {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Lock(..)")
    }
}

/// The part of an invite without which nobody gets in: 100 random bits, as letters and digits.
#[derive(Clone, PartialEq, Eq)]
pub struct InviteSecret(String);

/// Some text is not an [`InviteSecret`].
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("the invite is cut short or mistyped; copy all of it")]
#[non_exhaustive]
pub struct DamagedInvite;

impl InviteSecret {
    const CHARS: usize = 20;
    /// It has none that are easily taken for another.
    const ALPHABET: &[u8; 32] = b"23456789abcdefghijkmnpqrstuvwxyz";

    /// A new secret from the operating system's random numbers.
    pub fn random() -> Self {
        let letter = |byte: u8| char::from(Self::ALPHABET[usize::from(byte % 32)]);
        Self(String::from_iter(
            random_bytes::<{ Self::CHARS }>().map(letter),
        ))
    }

    /// Its text, for showing to whoever may pass the invite on.
    pub fn reveal(&self) -> &str {
        &self.0
    }

    /// The password of the room that it opens.
    pub fn password(&self) -> Password {
        Password {
            is_from_invite: true,
            ..Password::new(&self.0)
        }
    }
}

impl FromStr for InviteSecret {
    type Err = DamagedInvite;

    fn from_str(text: &str) -> Result<Self, DamagedInvite> {
        let text = text.to_ascii_lowercase();
        let is_whole =
            text.len() == Self::CHARS && text.bytes().all(|byte| Self::ALPHABET.contains(&byte));
        is_whole.then_some(Self(text)).ok_or(DamagedInvite)
    }
}

impl fmt::Debug for InviteSecret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("InviteSecret(..)")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_proof_is_good_for_one_challenge_one_peer_and_one_lock() {
        let password = Password::new("sesame");
        let proof = password.prove(&[1; 16], PeerId(7));
        assert_eq!(proof.verify(&[1; 16], PeerId(7)), Some(password.lock()));
        assert_eq!(proof.verify(&[2; 16], PeerId(7)), None);
        assert_eq!(proof.verify(&[1; 16], PeerId(8)), None);
        let mut guess = Password::new("barley").prove(&[1; 16], PeerId(7));
        guess.lock = password.lock();
        assert_eq!(guess.verify(&[1; 16], PeerId(7)), None);
    }

    #[test]
    fn a_secret_is_read_back_in_either_case_but_only_whole() {
        let secret = InviteSecret::random();
        assert_ne!(secret, InviteSecret::random());
        assert_eq!(secret.reveal().to_uppercase().parse(), Ok(secret.clone()));
        let cut_short = secret.reveal()[1..].parse::<InviteSecret>();
        assert_eq!(cut_short, Err(DamagedInvite));
        assert!(!format!("{secret:?}").contains(secret.reveal()));
    }
}
