//! How a value becomes columns of whole numbers.
//!
//! A record begins with its own length. So a reader passes over columns that were added after its time, and
//! reads zero for those that an older file lacks.

use std::fmt::Debug;
use std::sync::Arc;

use crumple_sim::ContentHash;
use crumple_sim::view::{Box3, Pose};

/// Nothing in a match comes near this, and its square is still a number.
const MAX_MAGNITUDE: f32 = 1e12;
/// Keeps a list of empty records from taking far more memory than its file.
const MAX_LIST_BYTES: usize = 16 << 20;
/// A rotation has this many steps to each of a position's, which makes the errors alike at a car's corners.
const ROTATION_FINENESS: f32 = 8.0;

#[derive(Clone, Copy)]
pub(in crate::replay) enum Precision {
    /// A float keeps its bits, and jumps from one sample to the next.
    Exact,
    /// A float is rounded to so many steps in each unit, and is interpolated between samples.
    Steps(f32),
}

/// The columns that are still to be read.
#[derive(Default)]
pub(in crate::replay) struct Columns<'a>(&'a [i32]);

impl Columns<'_> {
    pub(in crate::replay) fn number(&mut self) -> i32 {
        self.0.split_off_first().copied().unwrap_or(0)
    }

    /// The columns of the record that comes next.
    pub(in crate::replay) fn record(&mut self) -> Option<Self> {
        let length = usize::try_from(self.number()).ok()?;
        self.0.split_off(..length.saturating_sub(1)).map(Self)
    }
}

pub(in crate::replay) trait Field: Sized {
    fn put(&self, precision: Precision, row: &mut Vec<i32>);

    /// `None` if the columns are malformed, or hold a variant that this version does not know.
    fn take(precision: Precision, columns: &mut Columns) -> Option<Self>;

    /// Moves whatever is interpolated `share` of the way toward a later value.
    fn blend(&mut self, _precision: Precision, _later: &Self, _share: f32) {}

    fn to_row(&self) -> Vec<i32> {
        let mut row = Vec::new();
        self.put(Precision::Exact, &mut row);
        row
    }

    fn from_row(row: &[i32]) -> Option<Self> {
        Self::take(Precision::Exact, &mut Columns(row))
    }
}

/// The number for a variant that the schema has missed. Tests stop here; a player's recording goes on.
pub(super) fn unnumbered(variant: &impl Debug) -> i32 {
    debug_assert!(false, "{variant:?} has no number in the playback track");
    -1
}

/// Gives a struct its columns, in the order listed. `field / N` stores a float in steps of 1/N. A field that is
/// not listed is read as its default.
macro_rules! record {
    ($type:ident { $($field:ident $(/ $steps:literal)?),* $(,)? }) => {
        const _: () = {
            use $crate::replay::playback::{Columns, Field, Precision};

            impl Field for $type {
                fn put(&self, _: Precision, row: &mut Vec<i32>) {
                    let start = row.len();
                    row.push(0);
                    $(self.$field.put(record!(@precision $($steps)?), row);)*
                    row[start] = (row.len() - start) as i32;
                }

                fn take(_: Precision, columns: &mut Columns) -> Option<Self> {
                    let columns = &mut columns.record()?;
                    let mut value = Self::default();
                    $(value.$field = Field::take(record!(@precision $($steps)?), columns)?;)*
                    Some(value)
                }

                fn blend(&mut self, _: Precision, later: &Self, share: f32) {
                    $(self.$field.blend(record!(@precision $($steps)?), &later.$field, share);)*
                }
            }
        };
    };
    (@precision) => { Precision::Exact };
    (@precision $steps:literal) => { Precision::Steps($steps) };
}

/// Gives an enum without fields one column. A number that this version does not know reads as the first variant.
macro_rules! choice {
    ($type:ident { 0 $first:ident $(, $number:literal $variant:ident)* $(,)? }) => {
        impl Field for $type {
            fn put(&self, _: Precision, row: &mut Vec<i32>) {
                row.push(match self {
                    Self::$first => 0,
                    $(Self::$variant => $number,)*
                    #[allow(unreachable_patterns, reason = "some enums are closed")]
                    _ => $crate::replay::playback::field::unnumbered(self),
                });
            }

            fn take(_: Precision, columns: &mut Columns) -> Option<Self> {
                Some(match columns.number() {
                    $($number => Self::$variant,)*
                    _ => Self::$first,
                })
            }
        }
    };
}

/// Gives an enum with fields a record: the variant's number, then its fields.
macro_rules! variants {
    ($type:ident { $($number:literal $variant:ident $({ $($field:ident),* })? $(($only:ident))?),* $(,)? }) => {
        impl Field for $type {
            fn put(&self, _: Precision, row: &mut Vec<i32>) {
                let start = row.len();
                match self {
                    $(Self::$variant $({ $($field),* })? $(($only))? => {
                        row.extend([0, $number]);
                        $($($field.put(Precision::Exact, row);)*)?
                        $($only.put(Precision::Exact, row);)?
                    })*
                    _ => row.extend([0, $crate::replay::playback::field::unnumbered(self)]),
                }
                row[start] = (row.len() - start) as i32;
            }

            fn take(_: Precision, columns: &mut Columns) -> Option<Self> {
                let columns = &mut columns.record()?;
                match columns.number() {
                    $($number => {
                        $($(let $field = Field::take(Precision::Exact, columns)?;)*)?
                        $(let $only = Field::take(Precision::Exact, columns)?;)?
                        Some(Self::$variant $({ $($field),* })? $(($only))?)
                    })*
                    _ => None,
                }
            }
        }
    };
}

/// Gives a tuple struct the columns of its one field.
macro_rules! wrappers {
    ($($type:ident),*) => {$(
        impl Field for $type {
            fn put(&self, precision: Precision, row: &mut Vec<i32>) {
                self.0.put(precision, row);
            }

            fn take(precision: Precision, columns: &mut Columns) -> Option<Self> {
                Field::take(precision, columns).map(Self)
            }
        }
    )*};
}

pub(in crate::replay) use record;
pub(super) use {choice, variants, wrappers};

macro_rules! integers {
    ($($type:ty),*) => {$(
        impl Field for $type {
            fn put(&self, _: Precision, row: &mut Vec<i32>) {
                row.push(*self as i32);
            }

            fn take(_: Precision, columns: &mut Columns) -> Option<Self> {
                Some(columns.number() as Self)
            }
        }
    )*};
}

integers!(i8, u8, u16, u32);

impl Field for u64 {
    fn put(&self, _: Precision, row: &mut Vec<i32>) {
        row.extend([*self as i32, (*self >> 32) as i32]);
    }

    fn take(precision: Precision, columns: &mut Columns) -> Option<Self> {
        let [low, high] = <[u32; 2]>::take(precision, columns)?.map(Self::from);
        Some(high << 32 | low)
    }
}

impl Field for bool {
    fn put(&self, _: Precision, row: &mut Vec<i32>) {
        row.push((*self).into());
    }

    fn take(_: Precision, columns: &mut Columns) -> Option<Self> {
        Some(columns.number() != 0)
    }
}

impl Field for f32 {
    fn put(&self, precision: Precision, row: &mut Vec<i32>) {
        row.push(match precision {
            Precision::Exact => self.to_bits().cast_signed(),
            Precision::Steps(steps) => (self * steps).round() as i32,
        });
    }

    fn take(precision: Precision, columns: &mut Columns) -> Option<Self> {
        let value = match precision {
            Precision::Exact => Self::from_bits(columns.number().cast_unsigned()),
            Precision::Steps(steps) => columns.number() as Self / steps,
        };
        (!value.is_nan()).then(|| value.clamp(-MAX_MAGNITUDE, MAX_MAGNITUDE))
    }

    fn blend(&mut self, precision: Precision, later: &Self, share: f32) {
        if let Precision::Steps(_) = precision {
            *self += (later - *self) * share;
        }
    }
}

impl<T: Field, const N: usize> Field for [T; N] {
    fn put(&self, precision: Precision, row: &mut Vec<i32>) {
        self.iter().for_each(|item| item.put(precision, row));
    }

    fn take(precision: Precision, columns: &mut Columns) -> Option<Self> {
        let items = std::array::from_fn(|_| T::take(precision, columns));
        (items.iter().all(Option::is_some)).then(|| items.map(|item| item.expect("all are there")))
    }

    fn blend(&mut self, precision: Precision, later: &Self, share: f32) {
        for (item, later) in self.iter_mut().zip(later) {
            item.blend(precision, later, share);
        }
    }
}

fn put_list<T: Field>(items: &[T], precision: Precision, row: &mut Vec<i32>) {
    row.push(items.len() as i32);
    items.iter().for_each(|item| item.put(precision, row));
}

impl<T: Field> Field for Vec<T> {
    fn put(&self, precision: Precision, row: &mut Vec<i32>) {
        put_list(self, precision, row);
    }

    fn take(precision: Precision, columns: &mut Columns) -> Option<Self> {
        let count = usize::try_from(columns.number()).ok()?;
        if count > columns.0.len().min(MAX_LIST_BYTES / size_of::<T>()) {
            return None;
        }
        (0..count).map(|_| T::take(precision, columns)).collect()
    }

    fn blend(&mut self, precision: Precision, later: &Self, share: f32) {
        for (item, later) in self.iter_mut().zip(later) {
            item.blend(precision, later, share);
        }
    }
}

/// An absent value is followed by a blank one, so that the columns after it stay where they are.
impl<T: Field> Field for Option<T> {
    fn put(&self, precision: Precision, row: &mut Vec<i32>) {
        self.is_some().put(precision, row);
        let blank = || T::take(precision, &mut Columns::default()).expect("zeros make any type");
        match self {
            Some(value) => value.put(precision, row),
            None => blank().put(precision, row),
        }
    }

    fn take(precision: Precision, columns: &mut Columns) -> Option<Self> {
        let is_there = bool::take(precision, columns)?;
        Some(is_there.then_some(T::take(precision, columns)?))
    }

    fn blend(&mut self, precision: Precision, later: &Self, share: f32) {
        if let (Some(value), Some(later)) = (self, later) {
            value.blend(precision, later, share);
        }
    }
}

impl Field for Arc<[u8]> {
    fn put(&self, precision: Precision, row: &mut Vec<i32>) {
        put_list(self, precision, row);
    }

    fn take(precision: Precision, columns: &mut Columns) -> Option<Self> {
        Vec::take(precision, columns).map(Self::from)
    }
}

/// Text is read without its control characters, since it reaches terminals.
impl Field for String {
    fn put(&self, precision: Precision, row: &mut Vec<i32>) {
        put_list(self.as_bytes(), precision, row);
    }

    fn take(precision: Precision, columns: &mut Columns) -> Option<Self> {
        let text = Self::from_utf8(Vec::take(precision, columns)?).ok()?;
        Some(text.replace(char::is_control, ""))
    }
}

/// A player's name.
impl Field for Arc<str> {
    fn put(&self, precision: Precision, row: &mut Vec<i32>) {
        put_list(self.as_bytes(), precision, row);
    }

    fn take(precision: Precision, columns: &mut Columns) -> Option<Self> {
        Some(crumple_sim::clean_name(&String::take(precision, columns)?).into())
    }
}

impl Field for ContentHash {
    fn put(&self, _: Precision, row: &mut Vec<i32>) {
        row.extend(
            self.0
                .as_chunks()
                .0
                .iter()
                .map(|&word| i32::from_le_bytes(word)),
        );
    }

    fn take(precision: Precision, columns: &mut Columns) -> Option<Self> {
        let words = <[u32; 8]>::take(precision, columns)?.map(u32::to_le_bytes);
        words.as_flattened().try_into().ok().map(Self)
    }
}

impl Field for Box3 {
    fn put(&self, precision: Precision, row: &mut Vec<i32>) {
        let Self { min, max } = *self;
        [min, max].put(precision, row);
    }

    fn take(precision: Precision, columns: &mut Columns) -> Option<Self> {
        Field::take(precision, columns).map(|[min, max]: [_; 2]| Self { min, max })
    }
}

fn finer(precision: Precision) -> Precision {
    match precision {
        Precision::Exact => Precision::Exact,
        Precision::Steps(steps) => Precision::Steps(steps * ROTATION_FINENESS),
    }
}

fn dot(a: [f32; 4], b: [f32; 4]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// One that is a unit quaternion already keeps its bits.
fn normalised(rotation: [f32; 4]) -> [f32; 4] {
    match dot(rotation, rotation).sqrt() {
        0.99999..=1.00001 => rotation,
        ..0.001 => [0.0, 0.0, 0.0, 1.0],
        length => rotation.map(|part| part / length),
    }
}

impl Field for Pose {
    fn put(&self, precision: Precision, row: &mut Vec<i32>) {
        let Self { position, rotation } = self;
        position.put(precision, row);
        rotation.put(finer(precision), row);
    }

    fn take(precision: Precision, columns: &mut Columns) -> Option<Self> {
        Some(Self {
            position: Field::take(precision, columns)?,
            rotation: normalised(Field::take(finer(precision), columns)?),
        })
    }

    fn blend(&mut self, precision: Precision, later: &Self, share: f32) {
        // A quaternion and its negative are one rotation; the nearer is the short way round.
        let sign = dot(self.rotation, later.rotation).signum();
        self.position.blend(precision, &later.position, share);
        (self.rotation).blend(precision, &later.rotation.map(|part| part * sign), share);
        self.rotation = normalised(self.rotation);
    }
}
