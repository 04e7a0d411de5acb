//! Offering a checkpoint to another peer, and opening what another peer offered.

use std::sync::Arc;

use miniz_oxide::{deflate, inflate};

use super::content::Loaded;
use super::context::Context;
use super::library::Fetch;
use super::links::Dropped;
use super::log::Position;
use super::seats::PeerId;
use super::timeline::{CHECKPOINT_TICKS, Snapshot, Timeline};
use super::wire::{Message, Offer};
use crate::game::{BlobHash, Game, Tick};

/// The largest state, unpacked.
const MAX_STATE_BYTES: usize = 16 << 20;

/// Packing happens between two ticks, and higher levels take much longer for little gain.
const DEFLATE_LEVEL: u8 = 3;

fn pack<G: Game>(game: &G, state: &G::State) -> Vec<u8> {
    deflate::compress_to_vec(&game.encode_state(state), DEFLATE_LEVEL)
}

pub(super) fn unpack<G: Game>(game: &G, content: &G::Content, bytes: &[u8]) -> Option<G::State> {
    let bytes = inflate::decompress_to_vec_with_limit(bytes, MAX_STATE_BYTES).ok()?;
    game.decode_state(content, &bytes).ok()
}

/// Offers the checkpoint at `tick`, or the newest. Each is packed once, however many peers ask.
pub(super) fn offer<G: Game>(
    context: &mut Context<G>,
    timeline: &mut Timeline<G>,
    to: PeerId,
    tick: Option<Tick>,
) -> Result<(), Dropped> {
    let mut newest_first = timeline.checkpoints.iter_mut().rev();
    let checkpoint = newest_first
        .find(|checkpoint| tick.is_none_or(|tick| tick == checkpoint.tick))
        .ok_or(Dropped::Stale)?;
    let entry = timeline.log.get(checkpoint.tick).ok_or(Dropped::Stale)?;
    let state = *checkpoint.blob.get_or_insert_with(|| {
        let bytes = pack(&context.game, &checkpoint.state);
        context.stats.snapshot_bytes = bytes.len() as u64;
        context.library.insert(bytes, context.now)
    });
    let peer = context.links.peer_mut(to)?;
    peer.offered = Some(state);
    let is_telling =
        |&(tick, _): &(Tick, u64)| tick.is_multiple_of(CHECKPOINT_TICKS) || tick == peer.final_tick;
    let offer = Offer {
        tick: checkpoint.tick,
        epoch: Arc::clone(&entry.step.epoch),
        checksum: entry.checksum,
        digest: entry.digest,
        history: entry.history,
        state,
        lineage: timeline.log.lineage().clone(),
        digests: timeline.log.digests().filter(is_telling).collect(),
    };
    context.links.send(to, &Message::Offer(Box::new(offer)));
    Ok(())
}

/// Whether our log bears a snapshot out, or `None` if it does not have that tick of that branch.
pub(super) fn vouch<G: Game>(
    timeline: &Timeline<G>,
    position: Position,
    checksum: u64,
) -> Option<bool> {
    let entry = timeline
        .log
        .get(position.tick)
        .filter(|entry| entry.step.epoch.id == position.epoch)?;
    Some(entry.checksum == checksum && entry.digest == position.digest)
}

/// Everything that an offer needs: its content, and its state.
pub(super) fn blobs(offer: &Offer) -> impl Iterator<Item = BlobHash> {
    offer
        .epoch
        .vehicles()
        .chain([offer.epoch.arena, offer.state])
}

/// Fetches all of these blobs, and reports on the one that is furthest from done.
pub(super) fn fetch_all<G: Game>(
    context: &mut Context<G>,
    blobs: impl Iterator<Item = BlobHash>,
    from: PeerId,
) -> Fetch {
    blobs
        .map(|blob| context.library.fetch(blob, from, context.now))
        .max()
        .unwrap_or(Fetch::Held)
}

/// Opens an offer whose blobs are here. `loaded` is content of the same match, if we have that.
pub(super) fn open<G: Game>(
    context: &mut Context<G>,
    offer: &Offer,
    loaded: Option<Loaded<G>>,
) -> Option<Snapshot<G>> {
    let snapshot = try_open(context, offer, loaded);
    context.stats.snapshots_bad += u64::from(snapshot.is_none());
    context.stats.snapshot_bytes = context
        .library
        .get(offer.state)
        .map_or(0, |bytes| bytes.len() as u64);
    snapshot
}

fn try_open<G: Game>(
    context: &Context<G>,
    offer: &Offer,
    loaded: Option<Loaded<G>>,
) -> Option<Snapshot<G>> {
    let loaded = loaded.or_else(|| Loaded::new(context, &offer.epoch).ok())?;
    let state = unpack(
        &context.game,
        &loaded.content,
        context.library.get(offer.state)?,
    )?;
    (context.game.checksum(&state) == offer.checksum).then(|| Snapshot {
        tick: offer.tick,
        epoch: Arc::clone(&offer.epoch),
        digest: offer.digest,
        history: offer.history,
        lineage: offer.lineage.clone(),
        state: Arc::new(state),
        loaded,
    })
}
