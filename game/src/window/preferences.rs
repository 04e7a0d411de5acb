//! Carries the settings to the window, the picture and the sound.

use bevy::prelude::*;
use bevy::render::renderer::RenderAdapterInfo;
use bevy::window::{PresentMode, WindowMode};
use crumple_audio::Listener;
use crumple_graphics::{Lens, Quality};
use wgpu_types::DeviceType;

use super::Phase;
use super::devices::Devices;
use super::link::Announcement;
use super::settings::{Action, Level, Percent, Picture, Settings};

pub(super) fn plugin(app: &mut App) {
    let apply = (set_picture, set_sound, set_window);
    app.add_systems(PreStartup, set_picture)
        .add_systems(Update, toggle_fullscreen.in_set(Phase::Act))
        .add_systems(Update, apply.in_set(Phase::Show));
}

fn set_picture(
    settings: Res<Settings>,
    adapter: Res<RenderAdapterInfo>,
    mut quality: ResMut<Quality>,
    mut lens: ResMut<Lens>,
) {
    let picture = &settings.picture;
    quality.set_if_neq(match (picture.quality, adapter.device_type) {
        (Level::Minimal, _) => Quality::Minimal,
        (Level::Low, _) | (Level::Auto, DeviceType::Cpu) => Quality::Low,
        (Level::Medium, _) | (Level::Auto, DeviceType::IntegratedGpu) => Quality::Medium,
        (Level::High | Level::Auto, _) => Quality::High,
    });
    lens.fov_deg = picture.field_of_view.0.into();
    lens.shake = picture.camera_shake.share();
}

fn set_sound(
    devices: Devices,
    settings: Res<Settings>,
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
    // Squared, so that half the volume sounds about half as loud.
    let gain = |volume: Percent| volume.share().powi(2);
    let sound = &settings.sound;
    listener.volume = if *is_muted { 0.0 } else { gain(sound.volume) };
    listener.balance.engines = gain(sound.engines);
    listener.balance.tyres = gain(sound.tyres);
    listener.balance.crashes = gain(sound.crashes);
    listener.balance.ambience = gain(sound.ambience);
    listener.balance.interface = gain(sound.interface);
    listener.max_event_age_s = sound.max_event_age.0.into();
}

/// Acts only on a change, so that a window which the player has resized stays so.
fn set_window(
    settings: Res<Settings>,
    mut window: Single<&mut Window>,
    mut applied: Local<Option<Picture>>,
) {
    let picture = &settings.picture;
    let Some(before) = applied.replace(picture.clone()) else {
        return;
    };
    if picture.fullscreen != before.fullscreen {
        window.mode = window_mode(picture, MonitorSelection::Current);
    }
    if picture.vsync != before.vsync {
        window.present_mode = present_mode(picture);
    }
    if picture.window_size != before.window_size && !picture.fullscreen {
        let size = picture.window_size.0.as_vec2();
        window.resolution.set(size.x, size.y);
    }
}

pub(super) fn window_mode(picture: &Picture, monitor: MonitorSelection) -> WindowMode {
    if picture.fullscreen {
        WindowMode::BorderlessFullscreen(monitor)
    } else {
        WindowMode::Windowed
    }
}

pub(super) fn present_mode(picture: &Picture) -> PresentMode {
    if picture.vsync {
        PresentMode::AutoVsync
    } else {
        PresentMode::AutoNoVsync
    }
}

fn toggle_fullscreen(keys: Res<ButtonInput<KeyCode>>, mut settings: ResMut<Settings>) {
    settings.picture.fullscreen ^= keys.just_pressed(KeyCode::F11);
}
