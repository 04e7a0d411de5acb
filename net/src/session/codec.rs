//! The one place that knows how values become bytes.

use bincode::config::{Configuration, Limit, LittleEndian, Varint};
use serde::Serialize;
use serde::de::DeserializeOwned;

/// Caps what a length field can make the decoder allocate.
const DECODE_LIMIT_BYTES: usize = 1 << 20;

const FORMAT: Configuration<LittleEndian, Varint, Limit<DECODE_LIMIT_BYTES>> =
    bincode::config::standard().with_limit();

pub(crate) fn encode(value: &impl Serialize) -> Vec<u8> {
    bincode::serde::encode_to_vec(value, FORMAT)
        .expect("our types have no part that can fail to encode")
}

/// Returns `None` unless the bytes are exactly one value.
pub(crate) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    let (value, used) = bincode::serde::decode_from_slice(bytes, FORMAT).ok()?;
    (used == bytes.len()).then_some(value)
}

/// A 64-bit name for a value that nobody can find another value for.
pub(super) fn short_hash(value: &impl Serialize) -> u64 {
    let hash = blake3::hash(&encode(value));
    u64::from_le_bytes(*hash.as_bytes().first_chunk().expect("a hash has 32 bytes"))
}
