//! Codes tables of rows as differences, so that a block costs only what changed in it.
//!
//! A block goes row by row and then column by column, which puts like numbers together for the compressor.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::numbers::{Numbers, put_signed, put_unsigned, zigzag};
use crate::game::Tick;
use crate::replay::BLOCK_TICKS;

const MAX_ROWS: usize = 1 << 15;
const MAX_COLUMNS: usize = 1 << 11;
/// Columns decoded from one chunk. A pile-up of a full match takes a fifth of this.
const MAX_CELLS: usize = 1 << 24;

/// A table's number, and a key within that table.
pub(in crate::replay) type RowId = (u8, u32);

/// Its first column is its length.
pub(super) type Row = Arc<[i32]>;

pub(super) type Rows = BTreeMap<RowId, Row>;

/// A frame in the playback track's terms.
#[derive(Clone, Debug, Default)]
pub(in crate::replay) struct Sample {
    pub tick: Tick,
    pub(super) rows: Arc<Rows>,
}

impl Sample {
    /// The rows that only one of two samples has, or that differ.
    pub(in crate::replay) fn differences<'a>(
        &'a self,
        other: &'a Self,
    ) -> impl Iterator<Item = RowId> {
        let changed = self
            .rows
            .iter()
            .filter(|(id, row)| other.rows.get(id) != Some(row));
        let gone = other
            .rows
            .iter()
            .filter(|(id, _)| !self.rows.contains_key(id));
        changed.chain(gone).map(|(&id, _)| id)
    }
}

/// How a column's next value is guessed. What is stored is the error of the guess.
#[derive(Clone, Copy, PartialEq)]
enum Guess {
    /// As before, and never wrong, so nothing is stored.
    Constant = 0,
    /// As before.
    Held = 1,
    /// Moving on at the same rate.
    Moving = 2,
}

/// One column's latest value, with the change and the ticks that led to it.
#[derive(Clone, Copy)]
struct Trend {
    value: i32,
    change: i32,
    ticks: Tick,
}

impl Trend {
    fn at_rest(value: i32) -> Self {
        Self {
            value,
            change: 0,
            ticks: 1,
        }
    }

    fn guess(self, guess: Guess, ticks: Tick) -> i32 {
        let change = i64::from(self.change) * i64::from(ticks) / i64::from(self.ticks);
        self.value.wrapping_add(if guess == Guess::Moving {
            change as i32
        } else {
            0
        })
    }

    fn advance(&mut self, value: i32, ticks: Tick) {
        *self = Self {
            value,
            change: value.wrapping_sub(self.value),
            ticks,
        };
    }
}

fn column_of(row: Option<&Row>, column: usize) -> i32 {
    row.and_then(|row| row.get(column)).copied().unwrap_or(0)
}

/// A row's new version, or `None` where it goes, and the ticks between that sample and the one before.
type Version<'a> = (Option<&'a Row>, Tick);

fn errors(
    before: Option<&Row>,
    versions: &[Version],
    column: usize,
    guess: Guess,
) -> impl Iterator<Item = i32> {
    let mut trend = Trend::at_rest(column_of(before, column));
    versions.iter().filter_map(move |&(row, ticks)| {
        let Some(row) = row else {
            trend = Trend::at_rest(0);
            return None;
        };
        let value = column_of(Some(row), column);
        let error = value.wrapping_sub(trend.guess(guess, ticks));
        trend.advance(value, ticks);
        Some(error)
    })
}

fn encode_row(out: &mut Vec<u8>, before: Option<&Row>, versions: &[Version]) {
    let lengths = versions
        .iter()
        .filter_map(|(row, _)| row.map(|row| row.len()));
    let width = lengths.max().unwrap_or(0);
    let bits = |column, guess| -> u32 {
        let errors = errors(before, versions, column, guess);
        errors
            .map(|error| u32::BITS - zigzag(error).leading_zeros())
            .sum()
    };
    let best = |column| match bits(column, Guess::Held) {
        0 => Guess::Constant,
        held if held <= bits(column, Guess::Moving) => Guess::Held,
        _ => Guess::Moving,
    };
    let guesses: Vec<Guess> = (0..width).map(best).collect();
    put_unsigned(out, width as u64);
    let pack = |four: &[Guess]| four.iter().rfold(0, |byte, &guess| byte << 2 | guess as u8);
    out.extend(guesses.chunks(4).map(pack));
    for (column, &guess) in guesses.iter().enumerate() {
        if guess != Guess::Constant {
            errors(before, versions, column, guess).for_each(|error| put_signed(out, error));
        }
    }
}

/// `spans` has the ticks between each sample and the one before.
fn encode_rows(out: &mut Vec<u8>, base: &Sample, samples: &[Sample], spans: &[Tick]) {
    let pairs = || std::iter::once(base).chain(samples).zip(samples);
    let ids: BTreeSet<RowId> = pairs().flat_map(|(a, b)| b.differences(a)).collect();
    put_unsigned(out, ids.len() as u64);
    for id in ids {
        let (mut changed, mut gone, mut versions) = (0, 0, Vec::new());
        for (index, (earlier, later)) in pairs().enumerate() {
            let row = later.rows.get(&id);
            if row != earlier.rows.get(&id) {
                changed |= 1 << index;
                gone |= u64::from(row.is_none()) << index;
                versions.push((row, spans[index]));
            }
        }
        for number in [id.0.into(), id.1.into(), changed, gone] {
            put_unsigned(out, number);
        }
        encode_row(out, base.rows.get(&id), &versions);
    }
}

/// The versions of a row, given for each whether it is there and its span.
fn decode_row(
    numbers: &mut Numbers,
    before: Option<&Row>,
    versions: &[(bool, Tick)],
    cells_left: &mut usize,
) -> Option<Vec<Option<Row>>> {
    let width = numbers.count(MAX_COLUMNS)?;
    *cells_left = cells_left.checked_sub(width * versions.len())?;
    let guesses = numbers.bytes(width.div_ceil(4))?;
    let mut rows = vec![vec![0; width]; versions.len()];
    for column in 0..width {
        let number = guesses[column / 4] >> (2 * (column % 4)) & 3;
        let guess = *[Guess::Constant, Guess::Held, Guess::Moving].get(usize::from(number))?;
        let mut trend = Trend::at_rest(column_of(before, column));
        for (row, &(is_there, ticks)) in rows.iter_mut().zip(versions) {
            if !is_there {
                trend = Trend::at_rest(0);
                continue;
            }
            let error = if guess == Guess::Constant {
                0
            } else {
                numbers.signed()?
            };
            row[column] = trend.guess(guess, ticks).wrapping_add(error);
            trend.advance(row[column], ticks);
        }
    }
    let cut = |(row, &(is_there, _)): (&Vec<i32>, &(bool, Tick))| match is_there {
        true => Some(Some(
            row.get(..usize::try_from(*row.first()?).ok()?)?.into(),
        )),
        false => Some(None),
    };
    rows.iter().zip(versions).map(cut).collect()
}

fn decode_rows(mut numbers: Numbers, base: &Sample, spans: &[Tick]) -> Option<Vec<Arc<Rows>>> {
    let mut changes = vec![Vec::new(); spans.len()];
    let mut cells_left = MAX_CELLS;
    for _ in 0..numbers.count(MAX_ROWS)? {
        let id: RowId = (
            numbers.unsigned()?.try_into().ok()?,
            numbers.unsigned()?.try_into().ok()?,
        );
        let (changed, gone) = (numbers.unsigned()?, numbers.unsigned()?);
        let indices = (0..spans.len()).filter(|index| changed >> index & 1 == 1);
        let versions: Vec<_> = indices
            .clone()
            .map(|at| (gone >> at & 1 == 0, spans[at]))
            .collect();
        let rows = decode_row(&mut numbers, base.rows.get(&id), &versions, &mut cells_left)?;
        indices
            .zip(rows)
            .for_each(|(index, row)| changes[index].push((id, row)));
    }
    let mut rows = Arc::clone(&base.rows);
    let apply = |changes: Vec<(RowId, Option<Row>)>| {
        for (id, row) in changes {
            match row {
                Some(row) => Arc::make_mut(&mut rows).insert(id, row),
                None => Arc::make_mut(&mut rows).remove(&id),
            };
        }
        (rows.len() <= MAX_ROWS).then(|| Arc::clone(&rows))
    };
    changes.into_iter().map(apply).collect()
}

/// The samples of one block, which follow `base`.
pub(in crate::replay) fn encode_samples(base: &Sample, samples: &[Sample]) -> Vec<u8> {
    let pairs = std::iter::once(base).chain(samples).zip(samples);
    let spans: Vec<Tick> = pairs
        .map(|(earlier, later)| later.tick - earlier.tick)
        .collect();
    let mut out = vec![spans.len() as u8];
    out.extend(spans.iter().map(|&span| span as u8));
    encode_rows(&mut out, base, samples, &spans);
    out
}

pub(in crate::replay) fn decode_samples(
    bytes: &[u8],
    base: &Sample,
    last_tick: Tick,
) -> Option<Vec<Sample>> {
    let mut numbers = Numbers(bytes);
    let count = numbers.count(BLOCK_TICKS as usize)?;
    let spans: Vec<Tick> = numbers
        .bytes(count)?
        .iter()
        .map(|&span| span.into())
        .collect();
    if count == 0 || spans.contains(&0) || base.tick + spans.iter().sum::<Tick>() != last_tick {
        return None;
    }
    let mut tick = base.tick;
    let sample = |(rows, span): (Arc<Rows>, &Tick)| {
        tick += span;
        Sample { tick, rows }
    };
    Some(
        decode_rows(numbers, base, &spans)?
            .into_iter()
            .zip(&spans)
            .map(sample)
            .collect(),
    )
}

/// A sample as its differences from an earlier keyframe, or from an empty sample.
pub(in crate::replay) fn encode_keyframe(earlier: &Sample, sample: &Sample) -> Vec<u8> {
    let mut out = Vec::new();
    encode_rows(&mut out, earlier, std::slice::from_ref(sample), &[1]);
    out
}

pub(in crate::replay) fn decode_keyframe(
    bytes: &[u8],
    earlier: &Sample,
    tick: Tick,
) -> Option<Sample> {
    let rows = decode_rows(Numbers(bytes), earlier, &[1])?.pop()?;
    Some(Sample { tick, rows })
}

#[cfg(test)]
mod tests {
    use proptest::collection::{btree_map, vec};
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    fn table() -> impl Strategy<Value = Rows> {
        let columns = vec(prop_oneof![-3..3, any::<i32>()], 0..6);
        let row = columns.prop_map(|rest| [&[rest.len() as i32 + 1], &rest[..]].concat().into());
        btree_map((0..2_u8, 0..3_u32), row, 0..5)
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..Config::default() })]

        #[test]
        fn rows_that_come_and_go_and_change_in_length_come_back_exactly(tables in vec((1..4_u32, table()), 2..20)) {
            let mut tick = 0;
            let samples: Vec<_> = tables.into_iter().map(|(span, rows)| {
                tick += span;
                Sample { tick, rows: Arc::new(rows) }
            }).collect();
            let decoded = decode_samples(&encode_samples(&samples[0], &samples[1..]), &samples[0], tick).unwrap();
            let plain = |samples: &[Sample]| Vec::from_iter(samples.iter().map(|it| (it.tick, it.rows.clone())));
            prop_assert_eq!(plain(&decoded), plain(&samples[1..]));
        }
    }
}
