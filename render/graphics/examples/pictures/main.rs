//! Runs scenarios, matches of bots or replays, and saves pictures of them. It needs no window.

mod scene;
mod shot;
mod simulation;
mod studio;

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use bevy::asset::RenderAssetUsages;
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use clap::Parser;
use crumple_sim::MAX_MATCH_SEATS;

use scene::{Scene, Source};
use shot::Shot;
use studio::{Studio, hang_canvas};

/// Within so many ticks of a picture, one tick in so many is shown to the plugin: all of them for ripples and
/// sparks, then enough for dust and smoke, and before that enough for dirt and debris to gather.
const STRIDES: [(u32, u32); 3] = [(12, 1), (150, 4), (u32::MAX, 20)];

type Outcome<T> = Result<T, Box<dyn Error>>;

#[derive(Parser)]
#[command(about = "Runs scenarios, matches of bots or replays, and saves pictures of them")]
struct Options {
    /// The scenario file of shots that name no scene. Without one, bots play a match.
    scenario: Option<PathBuf>,
    /// That match's arena.
    #[arg(long, default_value = crumple_assets::DEFAULT_ARENA, conflicts_with = "scenario")]
    arena: String,
    /// How many bots play a match. They take the stock vehicles in turn.
    #[arg(long, default_value_t = 8, value_parser = clap::value_parser!(u8).range(..=i64::from(MAX_MATCH_SEATS)))]
    bots: u8,
    /// The width of pictures that name no size.
    #[arg(long, default_value_t = 960, value_parser = clap::value_parser!(u32).range(16..=4096))]
    width: u32,
    /// Their height.
    #[arg(long, default_value_t = 540, value_parser = clap::value_parser!(u32).range(16..=4096))]
    height: u32,
    /// Draws shots that name no quality with the low preset.
    #[arg(long)]
    low: bool,
    /// A picture to take.
    #[arg(long = "shot", required_unless_present = "list", long_help = shot::HELP)]
    shots: Vec<Shot>,
    /// A file with a shot on each line. Lines that start with `#` are skipped.
    #[arg(long)]
    list: Option<PathBuf>,
    /// Also saves all the pictures in one PNG, in the order given.
    #[arg(long)]
    sheet: Option<PathBuf>,
    /// How many pictures wide that sheet is.
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..=16))]
    columns: u32,
}

fn main() -> ExitCode {
    match run(Options::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run(mut options: Options) -> Outcome<()> {
    if let Some(list) = &options.list {
        let text = std::fs::read_to_string(list)
            .map_err(|error| format!("cannot read {}: {error}", list.display()))?;
        for line in text.lines().map(str::trim) {
            if !line.is_empty() && !line.starts_with('#') {
                options.shots.push(line.parse()?);
            }
        }
    }
    let shots: Vec<_> = options.shots.into_iter().flat_map(Shot::series).collect();
    let usual_size = uvec2(options.width, options.height);
    if options.sheet.is_some() && shots.iter().any(|shot| shot.size.is_some()) {
        return Err("the pictures of a sheet cannot have sizes of their own".into());
    }
    let usual = options
        .scenario
        .map_or(Source::Arena(options.arena), Source::Scenario);
    // Each scene is played once, and only forward.
    let mut order: Vec<_> = shots.iter().enumerate().collect();
    order.sort_by_key(|(_, shot)| (shot.source.as_ref().unwrap_or(&usual), shot.tick));

    let (mut studio, mut size) = (Studio::new(usual_size), usual_size);
    let mut pictures = vec![Vec::new(); order.len()];
    for shots in order.chunk_by(|(_, a), (_, b)| a.source == b.source) {
        let mut scene = Scene::open(shots[0].1.source.as_ref().unwrap_or(&usual), options.bots)?;
        studio.set_stage(scene.stage());
        let mut drawn = None;
        for &(index, shot) in shots {
            let (wanted, quality) = (shot.size.unwrap_or(usual_size), shot.quality(options.low));
            if std::mem::replace(&mut size, wanted) != wanted {
                (_, studio.canvas) = hang_canvas(&mut studio.app, size);
            }
            studio.set(quality);
            play_until(shot.tick, &mut scene, &mut studio)?;
            let frame = scene.frame()?;
            shot.aim(&mut studio, &frame)?;
            let setting = Some((size, quality, shot.debug));
            let picture = if std::mem::replace(&mut drawn, setting) == setting {
                studio.snap()?
            } else {
                studio.take(frame)?
            };
            if let Some(file) = &shot.file {
                save(picture.clone(), size, file)?;
            }
            if options.sheet.is_some() {
                pictures[index] = picture;
            }
        }
    }
    options.sheet.map_or(Ok(()), |file| {
        save_sheet(&pictures, size, options.columns, &file)
    })
}

fn play_until(tick: u32, scene: &mut Scene, studio: &mut Studio) -> Outcome<()> {
    let mut events = Vec::new();
    while let Some(left) = scene.tick().and_then(|now| tick.checked_sub(now + 1)) {
        events.extend(scene.step()?);
        let is_due = |&(within, stride): &(u32, u32)| left < within && left.is_multiple_of(stride);
        if STRIDES.iter().any(is_due) || scene.tick().is_none() {
            studio.pass(scene.frame()?, &std::mem::take(&mut events));
        }
    }
    Ok(())
}

fn save_sheet(pictures: &[Vec<u8>], size: UVec2, columns: u32, file: &Path) -> Outcome<()> {
    let line_bytes = 4 * size.x as usize;
    let mut sheet = Vec::new();
    for row in pictures.chunks(columns as usize) {
        for line in 0..size.y as usize {
            let end = sheet.len() + line_bytes * columns as usize;
            sheet.extend(
                row.iter()
                    .flat_map(|picture| &picture[line * line_bytes..][..line_bytes]),
            );
            sheet.resize(end, 0);
        }
    }
    let rows = (pictures.len() as u32).div_ceil(columns);
    save(sheet, size * uvec2(columns, rows), file)
}

fn save(pixels: Vec<u8>, size: UVec2, file: &Path) -> Outcome<()> {
    let extent = Extent3d {
        width: size.x,
        height: size.y,
        ..default()
    };
    let format = TextureFormat::Rgba8UnormSrgb;
    let image = Image::new(
        extent,
        TextureDimension::D2,
        pixels,
        format,
        RenderAssetUsages::all(),
    );
    let saved = image.try_into_dynamic()?.to_rgb8().save(file);
    Ok(saved.map_err(|error| format!("cannot write {}: {error}", file.display()))?)
}
