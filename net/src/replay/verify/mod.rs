//! Runs a replay's match again from its input track, and holds everything else in the file against that.

mod run;
mod verdict;

use std::collections::BTreeMap;
use std::io::{Read, Seek};
use std::ops::ControlFlow;

use crumple_sim::view::Stage;
use crumple_sim::{Arena, Content, State, Vehicle};

use super::chunk::{Chunk, Container, PREAMBLE_BYTES, Tag};
use super::playback::{self, Sample};
use super::{Replay, ReplayError};
use crate::game::{BlobHash, Tick};
use crate::session::codec;
use run::{Block, Run};
pub use verdict::{Fault, Player, Stretch, Verdict};

/// Why verifying stops before the file ends.
enum Halt {
    Asked,
    Fault(Fault),
    Error(ReplayError),
}

impl From<ReplayError> for Halt {
    fn from(error: ReplayError) -> Self {
        Self::Error(error)
    }
}

fn fault(tick: Tick, section: impl Into<String>) -> Halt {
    Halt::Fault(Fault {
        tick,
        section: section.into(),
    })
}

/// Is told each tick once its state has passed, and may stop the run.
type Witness<'a> = &'a mut dyn FnMut(&Content, &State) -> ControlFlow<()>;

/// Simulates a replay's match, until the first thing in the file that the inputs do not produce.
///
/// `witness` is told each tick, and may stop the run there.
///
/// # Errors
/// If another version recorded it, or its input track is malformed.
pub fn verify<R: Read + Seek>(
    replay: &mut Replay<R>,
    mut witness: impl FnMut(&Content, &State) -> ControlFlow<()>,
) -> Result<Verdict, ReplayError> {
    if !replay.header().is_verifiable() {
        return Err(ReplayError::OtherVersion(Box::new(replay.header().clone())));
    }
    let mut verifier = Verifier {
        container: &mut replay.container,
        content: None,
        scenery: Vec::new(),
        is_scenery_checked: false,
        held: BTreeMap::new(),
        keyframe: Sample::default(),
        run: None,
    };
    let fault = match verifier.read_all(&mut witness) {
        Ok(()) | Err(Halt::Asked) => None,
        Err(Halt::Fault(fault)) => Some(fault),
        Err(Halt::Error(error)) => return Err(error),
    };
    let verdict = verifier.run.map(Run::into_verdict).unwrap_or_default();
    Ok(Verdict { fault, ..verdict })
}

struct Verifier<'a, R> {
    container: &'a mut Container<R>,
    content: Option<Content>,
    /// The arena and models of the playback track, in order.
    scenery: Vec<BlobHash>,
    is_scenery_checked: bool,
    /// The chunks that go with the next samples or snapshot.
    held: BTreeMap<Tag, Chunk>,
    keyframe: Sample,
    run: Option<Run>,
}

impl<R: Read + Seek> Verifier<'_, R> {
    fn read_all(&mut self, witness: Witness) -> Result<(), Halt> {
        let (mut offset, mut tick) = (PREAMBLE_BYTES, 0);
        while let Some(chunk) = self.container.chunk_at(offset, tick)? {
            (offset, tick) = (chunk.end(), chunk.last);
            let reached = self.run.as_ref().map(Run::tick);
            match chunk.tag {
                Tag::ARENA_DEFINITION | Tag::VEHICLE_DEFINITION => self.define(&chunk)?,
                Tag::ARENA | Tag::MODEL => {
                    self.scenery
                        .push(BlobHash::of(&self.container.payload(&chunk)?));
                    self.is_scenery_checked = false;
                }
                Tag::OPENING | Tag::SNAPSHOT | Tag::STEPS | Tag::CHECKSUMS | Tag::EVENTS => {
                    let earlier = self.held.insert(chunk.tag, chunk);
                    if earlier.is_some() {
                        return Err(chunk.damaged("a chunk is there twice").into());
                    }
                }
                Tag::FULL_KEYFRAME if reached < Some(chunk.first) => {
                    self.open_stretch(&chunk, witness)?
                }
                Tag::FULL_KEYFRAME | Tag::KEYFRAME => self.check_keyframe(&chunk)?,
                Tag::SAMPLES => self.run_block(&chunk, witness)?,
                Tag::SIGNATURES => {
                    let signed = self.container.decoded(&chunk, codec::decode)?;
                    started(&mut self.run, &chunk)?.credit(signed);
                }
                _ => {}
            }
        }
        // No block follows to check these, and a file may be cut between a vehicle and its models.
        match &self.content {
            Some(content)
                if !self.is_scenery_checked && !scenery_of(content).starts_with(&self.scenery) =>
            {
                Err(fault(tick, "playback: stage"))
            }
            _ => Ok(()),
        }
    }

    fn define(&mut self, chunk: &Chunk) -> Result<(), ReplayError> {
        let bytes = self.container.payload(chunk)?;
        let defined = match (chunk.tag, &mut self.content) {
            (Tag::ARENA_DEFINITION, content @ None) => {
                Arena::from_bytes(&bytes).map(|arena| *content = Some(Content::new(arena)))
            }
            (Tag::VEHICLE_DEFINITION, Some(content)) => {
                Vehicle::from_bytes(&bytes).and_then(|it| content.add_vehicle(it).map(drop))
            }
            _ => return Err(chunk.damaged("a definition is out of order")),
        };
        self.is_scenery_checked = false;
        defined.map_err(|error| chunk.damaged(error.to_string()))
    }

    /// The content, once the playback track's stage is found to be the one that it gives.
    fn content(&mut self, tick: Tick) -> Result<Content, Halt> {
        let content = self
            .content
            .clone()
            .ok_or_else(|| fault(tick, "missing inputs"))?;
        if !std::mem::replace(&mut self.is_scenery_checked, true)
            && scenery_of(&content) != self.scenery
        {
            return Err(fault(tick, "playback: stage"));
        }
        Ok(content)
    }

    /// Takes the held chunk with this tag, which must be about the same ticks as `with`.
    fn take(&mut self, tag: Tag, with: &Chunk) -> Result<Chunk, Halt> {
        let fits = |chunk: &Chunk| (chunk.first, chunk.last) == (with.first, with.last);
        (self.held.remove(&tag).filter(fits)).ok_or_else(|| fault(with.first, "missing inputs"))
    }

    /// A chunk that was not taken would be played without having been checked.
    fn refuse_leftovers(&self) -> Result<(), ReplayError> {
        let leftover = self.held.values().next();
        leftover.map_or(
            Ok(()),
            |chunk| Err(chunk.damaged("a chunk is out of order")),
        )
    }

    fn open_stretch(&mut self, chunk: &Chunk, witness: Witness) -> Result<(), Halt> {
        let content = self.content(chunk.first)?;
        let opening = self.take(Tag::OPENING, chunk)?;
        let opening = self.container.decoded(&opening, codec::decode)?;
        let snapshot = self.take(Tag::SNAPSHOT, chunk)?;
        let state = self.container.decoded(&snapshot, |bytes| {
            State::from_bytes(&content, bytes)
                .ok()
                .filter(|state| state.tick() == chunk.first)
        })?;
        let checksums = self.take(Tag::CHECKSUMS, chunk)?;
        let checksums = self.container.payload(&checksums)?;
        self.refuse_leftovers()?;
        let earlier = self.run.take();
        let run = self.run.insert(Run::new(content, state, opening, earlier));
        run.check_state(&checksums)?;
        self.check_keyframe(chunk)?;
        started(&mut self.run, chunk)?.tell(witness)
    }

    fn check_keyframe(&mut self, chunk: &Chunk) -> Result<(), Halt> {
        if chunk.tag == Tag::FULL_KEYFRAME {
            self.keyframe = Sample::default();
        }
        let decode = |bytes: &[u8]| playback::decode_keyframe(bytes, &self.keyframe, chunk.first);
        self.keyframe = self.container.decoded(chunk, decode)?;
        // A seek begins after a keyframe, and would miss them.
        self.refuse_leftovers()?;
        started(&mut self.run, chunk)?.check_sample(&self.keyframe)
    }

    fn run_block(&mut self, chunk: &Chunk, witness: Witness) -> Result<(), Halt> {
        let content = self.content(chunk.first)?;
        let (steps, checksums) = (
            self.take(Tag::STEPS, chunk)?,
            self.take(Tag::CHECKSUMS, chunk)?,
        );
        let events = match self.held.contains_key(&Tag::EVENTS) {
            true => {
                let events = self.take(Tag::EVENTS, chunk)?;
                self.container.payload(&events)?
            }
            false => Vec::new(),
        };
        self.refuse_leftovers()?;
        let run = started(&mut self.run, chunk)?;
        let decode = |bytes: &[u8]| playback::decode_samples(bytes, &run.sample, chunk.last);
        let block = Block {
            samples: self.container.decoded(chunk, decode)?,
            steps: self.container.decoded(&steps, codec::decode)?,
            checksums: self.container.payload(&checksums)?,
            events,
        };
        if block.steps.len() != (chunk.first..=chunk.last).count() {
            return Err(fault(chunk.first, "missing inputs"));
        }
        run.play(content, block, witness)
    }
}

/// The arena and models that a recorder writes for this content, in order.
fn scenery_of(content: &Content) -> Vec<BlobHash> {
    let Stage { arena, models, .. } = Stage::new(content);
    let payloads =
        std::iter::once(playback::encode(&arena)).chain(models.iter().map(playback::encode));
    payloads.map(|payload| BlobHash::of(&payload)).collect()
}

fn started<'a>(run: &'a mut Option<Run>, chunk: &Chunk) -> Result<&'a mut Run, ReplayError> {
    run.as_mut()
        .ok_or_else(|| chunk.damaged("a chunk is out of order"))
}
