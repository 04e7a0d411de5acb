//! End-to-end encryption for a link that goes through the signalling server, which DTLS does not cover.
//!
//! Each end makes an X25519 key for the one link. Nonces count frames, so a frame that is changed,
//! repeated or lost makes the next one unreadable.

use ring::aead::{Aad, CHACHA20_POLY1305, LessSafeKey, Nonce, UnboundKey};
use ring::agreement::{EphemeralPrivateKey, UnparsedPublicKey, X25519, agree_ephemeral};
use ring::rand::SystemRandom;

pub(super) type PublicKey = [u8; 32];

/// What sealing adds to a frame.
pub(super) const TAG_BYTES: usize = 16;

/// Our half of a key exchange.
pub(super) struct Half {
    secret: EphemeralPrivateKey,
    pub public: PublicKey,
}

impl Half {
    pub(super) fn random() -> Option<Self> {
        let secret = EphemeralPrivateKey::generate(&X25519, &SystemRandom::new()).ok()?;
        let public = secret.compute_public_key().ok()?.as_ref().try_into().ok()?;
        Some(Self { secret, public })
    }

    /// Refuses our own key, with which our frames could be sent back to us.
    pub(super) fn agree(self, theirs: PublicKey) -> Option<Seal> {
        let ours = Some(self.public).filter(|&ours| ours != theirs)?;
        let their_key = UnparsedPublicKey::new(&X25519, theirs);
        let shared = agree_ephemeral(self.secret, &their_key, <[u8]>::to_vec).ok()?;
        let both = [ours.min(theirs), ours.max(theirs)].concat();
        Some(Seal {
            outward: Direction::new(&shared, ours, theirs)?,
            inward: Direction::new(&shared, theirs, ours)?,
            binding: blake3::derive_key("crumple relayed link 1", &both),
        })
    }
}

pub(super) struct Seal {
    outward: Direction,
    inward: Direction,
    /// A hash of both ends' keys.
    pub binding: [u8; 32],
}

impl Seal {
    pub(super) fn close(&mut self, mut bytes: Vec<u8>) -> Vec<u8> {
        let nonce = self.outward.next_nonce();
        (self.outward.key)
            .seal_in_place_append_tag(nonce, Aad::empty(), &mut bytes)
            .expect("a frame is far below the cipher's limit");
        bytes
    }

    pub(super) fn open<'a>(&mut self, frame: &'a mut [u8]) -> Option<&'a [u8]> {
        let nonce = self.inward.next_nonce();
        let bytes = self.inward.key.open_in_place(nonce, Aad::empty(), frame);
        Some(bytes.ok()?)
    }
}

struct Direction {
    key: LessSafeKey,
    frames: u64,
}

impl Direction {
    fn new(shared: &[u8], from: PublicKey, to: PublicKey) -> Option<Self> {
        let key = blake3::derive_key("crumple relay key 1", &[shared, &from, &to].concat());
        let key = LessSafeKey::new(UnboundKey::new(&CHACHA20_POLY1305, &key).ok()?);
        Some(Self { key, frames: 0 })
    }

    fn next_nonce(&mut self) -> Nonce {
        self.frames += 1;
        let mut nonce = [0; 12];
        nonce[..8].copy_from_slice(&self.frames.to_le_bytes());
        Nonce::assume_unique_for_key(nonce)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pair() -> (Seal, Seal) {
        let (a, b) = (Half::random().unwrap(), Half::random().unwrap());
        let (a_key, b_key) = (a.public, b.public);
        (a.agree(b_key).unwrap(), b.agree(a_key).unwrap())
    }

    #[test]
    fn only_the_far_end_reads_a_frame_and_only_once() {
        let (mut a, mut b) = pair();
        let frame = a.close(b"hello".to_vec());
        assert_eq!(frame.len(), 5 + TAG_BYTES);
        assert!(!frame.starts_with(b"hello"));
        assert_eq!(a.open(&mut frame.clone()), None);
        assert_eq!(pair().1.open(&mut frame.clone()), None);
        assert_eq!(b.open(&mut frame.clone()), Some(&b"hello"[..]));
        assert_eq!(b.open(&mut frame.clone()), None);
    }

    #[test]
    fn both_ends_have_one_binding_and_no_other_link_has_it() {
        let (a, b) = pair();
        assert_eq!(a.binding, b.binding);
        assert_ne!(a.binding, pair().0.binding);
    }
}
