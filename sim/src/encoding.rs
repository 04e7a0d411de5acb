//! The one place that knows bincode.

use bincode::config::{Config, standard};
use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::DataError;

/// The most bytes that a state, a vehicle or an arena may take.
pub const MAX_ENCODED_BYTES: usize = 12 << 20;

fn config() -> impl Config {
    standard().with_limit::<MAX_ENCODED_BYTES>()
}

pub(crate) fn encode(value: &impl Serialize) -> Vec<u8> {
    bincode::serde::encode_to_vec(value, config()).expect("our types always encode")
}

pub(crate) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, DataError> {
    if bytes.len() > MAX_ENCODED_BYTES {
        return Err(DataError::Malformed(format!(
            "more than {MAX_ENCODED_BYTES} bytes"
        )));
    }
    match bincode::serde::decode_from_slice(bytes, config()) {
        Ok((value, used)) if used == bytes.len() => Ok(value),
        Ok(_) => Err(DataError::Malformed("bytes follow the end".into())),
        Err(error) => Err(DataError::Malformed(error.to_string())),
    }
}

/// [`encode`], after the simulation's version.
pub(crate) fn encode_versioned(value: &impl Serialize) -> Vec<u8> {
    encode(&(crate::VERSION.to_le_bytes(), value))
}

pub(crate) fn decode_versioned<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, DataError> {
    let (version, rest) = bytes
        .split_first_chunk()
        .ok_or_else(|| DataError::Malformed("too short".into()))?;
    match u32::from_le_bytes(*version) {
        crate::VERSION => decode(rest),
        found => Err(DataError::Version { found }),
    }
}

/// A checksum of a value's encoding, so that it misses no field and is the same on every processor.
pub(crate) fn digest(value: &impl Serialize) -> u64 {
    let mut hasher = Hasher {
        pending: [0; PENDING_BYTES],
        length: 0,
        hash: 0,
    };
    bincode::serde::encode_into_writer(value, &mut hasher, standard().with_fixed_int_encoding())
        .expect("our types always encode");
    hasher.flush();
    hasher.hash
}

const PENDING_BYTES: usize = 512;

/// Gathers the encoder's many small writes, each of which would cost the hash more than its bytes do.
struct Hasher {
    pending: [u8; PENDING_BYTES],
    length: usize,
    hash: u64,
}

impl Hasher {
    #[inline(never)]
    fn flush(&mut self) {
        self.hash = xxh3_64_with_seed(&self.pending[..self.length], self.hash);
        self.length = 0;
    }
}

impl bincode::enc::write::Writer for Hasher {
    #[inline(always)]
    fn write(&mut self, bytes: &[u8]) -> Result<(), bincode::error::EncodeError> {
        match self.pending.get_mut(self.length..self.length + bytes.len()) {
            Some(room) => {
                room.copy_from_slice(bytes);
                self.length += bytes.len();
            }
            None => {
                self.flush();
                self.hash = xxh3_64_with_seed(bytes, self.hash);
            }
        }
        Ok(())
    }
}
