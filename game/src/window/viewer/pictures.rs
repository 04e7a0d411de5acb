//! Saves what the viewer shows: one picture on request, or a series at an even pace.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use bevy::prelude::*;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use bevy::time::TimeUpdateStrategy;

use super::Viewer;
use crate::data_dir::DataDir;
use crate::failure::Failure;
use crate::replays::create_numbered;
use crate::window::closing::save_png;
use crate::window::leaving::Abandon;
use crate::window::scene::Leave;

const DEFAULT_RATE: u8 = 30;

pub(super) struct Series {
    folder: PathBuf,
    interval: Duration,
    taken: u32,
    saved: u32,
}

impl Series {
    /// Fails now if the folder cannot be made, or holds a series already.
    pub(super) fn new(folder: &Path, rate: Option<u8>) -> Result<Self, Failure> {
        fs::create_dir_all(folder).map_err(|cause| Failure::unwritable(folder, &cause))?;
        let series = Self {
            folder: folder.to_owned(),
            interval: Duration::from_secs(1) / u32::from(rate.unwrap_or(DEFAULT_RATE)),
            taken: 0,
            saved: 0,
        };
        let first = series.next_path();
        if first.exists() {
            return Err(Failure::unwritable(
                &first,
                &io::ErrorKind::AlreadyExists.into(),
            ));
        }
        Ok(series)
    }

    fn next_path(&self) -> PathBuf {
        self.folder.join(format!("{:05}.png", self.taken))
    }
}

/// Each drawn frame is one interval long, for the camera as for the match.
pub(super) fn shoot_series(mut viewer: ResMut<Viewer>, mut commands: Commands) {
    let (is_live, is_over) = (viewer.shown.is_live, viewer.is_over());
    let Some(series) = &mut viewer.series else {
        return;
    };
    commands.insert_resource(TimeUpdateStrategy::ManualDuration(series.interval));
    if is_live {
        let path = series.next_path();
        series.taken += 1;
        let on_capture = move |captured: On<ScreenshotCaptured>,
                               mut viewer: If<ResMut<Viewer>>,
                               mut commands: Commands| {
            let saved = File::create_new(&path).and_then(|_| save(captured.image.clone(), &path));
            if let Err(cause) = saved {
                commands.trigger(Abandon(Failure::unwritable(&path, &cause).to_string()));
            }
            viewer.series.iter_mut().for_each(|it| it.saved += 1);
        };
        commands
            .spawn(Screenshot::primary_window())
            .observe(on_capture);
    } else if is_over && series.saved == series.taken {
        commands.write_message(Leave);
    }
}

/// Into the data folder, named for the replay and the tick.
pub(super) fn shoot(viewer: &mut Viewer, commands: &mut Commands) {
    let mut name = viewer.path.file_stem().unwrap_or_default().to_owned();
    name.push(format!("-tick{}.png", viewer.playhead.tick()));
    let on_capture = move |captured: On<ScreenshotCaptured>,
                           data_dir: Res<DataDir>,
                           viewer: Option<ResMut<Viewer>>| {
        let sentence = match keep(captured.image.clone(), &data_dir, name.as_ref()) {
            Ok(path) => format!("Saved {}", path.display()),
            Err(failure) => format!("No picture: {failure}"),
        };
        info!("{sentence}");
        viewer.into_iter().for_each(|mut it| it.tell(&sentence));
    };
    commands
        .spawn(Screenshot::primary_window())
        .observe(on_capture);
    viewer.is_posing = true;
}

fn keep(image: Image, data_dir: &DataDir, name: &Path) -> Result<PathBuf, Failure> {
    let wanted = data_dir.folder("pictures")?.join(name);
    let (_, path) = create_numbered(&wanted).map_err(|it| Failure::unwritable(&wanted, &it))?;
    save(image, &path).map_err(|cause| Failure::unwritable(&path, &cause))?;
    Ok(path)
}

fn save(image: Image, path: &Path) -> io::Result<()> {
    save_png(image, path).map_err(|cause| io::Error::other(cause.to_string()))
}
