//! Which body has which slot of the atlas, and what each slot shows.

use bevy::platform::collections::{HashMap, HashSet};

use crate::motion::Mover;

pub(super) const SLOTS: usize = 128;
/// Enough for the largest lattice.
const CHUNKS_PER_SLOT: usize = 32;

pub(super) struct Slots {
    slots: Vec<Slot>,
    by_holder: HashMap<Mover, u8>,
}

#[derive(Clone, Default)]
struct Slot {
    holder: Option<Mover>,
    /// The hash of each chunk in the texture; an untouched chunk has none. These outlast the holder, as its
    /// texels do.
    shown: [Option<u64>; CHUNKS_PER_SLOT],
}

impl Slots {
    pub(super) fn new(count: usize) -> Self {
        Self {
            slots: vec![Slot::default(); count],
            by_holder: HashMap::new(),
        }
    }

    pub(super) fn of(&self, body: Mover) -> Option<u8> {
        self.by_holder.get(&body).copied()
    }

    pub(super) fn holders(&self) -> impl Iterator<Item = (Mover, u8)> {
        (self.slots.iter().zip(0..)).filter_map(|(slot, index)| Some((slot.holder?, index)))
    }

    /// Gives slots to the first of these bodies, and takes them from all others. A body keeps the slot it has.
    pub(super) fn allot(&mut self, damaged: impl Iterator<Item = Mover>) {
        let Self { slots, by_holder } = self;
        let served: Vec<Mover> = damaged.take(slots.len()).collect();
        let is_served: HashSet<Mover> = served.iter().copied().collect();
        for (_, slot) in by_holder.extract_if(|holder, _| !is_served.contains(holder)) {
            slots[usize::from(slot)].holder = None;
        }
        let mut free = (slots.iter_mut().zip(0..)).filter(|(slot, _)| slot.holder.is_none());
        for body in served {
            if !by_holder.contains_key(&body)
                && let Some((slot, index)) = free.next()
            {
                slot.holder = Some(body);
                by_holder.insert(body, index);
            }
        }
    }

    /// Notes that a slot is to show chunks with these hashes, and yields those that must be copied in.
    pub(super) fn refresh(
        &mut self,
        slot: u8,
        hashes: impl Iterator<Item = Option<u64>>,
    ) -> impl Iterator<Item = usize> {
        let chunks = self.slots[usize::from(slot)]
            .shown
            .iter_mut()
            .zip(hashes)
            .enumerate();
        chunks.filter_map(|(chunk, (shown, hash))| {
            (std::mem::replace(shown, hash) != hash).then_some(chunk)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn car(id: u8) -> Mover {
        Mover::Car(crumple_sim::CarId(id))
    }

    fn stale(slots: &mut Slots, hashes: [Option<u64>; 3]) -> Vec<usize> {
        slots.refresh(0, hashes.into_iter()).collect()
    }

    #[test]
    fn only_chunks_that_differ_from_the_texture_are_copied() {
        let mut slots = Slots::new(1);
        assert_eq!(stale(&mut slots, [Some(1), None, Some(2)]), [0, 2]);
        assert!(stale(&mut slots, [Some(1), None, Some(2)]).is_empty());
        assert_eq!(stale(&mut slots, [Some(1), None, Some(3)]), [2]);
    }

    #[test]
    fn a_new_holder_wipes_the_dents_of_the_last() {
        let mut slots = Slots::new(1);
        slots.allot([car(0)].into_iter());
        stale(&mut slots, [Some(1), None, None]);
        slots.allot([car(1)].into_iter());
        assert_eq!(stale(&mut slots, [None, Some(2), None]), [0, 1]);
    }

    #[test]
    fn when_slots_run_out_the_furthest_go_without_and_the_rest_stay_put() {
        let mut slots = Slots::new(SLOTS);
        slots.allot((0..130).map(car));
        assert_eq!(
            [0, 127, 128].map(|id| slots.of(car(id))),
            [Some(0), Some(127), None]
        );
        slots.allot((0..130).rev().map(car));
        assert_eq!(
            [0, 1, 2, 127, 129].map(|id| slots.of(car(id))),
            [None, None, Some(2), Some(127), Some(0)]
        );
    }
}
