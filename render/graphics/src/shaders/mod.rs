//! The shaders, which are built into the program.

mod body;

use bevy::asset::embedded_asset;
use bevy::prelude::*;
use bevy::shader::{ShaderRef, load_shader_library};

pub(crate) fn plugin(app: &mut App) {
    app.add_plugins(body::plugin);
    load_shader_library!(app, "light.wgsl");
    load_shader_library!(app, "noise.wgsl");
    load_shader_library!(app, "picture.wgsl");
    load_shader_library!(app, "roadwork.wgsl");
    load_shader_library!(app, "vertex.wgsl");
    embedded_asset!(app, "particle.wgsl");
    embedded_asset!(app, "prop.wgsl");
    embedded_asset!(app, "scenery.wgsl");
    embedded_asset!(app, "sky.wgsl");
    embedded_asset!(app, "terrain.wgsl");
}

/// The shader of this name in this folder.
pub(crate) fn shader(name: &str) -> ShaderRef {
    ShaderRef::Path(format!("embedded://crumple_graphics/shaders/{name}.wgsl").into())
}
