//! The organiser's say in who gets which seat. Whoever hands out a seat applies it.

use serde::{Deserialize, Serialize};

use super::epoch::Terms;
use super::seats::{Claim, PlayerId, is_clean_name};
use crate::config::MAX_PLAYERS;
use crate::game::{BlobHash, Seat};
use crate::output::Refusal;

pub(super) const MAX_REMOVED: usize = 64;
pub(super) const MAX_ALLOWED_VEHICLES: usize = 32;
const MAX_GUEST_LIST: usize = 64;

/// By default it lets everyone in.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Door {
    /// Oldest first.
    pub removed: Vec<Removed>,
    /// While the seats are locked, the only players who may have one.
    pub guest_list: Option<Vec<PlayerId>>,
    /// The only vehicles allowed, with their names, unless it is empty.
    pub vehicles: Vec<(String, BlobHash)>,
    /// The seats that players had in the lobby when the match was started.
    pub reserved: Vec<(PlayerId, Seat)>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Removed {
    pub name: String,
    pub key: [u8; 32],
    /// Narrows it to one running game, if the key is also the organiser's.
    pub instance: Option<u64>,
}

impl Door {
    pub(super) fn has_removed(&self, claim: &Claim) -> bool {
        self.removed.iter().any(|removed| {
            removed.key == claim.key && removed.instance.is_none_or(|it| it == claim.instance)
        })
    }

    /// Why this player may not take a new seat.
    pub(super) fn refusal(&self, claim: &Claim) -> Option<Refusal> {
        let mut allowed = self.vehicles.iter().map(|(_, hash)| *hash);
        if self.has_removed(claim) {
            Some(Refusal::Removed)
        } else if (self.guest_list.as_ref()).is_some_and(|list| !list.contains(&claim.player())) {
            Some(Refusal::Locked)
        } else if !self.vehicles.is_empty() && !allowed.any(|hash| hash == claim.vehicle) {
            Some(Refusal::VehicleNotAllowed)
        } else {
            None
        }
    }

    /// The seat that this player gets. Only a removal takes away one that is theirs already.
    pub(super) fn seat_for(
        &self,
        claim: &Claim,
        terms: &Terms,
        free: &[Seat],
    ) -> Result<Seat, Refusal> {
        let player = claim.player();
        let is_expected = |player| self.reserved.iter().any(|it| it.0 == player);
        let unexpected = terms.playing().filter(|it| !is_expected(it.claim.player()));
        let is_booked_out = self.reserved.len() + unexpected.count() >= MAX_PLAYERS;
        if terms.start == 0 && is_booked_out && !is_expected(player) {
            return Err(Refusal::Full);
        }
        let mut free = free.to_vec();
        free.sort_by_key(|&seat| match self.reserved.iter().find(|it| it.1 == seat) {
            Some(&(owner, _)) if owner == player => 0,
            None => 1,
            Some(_) => 2,
        });
        let seat = terms.seat_for(claim, &free).ok_or(Refusal::Full)?;
        let is_theirs = (terms.holder(seat)).is_some_and(|it| it.claim.is_same_player(claim));
        match self.refusal(claim) {
            Some(refusal) if refusal == Refusal::Removed || !is_theirs => Err(refusal),
            _ => Ok(seat),
        }
    }

    pub(super) fn is_within_limits(&self) -> bool {
        self.removed.len() <= MAX_REMOVED
            && self.removed.iter().all(|it| is_clean_name(&it.name))
            && self.guest_list.as_ref().map_or(0, Vec::len) <= MAX_GUEST_LIST
            && self.vehicles.len() <= MAX_ALLOWED_VEHICLES
            && self.vehicles.iter().all(|(name, _)| is_clean_name(name))
            && self.reserved.len() <= MAX_PLAYERS
    }
}
