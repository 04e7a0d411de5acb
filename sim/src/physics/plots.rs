//! The broad phase: a sorted list of which bodies reach which square plots of ground.
//!
//! A search reads only the plots that it covers, and a save copies the list in one piece. A body changes its
//! entries only when it crosses into another plot.

use std::ops::RangeInclusive;

use crate::BodyId;
use crate::math::Reach;

/// A body that covers more is offered to every search instead.
const MOST_PLOTS: i64 = 32;

#[derive(Debug, Default)]
pub(super) struct Plots {
    /// By body. They lie together so that a search need not visit a body to rule it out.
    reaches: Vec<Reach>,
    entries: Vec<Entry>,
    sprawling: Vec<BodyId>,
}

/// One body on one plot. From the highest bits down: the plot's column and row, the body, and whether these
/// are the first column and the first row that it covers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Entry(u64);

impl Entry {
    const FIRST_COLUMN: u64 = 2;
    const FIRST_ROW: u64 = 1;
    const BODY_SHIFT: u32 = 2;
    const ROW_SHIFT: u32 = Self::BODY_SHIFT + u16::BITS;
    /// A [`Reach`] has 22 bits of plots, and a search looks one row further.
    const PLOT_BITS: u32 = 23;

    /// No entry of a plot is lower.
    #[inline]
    fn start_of(column: i32, row: i32) -> Self {
        let unsigned = |place: i32| (place + (1 << (Self::PLOT_BITS - 1))) as u64;
        Self((unsigned(column) << Self::PLOT_BITS | unsigned(row)) << Self::ROW_SHIFT)
    }

    #[inline]
    fn body(self) -> BodyId {
        BodyId((self.0 >> Self::BODY_SHIFT) as u16)
    }

    #[inline]
    fn is(self, first: u64) -> bool {
        self.0 & first != 0
    }
}

/// The plots under a reach.
#[derive(Clone, PartialEq, Eq)]
struct Footprint {
    columns: RangeInclusive<i32>,
    rows: RangeInclusive<i32>,
}

impl Footprint {
    #[inline]
    fn of(reach: &Reach) -> Self {
        Self {
            columns: reach.strips(0),
            rows: reach.strips(2),
        }
    }

    fn sprawls(&self) -> bool {
        let count = |strips: &RangeInclusive<i32>| i64::from(strips.end() - strips.start()) + 1;
        count(&self.columns) * count(&self.rows) > MOST_PLOTS
    }

    fn entries(&self, id: BodyId) -> impl Iterator<Item = Entry> {
        let entry = move |column: i32, row: i32| {
            let firsts = u64::from(column == *self.columns.start()) * Entry::FIRST_COLUMN
                + u64::from(row == *self.rows.start()) * Entry::FIRST_ROW;
            Entry(Entry::start_of(column, row).0 | u64::from(id.0) << Entry::BODY_SHIFT | firsts)
        };
        (self.columns.clone())
            .flat_map(move |column| self.rows.clone().map(move |row| entry(column, row)))
    }
}

impl Plots {
    /// The same as entering each in turn, but with one sort. The ids must rise.
    pub(super) fn of(bodies: impl Iterator<Item = (BodyId, Reach)>) -> Self {
        let mut plots = Self::default();
        for (id, reach) in bodies {
            *plots.reach_mut(id) = reach;
            match Footprint::of(&reach) {
                footprint if footprint.sprawls() => plots.sprawling.push(id),
                footprint => plots.entries.extend(footprint.entries(id)),
            }
        }
        plots.entries.sort_unstable();
        plots
    }

    /// The reach of a body that has been entered.
    #[inline]
    pub(super) fn reach(&self, id: BodyId) -> Reach {
        self.reaches[usize::from(id.0)]
    }

    fn reach_mut(&mut self, id: BodyId) -> &mut Reach {
        let index = usize::from(id.0);
        if self.reaches.len() <= index {
            self.reaches.resize(index + 1, Reach::default());
        }
        &mut self.reaches[index]
    }

    pub(super) fn enter(&mut self, id: BodyId, reach: Reach) {
        *self.reach_mut(id) = reach;
        self.toggle(id, &Footprint::of(&reach));
    }

    #[inline]
    pub(super) fn shift(&mut self, id: BodyId, to: Reach) {
        let from = std::mem::replace(&mut self.reaches[usize::from(id.0)], to);
        let (from, to) = (Footprint::of(&from), Footprint::of(&to));
        if from != to {
            self.toggle(id, &from);
            self.toggle(id, &to);
        }
    }

    pub(super) fn remove(&mut self, id: BodyId) {
        self.toggle(id, &Footprint::of(&self.reach(id)));
    }

    fn toggle(&mut self, id: BodyId, footprint: &Footprint) {
        fn toggle<T: Ord>(sorted: &mut Vec<T>, item: T) {
            match sorted.binary_search(&item) {
                Ok(place) => drop(sorted.remove(place)),
                Err(place) => sorted.insert(place, item),
            }
        }
        if footprint.sprawls() {
            toggle(&mut self.sprawling, id);
        } else {
            (footprint.entries(id)).for_each(|entry| toggle(&mut self.entries, entry));
        }
    }

    /// Each body that meets `reach`, once: on the first plot that the two share.
    #[inline]
    pub(super) fn search(&self, reach: Reach) -> impl Iterator<Item = BodyId> {
        let Footprint { columns, rows } = Footprint::of(&reach);
        let (first_column, (first_row, last_row)) = (*columns.start(), rows.into_inner());
        let in_column = move |column: i32| {
            let [start, second_row, end] =
                [first_row, first_row + 1, last_row + 1].map(|row| Entry::start_of(column, row));
            let later = &self.entries[self.entries.partition_point(|&entry| entry < start)..];
            let is_found = move |&&entry: &&Entry| {
                let is_first_shared = (entry.is(Entry::FIRST_COLUMN) | (column == first_column))
                    & (entry.is(Entry::FIRST_ROW) | (entry < second_row));
                // Joined as signs, the tests make one branch.
                let first_sign = i64::from(is_first_shared) - 1;
                (first_sign | self.reach(entry.body()).overlap_sign(&reach)) >= 0
            };
            (later.iter().take_while(move |&&entry| entry < end)).filter(is_found)
        };
        let sprawling = self.sprawling.iter().copied();
        (columns.flat_map(in_column).map(|entry| entry.body()))
            .chain(sprawling.filter(move |&id| self.reach(id).meets(&reach)))
    }
}

impl Clone for Plots {
    fn clone(&self) -> Self {
        let mut copy = Self::default();
        copy.clone_from(self);
        copy
    }

    fn clone_from(&mut self, source: &Self) {
        self.reaches.clone_from(&source.reaches);
        self.entries.clone_from(&source.entries);
        self.sprawling.clone_from(&source.sprawling);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::{Bounds, Random, Vec3, fx};

    fn somewhere(random: &mut Random, middle_m: i32) -> Reach {
        let middle = Vec3::splat(fx!(1) * i64::from(middle_m));
        let centre = middle + Vec3::from_fn(|_| random.share() * 80 - fx!(40));
        let half = Vec3::from_fn(|_| random.share() * random.share() * 25);
        Reach::new(&Bounds::around(centre, half))
    }

    #[test]
    fn a_search_finds_each_body_that_it_meets_once_however_they_have_moved() {
        let mut random = Random::new(5);
        for middle_m in [0, -500_000, 500_000] {
            let (mut plots, mut reaches) = (Plots::default(), [None; 100]);
            for turn in 0..700 {
                let place = turn % reaches.len();
                let to = (turn % 7 != 0).then(|| somewhere(&mut random, middle_m));
                let id = BodyId(place as u16);
                match (reaches[place], to) {
                    (None, Some(to)) => plots.enter(id, to),
                    (Some(_), Some(to)) => plots.shift(id, to),
                    (Some(_), None) => plots.remove(id),
                    (None, None) => {}
                }
                reaches[place] = to;
            }
            let bodies = || {
                (0..)
                    .zip(reaches)
                    .filter_map(|(id, at)| Some((BodyId(id), at?)))
            };
            let afresh = Plots::of(bodies());
            assert_eq!(afresh.entries, plots.entries);
            assert_eq!(afresh.sprawling, plots.sprawling);
            assert!(!plots.sprawling.is_empty());
            for probe in (0..50).map(|_| somewhere(&mut random, middle_m)) {
                let meets = |id: &BodyId| reaches[usize::from(id.0)].unwrap().meets(&probe);
                let mut found: Vec<_> = plots.search(probe).collect();
                found.sort_unstable();
                let expected = bodies().map(|(id, _)| id).filter(meets);
                assert_eq!(found, expected.collect::<Vec<_>>());
            }
        }
    }

    #[test]
    fn a_search_looks_at_nothing_far_away() {
        let at = |x: i64| Reach::new(&Bounds::around(Vec3::X * (fx!(1) * x), Vec3::splat(fx!(1))));
        let mut plots = Plots::of((0..1000).map(|id| (BodyId(id), at(i64::from(id) * 128))));
        // Any body that the search so much as looked at would now meet it.
        plots.reaches.fill(at(1280));
        assert!(plots.search(at(1280)).eq([BodyId(10)]));
    }
}
