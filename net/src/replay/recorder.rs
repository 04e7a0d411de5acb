//! Turns what a session puts out into replay files.

use std::io;
use std::sync::Arc;

use crumple_sim::{Content, State};

use super::header::Label;
use super::input_track::Cause;
use super::writer::{Moment, Storage, Writer};
use crate::game::{Game, TICKS_PER_SECOND, Tick, TickInputs};
use crate::output::{Notice, Output};
use crate::proof::{Endorsement, Evidence};

/// A peer that finds its room's real match this soon after creating its own has nothing worth keeping.
const FALSE_START_TICKS: Tick = 10 * TICKS_PER_SECOND;

/// Something that a replay needs to know. It is cheap to make, and can be sent to another thread.
pub struct Entry(Kind);

enum Kind {
    Tick(Moment, Option<TickInputs>),
    Signed(Endorsement),
    Rewind(Option<Tick>),
    Healed,
    SplitLost(Option<Tick>),
}

impl Entry {
    /// What a session's output means for the replay, if anything.
    pub fn of<G: Game<Content = Content, State = State>>(output: &Output<G>) -> Option<Self> {
        Some(Self(match output {
            Output::Final(kept) => {
                let moment = Moment {
                    session_tick: kept.tick,
                    content: Arc::clone(&kept.content),
                    state: Arc::clone(&kept.state),
                    evidence: kept.evidence.clone(),
                };
                Kind::Tick(moment, kept.inputs.clone())
            }
            Output::Signed(endorsement) => Kind::Signed(*endorsement),
            Output::Rewind { keep_through } => Kind::Rewind(*keep_through),
            Output::Notice(Notice::Healed { .. }) => Kind::Healed,
            Output::Notice(Notice::SplitLost { fork_tick }) => Kind::SplitLost(*fork_tick),
            _ => return None,
        }))
    }

    /// A tick of a run that has no session, and so no signatures. The first has no inputs.
    pub fn simulated(content: &Content, state: &State, inputs: Option<TickInputs>) -> Self {
        let moment = Moment {
            session_tick: state.tick(),
            content: Arc::new(content.clone()),
            state: Arc::new(state.clone()),
            evidence: Evidence::default(),
        };
        Self(Kind::Tick(moment, inputs))
    }
}

/// What the session has said about the snapshot that comes next.
#[derive(Default)]
struct Upheaval {
    keep_through: Option<Option<Tick>>,
    is_healed: bool,
    fork: Option<Option<Tick>>,
}

/// Records matches, each into a file of its own. A peer that loses a split closes its file, and begins another.
pub struct Recorder<S, F> {
    open: F,
    writer: Option<Writer<S>>,
    label: Label,
    upheaval: Upheaval,
}

impl<S: Storage, F: FnMut() -> io::Result<(S, Label)>> Recorder<S, F> {
    /// `open` is called whenever a new file is due.
    pub fn new(open: F) -> Self {
        Self {
            open,
            writer: None,
            label: Label::default(),
            upheaval: Upheaval::default(),
        }
    }

    /// Give it every entry, in order. It writes once for each second of the match.
    ///
    /// # Errors
    /// If the storage fails. That file stays as one cut short, and the next snapshot begins another.
    pub fn record(&mut self, Entry(kind): Entry) -> io::Result<()> {
        let outcome = self.try_record(kind);
        outcome.inspect_err(|_| self.writer = None)
    }

    /// Closes the file, if one is open.
    pub fn finish(&mut self) -> io::Result<()> {
        // A lobby that gives way to another ends its match, so no snapshot follows that news.
        let fork = std::mem::take(&mut self.upheaval).fork;
        (self.writer.take()).map_or(Ok(()), |writer| writer.finish(fork))
    }

    fn try_record(&mut self, kind: Kind) -> io::Result<()> {
        match (kind, &mut self.writer) {
            (Kind::Tick(moment, None), _) => self.record_snapshot(moment)?,
            (Kind::Tick(moment, Some(inputs)), Some(writer)) => writer.step(moment, inputs)?,
            (Kind::Signed(endorsement), Some(writer)) => writer.signatures.receive(endorsement),
            (Kind::Rewind(keep_through), _) => self.upheaval.keep_through = Some(keep_through),
            (Kind::Healed, _) => self.upheaval.is_healed = true,
            (Kind::SplitLost(fork), _) => self.upheaval.fork = Some(fork),
            (Kind::Tick(..) | Kind::Signed(_), None) => {}
        }
        Ok(())
    }

    fn record_snapshot(&mut self, moment: Moment) -> io::Result<()> {
        let upheaval = std::mem::take(&mut self.upheaval);
        let fresh = match moment.state.tick() {
            0 => Cause::Started,
            _ => Cause::Joined,
        };
        let Some(mut writer) = self.writer.take() else {
            return self.begin(None, moment, fresh);
        };
        let newest = &writer.newest;
        let is_brief = newest.state.tick() - writer.first_tick < FALSE_START_TICKS;
        let keep_through = upheaval.keep_through.unwrap_or(Some(newest.session_tick));
        let is_same_match = newest.content.arena().hash() == moment.content.arena().hash()
            && keep_through < Some(moment.session_tick);
        let cause = if upheaval.is_healed {
            Cause::Healed
        } else {
            Cause::Returned
        };
        match (upheaval.fork, keep_through) {
            (Some(None), _) if is_brief => self.begin(Some(writer.abandon()?), moment, fresh),
            (Some(fork), _) => {
                writer.finish(Some(fork))?;
                self.begin(None, moment, Cause::LostSplit)
            }
            _ if !is_same_match => {
                writer.finish(None)?;
                self.begin(None, moment, fresh)
            }
            (None, Some(kept)) if writer.can_keep(kept) => {
                writer.resume(kept, moment, cause)?;
                self.writer = Some(writer);
                Ok(())
            }
            // Not one of its ticks stands.
            (None, _) => self.begin(Some(writer.abandon()?), moment, cause),
        }
    }

    fn begin(&mut self, storage: Option<S>, moment: Moment, cause: Cause) -> io::Result<()> {
        let storage = match storage {
            Some(storage) => storage,
            None => {
                let storage;
                (storage, self.label) = (self.open)()?;
                storage
            }
        };
        self.writer = Some(Writer::begin(storage, self.label.clone(), moment, cause)?);
        Ok(())
    }
}
