//! The way out of a scene: leave the match politely, say what went wrong if anything did, and go on to the
//! menu or close.

use std::time::Duration;

use bevy::prelude::*;
use bevy::window::WindowCloseRequested;

use super::closing::{Closing, Failures};
use super::link::Match;
use super::menu::{Page, Pages};
use super::scene::{Leave, NextScene, Opening};
use super::viewer::Viewer;
use super::{Phase, Program};
use crate::failure::Failure;

/// A window that a script may have opened does not wait for a click.
const TIME_TO_READ: Duration = Duration::from_secs(5);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Leaving>()
        .add_observer(abandon)
        .add_systems(Update, (decide, depart).chain().in_set(Phase::Fetch));
}

/// Leaves a replay that cannot be shown, and tells the player, or else the terminal, this reason.
#[derive(Event)]
pub(super) struct Abandon(pub String);

#[derive(Resource, Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Leaving {
    #[default]
    No,
    /// The match has failed, and the reason is on screen until this long after the window opened.
    Explaining {
        until: Duration,
    },
    ForMenu,
    /// To watch the match that is being left.
    ForReplay,
    ForGood,
    Gone,
}

impl Leaving {
    /// Whether the window goes on once the match has been left.
    pub(super) fn awaits_match(self) -> bool {
        matches!(self, Self::ForMenu | Self::ForReplay)
    }
}

fn decide(
    (handle, program, time): (Option<Res<Match>>, Res<Program>, Res<Time<Real>>),
    mut close_requests: MessageReader<WindowCloseRequested>,
    mut leave_requests: MessageReader<Leave>,
    mut pages: ResMut<Pages>,
    mut leaving: ResMut<Leaving>,
) {
    let now = time.elapsed();
    let must_close = close_requests.read().count() > 0 || program.interrupt.is_raised();
    let is_asked = leave_requests.read().count() > 0;
    let ended = handle.filter(|handle| handle.is_over());
    let failure = ended.as_ref().and_then(|handle| handle.failure());
    *leaving = match (*leaving, failure) {
        (Leaving::Gone, _) => return,
        _ if must_close => Leaving::ForGood,
        (Leaving::No, Some(reason)) => {
            pages.report(reason);
            if program.has_menu {
                Leaving::ForMenu
            } else {
                Leaving::Explaining {
                    until: now + TIME_TO_READ,
                }
            }
        }
        (Leaving::No, None) if is_asked || ended.is_some() => {
            if program.has_menu {
                Leaving::ForMenu
            } else {
                Leaving::ForGood
            }
        }
        (Leaving::Explaining { until }, _) if now > until || !pages.is_open(Page::Trouble) => {
            Leaving::ForGood
        }
        _ => return,
    };
}

fn depart(
    handle: Option<Res<Match>>,
    mut leaving: ResMut<Leaving>,
    mut next: ResMut<NextScene>,
    mut commands: Commands,
) {
    if matches!(*leaving, Leaving::No | Leaving::Explaining { .. }) {
        return;
    }
    handle.iter().for_each(|handle| handle.leave());
    // Only then are its port free and its replay whole.
    let is_out = handle.as_ref().is_none_or(|handle| handle.is_over());
    match *leaving {
        Leaving::ForGood => {
            commands.init_resource::<Closing>();
            *leaving = Leaving::Gone;
        }
        Leaving::ForMenu if is_out => (next.0, *leaving) = (Some(Opening::Menu), Leaving::No),
        Leaving::ForReplay if is_out => {
            let path = handle.and_then(|handle| handle.replay());
            let path = path.ok_or_else(|| Failure::run("the match could not be recorded"));
            match path.and_then(|path| Viewer::open(&path)) {
                Ok(viewer) => {
                    (next.0, *leaving) = (Some(Opening::Replay(Box::new(viewer))), Leaving::No);
                }
                Err(failure) => commands.trigger(Abandon(failure.to_string())),
            }
        }
        _ => {}
    }
}

fn abandon(
    reason: On<Abandon>,
    (program, failures): (Res<Program>, Res<Failures>),
    mut pages: ResMut<Pages>,
    mut leaving: ResMut<Leaving>,
) {
    if *leaving == Leaving::Gone {
        return;
    }
    *leaving = if program.has_menu {
        pages.report(&reason.0);
        Leaving::ForMenu
    } else {
        // The receiver outlives the app.
        _ = failures.0.send(Failure::run(&reason.0));
        Leaving::ForGood
    };
}
