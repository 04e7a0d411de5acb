//! The loop of the match's thread.

use crumple_net::signalling::RoomAddress;
use crumple_net::{
    Derby, DesyncReport, FinalTick, JoinError, Notice, Output, Refusal, Runner, Session, Status,
    Tick,
};
use crumple_sim::{Controls, Mind, SeatId};

use super::commentary::Commentary;
use super::{Audience, Ending, Plan};
use crate::data_dir::{DataDir, Report};
use crate::failure::Failure;
use crate::files::Recorder;
use crate::interrupt::Interrupt;

/// A peer that falls out of sync again and again must not fill the disk.
const MAX_DESYNC_REPORTS: u32 = 8;

struct Driver {
    runner: Runner<Derby>,
    address: Option<RoomAddress>,
    autopilot: Option<Autopilot>,
    recorder: Recorder,
    data_dir: DataDir,
    interrupt: Interrupt,
    commentary: Commentary,
    ends_with_round: bool,
    stop_at: Option<Tick>,
    last: Option<FinalTick<Derby>>,
    reports: u32,
    is_leaving: bool,
    /// The first thing to go wrong. The peer still leaves politely.
    failure: Option<Failure>,
}

/// Plays until the session has finished.
pub(super) fn drive(plan: Plan, ends_with_round: bool, audience: &mut dyn Audience) -> Ending {
    let stop_at = plan.config.stop_at;
    let session = match Session::new(Derby, plan.config, plan.new_match) {
        Ok(session) => session,
        Err(error) => return Failure::Usage(error.to_string()).into(),
    };
    let mut driver = Driver {
        address: plan.network.as_ref().map(|it| it.address.clone()),
        runner: match plan.network {
            Some(network) => Runner::online(session, network.transport, network.impairment),
            None => Runner::offline(session),
        },
        autopilot: plan.autopilot_seed.map(Autopilot::new),
        recorder: plan.recorder,
        data_dir: plan.data_dir,
        interrupt: plan.interrupt,
        commentary: Commentary::default(),
        ends_with_round,
        stop_at,
        last: None,
        reports: 0,
        is_leaving: false,
        failure: None,
    };
    while driver.runner.session().status() != Status::Finished {
        driver.runner.wait();
        if let Err(error) = driver.turn(audience) {
            driver.fail(match error {
                JoinError::Stranded(_) => Failure::run(error),
                _ => driver.cannot_join(&error),
            });
            break;
        }
    }
    driver.finish()
}

impl Driver {
    fn turn(&mut self, audience: &mut dyn Audience) -> Result<(), JoinError> {
        let wishes = audience.wishes();
        if wishes.leave || self.interrupt.is_raised() {
            self.leave();
        }
        if let Some(spectating) = wishes.spectate {
            self.runner.session_mut().set_spectating(spectating);
        }
        let controls = match &mut self.autopilot {
            Some(autopilot) => autopilot.controls(self.runner.session()),
            None => wishes.controls,
        };
        let outputs = self.runner.update(controls)?;
        audience.witness(&self.runner, &outputs);
        self.commentary.follow(&self.runner);
        if let Err(failure) = self.file(outputs) {
            self.fail(failure);
        }
        Ok(())
    }

    fn file(&mut self, outputs: Vec<Output<Derby>>) -> Result<(), Failure> {
        for output in outputs {
            match output {
                Output::Final(tick) if !self.has_seen_the_end() => self.keep(tick)?,
                Output::Rewind { keep_through } => {
                    self.last.take_if(|last| Some(last.tick) > keep_through);
                    self.recorder.cut_back(keep_through)?;
                }
                Output::Desync(report) => self.report(&report),
                Output::Notice(Notice::Refused(refusal @ Refusal::Version { .. })) => {
                    return Err(self.cannot_join(&refusal));
                }
                Output::Notice(notice) => tracing::info!("{notice}"),
                _ => {}
            }
        }
        match &self.last {
            Some(last) => self.recorder.flush(&last.content, &last.state),
            None => Ok(()),
        }
    }

    fn keep(&mut self, tick: FinalTick<Derby>) -> Result<(), Failure> {
        match tick.inputs {
            Some(_) => self.recorder.record_step(&tick.content, &tick.state)?,
            None => self.recorder.record_snapshot(&tick.content, &tick.state)?,
        }
        self.last = Some(tick);
        if self.has_seen_the_end() {
            self.leave();
        }
        Ok(())
    }

    fn has_seen_the_end(&self) -> bool {
        self.ends_with_round && self.last.as_ref().is_some_and(|last| last.state.is_over())
    }

    /// A report that cannot be written is no reason to leave a match.
    fn report(&mut self, desync: &DesyncReport<Derby>) {
        tracing::warn!("out of sync with {} at tick {}", desync.peer, desync.tick);
        if self.reports < MAX_DESYNC_REPORTS {
            self.reports += 1;
            match Report::of(desync).and_then(|report| self.data_dir.keep_report(&report)) {
                Ok(path) => tracing::warn!("both states are in {}", path.display()),
                Err(failure) => tracing::warn!("{failure}"),
            }
        }
    }

    fn cannot_join(&self, reason: &impl std::fmt::Display) -> Failure {
        let place = self.address.as_ref().map(ToString::to_string);
        Failure::Run(format!(
            "cannot join {}: {reason}",
            place.unwrap_or_default()
        ))
    }

    fn fail(&mut self, failure: Failure) {
        self.failure.get_or_insert(failure);
        self.leave();
    }

    fn leave(&mut self) {
        if !std::mem::replace(&mut self.is_leaving, true) {
            self.runner.session_mut().leave();
        }
    }

    /// A peer that joins or rejoins after `--ticks` never sees that tick.
    fn check_last_tick(&self) -> Result<(), Failure> {
        let reached = self.last.as_ref().map(|last| last.tick);
        match self.stop_at {
            Some(wanted) if !self.is_leaving && reached < Some(wanted) => Err(Failure::Run(
                format!("the match went past tick {wanted} while this game was not in it"),
            )),
            _ => Ok(()),
        }
    }

    fn finish(mut self) -> Ending {
        let finished = match &self.last {
            Some(last) => self.recorder.finish(&last.content, &last.state),
            None => Ok(()),
        };
        let finished = finished.and(self.check_last_tick());
        let stats = self.runner.session().stats().clone();
        self.runner.finish();
        Ending {
            outcome: self.failure.map_or(finished, Err),
            last: self.last,
            stats,
        }
    }
}

/// Bot logic at this player's controls. Its mind is local, so its controls travel like a person's.
struct Autopilot {
    seed: u64,
    mind: Option<Mind>,
    /// The tick that it last looked at, and what it chose.
    choice: Option<(Tick, Controls)>,
}

impl Autopilot {
    fn new(seed: u64) -> Self {
        Self {
            seed,
            mind: None,
            choice: None,
        }
    }

    fn controls(&mut self, session: &Session<Derby>) -> Controls {
        let (Some(now), Some(seat)) = (session.latest(), session.seat()) else {
            return Controls::default();
        };
        // Players who were all given one `--seed` still drive differently.
        let seed = self.seed.wrapping_add(seat.0.into());
        let mind = self.mind.get_or_insert_with(|| Mind::new(seed));
        self.choice.take_if(|(tick, _)| *tick != now.tick);
        let choose = || {
            (
                now.tick,
                mind.drive(&now.content, &now.state, SeatId(seat.0)),
            )
        };
        self.choice.get_or_insert_with(choose).1
    }
}
