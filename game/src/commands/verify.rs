//! `crumple verify`.

use std::fs::File;
use std::ops::ControlFlow;
use std::path::Path;

use crumple_net::replay::{Cause, Ending, Player, Replay, Stretch, Verdict, verify};
use crumple_net::{PublicKey, Stats, Tick};
use crumple_sim::view::Frame;
use indicatif::ProgressBar;
use serde_json::{Value, json};

use crate::cli::{RunOptions, Verify};
use crate::console::Console;
use crate::data_dir::DataDir;
use crate::failure::Failure;
use crate::files::{Recorder, print_standings, summary};
use crate::interrupt::Interrupt;
use crate::replays;

struct Checker<'a> {
    options: &'a RunOptions,
    own_key: Option<PublicKey>,
    interrupt: Interrupt,
    console: &'a Console,
}

pub(super) fn run(
    options: &Verify,
    data_dir: &DataDir,
    console: &mut Console,
) -> Result<(), Failure> {
    if options.files.len() > 1 && options.run.has_outputs() {
        return Err(Failure::Usage(
            "output files go with one replay, not several".into(),
        ));
    }
    let checker = Checker {
        options: &options.run,
        own_key: data_dir.own_key(),
        interrupt: Interrupt::listen()?,
        console,
    };
    let (mut reports, mut failures) = (Vec::new(), Vec::new());
    for path in &options.files {
        let mut report = json!({});
        let outcome = checker.check(path, &mut report);
        report["file"] = json!(path.display().to_string());
        report["verified"] = json!(outcome.is_ok());
        // A run that leaves files unchecked must not end in success.
        let is_interrupted = outcome.is_err() && checker.interrupt.is_raised();
        if let Err(failure) = outcome {
            report["error"] = json!(failure.to_string());
            if options.files.len() > 1 {
                checker.console.complain(&failure);
            }
            failures.push(failure);
        }
        reports.push(report);
        if is_interrupted {
            break;
        }
    }
    if let [only] = &reports[..] {
        console.report(only);
    }
    console.report(json!({ "files": reports }));
    let message = format!(
        "{} of {} replays did not verify",
        failures.len(),
        options.files.len()
    );
    match failures.pop() {
        None => Ok(()),
        Some(only) if options.files.len() == 1 => Err(only),
        Some(last)
            if failures
                .iter()
                .chain([&last])
                .all(|it| matches!(it, Failure::Run(_))) =>
        {
            Err(Failure::Run(message))
        }
        Some(_) => Err(Failure::Usage(message)),
    }
}

impl Checker<'_> {
    fn check(&self, path: &Path, report: &mut Value) -> Result<(), Failure> {
        let mut replay = replays::open(path)?;
        let verdict = self.simulate(path, &mut replay)?;
        let name = path.display();
        self.console.say(format_args!("{name}"));
        if let Some((content, state)) = &verdict.last {
            let (frame, mut stats) = (Frame::new(content, state), Stats::default());
            stats.first_tick = Some(replay.first_tick());
            print_standings(&frame, state.checksum(), self.console);
            *report = summary(&frame, state.checksum(), &stats);
        }
        self.describe(&verdict, replay.ending(), report);
        if let Some(fault) = &verdict.fault {
            report["first_difference"] = json!({ "tick": fault.tick, "section": fault.section });
            return Err(Failure::Run(format!(
                "{name} first differs from what its inputs give at tick {}, in {}",
                fault.tick, fault.section
            )));
        }
        if verdict.false_signatures > 0 {
            return Err(Failure::Run(format!(
                "{name} has signatures that are not of this match"
            )));
        }
        let reach = match self.options.ticks.filter(|&tick| tick < replay.last_tick()) {
            Some(tick) => format!(" up to tick {tick}"),
            None => String::new(),
        };
        (self.console).say(format_args!(
            "Verified{reach}: its inputs give all that it shows.\n"
        ));
        Ok(())
    }

    fn simulate(&self, path: &Path, replay: &mut Replay<File>) -> Result<Verdict, Failure> {
        let first_tick = replay.first_tick();
        let mut recorder = Recorder::create_from(path, self.options)?;
        let (mut next_tick, mut recorded) = (None, Ok(()));
        let progress = ProgressBar::new((replay.last_tick() - first_tick).into());
        let verdict = verify(replay, |content, state| {
            progress.set_position((state.tick() - first_tick).into());
            let is_step = next_tick.replace(state.tick() + 1) == Some(state.tick());
            recorded = self
                .may_reach(state.tick(), path)
                .and_then(|()| match is_step {
                    true => recorder.record_step(content, state),
                    false => recorder.record_snapshot(content, state),
                });
            match recorded.is_err() || self.options.ticks.is_some_and(|last| state.tick() >= last) {
                true => ControlFlow::Break(()),
                false => ControlFlow::Continue(()),
            }
        });
        let verdict = verdict.map_err(|error| replays::failure(path, &error))?;
        recorded?;
        if let Some((content, state)) = &verdict.last {
            recorder.finish(content, state)?;
        }
        Ok(verdict)
    }

    fn may_reach(&self, tick: Tick, path: &Path) -> Result<(), Failure> {
        if self.interrupt.is_raised() {
            return Err(Failure::Run(format!("interrupted at tick {tick}")));
        }
        match self.options.ticks.filter(|&last| last < tick) {
            Some(last) => Err(Failure::Usage(format!(
                "{} has no tick {last}: the next that it has is {tick}",
                path.display()
            ))),
            None => Ok(()),
        }
    }

    /// Says who vouches for which ticks, and how the replay ends.
    fn describe(&self, verdict: &Verdict, ending: Ending, report: &mut Value) {
        let say = |text: String| self.console.say(text);
        for stretch in &verdict.stretches {
            let (first, last) = (stretch.first_tick, stretch.last_tick);
            say(format!(
                "Ticks {first} to {last}, {}:",
                cause(stretch.cause).1
            ));
            stretch
                .players
                .iter()
                .for_each(|player| say(self.signing(player)));
            if stretch.players.is_empty() {
                say("  only bots drove, so nobody signed".into());
            }
        }
        let (end_tick, unsigned_by) = unsigned_ending(verdict);
        let what = match verdict.result_tick {
            Some(_) => format!("The result, at tick {end_tick},"),
            None => format!("It has no result, and its ending at tick {end_tick}"),
        };
        match &unsigned_by {
            None => say(format!("{what} is unsigned.")),
            Some(names) if names.is_empty() => {
                say(format!("{what} is signed by every player in it."))
            }
            Some(names) => say(format!("{what} is unsigned by {}.", names.join(", "))),
        }
        let (ending_name, fork_tick) = match ending {
            Ending::LostSplit { fork_tick } => {
                let fork = fork_tick.map_or("its start".into(), |tick| format!("tick {tick}"));
                say(format!(
                    "The match split at {fork}, and this is the part that lost."
                ));
                ("lost_split", fork_tick)
            }
            Ending::CutShort { .. } => {
                say("It was cut short.".into());
                ("cut_short", None)
            }
            _ => ("closed", None),
        };
        report["stretches"] = verdict.stretches.iter().map(stretch_report).collect();
        report["result_tick"] = json!(verdict.result_tick);
        report["ending"] = json!(ending_name);
        report["fork_tick"] = json!(fork_tick);
        report["ending_signed"] = json!(unsigned_by.as_ref().is_some_and(Vec::is_empty));
        report["ending_unsigned_by"] = json!(unsigned_by.unwrap_or_default());
    }

    fn signing(&self, player: &Player) -> String {
        let key = match player.key {
            None => "no key".to_owned(),
            Some(key) if Some(key) == self.own_key => format!("your key, {key}"),
            Some(key) => format!("key {key}"),
        };
        let signed = player
            .signed_through
            .map(|tick| format!("signed up to tick {tick}"));
        let signed = signed.unwrap_or_else(|| "UNSIGNED".into());
        format!(
            "  {}: {signed}, played up to tick {} ({key})",
            player.name, player.played_through
        )
    }
}

/// Its name in JSON, and in words.
fn cause(cause: Cause) -> (&'static str, &'static str) {
    match cause {
        Cause::Started => ("started", "from the start of the match"),
        Cause::Returned => ("returned", "from a snapshot, after its recorder was away"),
        Cause::Healed => ("healed", "from a snapshot that healed a desync"),
        Cause::LostSplit => (
            "lost_split",
            "from a snapshot, after its recorder lost a split",
        ),
        _ => ("joined", "from a snapshot, where its recorder joined"),
    }
}

/// The result's tick or else the last, and which of its players have not signed it; `None` if it has no players.
fn unsigned_ending(verdict: &Verdict) -> (Tick, Option<Vec<&str>>) {
    let last_tick = verdict
        .stretches
        .last()
        .map_or(0, |stretch| stretch.last_tick);
    let tick = verdict.result_tick.unwrap_or(last_tick);
    let stretch = verdict
        .stretches
        .iter()
        .find(|stretch| tick <= stretch.last_tick);
    let players = stretch.iter().flat_map(|stretch| &stretch.players);
    let present: Vec<_> = players
        .filter(|it| (it.played_from..=it.played_through).contains(&tick))
        .collect();
    let unsigned = present
        .iter()
        .filter(|player| player.signed_through < Some(tick));
    (
        tick,
        (!present.is_empty()).then(|| unsigned.map(|player| &*player.name).collect()),
    )
}

fn stretch_report(stretch: &Stretch) -> Value {
    let players = stretch.players.iter().map(|player| {
        json!({
            "seat": player.seat.0,
            "name": player.name,
            "key": player.key.map(|key| key.to_string()),
            "played_from": player.played_from,
            "played_through": player.played_through,
            "signed_through": player.signed_through,
        })
    });
    json!({
        "cause": cause(stretch.cause).0,
        "first_tick": stretch.first_tick,
        "last_tick": stretch.last_tick,
        "players": Value::from_iter(players),
    })
}
