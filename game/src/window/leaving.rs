//! The way out of a scene: leave the match politely, say what went wrong if anything did, and go on to the
//! menu or close.

use std::time::Duration;

use bevy::prelude::*;
use bevy::window::WindowCloseRequested;

use super::closing::Closing;
use super::link::Match;
use super::menu::{Page, Pages};
use super::scene::{Leave, NextScene, Opening};
use super::{Phase, Program};

/// A window that a script may have opened does not wait for a click.
const TIME_TO_READ: Duration = Duration::from_secs(5);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Leaving>()
        .add_systems(Update, (decide, depart).chain().in_set(Phase::Fetch));
}

#[derive(Resource, Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Leaving {
    #[default]
    No,
    /// The match has failed, and the reason is on screen until this long after the window opened.
    Explaining {
        until: Duration,
    },
    ForMenu,
    //R /// To watch the match that is being left.
    //R ForReplay,
    ForGood,
    Gone,
}

impl Leaving {
    /// Whether the window goes on once the match has been left.
    pub(super) fn awaits_match(self) -> bool {
        matches!(self, Self::ForMenu)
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
    //R mut pages: ResMut<Pages>,
    //R data_dir: Res<DataDir>,
    mut commands: Commands,
) {
    if matches!(*leaving, Leaving::No | Leaving::Explaining { .. }) {
        return;
    }
    handle.iter().for_each(|handle| handle.leave());
    // Only then are its port free and its replay whole.
    let is_out = handle.is_none_or(|handle| handle.is_over());
    match *leaving {
        Leaving::ForGood => {
            commands.init_resource::<Closing>();
            *leaving = Leaving::Gone;
        }
        Leaving::ForMenu if is_out => (next.0, *leaving) = (Some(Opening::Menu), Leaving::No),
        _ => {}
    }
}
