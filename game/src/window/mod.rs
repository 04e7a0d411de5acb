//! The window: it shows a match that runs on another thread, and passes the player's controls to it.

mod closing;
mod debug;
mod devices;
mod driving;
mod hud;
mod link;
mod options;
mod preferences;
mod startup;
mod watching;

use std::sync::mpsc;

use bevy::prelude::*;
use crumple_audio::AudioPlugin;
use crumple_graphics::GraphicsPlugin;

use crate::failure::Failure;
use crate::live::MatchHandle;
pub(crate) use options::Options;

/// The order of a drawn frame's work, in `Update`.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Phase {
    /// Fetch what is new in the match.
    Fetch,
    /// Act on the keyboard, mouse and gamepads.
    Act,
    /// Bring the HUD up to date.
    Show,
}

/// Shows the match until it ends or the player closes the window. Call it on the main thread.
pub(crate) fn run(handle: MatchHandle, options: Options) -> Result<(), Failure> {
    if let Some(path) = &options.screenshot {
        closing::check_writable(path)?;
    }
    let (report, failures) = mpsc::channel();
    let mut app = startup::open(&options)?;
    app.insert_resource(link::Match(handle))
        .insert_resource(closing::Failures(report))
        .insert_resource(options)
        .configure_sets(Update, (Phase::Fetch, Phase::Act, Phase::Show).chain())
        .add_plugins((GraphicsPlugin, AudioPlugin::default()))
        .add_plugins((
            link::plugin,
            driving::plugin,
            watching::plugin,
            preferences::plugin,
        ))
        .add_plugins((debug::plugin, hud::plugin, closing::plugin));
    let exit = app.run();
    match failures.try_recv() {
        Ok(failure) => Err(failure),
        Err(_) if exit.is_error() => Err(Failure::run(
            "the graphics driver or the display stopped working",
        )),
        Err(_) => Ok(()),
    }
}
