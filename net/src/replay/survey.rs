//! One pass over a whole file, which checks every byte and the order of the chunks.

use std::io::{Read, Seek};

use crumple_sim::view::{ArenaView, Event, EventKind, ModelView, Stage};

use super::chunk::{Chunk, Container, PREAMBLE_BYTES, Tag};
use super::sparse::{Sparse, Timed};
use super::{BLOCK_TICKS, ReplayError, playback};
use crate::game::{TICKS_PER_SECOND, Tick};

/// A change of speed that folds a nose.
const CRASH_MPS: f32 = 8.0;
/// Two for each vehicle, since a trailer brings its tow car.
const MAX_MODELS: usize = 2 * crumple_sim::MAX_VEHICLES;
/// Of all models together, unpacked.
const MAX_MODEL_BYTES: u64 = 256 << 20;

/// How a replay ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// Its recorder closed it.
    Closed,
    /// The match had split, and this is the part that lost.
    LostSplit {
        /// The last tick that both parts share, or `None` if they were different matches.
        fork_tick: Option<Tick>,
    },
    /// Its recorder was killed, or is still at work, or the file has lost its end.
    CutShort {
        /// How much of it is whole.
        whole_bytes: u64,
    },
}

/// Something to mark on a timeline.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Highlight {
    /// What sort of thing it is.
    pub kind: HighlightKind,
    /// When, where and to whom.
    pub event: Event,
}

/// What a [`Highlight`] is, from the least to the most notable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum HighlightKind {
    /// A big hit.
    Crash,
    /// Something blew up.
    Explosion,
    /// A car was wrecked.
    Wreck,
}

impl HighlightKind {
    pub(super) fn of(event: &Event) -> Option<Self> {
        match event.kind {
            EventKind::Impact { .. } if event.strength >= CRASH_MPS => Some(Self::Crash),
            EventKind::Explosion { .. } => Some(Self::Explosion),
            EventKind::Wrecked { .. } => Some(Self::Wreck),
            _ => None,
        }
    }
}

impl Timed for Highlight {
    fn tick(&self) -> Tick {
        self.event.tick
    }

    fn outranks(&self, earlier: &Self) -> bool {
        (self.kind, self.event.strength) > (earlier.kind, earlier.event.strength)
    }
}

impl Timed for Chunk {
    fn tick(&self) -> Tick {
        self.first
    }
}

pub(super) struct Survey {
    pub stage: Stage,
    pub last_tick: Tick,
    pub ending: Ending,
    /// Never empty. The first is the replay's first tick.
    pub full_keyframes: Vec<Chunk>,
    pub highlights: Vec<Highlight>,
}

struct Surveyor {
    arena: Option<ArenaView>,
    models: Vec<ModelView>,
    model_bytes: u64,
    /// The newest tick that has a frame.
    tick: Option<Tick>,
    fork: Option<Option<Tick>>,
    is_closed: bool,
    full_keyframes: Sparse<Chunk>,
    highlights: Sparse<Highlight>,
}

impl Survey {
    pub(super) fn of<R: Read + Seek>(container: &mut Container<R>) -> Result<Self, ReplayError> {
        let mut surveyor = Surveyor {
            arena: None,
            models: Vec::new(),
            model_bytes: 0,
            tick: None,
            fork: None,
            is_closed: false,
            full_keyframes: Sparse::new(1),
            highlights: Sparse::new(TICKS_PER_SECOND / 2),
        };
        let mut offset = PREAMBLE_BYTES;
        while let Some(chunk) = container.chunk_at(offset, surveyor.tick.unwrap_or(0))? {
            surveyor.take_in(container, chunk)?;
            offset = chunk.end();
        }
        let (arena, last_tick) = surveyor
            .arena
            .zip(surveyor.tick)
            .ok_or(ReplayError::Empty)?;
        let mut highlights = surveyor.highlights.items;
        highlights.retain(|highlight| highlight.event.tick <= last_tick);
        let mut stage = Stage::default();
        (stage.arena, stage.models) = (arena, surveyor.models);
        Ok(Self {
            stage,
            last_tick,
            ending: match surveyor.fork {
                Some(fork_tick) => Ending::LostSplit { fork_tick },
                None if surveyor.is_closed => Ending::Closed,
                None => Ending::CutShort {
                    whole_bytes: offset,
                },
            },
            full_keyframes: surveyor.full_keyframes.items,
            highlights,
        })
    }
}

impl Surveyor {
    fn take_in<R: Read + Seek>(
        &mut self,
        container: &mut Container<R>,
        chunk: Chunk,
    ) -> Result<(), ReplayError> {
        container.packed(&chunk)?;
        if !self.is_in_order(&chunk) {
            return Err(chunk.damaged("a chunk is out of order"));
        }
        match chunk.tag {
            Tag::ARENA => self.arena = Some(container.decoded(&chunk, playback::decode_arena)?),
            Tag::MODEL => {
                self.model_bytes += u64::from(chunk.unpacked_bytes);
                if self.models.len() == MAX_MODELS || self.model_bytes > MAX_MODEL_BYTES {
                    return Err(chunk.damaged("it has more models than a match can"));
                }
                let model = container.decoded(&chunk, playback::decode_model)?;
                self.models.push(model);
            }
            Tag::FULL_KEYFRAME => {
                self.full_keyframes.push(chunk);
                self.tick = Some(chunk.last);
            }
            Tag::SAMPLES => self.tick = Some(chunk.last),
            Tag::EVENTS => {
                let decode =
                    |bytes: &[u8]| playback::decode_events(bytes, chunk.first..=chunk.last);
                for event in container.decoded(&chunk, decode)? {
                    if let Some(kind) = HighlightKind::of(&event) {
                        self.highlights.push(Highlight { kind, event });
                    }
                }
            }
            Tag::SPLIT => self.fork = Some(container.decoded(&chunk, playback::decode)?),
            Tag::END => self.is_closed = true,
            _ => {}
        }
        Ok(())
    }

    fn is_in_order(&self, chunk: &Chunk) -> bool {
        let is_one_tick = chunk.first == chunk.last;
        !self.is_closed
            && match chunk.tag {
                Tag::HEADER => chunk.offset == PREAMBLE_BYTES,
                Tag::ARENA => self.arena.is_none(),
                Tag::FULL_KEYFRAME => is_one_tick && self.tick <= Some(chunk.first),
                Tag::KEYFRAME => is_one_tick && self.tick == Some(chunk.first),
                Tag::SAMPLES | Tag::EVENTS => {
                    self.tick.is_some_and(|tick| tick + 1 == chunk.first)
                        && chunk.last - chunk.first < BLOCK_TICKS
                }
                _ => true,
            }
    }
}
