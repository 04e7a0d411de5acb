//! Plays a replay's playback track, in any order, with no simulation.

use std::collections::VecDeque;
use std::io::{Read, Seek};
use std::sync::Arc;

use crumple_sim::view::{Event, Frame, Stage};

use super::chunk::{Chunk, Container, PREAMBLE_BYTES, Tag};
use super::playback::{self, Sample};
use super::survey::{Ending, Highlight, Survey};
use super::{BLOCK_TICKS, Header, KEYFRAME_TICKS, ReplayError};
use crate::game::Tick;

/// All that one seek decodes, so that playing backward seeks only once for each keyframe.
const KEPT_BLOCKS: usize = (KEYFRAME_TICKS / BLOCK_TICKS) as usize + 2;

/// Some ticks in a row, decoded.
struct Block {
    first: Tick,
    /// Never empty. It begins with the last sample of the block before, unless a stretch begins here.
    samples: Vec<Sample>,
    events: Vec<Event>,
    checksums: Vec<u64>,
}

impl Block {
    fn last(&self) -> &Sample {
        self.samples.last().expect("a block has a sample")
    }
}

/// An open replay. Its memory does not grow with the file's length.
///
/// Where the recording peer was away, the ticks have a gap. A tick in one counts as the last before it, and a
/// tick outside the replay as the nearest end.
pub struct Replay<R> {
    pub(super) container: Container<R>,
    header: Header,
    stage: Arc<Stage>,
    last_tick: Tick,
    ending: Ending,
    full_keyframes: Vec<Chunk>,
    highlights: Vec<Highlight>,
    /// In order, with no block missing.
    blocks: VecDeque<Block>,
    /// Where the chunks after those blocks begin.
    offset: u64,
    decoded_ticks: u64,
}

impl<R: Read + Seek> Replay<R> {
    /// Reads the whole file once, to check every byte of it.
    ///
    /// # Errors
    /// If it is no replay, of a newer format, or damaged. One that was only cut short opens.
    pub fn open(source: R) -> Result<Self, ReplayError> {
        let mut container = Container::open(source)?;
        let header = Header::read(&mut container)?;
        let survey = Survey::of(&mut container)?;
        Ok(Self {
            container,
            header,
            stage: Arc::new(survey.stage),
            last_tick: survey.last_tick,
            ending: survey.ending,
            full_keyframes: survey.full_keyframes,
            highlights: survey.highlights,
            blocks: VecDeque::new(),
            offset: PREAMBLE_BYTES,
            decoded_ticks: 0,
        })
    }

    /// What it says about itself.
    pub fn header(&self) -> &Header {
        &self.header
    }

    /// Its arena, and every model that it ever shows.
    pub fn stage(&self) -> &Arc<Stage> {
        &self.stage
    }

    /// Above 0 if its recorder joined late.
    pub fn first_tick(&self) -> Tick {
        self.full_keyframes[0].first
    }

    /// The last tick that has a frame.
    pub fn last_tick(&self) -> Tick {
        self.last_tick
    }

    /// How it ends.
    pub fn ending(&self) -> Ending {
        self.ending
    }

    /// Its wrecks, explosions and big hits, in order. A long replay keeps only the most notable.
    pub fn highlights(&self) -> &[Highlight] {
        &self.highlights
    }

    /// How many ticks' worth of samples have been decoded so far, with each keyframe as one sample.
    #[doc(hidden)]
    pub fn decoded_ticks(&self) -> u64 {
        self.decoded_ticks
    }

    /// The frame at a tick, which is the same however it was reached. Between samples it is interpolated.
    pub fn frame(&mut self, tick: Tick) -> Result<Frame, ReplayError> {
        let (tick, index) = self.reach(tick)?;
        let samples = &self.blocks[index].samples;
        let next = samples.partition_point(|sample| sample.tick <= tick);
        Ok(playback::frame(
            &self.stage,
            &samples[next - 1],
            samples.get(next),
            tick,
        ))
    }

    /// The events of the step that led to a tick.
    pub fn events(&mut self, tick: Tick) -> Result<Vec<Event>, ReplayError> {
        let (_, index) = self.reach(tick)?;
        let events = self.blocks[index].events.iter();
        Ok(events.filter(|event| event.tick == tick).copied().collect())
    }

    /// The checksum that the state had at a tick, as its recorder claims.
    pub fn checksum(&mut self, tick: Tick) -> Result<Option<u64>, ReplayError> {
        let (tick, index) = self.reach(tick)?;
        let block = &self.blocks[index];
        Ok(block.checksums.get((tick - block.first) as usize).copied())
    }

    /// The tick that this one counts as: itself, unless it is in a gap or outside the replay.
    pub fn tick_at(&mut self, tick: Tick) -> Result<Tick, ReplayError> {
        Ok(self.reach(tick)?.0)
    }

    /// The first tick after this one that has a frame: the very next, unless a gap follows.
    pub fn tick_after(&mut self, tick: Tick) -> Result<Option<Tick>, ReplayError> {
        if tick >= self.last_tick {
            return Ok(None);
        }
        let (reached, index) = self.reach(tick + 1)?;
        let after_gap = || self.blocks.get(index + 1).map(|block| block.first);
        Ok((reached > tick).then_some(reached).or_else(after_gap))
    }

    /// Decodes what it takes to have a tick. Returns the tick that it counts as, and the index of its block.
    fn reach(&mut self, tick: Tick) -> Result<(Tick, usize), ReplayError> {
        let tick = tick.clamp(self.first_tick(), self.last_tick);
        let ends = self.blocks.front().zip(self.blocks.back());
        if ends.is_none_or(|(oldest, newest)| {
            tick < oldest.first || tick > newest.last().tick + KEYFRAME_TICKS
        }) {
            self.seek(tick)?;
        }
        while self.blocks.back().is_none_or(|it| it.last().tick < tick) {
            let block = self.next_block(self.blocks.back().map(|it| it.last().clone()))?;
            if self.blocks.len() == KEPT_BLOCKS {
                self.blocks.pop_front();
            }
            self.blocks.push_back(block);
        }
        let index = self.blocks.partition_point(|block| block.first <= tick) - 1;
        Ok((tick.min(self.blocks[index].last().tick), index))
    }

    /// Goes to the last keyframe before a tick.
    fn seek(&mut self, tick: Tick) -> Result<(), ReplayError> {
        self.blocks.clear();
        self.offset = PREAMBLE_BYTES;
        let Some(&known) = self.full_keyframes.iter().rfind(|chunk| chunk.first < tick) else {
            return Ok(());
        };
        let (mut chain, mut offset) = (vec![known], known.end());
        while let Some(chunk) = self.container.chunk_at(offset, tick)? {
            match chunk.tag {
                Tag::FULL_KEYFRAME | Tag::SAMPLES if chunk.last >= tick => break,
                Tag::FULL_KEYFRAME => chain = vec![chunk],
                Tag::KEYFRAME => chain.push(chunk),
                _ => {}
            }
            offset = chunk.end();
        }
        let mut sample = Sample::default();
        for chunk in &chain {
            sample = self.keyframe(chunk, &sample)?;
            self.offset = chunk.end();
        }
        let keyframe_tick = sample.tick;
        let block = self.next_block(Some(sample))?;
        if block.first > tick {
            // A gap follows the keyframe, so the tick counts as the keyframe's, which is in the block before.
            return self.seek(keyframe_tick);
        }
        self.blocks.push_back(block);
        Ok(())
    }

    fn keyframe(&mut self, chunk: &Chunk, earlier: &Sample) -> Result<Sample, ReplayError> {
        self.decoded_ticks += u64::from(super::SAMPLE_TICKS);
        let decode = |bytes: &[u8]| playback::decode_keyframe(bytes, earlier, chunk.first);
        self.container.decoded(chunk, decode)
    }

    /// The block after the one that ends with `base`.
    fn next_block(&mut self, base: Option<Sample>) -> Result<Block, ReplayError> {
        let reached = base.as_ref().map(|base| base.tick);
        let (mut offset, mut events, mut checksums) = (self.offset, Vec::new(), Vec::new());
        while let Some(chunk) = self.container.chunk_at(offset, reached.unwrap_or(0))? {
            offset = chunk.end();
            let ticks = chunk.first..=chunk.last;
            let samples = match (chunk.tag, &base) {
                (Tag::EVENTS, _) => {
                    let decode = |bytes: &[u8]| playback::decode_events(bytes, ticks);
                    events = self.container.decoded(&chunk, decode)?;
                    continue;
                }
                (Tag::CHECKSUMS, _) => {
                    let decode = |bytes: &[u8]| playback::decode_checksums(bytes, ticks);
                    checksums = self.container.decoded(&chunk, decode)?;
                    continue;
                }
                (Tag::FULL_KEYFRAME, _) if reached < Some(chunk.first) => {
                    vec![self.keyframe(&chunk, &Sample::default())?]
                }
                (Tag::SAMPLES, Some(base)) if base.tick + 1 == chunk.first => {
                    self.decoded_ticks += u64::from(chunk.last - base.tick);
                    let decode = |bytes: &[u8]| playback::decode_samples(bytes, base, chunk.last);
                    [vec![base.clone()], self.container.decoded(&chunk, decode)?].concat()
                }
                _ => continue,
            };
            self.offset = offset;
            return Ok(Block {
                first: chunk.first,
                samples,
                events,
                checksums,
            });
        }
        Err(std::io::Error::other("the file changed while it was open").into())
    }
}
