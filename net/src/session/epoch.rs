//! Epochs: the stretches of a match in which the roster stays the same.

use std::ops::Deref;
use std::sync::Arc;

use crumple_sim::MAX_MATCH_SEATS;
use serde::{Deserialize, Serialize, Serializer};

use super::codec;
use super::seats::{Claim, PeerId, SeatSet, is_clean_name, unique_name};
use crate::config::MAX_PLAYERS;
use crate::game::{BlobHash, MAX_TICK, Seat, SeatChange, Tick};

/// The most vehicles that a match can be created with, or keep for players who have lost their seats.
pub(super) const MAX_UNCLAIMED_VEHICLES: usize = 32;

/// A joiner learns of its cut only once that is final, which is late. Everyone takes its first inputs
/// to be blank, so nobody waits for them.
pub(super) const JOINER_GRACE_TICKS: Tick = 24;

/// A hash of an epoch's terms. Those name its parent, so it stands for the whole chain before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct EpochId(u64);

/// Enough of the id of a run's first epoch to tell its packets from those of any other run or match.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct RunTag([u8; 4]);

/// A seat that belongs to a player, present or not.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Holder {
    pub seat: Seat,
    pub claim: Claim,
    /// The claim's name, numbered if someone had it already.
    pub name: String,
    /// When the player last took the seat, or `None` while a bot drives.
    pub playing_since: Option<Tick>,
    /// When the player last gave it up.
    pub left_at: Tick,
}

/// An epoch as it travels, and as it is drafted.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Terms {
    pub parent: EpochId,
    pub origin: Origin,
    /// The cut: the first tick whose inputs belong to this epoch.
    pub start: Tick,
    pub arena: BlobHash,
    /// Those that the state may use, besides the holders'.
    pub unclaimed_vehicles: Vec<BlobHash>,
    /// In seat order.
    pub holders: Vec<Holder>,
}

/// An epoch and the planned ones after it form a run, through which inputs flow without a break.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Origin {
    /// Begins a run. The salt keeps two like decisions from sharing a name.
    Decreed {
        salt: u64,
    },
    Planned {
        run: RunTag,
    },
}

impl Terms {
    pub(super) fn holder(&self, seat: Seat) -> Option<&Holder> {
        self.holders.iter().find(|holder| holder.seat == seat)
    }

    pub(super) fn playing(&self) -> impl Iterator<Item = &Holder> {
        self.holders
            .iter()
            .filter(|holder| holder.playing_since.is_some())
    }

    /// Hands every seat to a bot that `stays` refuses.
    pub(super) fn keep_players(&mut self, stays: impl Fn(Seat) -> bool) {
        for holder in self.holders.iter_mut().filter(|holder| !stays(holder.seat)) {
            if holder.playing_since.take().is_some() {
                holder.left_at = self.start;
            }
        }
    }

    /// The seat that this player would get: their own if it is waiting for them, or else a free one,
    /// or else that of whoever has been gone longest.
    pub(super) fn seat_for(&self, claim: &Claim, free: &[Seat]) -> Option<Seat> {
        if self.playing().count() >= MAX_PLAYERS {
            return None;
        }
        let waiting = self.holders.iter().filter(|holder| holder.awaits(claim));
        let own = waiting.min_by_key(|holder| holder.claim.instance != claim.instance);
        let unheld = || {
            free.iter()
                .copied()
                .find(|&seat| self.holder(seat).is_none())
        };
        let expired = || {
            let absent = self.holders.iter().filter(|holder| self.may_evict(holder));
            Some(absent.min_by_key(|holder| holder.left_at)?.seat)
        };
        own.map(|holder| holder.seat)
            .or_else(unheld)
            .or_else(expired)
    }

    /// Seats a player, unless the seat is kept for another. One who returns keeps their car and name.
    pub(super) fn admit(&mut self, seat: Seat, claim: &Claim) -> Option<()> {
        let playing_since = Some(self.start);
        let index = self.holders.partition_point(|holder| holder.seat < seat);
        match self.holder(seat) {
            Some(holder) if holder.awaits(claim) => {
                let holder = &mut self.holders[index];
                (holder.claim.instance, holder.playing_since) = (claim.instance, playing_since);
                return Some(());
            }
            Some(holder) if self.may_evict(holder) => {
                let vehicle = self.holders.remove(index).claim.vehicle;
                if !self.unclaimed_vehicles.contains(&vehicle) {
                    self.unclaimed_vehicles.push(vehicle);
                }
            }
            Some(_) => return None,
            None => {}
        }
        let is_taken = |name: &str| self.holders.iter().any(|holder| holder.name == name);
        let holder = Holder {
            seat,
            claim: claim.clone(),
            name: unique_name(&claim.name, is_taken),
            playing_since,
            left_at: 0,
        };
        self.holders.insert(index, holder);
        Some(())
    }

    fn is_every_seat_held(&self) -> bool {
        self.holders.len() >= usize::from(MAX_MATCH_SEATS)
    }

    /// The evicted player's vehicle stays in the match, as its wreckage may.
    fn may_evict(&self, holder: &Holder) -> bool {
        self.is_every_seat_held()
            && holder.playing_since.is_none()
            && holder.left_at < self.start
            && (self.unclaimed_vehicles.len() < MAX_UNCLAIMED_VEHICLES
                || self.unclaimed_vehicles.contains(&holder.claim.vehicle))
    }

    pub(super) fn seal(self) -> Option<Arc<Epoch>> {
        Epoch::try_from(self).ok().map(Arc::new)
    }
}

impl Holder {
    fn awaits(&self, claim: &Claim) -> bool {
        self.playing_since.is_none() && self.claim.is_same_player(claim)
    }

    fn is_sound(&self) -> bool {
        self.seat.0 < SeatSet::CAPACITY
            && is_clean_name(&self.name)
            && is_clean_name(&self.claim.name)
    }
}

/// Terms that have been checked and named.
#[derive(Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "Terms")]
pub(super) struct Epoch {
    pub id: EpochId,
    /// In seat order. The first is the coordinator.
    pub players: Vec<(Seat, PeerId)>,
    terms: Terms,
}

impl TryFrom<Terms> for Epoch {
    type Error = &'static str;

    fn try_from(terms: Terms) -> Result<Self, Self::Error> {
        let within_limits = terms.start < MAX_TICK
            && terms.unclaimed_vehicles.len() <= MAX_UNCLAIMED_VEHICLES
            && terms.playing().count() <= MAX_PLAYERS
            && terms.holders.is_sorted_by(|a, b| a.seat < b.seat)
            && terms.holders.iter().all(Holder::is_sound);
        if !within_limits {
            return Err("an epoch breaks the limits");
        }
        let players: Vec<_> = terms
            .playing()
            .map(|holder| (holder.seat, holder.claim.peer()))
            .collect();
        if (1..players.len()).any(|i| players[..i].iter().any(|other| other.1 == players[i].1)) {
            return Err("a peer has two seats");
        }
        Ok(Self {
            id: EpochId(codec::short_hash(&terms)),
            players,
            terms,
        })
    }
}

impl Serialize for Epoch {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.terms.serialize(serializer)
    }
}

impl Deref for Epoch {
    type Target = Terms;

    fn deref(&self) -> &Terms {
        &self.terms
    }
}

impl Epoch {
    /// The terms of a child with the same roster.
    pub(super) fn draft(&self, start: Tick, origin: Origin) -> Terms {
        Terms {
            parent: self.id,
            origin,
            start,
            ..self.terms.clone()
        }
    }

    pub(super) fn run(&self) -> RunTag {
        match self.origin {
            Origin::Decreed { .. } => RunTag((self.id.0 as u32).to_le_bytes()),
            Origin::Planned { run } => run,
        }
    }

    pub(super) fn seats(&self) -> SeatSet {
        self.players.iter().map(|&(seat, _)| seat).collect()
    }

    pub(super) fn seat_of(&self, peer: PeerId) -> Option<Seat> {
        self.players
            .iter()
            .find(|player| player.1 == peer)
            .map(|player| player.0)
    }

    /// The players, each with their name in the match.
    pub(super) fn names(&self) -> Vec<(PeerId, String)> {
        let named = |(player, holder): (&(_, _), &Holder)| (player.1, holder.name.clone());
        self.players.iter().zip(self.playing()).map(named).collect()
    }

    pub(super) fn coordinator(&self) -> Option<PeerId> {
        self.players.first().map(|player| player.1)
    }

    pub(super) fn vehicles(&self) -> impl Iterator<Item = BlobHash> {
        let held = self.holders.iter().map(|holder| holder.claim.vehicle);
        self.unclaimed_vehicles.iter().copied().chain(held)
    }

    /// The first tick of this epoch for which the seat's player sends an input.
    pub(super) fn first_input_tick(&self, seat: Seat) -> Tick {
        let is_new = self
            .holder(seat)
            .is_some_and(|holder| holder.playing_since == Some(self.start));
        match self.origin {
            Origin::Planned { .. } if is_new => self.start + JOINER_GRACE_TICKS,
            _ => self.start,
        }
    }

    /// Whether this epoch leaves the arena alone, and every seat with its owner until seats run out.
    pub(super) fn may_follow(&self, earlier: &Self) -> bool {
        let keeps = |old: &Holder| {
            let may_go = old.playing_since.is_none() && self.is_every_seat_held();
            self.holder(old.seat)
                .is_some_and(|new| may_go || new.claim.is_same_player(&old.claim))
        };
        self.arena == earlier.arena && earlier.holders.iter().all(keeps)
    }

    /// What the game must do to get from the earlier roster to this one.
    pub(super) fn changes_since(&self, earlier: &Self) -> Vec<SeatChange> {
        if self.id == earlier.id {
            return Vec::new();
        }
        let change = |new: &Holder| {
            let was_playing = earlier
                .holder(new.seat)
                .filter(|old| old.claim.is_same_player(&new.claim))
                .map(|old| old.playing_since.is_some());
            match (was_playing, new.playing_since.is_some()) {
                (None, true) => Some(SeatChange::Taken {
                    seat: new.seat,
                    name: new.name.clone(),
                    vehicle: new.claim.vehicle,
                }),
                (Some(false), true) => Some(SeatChange::Returned(new.seat)),
                (Some(true), false) => Some(SeatChange::Left(new.seat)),
                _ => None,
            }
        };
        self.holders.iter().filter_map(change).collect()
    }

    /// The epoch that a plan makes of this one, if the plan is lawful.
    pub(super) fn planned(&self, plan: &Plan) -> Option<Arc<Self>> {
        let mut terms = self.draft(plan.cut, Origin::Planned { run: self.run() });
        for (seat, claim) in plan.joining.iter().take(MAX_PLAYERS) {
            terms.admit(*seat, claim)?;
        }
        terms.keep_players(|seat| !(plan.leaving.contains(seat) && self.seats().contains(seat)));
        terms.seal()
    }
}

/// A change of roster that the coordinator announces ahead of its cut.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Plan {
    pub cut: Tick,
    pub leaving: SeatSet,
    pub joining: Vec<(Seat, Claim)>,
}
