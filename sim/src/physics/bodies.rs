//! All bodies, in pages that saved states share. A page whose bodies sleep costs nothing to save or hash,
//! and the pages double as the broad phase.

use serde::{Deserialize, Serialize};

use super::Body;
use super::body::{TOP_SPEED_MPS, TOP_SPIN_RADPS};
use crate::math::Reach;
use crate::shared::{Digest, Shared, combine};
use crate::{BodyId, encoding};

const PAGE_SIZE: usize = 4;

/// Every prop, car and piece of debris that the other limits allow.
pub(crate) const MAX_BODIES: usize = crate::definition::MAX_PROPS + 512;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Page([Option<Slot>; PAGE_SIZE]);

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Slot {
    reach: Reach,
    body: Body,
}

/// What a search needs to know of a page, kept where it can be read without following a pointer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
struct Summary {
    reach: Option<Reach>,
    any_awake: bool,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Bodies {
    pages: Vec<Shared<Page>>,
    summaries: Vec<Summary>,
}

impl Page {
    fn summary(&self) -> Summary {
        let slots = || self.0.iter().flatten();
        Summary {
            reach: slots().map(|slot| slot.reach).reduce(Reach::joined),
            any_awake: slots().any(|slot| !slot.body.asleep),
        }
    }
}

impl Bodies {
    /// One more than the highest id that may be in use.
    pub(crate) fn capacity(&self) -> usize {
        self.pages.len() * PAGE_SIZE
    }

    pub(crate) fn find(&self, id: BodyId) -> Option<&Body> {
        self.slot(id).map(|slot| &slot.body)
    }

    #[inline]
    fn slot(&self, id: BodyId) -> Option<&Slot> {
        let index = usize::from(id.0);
        self.pages.get(index / PAGE_SIZE)?.0[index % PAGE_SIZE].as_ref()
    }

    #[inline]
    pub(crate) fn get(&self, id: BodyId) -> &Body {
        self.find(id)
            .expect("the state only names bodies that exist")
    }

    /// Everywhere that a body may get to in the next tick.
    pub(crate) fn reach(&self, id: BodyId) -> Reach {
        self.slot(id).map(|slot| slot.reach).unwrap_or_default()
    }

    /// Adds a body under the lowest free id.
    pub(crate) fn add(&mut self, body: Body) -> BodyId {
        let free = self
            .pages
            .iter()
            .flat_map(|page| &page.0)
            .position(Option::is_none);
        let id = BodyId(free.unwrap_or(self.capacity()) as u16);
        if free.is_none() {
            self.pages.push(Shared::default());
            self.summaries.push(Summary::default());
        }
        self.set(id, body);
        id
    }

    pub(crate) fn set(&mut self, id: BodyId, body: Body) {
        self.write(
            id,
            Some(Slot {
                reach: body.reach(),
                body,
            }),
        );
    }

    pub(crate) fn remove(&mut self, id: BodyId) {
        self.wake_around(id);
        self.write(id, None);
    }

    fn write(&mut self, id: BodyId, slot: Option<Slot>) {
        let (page, place) = (usize::from(id.0) / PAGE_SIZE, usize::from(id.0) % PAGE_SIZE);
        self.pages[page].edit().0[place] = slot;
        self.summaries[page] = self.pages[page].summary();
    }

    /// Wakes a body, and starts its wait for sleep afresh.
    pub(crate) fn wake(&mut self, id: BodyId) {
        let mut body = *self.get(id);
        if body.asleep || body.drowse.has_begun() {
            body.wake();
            self.set(id, body);
        }
    }

    /// Wakes a body and changes its motion, within the caps on speed.
    pub(crate) fn change(&mut self, id: BodyId, change: impl FnOnce(&mut Body)) {
        let mut body = *self.get(id);
        body.wake();
        change(&mut body);
        (body.velocity, body.spin) = (
            body.velocity.capped(TOP_SPEED_MPS),
            body.spin.capped(TOP_SPIN_RADPS),
        );
        self.set(id, body);
    }

    /// Wakes whatever may rest on a body that is about to vanish or change shape.
    pub(crate) fn wake_around(&mut self, id: BodyId) {
        self.wake_in(self.reach(id));
    }

    pub(crate) fn wake_in(&mut self, reach: Reach) {
        let mut neighbours = Vec::new();
        self.search(reach, &mut neighbours);
        neighbours
            .into_iter()
            .for_each(|neighbour| self.wake(neighbour));
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (BodyId, &Body)> {
        self.slots_where(|_| true)
            .map(|(id, slot)| (id, &slot.body))
    }

    pub(crate) fn awake(&self) -> impl Iterator<Item = BodyId> {
        let slots = self.slots_where(|summary| summary.any_awake);
        slots
            .filter(|(_, slot)| !slot.body.asleep)
            .map(|(id, _)| id)
    }

    /// Lists the bodies that may get within `reach`, by rising id.
    pub(crate) fn search(&self, reach: Reach, found: &mut Vec<BodyId>) {
        found.clear();
        self.slots_where(|summary| summary.reach.is_some_and(|page| page.meets(&reach)))
            .filter(|(_, slot)| slot.reach.meets(&reach))
            .for_each(|(id, _)| found.push(id));
    }

    #[inline]
    fn slots_where(
        &self,
        wanted: impl Fn(&Summary) -> bool,
    ) -> impl Iterator<Item = (BodyId, &Slot)> {
        let pages = self
            .summaries
            .iter()
            .enumerate()
            .filter(move |(_, summary)| wanted(summary));
        pages.flat_map(|(page, _)| {
            let slots = (page * PAGE_SIZE..).zip(&self.pages[page].0);
            slots.filter_map(|(index, slot)| Some((BodyId(index as u16), slot.as_ref()?)))
        })
    }

    /// Whether a list names each body of some sort once, and no other.
    pub(crate) fn are_listed(
        &self,
        list: &[BodyId],
        is_of_the_sort: impl Fn(&Body) -> bool,
    ) -> bool {
        let mut listed = list.to_vec();
        listed.sort_unstable();
        self.iter()
            .filter(|(_, body)| is_of_the_sort(body))
            .map(|(id, _)| id)
            .eq(listed)
    }

    pub(crate) fn is_valid(&self) -> bool {
        self.capacity() <= MAX_BODIES
            && self
                .pages
                .iter()
                .map(|page| page.summary())
                .eq(self.summaries.iter().copied())
            && self.iter().all(|(_, body)| body.is_valid())
    }
}

impl Clone for Bodies {
    fn clone(&self) -> Self {
        Self {
            pages: self.pages.clone(),
            summaries: self.summaries.clone(),
        }
    }

    fn clone_from(&mut self, source: &Self) {
        self.pages.clone_from(&source.pages);
        self.summaries.clone_from(&source.summaries);
    }
}

impl Digest for Page {
    fn digest(&self) -> u64 {
        encoding::digest(self)
    }
}

/// The summaries follow from the pages, which [`Bodies::is_valid`] confirms, so they need no hashing.
impl Digest for Bodies {
    fn digest(&self) -> u64 {
        combine(self.pages.iter().map(Digest::digest))
    }
}
