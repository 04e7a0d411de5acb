//! The way out: leave the match, show what went wrong if anything did, take the screenshot, and close.

use std::fs::File;
use std::path::Path;
use std::sync::mpsc::Sender;
use std::time::Duration;

use bevy::image::ImageFormat;
use bevy::prelude::*;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use bevy::window::WindowCloseRequested;
use crumple_graphics::Readiness;

use super::devices::{Action, Devices};
use super::link::{Latest, Match};
use super::{Options, Phase};
use crate::failure::Failure;

/// The quit key must be pressed again within this time.
const TIME_TO_CONFIRM: Duration = Duration::from_secs(3);
const TIME_TO_READ: Duration = Duration::from_secs(5);
/// Enough for the last picture to pass through the render thread, and for its HUD to be laid out.
const FRAMES_TO_SETTLE: u8 = 4;
/// A software renderer may need this long to compile its shaders.
const MAX_WAIT_FOR_PICTURE: Duration = Duration::from_secs(120);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Closing>()
        .add_systems(Update, (decide, finish).chain().in_set(Phase::Act));
}

/// Takes a failure out of the app, which does not outlive its run.
#[derive(Resource)]
pub(super) struct Failures(pub Sender<Failure>);

/// Times are since the window opened.
#[derive(Resource, Default)]
pub(super) enum Closing {
    #[default]
    No,
    /// The quit key was pressed once.
    Asked { until: Duration },
    /// The match has failed, and the reason is on screen.
    Explaining { until: Duration },
    /// Waiting for a complete picture.
    Settling { ready_frames: u8, until: Duration },
    /// The screenshot's observer closes the window.
    Capturing,
}

/// Fails now, and not after a whole match. An existing file keeps its contents until then.
pub(super) fn check_writable(path: &Path) -> Result<(), Failure> {
    let opened = File::options().append(true).create(true).open(path);
    opened
        .map(drop)
        .map_err(|cause| Failure::unwritable(path, &cause))
}

fn decide(
    devices: Devices,
    handle: Res<Match>,
    time: Res<Time<Real>>,
    mut requests: MessageReader<WindowCloseRequested>,
    mut closing: ResMut<Closing>,
) {
    let now = time.elapsed();
    let (close_button, quit_key) = (requests.read().count() > 0, devices.pressed(Action::Quit));
    let settling = Closing::Settling {
        ready_frames: 0,
        until: now + MAX_WAIT_FOR_PICTURE,
    };
    *closing = match *closing {
        Closing::No | Closing::Asked { .. } if handle.is_over() => match handle.failure() {
            Some(_) => Closing::Explaining {
                until: now + TIME_TO_READ,
            },
            None => settling,
        },
        Closing::No | Closing::Asked { .. } if close_button => settling,
        Closing::No if quit_key => Closing::Asked {
            until: now + TIME_TO_CONFIRM,
        },
        Closing::Asked { .. } if quit_key => settling,
        Closing::Asked { until } if now > until => Closing::No,
        Closing::Explaining { until } if close_button || quit_key || now > until => settling,
        _ => return,
    };
    if matches!(*closing, Closing::Settling { .. }) {
        handle.leave();
    }
}

fn finish(
    mut closing: ResMut<Closing>,
    options: Res<Options>,
    readiness: Res<Readiness>,
    latest: Res<Latest>,
    time: Res<Time<Real>>,
    mut commands: Commands,
) {
    let Closing::Settling {
        ready_frames,
        until,
    } = &mut *closing
    else {
        return;
    };
    if options.screenshot.is_none() {
        commands.write_message(AppExit::Success);
        return;
    }
    *ready_frames = if readiness.is_ready() || latest.frame.is_none() {
        *ready_frames + 1
    } else {
        0
    };
    if *ready_frames >= FRAMES_TO_SETTLE || time.elapsed() > *until {
        commands
            .spawn(Screenshot::primary_window())
            .observe(save_and_exit);
        *closing = Closing::Capturing;
    }
}

fn save_and_exit(
    captured: On<ScreenshotCaptured>,
    options: Res<Options>,
    failures: Res<Failures>,
    mut exit: MessageWriter<AppExit>,
) {
    if let Some(path) = &options.screenshot
        && let Err(cause) = save_png(captured.image.clone(), path)
    {
        // The receiver outlives the app.
        _ = failures.0.send(Failure::run(format_args!(
            "cannot write {}: {cause}",
            path.display()
        )));
    }
    exit.write(AppExit::Success);
}

/// Without the alpha channel, in which a window keeps nothing that means opacity.
fn save_png(image: Image, path: &Path) -> Result<(), Box<dyn std::error::Error>> {
    let png = ImageFormat::Png
        .as_image_crate_format()
        .ok_or("this build cannot encode PNG")?;
    Ok(image
        .try_into_dynamic()?
        .to_rgb8()
        .save_with_format(path, png)?)
}
