//! The Bevy plugin that draws a Crumple match.
//!
//! Add [`GraphicsPlugin`], hand the [`Feed`] a stage, and then hand it two frames to blend for each picture.
//! [`Viewpoint`], [`FlyInput`], [`Lens`], [`DebugView`] and [`Quality`] say how to look at them. The plugin reads only
//! the simulation's view, and nothing it does reaches the simulation.

mod arena;
mod atlas;
mod bodywork;
mod boxes;
mod camera;
mod car;
mod debris;
mod debug;
mod draw_list;
mod effects;
mod feed;
mod lattice;
mod mesh;
mod motion;
mod palette;
mod props;
mod quality;
mod readiness;
mod shaders;
mod space;
mod strew;

use bevy::asset::AssetEventSystems;
use bevy::camera::CameraUpdateSystems;
use bevy::ecs::schedule::SingleThreadedExecutor;
use bevy::prelude::*;

pub use atlas::{AtlasStats, BodyStats};
pub use camera::{FlyInput, Lens, MainCamera, Viewpoint};
pub use debug::DebugView;
pub use feed::Feed;
pub use motion::ShownCars;
pub use palette::seat_colour;
pub use quality::Quality;
pub use readiness::Readiness;

/// Draws whatever the [`Feed`] holds, through a camera of its own. Add it after Bevy's default plugins.
#[derive(Clone, Copy, Debug, Default)]
pub struct GraphicsPlugin;

/// The systems, in `PostUpdate`, that read the plugin's inputs and write [`ShownCars`] and [`AtlasStats`].
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DrawSystems;

/// The order of work within [`DrawSystems`].
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Step {
    /// Make meshes for whatever is new on the stage.
    Build,
    /// Work out where the cars are.
    Move,
    /// Place the camera.
    Look,
    /// Bring the atlas up to date.
    Dent,
    /// Work out the dirt and ripples on each body.
    Mark,
    /// List what to draw.
    Draw,
    /// Make the entities match the lists.
    Commit,
}

impl Plugin for GraphicsPlugin {
    fn build(&self, app: &mut App) {
        let steps = (
            Step::Build,
            Step::Move,
            Step::Look,
            Step::Dent,
            Step::Mark,
            Step::Draw,
            Step::Commit,
        );
        app.configure_sets(PostUpdate, steps.chain().in_set(DrawSystems))
            .configure_sets(
                PostUpdate,
                DrawSystems
                    .before(TransformSystems::Propagate)
                    .before(CameraUpdateSystems)
                    .before(AssetEventSystems),
            )
            .add_plugins((
                shaders::plugin,
                feed::plugin,
                motion::plugin,
                quality::plugin,
                readiness::plugin,
                camera::plugin,
                atlas::plugin,
                arena::plugin,
                bodywork::plugin,
                car::plugin,
                (space::plugin, props::plugin, debris::plugin),
                effects::plugin,
                debug::plugin,
            ));
    }

    /// The main world's systems are so short that handing them to other threads costs as much as running them.
    /// The renderer keeps its threads.
    fn finish(&self, app: &mut App) {
        for (_, schedule) in app.world_mut().resource_mut::<Schedules>().iter_mut() {
            schedule.set_executor(SingleThreadedExecutor::new());
        }
    }
}
