//! The window: its menus, and a match that runs on another thread, to which it passes the player's controls.

mod backdrop;
mod closing;
mod crib;
mod debug;
mod devices;
mod director;
mod driving;
mod element;
mod hud;
mod leaving;
mod link;
mod menu;
mod options;
mod podium;
mod preferences;
mod reel;
mod rumble;
mod scene;
mod settings;
mod startup;
mod style;
mod ui;
mod viewer;
mod watching;
mod words;

use std::sync::mpsc;

use bevy::prelude::*;
use crumple_audio::AudioPlugin;
use crumple_graphics::GraphicsPlugin;

use crate::data_dir::DataDir;
use crate::failure::Failure;
use crate::interrupt::Interrupt;
pub(crate) use options::Options;
pub(crate) use scene::Opening;
pub(crate) use viewer::Viewer;

/// The order of a drawn frame's work, in `Update`.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Phase {
    /// Fetch what is new in the match.
    Fetch,
    /// Work out what the player's presses mean.
    Listen,
    /// Run the page of the menu that is open.
    Menu,
    /// Act on the keyboard, mouse and gamepads.
    Act,
    /// Bring the screen up to date.
    Show,
}

/// What the window knows of the program around it.
#[derive(Resource)]
struct Program {
    /// Whether it opened with the menu, and so goes back to it.
    has_menu: bool,
    interrupt: Interrupt,
}

/// Given a vehicle, it starts in the garage's workshop.
pub(crate) fn open_menu(data_dir: DataDir, workshop: Option<String>) -> Result<(), Failure> {
    let options = Options {
        workshop,
        ..default()
    };
    run(Opening::Menu, options, data_dir, Interrupt::listen()?)
}

/// Runs until the player quits or, unless it opens with the menu, until that scene ends. Call it on the main
/// thread.
pub(crate) fn run(
    opening: Opening,
    options: Options,
    data_dir: DataDir,
    interrupt: Interrupt,
) -> Result<(), Failure> {
    if let Some(path) = &options.screenshot {
        closing::check_writable(path)?;
    }
    let (report, failures) = mpsc::channel();
    let (store, settings) = settings::Store::open(&data_dir, &options);
    let has_menu = matches!(opening, Opening::Menu);
    let phases = (
        Phase::Fetch,
        Phase::Listen,
        Phase::Menu,
        Phase::Act,
        Phase::Show,
    );
    let mut app = startup::open(&settings.picture)?;
    app.insert_resource(scene::NextScene(Some(opening)))
        .insert_resource(Program {
            has_menu,
            interrupt,
        })
        .insert_resource(closing::Failures(report))
        .insert_resource(options)
        .insert_resource(data_dir)
        .insert_resource(store)
        .insert_resource(settings)
        .configure_sets(Update, phases.chain())
        .add_plugins((GraphicsPlugin, AudioPlugin::default()))
        .add_plugins((
            scene::plugin,
            link::plugin,
            leaving::plugin,
            closing::plugin,
        ))
        .add_plugins((settings::plugin, preferences::plugin, debug::plugin))
        .add_plugins((
            devices::plugin,
            driving::plugin,
            rumble::plugin,
            watching::plugin,
            podium::plugin,
        ))
        .add_plugins((
            style::plugin,
            hud::plugin,
            ui::plugin,
            menu::plugin,
            backdrop::plugin,
            viewer::plugin,
        ));
    let exit = app.run();
    match failures.try_recv() {
        Ok(failure) => Err(failure),
        Err(_) if exit.is_error() => Err(Failure::run(
            "the graphics driver or the display stopped working",
        )),
        Err(_) => Ok(()),
    }
}
