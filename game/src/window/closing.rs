//! The last thing that a window does: take the screenshot, if one was asked for, and close.

use std::fs::File;
use std::path::Path;
use std::sync::mpsc::Sender;
use std::time::Duration;

use bevy::image::ImageFormat;
use bevy::prelude::*;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use crumple_graphics::{Feed, Readiness};

use super::{Options, Phase};
use crate::failure::Failure;

/// Enough for the last picture to pass through the render thread, and for its HUD to be laid out.
const FRAMES_TO_SETTLE: u8 = 4;
/// A software renderer may need this long to compile its shaders.
const MAX_WAIT_FOR_PICTURE: Duration = Duration::from_secs(120);

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        close.run_if(resource_exists::<Closing>).in_set(Phase::Act),
    );
}

/// Takes a failure out of the app, which does not outlive its run.
#[derive(Resource)]
pub(super) struct Failures(pub Sender<Failure>);

/// Insert it to close the window.
#[derive(Resource, Default)]
pub(super) struct Closing {
    ready_frames: u8,
    waited: Duration,
}

/// Fails now, and not after a whole match. It leaves the disk as it was.
pub(super) fn check_writable(path: &Path) -> Result<(), Failure> {
    let tried = match File::create_new(path).map(drop) {
        Ok(()) => std::fs::remove_file(path),
        Err(_) if path.exists() => File::options().append(true).open(path).map(drop),
        refusal => refusal,
    };
    tried.map_err(|cause| Failure::unwritable(path, &cause))
}

fn close(
    mut closing: ResMut<Closing>,
    options: Res<Options>,
    (readiness, feed): (Res<Readiness>, Res<Feed>),
    time: Res<Time<Real>>,
    mut commands: Commands,
) {
    if options.screenshot.is_none() {
        commands.write_message(AppExit::Success);
        return;
    }
    closing.waited += time.delta();
    closing.ready_frames = if readiness.is_ready() || feed.frame().is_none() {
        closing.ready_frames + 1
    } else {
        0
    };
    if closing.ready_frames >= FRAMES_TO_SETTLE || closing.waited > MAX_WAIT_FOR_PICTURE {
        commands
            .spawn(Screenshot::primary_window())
            .observe(save_and_exit);
        commands.remove_resource::<Closing>();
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
pub(super) fn save_png(image: Image, path: &Path) -> Result<(), Box<dyn std::error::Error>> {
    let png = ImageFormat::Png
        .as_image_crate_format()
        .ok_or("this build cannot encode PNG")?;
    Ok(image
        .try_into_dynamic()?
        .to_rgb8()
        .save_with_format(path, png)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn trying_a_path_makes_no_file_and_empties_none() {
        let folder = tempfile::tempdir().unwrap();
        let [new, old] = ["new.png", "old.png"].map(|name| folder.path().join(name));
        std::fs::write(&old, "a picture").unwrap();
        assert!(check_writable(&new).is_ok() && check_writable(&old).is_ok());
        assert!(!new.exists());
        assert_eq!(std::fs::read_to_string(old).unwrap(), "a picture");
        assert!(check_writable(folder.path()).is_err());
    }
}
