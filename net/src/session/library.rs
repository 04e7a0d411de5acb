//! Arenas, vehicles and snapshots by their hash, and their transfer in checksummed pieces.
//!
//! The receiver asks for each piece, a few at a time. That paces the sender, whose queue has no limit.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::time::Duration;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::links::{Dropped, Links};
use super::seats::PeerId;
use super::wire::{Message, Piece};
use crate::game::BlobHash;
use crate::status::Stats;

/// The largest arena, vehicle or compressed snapshot.
pub(super) const MAX_BLOB_BYTES: usize = 8 << 20;

const PIECE_BYTES: usize = 16_000;
const PIECES_IN_FLIGHT: usize = 8;
const PIECES_SERVED_PER_TICK: usize = 2;
const MAX_WANTED_PIECES: usize = 4 * PIECES_IN_FLIGHT;

/// A download fails when its peer has sent no good piece for this long.
const PATIENCE: Duration = Duration::from_secs(3);

/// A blob outlives its last use by this much, since a plan may still name the vehicle of a dead joiner.
const KEEP_UNUSED: Duration = Duration::from_secs(5);

/// From best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fetch {
    Held,
    Pending,
    Failed,
}

struct Blob {
    bytes: Vec<u8>,
    used_at: Duration,
}

#[derive(Default)]
struct Download {
    /// Known from the first piece on.
    blob_bytes: Option<usize>,
    pieces: BTreeMap<u16, Vec<u8>>,
    /// The channel keeps order, so the next piece answers the oldest of these.
    asked: VecDeque<u16>,
    progress_at: Duration,
    wanted_at: Duration,
    failed: bool,
}

fn piece_count(blob_bytes: usize) -> u16 {
    blob_bytes.div_ceil(PIECE_BYTES).max(1) as u16
}

fn piece_checksum(index: u16, blob_bytes: u32, bytes: &[u8]) -> u64 {
    xxh3_64_with_seed(bytes, u64::from(index) << 32 | u64::from(blob_bytes))
}

impl Download {
    fn fits(&self, piece: &Piece) -> bool {
        let blob_bytes = piece.blob_bytes as usize;
        let rest = blob_bytes.checked_sub(usize::from(piece.index) * PIECE_BYTES);
        blob_bytes <= MAX_BLOB_BYTES
            && self.blob_bytes.is_none_or(|known| known == blob_bytes)
            && piece.index < piece_count(blob_bytes)
            && rest.is_some_and(|rest| piece.bytes.len() == rest.min(PIECE_BYTES))
            && piece.checksum == piece_checksum(piece.index, piece.blob_bytes, &piece.bytes)
    }

    fn next_to_ask(&self) -> Option<u16> {
        let count = self.blob_bytes.map_or(1, piece_count);
        (0..count).find(|index| !self.pieces.contains_key(index) && !self.asked.contains(index))
    }
}

#[derive(Default)]
pub(super) struct Library {
    blobs: BTreeMap<BlobHash, Blob>,
    /// By peer too, so that one peer's lies cannot spoil what another sends.
    downloads: BTreeMap<(PeerId, BlobHash), Download>,
}

impl Library {
    pub(super) fn insert(&mut self, bytes: Vec<u8>, now: Duration) -> BlobHash {
        let hash = BlobHash::of(&bytes);
        self.blobs.insert(
            hash,
            Blob {
                bytes,
                used_at: now,
            },
        );
        hash
    }

    pub(super) fn get(&self, hash: BlobHash) -> Option<&[u8]> {
        self.blobs.get(&hash).map(|blob| &blob.bytes[..])
    }

    /// Call this in every update for as long as the blob is wanted.
    pub(super) fn fetch(&mut self, hash: BlobHash, from: PeerId, now: Duration) -> Fetch {
        if let Some(blob) = self.blobs.get_mut(&hash) {
            blob.used_at = now;
            return Fetch::Held;
        }
        let fresh = || Download {
            progress_at: now,
            ..Download::default()
        };
        let download = self.downloads.entry((from, hash)).or_insert_with(fresh);
        download.wanted_at = now;
        if download.failed || now >= download.progress_at + PATIENCE {
            Fetch::Failed
        } else {
            Fetch::Pending
        }
    }

    /// The bytes of a blob that are here, and its size as far as that is known.
    pub(super) fn progress(&self, hash: BlobHash, from: PeerId) -> (usize, usize) {
        match (self.get(hash), self.downloads.get(&(from, hash))) {
            (Some(bytes), _) => (bytes.len(), bytes.len()),
            (_, Some(download)) => (
                download.pieces.values().map(Vec::len).sum(),
                download.blob_bytes.unwrap_or(0),
            ),
            _ => (0, 0),
        }
    }

    pub(super) fn receive_piece(
        &mut self,
        from: PeerId,
        piece: Piece,
        stats: &mut Stats,
        now: Duration,
    ) -> Result<(), Dropped> {
        let key = (from, piece.blob);
        let download = self.downloads.get_mut(&key).ok_or(Dropped::Stale)?;
        download.asked.pop_front();
        if !download.fits(&piece) {
            stats.pieces_bad += 1;
            return Err(Dropped::Bad);
        }
        stats.pieces_received += 1;
        download.blob_bytes = Some(piece.blob_bytes as usize);
        if download.pieces.insert(piece.index, piece.bytes).is_some() {
            return Err(Dropped::Stale);
        }
        if download.pieces.len() == usize::from(piece_count(piece.blob_bytes as usize)) {
            let bytes = std::mem::take(&mut download.pieces)
                .into_values()
                .collect::<Vec<_>>()
                .concat();
            if BlobHash::of(&bytes) != piece.blob {
                download.failed = true;
                return Err(Dropped::Bad);
            }
            self.downloads.remove(&key);
            self.blobs.insert(
                piece.blob,
                Blob {
                    bytes,
                    used_at: now,
                },
            );
        }
        // Downloads from one peer take turns, so any piece is progress for all of them.
        for (_, download) in self.downloads.iter_mut().filter(|(key, _)| key.0 == from) {
            download.progress_at = now;
        }
        Ok(())
    }

    pub(super) fn receive_refusal(&mut self, from: PeerId, hash: BlobHash) -> Result<(), Dropped> {
        self.downloads
            .get_mut(&(from, hash))
            .ok_or(Dropped::Stale)?
            .failed = true;
        Ok(())
    }

    pub(super) fn receive_want(
        links: &mut Links,
        from: PeerId,
        blob: BlobHash,
        index: u16,
    ) -> Result<(), Dropped> {
        let peer = links
            .peers
            .get_mut(&from)
            .filter(|peer| peer.wanted_pieces.len() < MAX_WANTED_PIECES);
        peer.ok_or(Dropped::Bad)?
            .wanted_pieces
            .push_back((blob, index));
        Ok(())
    }

    pub(super) fn forget_peer(&mut self, peer: PeerId) {
        self.downloads.retain(|key, _| key.0 != peer);
    }

    /// Asks for pieces and serves them. A download that is unwanted or has timed out starts afresh.
    pub(super) fn exchange(&mut self, links: &mut Links, now: Duration, is_ticking: bool) {
        self.downloads.retain(|_, download| {
            download.wanted_at == now && now < download.progress_at + PATIENCE
        });
        self.ask(links);
        if is_ticking {
            self.serve(links);
        }
    }

    fn ask(&mut self, links: &mut Links) {
        let mut in_flight = BTreeMap::<PeerId, usize>::new();
        for ((peer, _), download) in self
            .downloads
            .iter()
            .filter(|(_, download)| !download.failed)
        {
            *in_flight.entry(*peer).or_default() += download.asked.len();
        }
        for (&(peer, blob), download) in self
            .downloads
            .iter_mut()
            .filter(|(_, download)| !download.failed)
        {
            let in_flight = in_flight.entry(peer).or_default();
            while *in_flight < PIECES_IN_FLIGHT
                && let Some(index) = download.next_to_ask()
            {
                download.asked.push_back(index);
                *in_flight += 1;
                links.send(peer, &Message::WantPiece { blob, index });
            }
        }
    }

    fn serve(&self, links: &mut Links) {
        let mut answers = Vec::new();
        for (&id, peer) in &mut links.peers {
            let count = peer.wanted_pieces.len().min(PIECES_SERVED_PER_TICK);
            peer.pieces_served += count;
            for (blob, index) in peer.wanted_pieces.drain(..count) {
                answers.push((
                    id,
                    self.piece(blob, index)
                        .map_or(Message::NoSuchBlob(blob), Message::Piece),
                ));
            }
        }
        answers
            .iter()
            .for_each(|(to, answer)| links.send(*to, answer));
    }

    fn piece(&self, blob: BlobHash, index: u16) -> Option<Piece> {
        let whole = self.get(blob)?;
        let bytes = whole.chunks(PIECE_BYTES).nth(index.into())?.to_vec();
        let blob_bytes = whole.len() as u32;
        Some(Piece {
            blob,
            index,
            blob_bytes,
            checksum: piece_checksum(index, blob_bytes, &bytes),
            bytes,
        })
    }

    /// Drops what is neither in use nor was lately.
    pub(super) fn sweep(&mut self, in_use: &BTreeSet<BlobHash>, now: Duration) {
        self.blobs.retain(|hash, blob| {
            if in_use.contains(hash) {
                blob.used_at = now;
            }
            now < blob.used_at + KEEP_UNUSED
        });
    }
}
