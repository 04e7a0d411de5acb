//! Plays a take in real time, with no window, and records it.

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::Command;
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use bevy::prelude::*;
use crumple_audio::{AudioPlugin, Soundtrack};
use crumple_sim::TICKS_PER_SECOND;

use crate::measure::{RATE_HZ, Recording};
use crate::take::{Take, Tick};

/// Silence before and after a take, in which sounds are made ready and the device catches up.
const MARGIN_TICKS: u32 = 50;

pub(crate) struct Studio {
    app: App,
    folder: PathBuf,
    monitor: String,
}

impl Studio {
    pub(crate) fn new(folder: PathBuf, monitor: String) -> Self {
        let mut app = App::new();
        app.add_plugins((
            MinimalPlugins,
            AssetPlugin::default(),
            AudioPlugin::default(),
        ));
        app.finish();
        let mut studio = Self {
            app,
            folder,
            monitor,
        };
        studio.play(4 * MARGIN_TICKS, |_, _| {});
        studio
    }

    pub(crate) fn record(&mut self, name: &str, take: &Take) -> Result<Recording> {
        let path = self.folder.join(name).with_extension("f32");
        let mut recorder = Command::new("parec")
            .args([
                "--raw",
                "--format=float32le",
                "--channels=2",
                "--latency-msec=50",
            ])
            .args([
                format!("--rate={RATE_HZ}"),
                format!("--device={}", self.monitor),
            ])
            .stdout(File::create(&path)?)
            .spawn()?;
        let follow = |soundtrack: &mut Soundtrack, tick: &Tick| {
            soundtrack.follow(Arc::clone(&take.stage), Arc::clone(&tick.frame));
        };
        self.app.insert_resource(take.listener);
        self.play(MARGIN_TICKS, |soundtrack, _| {
            soundtrack.set_speed(0.0);
            follow(soundtrack, &take.ticks[0]);
        });
        self.play(take.ticks.len() as u32, |soundtrack, index| {
            let tick = &take.ticks[index];
            soundtrack.set_speed(1.0);
            follow(soundtrack, tick);
            tick.news
                .iter()
                .for_each(|(mark, event)| soundtrack.happened(*mark, event));
        });
        self.play(MARGIN_TICKS, |soundtrack, _| *soundtrack = default());
        recorder.kill()?;
        recorder.wait()?;

        let recording = Recording::from_bytes(&fs::read(&path)?);
        if recording.length_s() < take.ticks.len() as f32 / TICKS_PER_SECOND as f32 {
            return Err(format!("{} is shorter than its take", path.display()).into());
        }
        Ok(recording)
    }

    fn play(&mut self, ticks: u32, write: impl Fn(&mut Soundtrack, usize)) {
        let start = Instant::now();
        for tick in 0..ticks {
            write(&mut self.app.world_mut().resource_mut(), tick as usize);
            self.app.update();
            let due = start + Duration::from_secs(1) * (tick + 1) / TICKS_PER_SECOND;
            thread::sleep(due.saturating_duration_since(Instant::now()));
        }
    }
}
