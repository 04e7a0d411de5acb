//! Plays scenarios through the real plugin, records the sound device, and measures what came out.
//! `ci/sound` runs this against a sound server of its own.

mod checks;
mod measure;
mod studio;
mod take;

use std::path::PathBuf;
use std::process::ExitCode;

use bevy::prelude::*;
use clap::Parser;

use studio::Studio;

#[derive(Parser)]
struct Options {
    /// Where the recordings go, as raw stereo floats at 48 kHz.
    folder: PathBuf,
    /// The PulseAudio source that hears the default sound device.
    #[arg(long)]
    monitor: String,
    /// Which checks to run. With none, all.
    #[arg(value_parser = checks::ALL.map(|(name, _)| name))]
    checks: Vec<String>,
}

fn main() -> Result<ExitCode> {
    let options = Options::parse();
    let mut studio = Studio::new(options.folder, options.monitor);
    let mut status = ExitCode::SUCCESS;
    for (name, check) in checks::ALL {
        if options.checks.is_empty() || options.checks.iter().any(|it| it == name) {
            let (has_passed, figures) = check(&mut studio)?;
            println!(
                "{} {name}: {figures}",
                if has_passed { "ok  " } else { "FAIL" }
            );
            if !has_passed {
                status = ExitCode::FAILURE;
            }
        }
    }
    Ok(status)
}
