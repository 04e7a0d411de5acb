//! A reliable message travels as one or more fragments, each led by a byte that says if more follow.

use super::codec;
use super::links::Dropped;
use super::wire::Message;
use crate::transport::MAX_MESSAGE_BYTES;

const LAST_FRAGMENT: u8 = 0;
const MORE_FRAGMENTS: u8 = 1;
const MAX_ASSEMBLED_BYTES: usize = 128 * 1024;

pub(super) fn split(message: &Message) -> Vec<Vec<u8>> {
    let bytes = codec::encode(message);
    let chunks = bytes.chunks(MAX_MESSAGE_BYTES - 1);
    let leads = std::iter::repeat_n(MORE_FRAGMENTS, chunks.len() - 1).chain([LAST_FRAGMENT]);
    leads
        .zip(chunks)
        .map(|(lead, chunk)| [&[lead], chunk].concat())
        .collect()
}

/// Adds a fragment, and returns the message if that completes one.
pub(super) fn assemble(fragments: &mut Vec<u8>, bytes: &[u8]) -> Result<Option<Message>, Dropped> {
    let mut whole = std::mem::take(fragments);
    let (&lead, fragment) = bytes.split_first().ok_or(Dropped::Bad)?;
    whole.extend_from_slice(fragment);
    match lead {
        _ if whole.len() > MAX_ASSEMBLED_BYTES => Err(Dropped::Bad),
        LAST_FRAGMENT => Message::decode(&whole).map(Some).ok_or(Dropped::Bad),
        // Only a full fragment can have more after it, so a stray byte cannot spoil the next message.
        MORE_FRAGMENTS if bytes.len() == MAX_MESSAGE_BYTES => {
            *fragments = whole;
            Ok(None)
        }
        _ => Err(Dropped::Bad),
    }
}
