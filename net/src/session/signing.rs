//! Signing final ticks, and passing everyone's signatures on to the replay.

use super::context::Context;
use super::epoch::Epoch;
use super::links::Dropped;
use super::seats::PeerId;
use super::wire::Message;
use crate::game::{Game, TICKS_PER_SECOND, Tick};
use crate::output::{FinalTick, Output};
use crate::proof::{Endorsement, PublicKey, Signature, Statement};

const SIGNING_TICKS: Tick = 5 * TICKS_PER_SECOND;
/// Spectators may be many, and one signature vouches for all the ticks before it.
const SPECTATOR_TICKS: Tick = 3 * SIGNING_TICKS;

#[derive(Default)]
pub(super) struct Signing {
    was_over: bool,
    /// The result's tick or the run's last, and who played in it. Leaving waits for their signatures.
    closing: Option<(Tick, Vec<PeerId>)>,
}

/// Fills in a final tick's evidence. If the tick is one to sign and we play in it, sends our
/// signature, and returns it.
pub(super) fn sign<G: Game>(
    context: &mut Context<G>,
    kept: &mut FinalTick<G>,
    epoch: &Epoch,
) -> Option<Endorsement> {
    let (tick, evidence) = (kept.tick, &mut kept.evidence);
    let holders = epoch.holders.iter();
    evidence.keys = holders
        .map(|it| (it.seat, PublicKey(it.claim.key)))
        .collect();
    let is_over = context.game.is_over(&kept.state);
    let was_over = std::mem::replace(&mut context.signing.was_over, is_over);
    let is_closing = (is_over && !was_over) || context.outbox.stop_at == Some(tick);
    if kept.inputs.is_none() || !(is_closing || tick.is_multiple_of(SIGNING_TICKS)) {
        return None;
    }
    let state = context.game.encode_state(&kept.state);
    let statement = Statement::new(evidence.history, epoch.arena, &state, &evidence.keys);
    evidence.statement = Some(statement);
    if is_closing {
        context.signing.closing = Some((tick, epoch.players.iter().map(|it| it.1).collect()));
    }
    epoch.seat_of(context.me())?;
    let signature = statement.sign(&context.links.identity);
    let is_for_all = is_closing || tick.is_multiple_of(SPECTATOR_TICKS);
    let peers = context.links.peers.keys().copied();
    for peer in Vec::from_iter(peers.filter(|&id| is_for_all || epoch.seat_of(id).is_some())) {
        context
            .links
            .send(peer, &Message::Signed { tick, signature });
    }
    Some(Endorsement {
        tick,
        key: context.links.identity.public_key(),
        signature,
    })
}

pub(super) fn receive<G: Game>(
    context: &mut Context<G>,
    from: PeerId,
    tick: Tick,
    signature: Signature,
) -> Result<(), Dropped> {
    let peer = context.links.peer_mut(from)?;
    peer.signed_tick = tick;
    let endorsement = Endorsement {
        tick,
        key: PublicKey(peer.claim.key),
        signature,
    };
    context.outbox.outputs.push(Output::Signed(endorsement));
    Ok(())
}

/// Whether a player who is still there has yet to sign the ending.
pub(super) fn is_awaited<G: Game>(context: &Context<G>) -> bool {
    (context.signing.closing.iter()).any(|(tick, players)| {
        let mut present = players.iter().filter_map(|&id| context.live_peer(id));
        context.stats.final_tick < tick + SIGNING_TICKS
            && present.any(|peer| peer.signed_tick < *tick)
    })
}
