//! The simulation that a replay is held against.

use std::collections::VecDeque;

use crumple_sim::view::{Event, Frame};
use crumple_sim::{Content, Driver, State};

use super::{Halt, Player, Stretch, Verdict, Witness, fault};
use crate::Derby;
use crate::game::{BlobHash, Game, Seat, Tick};
use crate::proof::{Keys, PublicKey, RunningHash, Statement};
use crate::replay::SAMPLE_TICKS;
use crate::replay::input_track::{Opening, Signed, Step};
use crate::replay::playback::{self, Sample, Sampler};
use crate::replay::signatures::KEPT_STATEMENTS;

/// All that a file has about the ticks of one block.
pub(super) struct Block {
    pub steps: Vec<Step>,
    pub checksums: Vec<u8>,
    pub events: Vec<u8>,
    pub samples: Vec<Sample>,
}

/// A tick that players may have signed.
struct Signable {
    tick: Tick,
    stretch: usize,
    statement: Statement,
    keys: Keys,
}

pub(super) struct Run {
    content: Content,
    state: State,
    history: RunningHash,
    keys: Keys,
    sampler: Sampler,
    /// The file's newest sample, which has passed.
    pub sample: Sample,
    signable: VecDeque<Signable>,
    verdict: Verdict,
}

fn key_of(keys: &Keys, seat: Seat) -> Option<PublicKey> {
    keys.iter().find(|held| held.0 == seat).map(|held| held.1)
}

impl Run {
    /// Begins a stretch, after those of an earlier run.
    pub(super) fn new(
        content: Content,
        state: State,
        opening: Opening,
        earlier: Option<Self>,
    ) -> Self {
        let (signable, mut verdict) = earlier
            .map(|it| (it.signable, it.verdict))
            .unwrap_or_default();
        verdict.stretches.push(Stretch {
            cause: opening.cause,
            first_tick: state.tick(),
            last_tick: state.tick(),
            players: Vec::new(),
        });
        let mut run = Self {
            content,
            state,
            history: opening.history,
            keys: opening.keys,
            sampler: Sampler::default(),
            sample: Sample::default(),
            signable,
            verdict,
        };
        run.take_note();
        run
    }

    pub(super) fn tick(&self) -> Tick {
        self.state.tick()
    }

    pub(super) fn into_verdict(self) -> Verdict {
        Verdict {
            last: Some((self.content, self.state)),
            ..self.verdict
        }
    }

    pub(super) fn tell(&self, witness: Witness) -> Result<(), Halt> {
        let flow = witness(&self.content, &self.state);
        flow.continue_value().ok_or(Halt::Asked)
    }

    pub(super) fn play(
        &mut self,
        content: Content,
        block: Block,
        witness: Witness,
    ) -> Result<(), Halt> {
        self.content = content;
        let stride = block.checksums.len() / block.steps.len();
        let (mut events, mut samples) = (&block.events[..], block.samples.iter().peekable());
        for (index, step) in block.steps.into_iter().enumerate() {
            self.step(step);
            self.check_state(&block.checksums[index * stride..][..stride])?;
            let expected = playback::encode_events(&Vec::from_iter(Event::of(&self.state)));
            let sample = samples.next_if(|sample| sample.tick == self.tick());
            events = match events.strip_prefix(&expected[..]) {
                Some(rest) if rest.is_empty() || samples.peek().is_some() => rest,
                _ => return Err(fault(self.tick(), "playback: events")),
            };
            match sample {
                Some(sample) => self.check_sample(sample)?,
                None if self.tick() - self.sample.tick < SAMPLE_TICKS => {}
                None => return Err(fault(self.tick(), "playback: missing frames")),
            }
            self.tell(witness)?;
        }
        Ok(())
    }

    fn step(&mut self, step: Step) {
        Derby.step(&self.content, &mut self.state, &step.inputs);
        self.history = self.history.then(&step.inputs, self.state.checksum());
        if let Some(keys) = step.keys {
            self.keys = keys;
        }
        self.take_note();
        if step.is_signed {
            // A recorder writes a signature up to a block after it has accepted it.
            if self.signable.len() == 2 * KEPT_STATEMENTS {
                self.signable.pop_front();
            }
            let arena = BlobHash(self.content.arena().hash().0);
            self.signable.push_back(Signable {
                tick: self.tick(),
                stretch: self.verdict.stretches.len() - 1,
                statement: Statement::new(self.history, arena, &self.state.to_bytes(), &self.keys),
                keys: self.keys.clone(),
            });
        }
    }

    /// Who plays comes from the state, so a file cannot hide a player by leaving out their key.
    fn take_note(&mut self) {
        let tick = self.tick();
        if self.state.is_over() {
            self.verdict.result_tick.get_or_insert(tick);
        }
        let stretch = self
            .verdict
            .stretches
            .last_mut()
            .expect("a run has a stretch");
        stretch.last_tick = tick;
        for (seat, name, _) in self.state.seats().filter(|seat| seat.2 == Driver::Player) {
            let (seat, key) = (Seat(seat.0), key_of(&self.keys, Seat(seat.0)));
            let mut players = stretch.players.iter_mut();
            match players.rfind(|it| (it.seat, it.key, &*it.name) == (seat, key, name)) {
                Some(player) => player.played_through = tick,
                None => stretch.players.push(Player {
                    seat,
                    name: name.to_owned(),
                    key,
                    played_from: tick,
                    played_through: tick,
                    signed_through: None,
                }),
            }
        }
    }

    pub(super) fn check_state(&self, recorded: &[u8]) -> Result<(), Halt> {
        if playback::checksums(&self.state) == recorded {
            return Ok(());
        }
        let bytes = recorded.iter().skip(size_of::<u64>());
        let sections = self.state.section_checksums().zip(bytes);
        let differing = sections.filter(|((_, ours), theirs)| *ours as u8 != **theirs);
        let names: Vec<_> = differing.map(|((name, _), _)| name).collect();
        Err(match names[..] {
            [] => fault(self.tick(), "checksum"),
            _ => fault(self.tick(), names.join(", ")),
        })
    }

    pub(super) fn check_sample(&mut self, recorded: &Sample) -> Result<(), Halt> {
        self.sample = self.sampler.sample(&Frame::new(&self.content, &self.state));
        match recorded.differences(&self.sample).min() {
            Some(row) => Err(fault(
                self.tick(),
                format!("playback: {}", playback::table_name(row)),
            )),
            None => Ok(()),
        }
    }

    /// A signature counts for every seat of its key: two games that share a data folder sign alike.
    pub(super) fn credit(&mut self, signatures: Vec<Signed>) {
        for signed in signatures {
            let signable = self.signable.iter().find(|it| it.tick == signed.tick);
            let signer = signable.and_then(|it| Some((it, key_of(&it.keys, signed.seat)?)));
            match signer.filter(|(it, key)| it.statement.is_signed(*key, signed.signature)) {
                Some((signable, key)) => {
                    let players = self.verdict.stretches[signable.stretch].players.iter_mut();
                    for player in players.filter(|player| player.key == Some(key)) {
                        player.signed_through = player.signed_through.max(Some(signed.tick));
                    }
                }
                None => self.verdict.false_signatures += 1,
            }
        }
    }
}
