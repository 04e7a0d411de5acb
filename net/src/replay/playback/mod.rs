//! The playback track's own terms. A frame becomes rows of whole numbers, and only changes to those are stored.
//!
//! - `field` turns a value into columns, and `schema` says which columns each type of the view has;
//! - `frame` turns a frame into a table of rows, and back;
//! - `samples` codes a run of such tables as differences.

mod field;
mod frame;
mod numbers;
mod samples;
mod schema;
mod stage;

use std::ops::RangeInclusive;

use crumple_sim::State;
use crumple_sim::view::Event;

pub(super) use field::{Columns, Field, Precision, record};
pub(super) use frame::{Sampler, frame, table_name};
use numbers::{Numbers, put_signed};
pub(super) use samples::{
    Sample, decode_keyframe, decode_samples, encode_keyframe, encode_samples,
};
pub(super) use stage::{decode_arena, decode_model};

use crate::game::Tick;

/// In one block. A busy second of a full match has a few hundred.
const MAX_EVENTS: usize = 1 << 16;

/// A value's columns as a chunk's payload.
pub(super) fn encode(value: &impl Field) -> Vec<u8> {
    let mut bytes = Vec::new();
    for column in value.to_row() {
        put_signed(&mut bytes, column);
    }
    bytes
}

fn columns(bytes: &[u8]) -> Option<Vec<i32>> {
    let (mut numbers, mut columns) = (Numbers(bytes), Vec::new());
    while !numbers.0.is_empty() {
        columns.push(numbers.signed()?);
    }
    Some(columns)
}

pub(super) fn decode<T: Field>(bytes: &[u8]) -> Option<T> {
    T::from_row(&columns(bytes)?)
}

pub(super) fn encode_events(events: &[Event]) -> Vec<u8> {
    events.iter().flat_map(encode).collect()
}

/// Events of kinds that this version does not know are left out.
pub(super) fn decode_events(bytes: &[u8], ticks: RangeInclusive<Tick>) -> Option<Vec<Event>> {
    let columns = columns(bytes)?;
    let (mut rest, mut events) = (&columns[..], Vec::<Event>::new());
    while let Some(&length) = rest.first() {
        let row;
        (row, rest) = rest.split_at_checked(usize::try_from(length).ok()?.max(1))?;
        events.extend(Event::from_row(row));
        if events.len() > MAX_EVENTS {
            return None;
        }
    }
    let is_sound = events.is_sorted_by_key(|event| event.tick)
        && events.iter().all(|event| ticks.contains(&event.tick));
    is_sound.then_some(events)
}

/// A state's checksum, and a byte of each section's, which is enough to say where two states differ.
pub(super) fn checksums(state: &State) -> Vec<u8> {
    let sections = state
        .section_checksums()
        .map(|(_, checksum)| checksum as u8);
    state
        .checksum()
        .to_le_bytes()
        .into_iter()
        .chain(sections)
        .collect()
}

pub(super) fn decode_checksums(bytes: &[u8], ticks: RangeInclusive<Tick>) -> Option<Vec<u64>> {
    let stride = bytes.len() / (ticks.end() - ticks.start() + 1) as usize;
    let checksum = |entry: &[u8]| entry.first_chunk().copied().map(u64::from_le_bytes);
    bytes.chunks_exact(stride.max(1)).map(checksum).collect()
}
