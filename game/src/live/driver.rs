//! The loop of the match's thread.

use crumple_net::replay::Entry;
use crumple_net::signalling::RoomAddress;
use crumple_net::{
    Derby, DesyncReport, FinalTick, JoinError, Lobby, Notice, Output, Refusal, Runner, Seat,
    Status, Tick,
};

use super::autopilot::Autopilot;
use super::commentary::Commentary;
use super::{Audience, Ending, Plan, Programme, Watch, Wishes};
use crate::data_dir::{DataDir, Report};
use crate::failure::Failure;
use crate::files::Recorder;
use crate::interrupt::Interrupt;

/// A peer that falls out of sync again and again must not fill the disk.
const MAX_DESYNC_REPORTS: u32 = 8;

struct Driver {
    runner: Runner<Derby>,
    address: Option<RoomAddress>,
    programme: Programme,
    watch: Option<Watch>,
    autopilot: Option<Autopilot>,
    recorder: Recorder,
    data_dir: DataDir,
    interrupt: Interrupt,
    commentary: Commentary,
    is_unattended: bool,
    stop_at: Option<Tick>,
    last: Option<FinalTick<Derby>>,
    reports: u32,
    is_leaving: bool,
    /// The first thing to go wrong. The peer still leaves politely.
    failure: Option<Failure>,
}

/// Plays until the lobby has finished. With nobody attending, that is at the end of the round.
pub(super) fn drive(mut plan: Plan, is_unattended: bool, audience: &mut dyn Audience) -> Ending {
    let replay_home = (!is_unattended).then_some(&plan.data_dir);
    if let Err(failure) = plan.recorder.keep_replays(&plan.config.name, replay_home) {
        return failure.into();
    }
    let stop_at = plan.config.stop_at;
    let mut lobby = Lobby::new(Derby, plan.config, &plan.vehicle_name);
    if let Some(colour) = plan.colour {
        lobby.want_seat(Seat(colour.0));
    }
    let address = plan.network.as_ref().map(|it| it.address.clone());
    // A host's server runs until we have left.
    let (runner, _host) = match plan.network {
        Some(it) => (Runner::online(lobby, it.transport, it.impairment), it.host),
        None => (Runner::offline(lobby), None),
    };
    let mut driver = Driver {
        runner,
        address,
        programme: plan.programme,
        watch: plan.watch,
        autopilot: plan.has_autopilot.then(Autopilot::default),
        recorder: plan.recorder,
        data_dir: plan.data_dir,
        interrupt: plan.interrupt,
        commentary: Commentary::default(),
        is_unattended,
        stop_at,
        last: None,
        reports: 0,
        is_leaving: false,
        failure: None,
    };
    while driver.runner.lobby().status() != Status::Finished {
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
        let mut wishes = audience.wishes();
        self.grant(&mut wishes, audience);
        let controls = match (&mut self.autopilot, self.runner.lobby().session()) {
            (Some(autopilot), Some(session)) => autopilot.controls(session),
            _ => wishes.controls,
        };
        let outputs = self.runner.update(controls)?;
        audience.witness(&self.runner, &outputs);
        self.commentary.follow(&self.runner, audience);
        if let Err(failure) = self.file(outputs) {
            self.fail(failure);
        }
        if let Some(warning) = self.recorder.take_warning() {
            audience.tell(warning);
        }
        Ok(())
    }

    fn grant(&mut self, wishes: &mut Wishes, audience: &mut dyn Audience) {
        if wishes.leave || self.interrupt.is_raised() {
            self.leave();
        }
        self.runner.set_paused(wishes.pause);
        let lobby = self.runner.lobby_mut();
        if let Some(spectating) = wishes.spectate {
            lobby.set_spectating(spectating);
        }
        if self.is_unattended {
            lobby.set_ready(true);
        }
        let tended = self.programme.tend(lobby, self.is_unattended);
        if let Some(watch) = self.watch.as_mut().filter(|_| !self.is_leaving) {
            wishes.asks.iter().for_each(|ask| watch.overhear(ask));
            watch.tend(lobby, &mut self.programme, audience);
        }
        for ask in wishes.asks.drain(..) {
            if let Err(reason) = ask.carry_out(lobby, &mut self.programme) {
                audience.tell(reason.to_string());
            }
        }
        if let Err(failure) = tended {
            self.fail(failure);
        }
    }

    fn file(&mut self, outputs: Vec<Output<Derby>>) -> Result<(), Failure> {
        for output in outputs {
            if matches!(&output, Output::Final(tick) if tick.inputs.is_none()) {
                self.name_replay();
            }
            if !(matches!(output, Output::Final(_)) && self.has_seen_the_end()) {
                self.recorder.tape(|| Entry::of(&output));
            }
            match output {
                Output::Final(tick) if !self.has_seen_the_end() => self.keep(tick)?,
                Output::Rewind { keep_through } => {
                    self.last.take_if(|last| Some(last.tick) > keep_through);
                    self.recorder.cut_back(keep_through)?;
                }
                Output::Began => self.begin()?,
                Output::Ended => self.close_files()?,
                Output::Desync(report) => self.report(&report),
                Output::Notice(Notice::Refused(refusal @ Refusal::Version { .. })) => {
                    return Err(self.cannot_join(&refusal));
                }
                Output::Notice(Notice::Refused(refusal @ Refusal::Removed)) => {
                    return Err(Failure::run(refusal));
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

    /// A viewer finds its recorder's car by name, and the room numbers a name that is taken.
    fn name_replay(&self) {
        let members = self.runner.lobby().members();
        if let Some(me) = members.iter().find(|member| member.is_me) {
            self.recorder.record_as(&me.name);
        }
    }

    /// Each match takes the place of the one before in the files.
    fn begin(&mut self) -> Result<(), Failure> {
        self.autopilot = self.autopilot.take().map(|_| Autopilot::default());
        match self.last.take() {
            Some(last) => self.recorder.begin_again(&last.content, &last.state),
            None => Ok(()),
        }
    }

    fn close_files(&mut self) -> Result<(), Failure> {
        match &self.last {
            Some(last) => self.recorder.finish(&last.content, &last.state),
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
        self.is_unattended
            && self.stop_at.is_none()
            && self.last.as_ref().is_some_and(|last| last.state.is_over())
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
            self.runner.lobby_mut().leave();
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
        let finished = self.close_files().and(self.check_last_tick());
        let mut stats = self.runner.lobby().stats().clone();
        stats.bad_packets += self.runner.lobby().bad_packets();
        self.runner.finish();
        Ending {
            outcome: self.failure.map_or(finished, Err),
            last: self.last,
            stats,
            replay: self.recorder.replay(),
        }
    }
}
