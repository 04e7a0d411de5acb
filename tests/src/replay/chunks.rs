//! The container, written from `docs/replay-format.md` alone.

use miniz_oxide::{deflate, inflate};
use xxhash_rust::xxh3::xxh3_64;

const PREAMBLE: &[u8; 12] = b"\x89CRUMPLE\x01\0\0\0";

/// One chunk, unpacked.
#[derive(Clone)]
pub struct Chunk {
    /// What it is.
    pub tag: [u8; 4],
    /// Its first and last tick.
    pub ticks: [u32; 2],
    /// What it holds.
    pub payload: Vec<u8>,
}

/// A whole file, to be changed and written again with sound checksums.
#[derive(Clone)]
pub struct Chunks(pub Vec<Chunk>);

impl Chunks {
    /// Takes a sound file apart.
    pub fn of(file: &[u8]) -> Self {
        let (mut rest, mut chunks) = (file.strip_prefix(PREAMBLE).unwrap(), Vec::new());
        while let Some(header) = rest.split_off(..28) {
            let words = header.as_chunks().0;
            let [first, last, size] = [1, 2, 3].map(|at| u32::from_le_bytes(words[at]));
            chunks.push(Chunk {
                tag: words[0],
                ticks: [first, last],
                payload: match rest.split_off(..size as usize).unwrap() {
                    [] => Vec::new(),
                    packed => inflate::decompress_to_vec(packed).unwrap(),
                },
            });
        }
        Self(chunks)
    }

    /// The first chunk with this tag whose ticks reach `tick`.
    pub fn find(&mut self, tag: &[u8; 4], tick: u32) -> &mut Chunk {
        let mut chunks = self.0.iter_mut();
        chunks
            .find(|it| it.tag == *tag && it.ticks[1] >= tick)
            .unwrap()
    }

    /// A chunk's header, with a checksum that fits whatever it claims.
    pub fn header(tag: [u8; 4], numbers: [u32; 5]) -> Vec<u8> {
        let mut header = [&tag, numbers.map(u32::to_le_bytes).as_flattened()].concat();
        header.extend((xxh3_64(&header) as u32).to_le_bytes());
        header
    }

    /// Puts the file together.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut file = PREAMBLE.to_vec();
        for Chunk {
            tag,
            ticks,
            payload,
        } in &self.0
        {
            let packed = deflate::compress_to_vec(payload, 0);
            let [size, unpacked] = [packed.len(), payload.len()].map(|bytes| bytes as u32);
            file.extend(Self::header(
                *tag,
                [ticks[0], ticks[1], size, unpacked, xxh3_64(&packed) as u32],
            ));
            file.extend(packed);
        }
        file
    }

    /// Random bytes never get past a checksum, so a fuzzer's bytes are edits to a sound file: a chunk, two
    /// bytes of position and a new value each. Position 0 removes or moves the chunk, or changes its ticks.
    pub fn patched(mut self, patch: &[u8]) -> Self {
        for &[chunk, low, high, value] in patch.as_chunks().0 {
            let count = self.0.len();
            let (index, at) = (
                usize::from(chunk) % count,
                usize::from(u16::from_le_bytes([low, high])),
            );
            let Chunk { ticks, payload, .. } = &mut self.0[index];
            match (
                at.checked_sub(1)
                    .and_then(|at| at.checked_rem(payload.len())),
                value % 3,
            ) {
                (Some(at), _) => payload[at] = value,
                (None, 0) if count > 1 => drop(self.0.remove(index)),
                (None, 1) => self.0.swap(index, usize::from(value) % count),
                (None, _) => *ticks = ticks.map(|tick| tick.wrapping_add(value.into())),
            }
        }
        self
    }
}
