//! The shaders of cars, and of whatever else dents.

use bevy::asset::embedded_asset;
use bevy::prelude::*;
use bevy::shader::load_shader_library;

pub(super) fn plugin(app: &mut App) {
    load_shader_library!(app, "dent.wgsl");
    load_shader_library!(app, "dirt.wgsl");
    load_shader_library!(app, "fatigue.wgsl");
    load_shader_library!(app, "finish.wgsl");
    load_shader_library!(app, "glass.wgsl");
    load_shader_library!(app, "livery.wgsl");
    load_shader_library!(app, "model.wgsl");
    load_shader_library!(app, "mould.wgsl");
    load_shader_library!(app, "paint.wgsl");
    load_shader_library!(app, "ripple.wgsl");
    load_shader_library!(app, "tyre.wgsl");
    embedded_asset!(app, "contact_shade.wgsl");
    embedded_asset!(app, "draw.wgsl");
    embedded_asset!(app, "shadow.wgsl");
}
