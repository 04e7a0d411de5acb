//! Writes one replay file, a block at a time.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};
use std::sync::Arc;

use crumple_sim::view::{Event, Frame, Stage};
use crumple_sim::{Content, ContentHash, State};

use super::chunk::{self, Tag};
use super::header::{Header, Label};
use super::input_track::{Cause, Opening, Step};
use super::playback::{self, Sample, Sampler};
use super::signatures::Signatures;
use super::{BLOCK_TICKS, FULL_KEYFRAME_TICKS, HighlightKind, KEYFRAME_TICKS, SAMPLE_TICKS};
use crate::game::{Tick, TickInputs};
use crate::proof::{Evidence, Keys};
use crate::session::codec;

/// A big crash is over in about this many ticks. Each of them is sampled, for slow motion.
const CRASH_TICKS: Tick = 6;
/// Well beyond the minute of the log, which is as far back as a peer can find that it was out of sync.
const KEPT_BOUNDARIES: usize = 256;

/// Where a replay is written.
pub trait Storage: Write {
    /// Drops all after the first `length` bytes, and goes on from there.
    fn cut(&mut self, length: u64) -> io::Result<()>;
}

impl Storage for File {
    fn cut(&mut self, length: u64) -> io::Result<()> {
        self.set_len(length)?;
        self.seek(SeekFrom::Start(length)).map(drop)
    }
}

/// A final tick.
pub(super) struct Moment {
    pub session_tick: Tick,
    pub content: Arc<Content>,
    pub state: Arc<State>,
    pub evidence: Evidence,
}

/// A length at which the file was whole.
#[derive(Clone, Copy)]
struct Boundary {
    session_tick: Tick,
    tick: Tick,
    length: u64,
    vehicles: usize,
}

/// The ticks since the last write.
#[derive(Default)]
struct Block {
    steps: Vec<Step>,
    checksums: Vec<u8>,
    events: Vec<Event>,
    samples: Vec<Sample>,
}

pub(super) struct Writer<S> {
    storage: S,
    /// Chunks that go out with the next write, all at once.
    unwritten: Vec<u8>,
    length: u64,
    boundaries: VecDeque<Boundary>,
    pub first_tick: Tick,
    pub newest: Moment,
    vehicles: Vec<ContentHash>,
    keys: Keys,
    block: Block,
    sampler: Sampler,
    /// The last sample written, and the last keyframe.
    base: Sample,
    keyframe: Sample,
    crash_until: Tick,
    pub signatures: Signatures,
}

impl<S: Storage> Writer<S> {
    pub(super) fn begin(
        storage: S,
        label: Label,
        moment: Moment,
        cause: Cause,
    ) -> io::Result<Self> {
        let (content, tick) = (&moment.content, moment.state.tick());
        let (arena, mode) = (
            Stage::new(content).arena,
            Frame::new(content, &moment.state).mode,
        );
        let mut unwritten = chunk::preamble();
        for (tag, payload) in [
            (
                Tag::HEADER,
                &playback::encode(&Header::new(&arena.name, mode, label))[..],
            ),
            (Tag::ARENA_DEFINITION, content.arena().to_bytes()),
            (Tag::ARENA, &playback::encode(&arena)),
        ] {
            chunk::append(&mut unwritten, tag, [tick; 2], payload);
        }
        let mut writer = Self {
            storage,
            unwritten,
            length: 0,
            boundaries: VecDeque::new(),
            first_tick: tick,
            newest: moment,
            vehicles: Vec::new(),
            keys: Keys::new(),
            block: Block::default(),
            sampler: Sampler::default(),
            base: Sample::default(),
            keyframe: Sample::default(),
            crash_until: 0,
            signatures: Signatures::default(),
        };
        writer.write_snapshot(cause)?;
        Ok(writer)
    }

    /// Takes back the ticks after `keep_through`, and the rest of their block, and goes on from a snapshot.
    pub(super) fn resume(
        &mut self,
        keep_through: Tick,
        moment: Moment,
        cause: Cause,
    ) -> io::Result<()> {
        if keep_through >= self.newest.session_tick {
            self.write_block()?;
        }
        while self.boundaries.len() > 1 && self.boundary().session_tick > keep_through {
            self.boundaries.pop_back();
        }
        let boundary = self.boundary();
        if boundary.length < self.length {
            self.storage.cut(boundary.length)?;
            self.length = boundary.length;
        }
        self.vehicles.truncate(boundary.vehicles);
        self.signatures.cut_back(boundary.tick);
        (self.unwritten, self.block) = Default::default();
        (self.newest, self.crash_until) = (moment, 0);
        self.write_snapshot(cause)
    }

    /// Whether [`Self::resume`] can go back this far.
    pub(super) fn can_keep(&self, session_tick: Tick) -> bool {
        (self.boundaries.front()).is_some_and(|oldest| oldest.session_tick <= session_tick)
    }

    pub(super) fn step(&mut self, moment: Moment, inputs: TickInputs) -> io::Result<()> {
        self.newest = moment;
        self.append_new_vehicles();
        let (state, evidence) = (&self.newest.state, &self.newest.evidence);
        let tick = state.tick();
        let keys = (evidence.keys != self.keys).then(|| evidence.keys.clone());
        self.keys.clone_from(&evidence.keys);
        if let Some(statement) = evidence.statement {
            (self.signatures).offer(self.newest.session_tick, tick, statement, self.keys.clone());
        }
        self.block.steps.push(Step {
            inputs,
            keys,
            is_signed: evidence.statement.is_some(),
        });
        self.block.checksums.extend(playback::checksums(state));
        for event in Event::of(state) {
            if HighlightKind::of(&event) == Some(HighlightKind::Crash) {
                self.crash_until = tick + CRASH_TICKS;
            }
            self.block.events.push(event);
        }
        if tick.is_multiple_of(BLOCK_TICKS) {
            return self.write_block();
        }
        if tick.is_multiple_of(SAMPLE_TICKS) || tick < self.crash_until {
            let sample = self.sample();
            self.block.samples.push(sample);
        }
        Ok(())
    }

    /// `fork` is given if the match had split and this part of it lost: the last tick that both share.
    pub(super) fn finish(mut self, fork: Option<Option<Tick>>) -> io::Result<()> {
        self.write_block()?;
        let tick = self.base.tick;
        if let Some(fork) = fork {
            self.append(Tag::SPLIT, [tick; 2], &playback::encode(&fork));
        }
        self.append(Tag::END, [self.first_tick, tick], &[]);
        self.write()
    }

    /// The storage, emptied.
    pub(super) fn abandon(mut self) -> io::Result<S> {
        self.storage.cut(0)?;
        Ok(self.storage)
    }

    fn boundary(&self) -> Boundary {
        *self
            .boundaries
            .back()
            .expect("a writer begins with a write")
    }

    fn sample(&mut self) -> Sample {
        (self.sampler).sample(&Frame::new(&self.newest.content, &self.newest.state))
    }

    fn append(&mut self, tag: Tag, ticks: [Tick; 2], payload: &[u8]) {
        chunk::append(&mut self.unwritten, tag, ticks, payload);
    }

    fn append_new_vehicles(&mut self) {
        let (content, tick) = (Arc::clone(&self.newest.content), self.newest.state.tick());
        let mut stage = None;
        for vehicle in content.vehicles() {
            if self.vehicles.contains(&vehicle.hash()) {
                continue;
            }
            self.vehicles.push(vehicle.hash());
            self.append(Tag::VEHICLE_DEFINITION, [tick; 2], vehicle.to_bytes());
            let models = &stage.get_or_insert_with(|| Stage::new(&content)).models;
            for model in models.iter().filter(|it| it.id.vehicle == vehicle.hash()) {
                self.append(Tag::MODEL, [tick; 2], &playback::encode(model));
            }
        }
    }

    fn write_snapshot(&mut self, cause: Cause) -> io::Result<()> {
        self.append_new_vehicles();
        let state = Arc::clone(&self.newest.state);
        let ticks = [state.tick(); 2];
        self.keys.clone_from(&self.newest.evidence.keys);
        let opening = Opening {
            cause,
            history: self.newest.evidence.history,
            keys: self.keys.clone(),
        };
        self.append(Tag::OPENING, ticks, &codec::encode(&opening));
        self.append(Tag::SNAPSHOT, ticks, &state.to_bytes());
        self.append(Tag::CHECKSUMS, ticks, &playback::checksums(&state));
        self.base = self.sample();
        self.append_keyframe(true);
        self.write()
    }

    fn append_keyframe(&mut self, is_full: bool) {
        let earlier = std::mem::replace(&mut self.keyframe, self.base.clone());
        let (tag, earlier) = match is_full {
            true => (Tag::FULL_KEYFRAME, Sample::default()),
            false => (Tag::KEYFRAME, earlier),
        };
        let payload = playback::encode_keyframe(&earlier, &self.base);
        self.append(tag, [self.base.tick; 2], &payload);
    }

    /// The samples go last, so that a file never shows a tick that it cannot prove.
    fn write_block(&mut self) -> io::Result<()> {
        let (mut block, tick) = (std::mem::take(&mut self.block), self.newest.state.tick());
        if !block.steps.is_empty() {
            let newest =
                (block.samples.pop_if(|it| it.tick == tick)).unwrap_or_else(|| self.sample());
            block.samples.push(newest.clone());
            let ticks = [self.base.tick + 1, tick];
            self.append(Tag::STEPS, ticks, &codec::encode(&block.steps));
            self.append(Tag::CHECKSUMS, ticks, &block.checksums);
            if !block.events.is_empty() {
                self.append(Tag::EVENTS, ticks, &playback::encode_events(&block.events));
            }
            let samples = playback::encode_samples(&self.base, &block.samples);
            self.append(Tag::SAMPLES, ticks, &samples);
            self.base = newest;
            if tick.is_multiple_of(KEYFRAME_TICKS) {
                self.append_keyframe(tick.is_multiple_of(FULL_KEYFRAME_TICKS));
            }
        }
        let signed = std::mem::take(&mut self.signatures.accepted);
        if !signed.is_empty() {
            self.append(Tag::SIGNATURES, [tick; 2], &codec::encode(&signed));
        }
        self.write()
    }

    fn write(&mut self) -> io::Result<()> {
        let bytes = std::mem::take(&mut self.unwritten);
        self.storage.write_all(&bytes)?;
        self.length += bytes.len() as u64;
        if self.boundaries.len() == KEPT_BOUNDARIES {
            self.boundaries.pop_front();
        }
        self.boundaries.push_back(Boundary {
            session_tick: self.newest.session_tick,
            tick: self.base.tick,
            length: self.length,
            vehicles: self.vehicles.len(),
        });
        self.storage.flush()
    }
}
