//! All bodies. Those awake lie in a plain list, which a save copies. Sleepers lie in pages that saved states
//! share: they cost nothing to hash, and a save copies only their places in the broad phase.

use arrayvec::ArrayVec;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::Body;
use super::body::{TOP_SPEED_MPS, TOP_SPIN_RADPS};
use super::plots::Plots;
use crate::math::{Reach, places_in};
use crate::shared::{Digest, Shared, combine};
use crate::{BodyId, encoding};

const PAGE_SIZE: usize = 8;
const GROUP_SIZE: usize = u64::BITS as usize;

/// Every prop, car and piece of debris that the other limits allow.
pub(crate) const MAX_BODIES: usize = crate::definition::MAX_PROPS + 512;

#[derive(Clone, Debug, Default)]
struct Page([Option<Slot>; PAGE_SIZE]);

#[derive(Clone, Copy, Debug)]
struct Slot {
    id: BodyId,
    body: Body,
}

/// Where a run of ids are kept.
#[derive(Clone, Copy, Debug)]
struct Group {
    taken: u64,
    awake: u64,
    /// For each that is awake, its place in that list.
    rows: [u16; GROUP_SIZE],
}

#[derive(Debug, Default)]
pub(crate) struct Bodies {
    /// In no order that a step may depend on.
    awake: Vec<Slot>,
    pages: Vec<Shared<Page>>,
    /// These two follow from the bodies, so they are neither sent nor hashed.
    groups: Vec<Group>,
    plots: Plots,
}

impl Bodies {
    /// One more than the highest id that may be in use.
    pub(crate) fn capacity(&self) -> usize {
        self.pages.len() * PAGE_SIZE
    }

    #[inline]
    pub(crate) fn find(&self, id: BodyId) -> Option<&Body> {
        self.slot(id.0.into()).map(|slot| &slot.body)
    }

    #[inline]
    fn slot(&self, index: usize) -> Option<&Slot> {
        match self.row(index) {
            Some(row) => Some(&self.awake[row]),
            None => self.pages.get(index / PAGE_SIZE)?.0[index % PAGE_SIZE].as_ref(),
        }
    }

    /// A body's place among those awake.
    #[inline]
    fn row(&self, index: usize) -> Option<usize> {
        let (group, place) = (self.groups.get(index / GROUP_SIZE)?, index % GROUP_SIZE);
        (group.awake >> place & 1 == 1).then(|| group.rows[place].into())
    }

    #[inline]
    pub(crate) fn get(&self, id: BodyId) -> &Body {
        self.find(id)
            .expect("the state only names bodies that exist")
    }

    /// Everywhere that a body which exists may get to in the next tick.
    pub(crate) fn reach(&self, id: BodyId) -> Reach {
        self.plots.reach(id)
    }

    /// Adds a body under the lowest free id.
    pub(crate) fn add(&mut self, body: Body) -> BodyId {
        let free = self.indices(|group| !group.taken).next();
        let index = free.unwrap_or(self.capacity());
        self.make_room(index + 1);
        let id = BodyId(index as u16);
        self.plots.enter(id, body.reach());
        self.store(id, &body);
        id
    }

    fn make_room(&mut self, count: usize) {
        if count > self.capacity() {
            let empty = Group {
                taken: 0,
                awake: 0,
                rows: [0; GROUP_SIZE],
            };
            self.pages
                .resize_with(count.div_ceil(PAGE_SIZE), Shared::default);
            self.groups.resize(count.div_ceil(GROUP_SIZE), empty);
        }
    }

    /// Replaces a body that exists.
    #[inline]
    pub(crate) fn set(&mut self, id: BodyId, body: &Body) {
        debug_assert!(self.find(id).is_some());
        self.plots.shift(id, body.reach());
        self.store(id, body);
    }

    #[inline]
    fn store(&mut self, id: BodyId, &body: &Body) {
        let index = usize::from(id.0);
        let (place, asleep) = (index % GROUP_SIZE, body.asleep);
        let row = self.row(index).filter(|_| !asleep);
        if row.is_none() {
            self.take(index);
        }
        let group = &mut self.groups[index / GROUP_SIZE];
        group.taken |= 1 << place;
        match row {
            Some(row) => self.awake[row].body = body,
            None if asleep => {
                self.pages[index / PAGE_SIZE].edit().0[index % PAGE_SIZE] = Some(Slot { id, body })
            }
            None => {
                group.awake |= 1 << place;
                group.rows[place] = self.awake.len() as u16;
                self.awake.push(Slot { id, body });
            }
        }
    }

    /// Removes a body that exists.
    pub(crate) fn remove(&mut self, id: BodyId) {
        debug_assert!(self.find(id).is_some());
        self.wake_around(id);
        self.plots.remove(id);
        self.take(id.0.into());
    }

    fn take(&mut self, index: usize) {
        if self.slot(index).is_none() {
            return;
        }
        match self.row(index) {
            Some(row) => {
                self.awake.swap_remove(row);
                if let Some(moved) = self.awake.get(row).map(|slot| usize::from(slot.id.0)) {
                    self.groups[moved / GROUP_SIZE].rows[moved % GROUP_SIZE] = row as u16;
                }
            }
            None => self.pages[index / PAGE_SIZE].edit().0[index % PAGE_SIZE] = None,
        }
        let (group, place) = (&mut self.groups[index / GROUP_SIZE], index % GROUP_SIZE);
        group.taken &= !(1 << place);
        group.awake &= !(1 << place);
    }

    /// Wakes a body, and starts its wait for sleep afresh.
    pub(crate) fn wake(&mut self, id: BodyId) {
        if self.get(id).is_drowsy() {
            self.change(id, |_| {});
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
        self.set(id, &body);
    }

    /// Wakes whatever may rest on a body that is about to vanish or change shape.
    pub(crate) fn wake_around(&mut self, id: BodyId) {
        self.wake_in(self.reach(id));
    }

    pub(crate) fn wake_in(&mut self, reach: Reach) {
        // A batch at a time: a search cannot go on while the bodies change, and a tick must not allocate.
        loop {
            let drowsy = self.search(reach).filter(|(_, body)| body.is_drowsy());
            let batch: ArrayVec<BodyId, GROUP_SIZE> =
                drowsy.map(|(id, _)| id).take(GROUP_SIZE).collect();
            batch.iter().for_each(|&id| self.wake(id));
            if !batch.is_full() {
                return;
            }
        }
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (BodyId, &Body)> {
        self.slots(|group| group.taken)
            .map(|slot| (slot.id, &slot.body))
    }

    pub(crate) fn awake(&self) -> impl Iterator<Item = BodyId> {
        self.indices(|group| group.awake)
            .map(|index| BodyId(index as u16))
    }

    /// The bodies that may get within `reach`, in an order that follows from their places.
    #[inline]
    pub(crate) fn ids_within(&self, reach: Reach) -> impl Iterator<Item = BodyId> {
        self.plots.search(reach)
    }

    /// The same as [`Self::ids_within`], each with its body.
    #[inline]
    pub(crate) fn search(&self, reach: Reach) -> impl Iterator<Item = (BodyId, &Body)> {
        self.ids_within(reach).map(|id| (id, self.get(id)))
    }

    #[inline]
    fn slots(&self, wanted: impl Fn(&Group) -> u64) -> impl Iterator<Item = &Slot> {
        self.indices(wanted).filter_map(|index| self.slot(index))
    }

    #[inline]
    fn indices(&self, wanted: impl Fn(&Group) -> u64) -> impl Iterator<Item = usize> {
        (self.groups.iter().enumerate()).flat_map(move |(number, group)| {
            places_in(wanted(group)).map(move |place| number * GROUP_SIZE + place)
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
}

impl Clone for Bodies {
    fn clone(&self) -> Self {
        let mut copy = Self::default();
        copy.clone_from(self);
        copy
    }

    fn clone_from(&mut self, source: &Self) {
        self.awake.clone_from(&source.awake);
        self.pages.clone_from(&source.pages);
        self.groups.clone_from(&source.groups);
        self.plots.clone_from(&source.plots);
    }
}

impl Serialize for Bodies {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq((0..self.capacity()).map(|index| self.find(BodyId(index as u16))))
    }
}

/// It checks the bodies, since only a valid one can be given its place.
impl<'de> Deserialize<'de> for Bodies {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let list = Vec::<Option<Box<Body>>>::deserialize(deserializer)?;
        let is_whole_pages = list.len() <= MAX_BODIES && list.len().is_multiple_of(PAGE_SIZE);
        if !is_whole_pages || !list.iter().flatten().all(|body| body.is_valid()) {
            return Err(de::Error::custom("its bodies are outside their limits"));
        }
        let mut bodies = Self::default();
        bodies.make_room(list.len());
        for (body, id) in list.into_iter().zip(0..) {
            if let Some(body) = body {
                bodies.store(BodyId(id), &body);
            }
        }
        bodies.plots = Plots::of(bodies.iter().map(|(id, body)| (id, body.reach())));
        Ok(bodies)
    }
}

impl Digest for Page {
    fn digest(&self) -> u64 {
        encoding::digest(
            &self
                .0
                .each_ref()
                .map(|slot| slot.as_ref().map(|slot| &slot.body)),
        )
    }
}

impl Digest for Bodies {
    fn digest(&self) -> u64 {
        let awake =
            (self.slots(|group| group.awake)).map(|slot| encoding::digest(&(slot.id, &slot.body)));
        combine(self.pages.iter().map(Digest::digest).chain(awake))
    }
}
