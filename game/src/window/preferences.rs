//! Picture quality, volume and full screen.

use bevy::prelude::*;
use bevy::render::renderer::RenderAdapterInfo;
use bevy::window::WindowMode;
use crumple_audio::Listener;
use crumple_graphics::Quality;
use wgpu_types::DeviceType;

use super::devices::{Action, Devices};
use super::link::Announcement;
use super::options::Level;
use super::{Options, Phase};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(PreStartup, choose_quality)
        .add_systems(Update, (set_volume, toggle_fullscreen).in_set(Phase::Act));
}

fn choose_quality(
    options: Res<Options>,
    adapter: Res<RenderAdapterInfo>,
    mut quality: ResMut<Quality>,
) {
    let fitting = if adapter.device_type == DeviceType::Cpu {
        Level::Low
    } else {
        Level::High
    };
    *quality = match options.quality.unwrap_or(fitting) {
        Level::Low => Quality::Low,
        Level::High => Quality::High,
    };
}

fn set_volume(
    devices: Devices,
    options: Res<Options>,
    mut listener: ResMut<Listener>,
    mut announcements: MessageWriter<Announcement>,
    mut is_muted: Local<bool>,
) {
    if devices.pressed(Action::Mute) {
        *is_muted = !*is_muted;
        announcements.write(Announcement::Sentence(
            if *is_muted { "Sound off" } else { "Sound on" }.into(),
        ));
    }
    let share = options
        .volume
        .map_or(1.0, |percent| f32::from(percent) / 100.0);
    // Squared, so that half the volume sounds about half as loud.
    listener.volume = if *is_muted { 0.0 } else { share * share };
}

fn toggle_fullscreen(devices: Devices, mut window: Single<&mut Window>) {
    if devices.pressed(Action::Fullscreen) {
        window.mode = match window.mode {
            WindowMode::Windowed => WindowMode::BorderlessFullscreen(MonitorSelection::Current),
            _ => WindowMode::Windowed,
        };
    }
}
