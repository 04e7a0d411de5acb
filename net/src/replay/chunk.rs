//! The container: a preamble, then tagged, length-prefixed, checksummed chunks.

use std::io::{Read, Seek, SeekFrom};

use miniz_oxide::{deflate, inflate};
use xxhash_rust::xxh3::xxh3_64;

use super::ReplayError;
use crate::game::{MAX_TICK, Tick};

/// The first byte is not text, so that no text file begins like this.
const MAGIC: [u8; 8] = *b"\x89CRUMPLE";

/// Rises only with a change that older readers would misread. The list only grows:
///
/// 1. The first.
pub(super) const FORMAT_VERSION: u32 = 1;

pub(super) const PREAMBLE_BYTES: u64 = 12;
pub(super) const HEADER_BYTES: u64 = 28;

/// Packed or not. It leaves room for the largest state or definition.
pub(super) const MAX_PAYLOAD_BYTES: u32 = 16 << 20;

const DEFLATE_LEVEL: u8 = 7;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Tag([u8; 4]);

impl Tag {
    pub(super) const HEADER: Self = Self(*b"HEAD");
    pub(super) const SPLIT: Self = Self(*b"SPLT");
    pub(super) const END: Self = Self(*b"STOP");

    // The playback track.
    pub(super) const ARENA: Self = Self(*b"ARNA");
    pub(super) const MODEL: Self = Self(*b"MODL");
    pub(super) const FULL_KEYFRAME: Self = Self(*b"FULL");
    pub(super) const KEYFRAME: Self = Self(*b"KEYF");
    pub(super) const EVENTS: Self = Self(*b"EVNT");
    pub(super) const CHECKSUMS: Self = Self(*b"SUMS");
    pub(super) const SAMPLES: Self = Self(*b"PLAY");

    // The input track.
    pub(super) const ARENA_DEFINITION: Self = Self(*b"DEFA");
    pub(super) const VEHICLE_DEFINITION: Self = Self(*b"DEFV");
    pub(super) const OPENING: Self = Self(*b"OPEN");
    pub(super) const SNAPSHOT: Self = Self(*b"SNAP");
    pub(super) const STEPS: Self = Self(*b"STEP");
    pub(super) const SIGNATURES: Self = Self(*b"SIGN");
}

fn checksum(bytes: &[u8]) -> u32 {
    xxh3_64(bytes) as u32
}

pub(super) fn preamble() -> Vec<u8> {
    [&MAGIC[..], &FORMAT_VERSION.to_le_bytes()].concat()
}

/// Appends a chunk that is about the ticks from `first` to `last`.
pub(super) fn append(out: &mut Vec<u8>, tag: Tag, [first, last]: [Tick; 2], payload: &[u8]) {
    let packed = match payload {
        [] => Vec::new(),
        _ => deflate::compress_to_vec(payload, DEFLATE_LEVEL),
    };
    let start = out.len();
    let sizes = [packed.len(), payload.len()].map(|bytes| bytes as u32);
    out.extend(tag.0);
    for number in [first, last, sizes[0], sizes[1], checksum(&packed)] {
        out.extend(number.to_le_bytes());
    }
    out.extend(checksum(&out[start..]).to_le_bytes());
    out.extend(packed);
}

/// A chunk whose header is sound, and whose payload is all there.
#[derive(Clone, Copy, Debug)]
pub(super) struct Chunk {
    pub tag: Tag,
    pub first: Tick,
    pub last: Tick,
    pub offset: u64,
    packed_bytes: u32,
    pub unpacked_bytes: u32,
    checksum: u32,
}

impl Chunk {
    /// Where the next one begins.
    pub(super) fn end(&self) -> u64 {
        self.offset + HEADER_BYTES + u64::from(self.packed_bytes)
    }

    pub(super) fn damaged(&self, reason: impl Into<String>) -> ReplayError {
        ReplayError::Damaged {
            bytes: self.offset..=self.end() - 1,
            tick: self.first,
            reason: reason.into(),
        }
    }
}

/// A file of chunks, as long as it was when it was opened.
pub(super) struct Container<R> {
    source: R,
    pub length: u64,
}

impl<R: Read + Seek> Container<R> {
    pub(super) fn open(mut source: R) -> Result<Self, ReplayError> {
        let length = source.seek(SeekFrom::End(0))?;
        let mut container = Self { source, length };
        let preamble = container.read(0, PREAMBLE_BYTES.min(length) as usize)?;
        let damaged = |bytes, reason: &str| ReplayError::Damaged {
            bytes,
            tick: 0,
            reason: reason.to_owned(),
        };
        let magic = (0..).zip(preamble.iter().zip(&MAGIC));
        let wrong: Vec<u64> = magic.filter(|it| it.1.0 != it.1.1).map(|it| it.0).collect();
        let version = preamble
            .get(MAGIC.len()..)
            .and_then(|it| it.try_into().ok());
        match (&wrong[..], version.map(u32::from_le_bytes)) {
            ([], Some(1..=FORMAT_VERSION)) => Ok(container),
            ([], Some(0)) => Err(damaged(8..=11, "there is no format 0")),
            ([], Some(newer)) => Err(ReplayError::NewerFormat(newer)),
            ([], None) if length > 0 => Err(ReplayError::Empty),
            (&[at], Some(1..=FORMAT_VERSION)) => Err(damaged(at..=at, "its signature is wrong")),
            _ => Err(ReplayError::NotAReplay),
        }
    }

    fn read(&mut self, offset: u64, count: usize) -> Result<Vec<u8>, ReplayError> {
        let mut bytes = vec![0; count];
        self.source.seek(SeekFrom::Start(offset))?;
        self.source.read_exact(&mut bytes)?;
        Ok(bytes)
    }

    /// The chunk that begins at `offset`, or `None` if the file ends before that does. `tick` is only for
    /// an error's message.
    pub(super) fn chunk_at(
        &mut self,
        offset: u64,
        tick: Tick,
    ) -> Result<Option<Chunk>, ReplayError> {
        if offset + HEADER_BYTES > self.length {
            return Ok(None);
        }
        let header = self.read(offset, HEADER_BYTES as usize)?;
        // After a power cut, a file system may leave zeros where it had yet to write.
        if header.iter().all(|&byte| byte == 0) {
            return Ok(None);
        }
        let words = header.as_chunks::<4>().0;
        let number = |index: usize| u32::from_le_bytes(words[index]);
        let chunk = Chunk {
            tag: Tag(words[0]),
            first: number(1),
            last: number(2),
            offset,
            packed_bytes: number(3),
            unpacked_bytes: number(4),
            checksum: number(5),
        };
        let claimed_bytes = chunk.packed_bytes.max(chunk.unpacked_bytes);
        let damaged = |reason: String| ReplayError::Damaged {
            bytes: offset..=offset + HEADER_BYTES - 1,
            tick,
            reason,
        };
        let is_sound = checksum(words[..6].as_flattened()) == number(6);
        match (is_sound, claimed_bytes <= MAX_PAYLOAD_BYTES) {
            (false, true) => Err(damaged("a chunk's header fails its checksum".into())),
            (false, false) => Err(damaged(format!(
                "a chunk's header fails its checksum, and claims {claimed_bytes} bytes, over the limit"
            ))),
            (true, false) => Err(ReplayError::TooLarge {
                offset,
                claimed_bytes,
            }),
            _ if chunk.first > chunk.last || chunk.last >= MAX_TICK => {
                Err(damaged("a chunk's ticks are out of range".into()))
            }
            _ => Ok((chunk.end() <= self.length).then_some(chunk)),
        }
    }

    /// A chunk's payload as it is stored, once it has passed its checksum.
    pub(super) fn packed(&mut self, chunk: &Chunk) -> Result<Vec<u8>, ReplayError> {
        let packed = self.read(chunk.offset + HEADER_BYTES, chunk.packed_bytes as usize)?;
        if checksum(&packed) != chunk.checksum {
            return Err(chunk.damaged("a chunk fails its checksum"));
        }
        Ok(packed)
    }

    pub(super) fn payload(&mut self, chunk: &Chunk) -> Result<Vec<u8>, ReplayError> {
        let (packed, size) = (self.packed(chunk)?, chunk.unpacked_bytes as usize);
        let payload = match packed[..] {
            [] => Some(packed),
            _ => inflate::decompress_to_vec_with_limit(&packed, size).ok(),
        };
        (payload.filter(|payload| payload.len() == size))
            .ok_or_else(|| chunk.damaged("a chunk does not unpack to its size"))
    }

    /// A chunk's payload, as `decode` reads it.
    pub(super) fn decoded<T>(
        &mut self,
        chunk: &Chunk,
        decode: impl FnOnce(&[u8]) -> Option<T>,
    ) -> Result<T, ReplayError> {
        decode(&self.payload(chunk)?).ok_or_else(|| chunk.damaged("a chunk is malformed"))
    }
}
