//! A reliable message travels as one or more fragments, each led by a byte that says if more follow.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::codec;
use super::links::Dropped;
use super::lobby::TRAILER_BYTES;
use crate::transport::MAX_MESSAGE_BYTES;

const LAST_FRAGMENT: u8 = 0;
const MORE_FRAGMENTS: u8 = 1;
const MAX_ASSEMBLED_BYTES: usize = 128 * 1024;
pub(super) const FRAGMENT_BYTES: usize = MAX_MESSAGE_BYTES - TRAILER_BYTES;

/// All that can be said on a reliable channel: a session's messages, or a lobby's.
pub(super) trait Reliable: Serialize + DeserializeOwned {
    fn is_within_limits(&self) -> bool;

    /// Whether it makes work for its receiver, so that a peer may send only so many.
    fn is_request(&self) -> bool {
        false
    }

    fn decode(bytes: &[u8]) -> Option<Self> {
        codec::decode(bytes).filter(Self::is_within_limits)
    }
}

pub(super) fn split(message: &impl Reliable) -> Vec<Vec<u8>> {
    let bytes = codec::encode(message);
    let chunks = bytes.chunks(FRAGMENT_BYTES - 1);
    let leads = std::iter::repeat_n(MORE_FRAGMENTS, chunks.len() - 1).chain([LAST_FRAGMENT]);
    leads
        .zip(chunks)
        .map(|(lead, chunk)| [&[lead], chunk].concat())
        .collect()
}

/// Adds a fragment, and returns the message if that completes one.
pub(super) fn assemble<M: Reliable>(
    fragments: &mut Vec<u8>,
    bytes: &[u8],
) -> Result<Option<M>, Dropped> {
    let mut whole = std::mem::take(fragments);
    let (&lead, fragment) = bytes.split_first().ok_or(Dropped::Bad)?;
    whole.extend_from_slice(fragment);
    match lead {
        _ if whole.len() > MAX_ASSEMBLED_BYTES => Err(Dropped::Bad),
        LAST_FRAGMENT => M::decode(&whole).map(Some).ok_or(Dropped::Bad),
        // Only a full fragment can have more after it, so a stray byte cannot spoil the next message.
        MORE_FRAGMENTS if bytes.len() == FRAGMENT_BYTES => {
            *fragments = whole;
            Ok(None)
        }
        _ => Err(Dropped::Bad),
    }
}
