//! The one place that knows bincode.

use bincode::config::{Config, standard};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::DataError;

/// The most bytes that a state, a vehicle or an arena may take, encoded or decoded.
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
    let mut hasher = Hasher(xxhash_rust::xxh3::Xxh3Default::new());
    bincode::serde::encode_into_writer(value, &mut hasher, standard().with_fixed_int_encoding())
        .expect("our types always encode");
    hasher.0.digest()
}

struct Hasher(xxhash_rust::xxh3::Xxh3Default);

impl bincode::enc::write::Writer for Hasher {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> Result<(), bincode::error::EncodeError> {
        self.0.update(bytes);
        Ok(())
    }
}
