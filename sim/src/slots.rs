//! A list in which things keep their place.

use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

use arrayvec::ArrayVec;
use serde::{Deserialize, Deserializer, Serialize};

use crate::{CarId, SeatId};

/// An id that is a small index.
pub(crate) trait SlotId: Copy + 'static {
    fn at(index: u8) -> Self;
    fn index(self) -> usize;
}

impl SlotId for SeatId {
    fn at(index: u8) -> Self {
        Self(index)
    }

    fn index(self) -> usize {
        self.0.into()
    }
}

impl SlotId for CarId {
    fn at(index: u8) -> Self {
        Self(index)
    }

    fn index(self) -> usize {
        self.0.into()
    }
}

#[derive(Debug, Serialize)]
#[serde(transparent)]
pub(crate) struct Slots<Id, T> {
    slots: Vec<Option<T>>,
    #[serde(skip)]
    id: PhantomData<Id>,
}

impl<Id: SlotId, T> Slots<Id, T> {
    pub(crate) fn new() -> Self {
        Self {
            slots: Vec::new(),
            id: PhantomData,
        }
    }

    /// One more than the highest id that may be in use.
    pub(crate) fn capacity(&self) -> usize {
        self.slots.len()
    }

    /// Every id that may be in use. It borrows nothing, so a loop over it can change the state.
    pub(crate) fn ids(&self) -> impl Iterator<Item = Id> + use<Id, T> {
        (0..self.slots.len()).map(|index| Id::at(index as u8))
    }

    pub(crate) fn first_free(&self) -> Id {
        Id::at(
            self.slots
                .iter()
                .position(Option::is_none)
                .unwrap_or(self.slots.len()) as u8,
        )
    }

    pub(crate) fn get(&self, id: Id) -> Option<&T> {
        self.slots.get(id.index())?.as_ref()
    }

    pub(crate) fn get_mut(&mut self, id: Id) -> Option<&mut T> {
        self.slots.get_mut(id.index())?.as_mut()
    }

    pub(crate) fn insert(&mut self, id: Id, value: T) {
        if self.slots.len() <= id.index() {
            self.slots.resize_with(id.index() + 1, || None);
        }
        self.slots[id.index()] = Some(value);
    }

    pub(crate) fn remove(&mut self, id: Id) -> Option<T> {
        self.slots.get_mut(id.index())?.take()
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (Id, &T)> {
        self.ids()
            .zip(&self.slots)
            .filter_map(|(id, slot)| Some((id, slot.as_ref()?)))
    }
}

impl<Id: SlotId, T> Index<Id> for Slots<Id, T> {
    type Output = T;

    fn index(&self, id: Id) -> &T {
        self.get(id).expect("the state only names what exists")
    }
}

impl<Id: SlotId, T> IndexMut<Id> for Slots<Id, T> {
    fn index_mut(&mut self, id: Id) -> &mut T {
        self.get_mut(id).expect("the state only names what exists")
    }
}

/// It stops at the last id. An empty slot is one byte on the wire, but a whole `T` in memory.
impl<'de, Id, T: Deserialize<'de>> Deserialize<'de> for Slots<Id, T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let list = ArrayVec::<Option<Box<T>>, { u8::MAX as usize }>::deserialize(deserializer)?;
        Ok(Self {
            slots: list.into_iter().map(|slot| slot.map(|it| *it)).collect(),
            id: PhantomData,
        })
    }
}

impl<Id, T: Clone> Clone for Slots<Id, T> {
    fn clone(&self) -> Self {
        Self {
            slots: self.slots.clone(),
            id: PhantomData,
        }
    }

    fn clone_from(&mut self, source: &Self) {
        self.slots.clone_from(&source.slots);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::encoding::{decode, encode};

    #[test]
    fn more_slots_than_there_are_ids_are_refused() {
        let read = |count| decode::<Slots<CarId, u64>>(&encode(&vec![None::<u64>; count]));
        assert_eq!(read(255).unwrap().capacity(), 255);
        assert!(read(256).is_err());
    }
}
