//! What the window is showing, and the change from one thing to the next.

use bevy::prelude::*;
use crumple_audio::Soundtrack;

use super::link::{Latest, Match};
use super::viewer::Viewer;
use super::watching::Watching;
use crate::live::MatchHandle;

pub(super) fn plugin(app: &mut App) {
    app.init_state::<Scene>()
        .add_message::<Leave>()
        .add_systems(First, change);
}

#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) enum Scene {
    #[default]
    Menu,
    /// There is a [`Match`], from the call to its room until it has been left, lobby and rematches included.
    Match,
    /// There is a [`Viewer`].
    Replay,
}

/// A scene, with what it shows.
pub(crate) enum Opening {
    Menu,
    Match(Box<MatchHandle>),
    Replay(Box<Viewer>),
}

/// Takes effect before the next frame, so that no system meets a scene without what it shows.
#[derive(Resource)]
pub(super) struct NextScene(pub Option<Opening>);

/// Asks to go back to the menu or, in a window that did not open with it, to close.
#[derive(Message)]
pub(super) struct Leave;

fn change(world: &mut World) {
    let Some(opening) = world.resource_mut::<NextScene>().0.take() else {
        return;
    };
    world.remove_resource::<Match>();
    world.remove_resource::<Viewer>();
    world.insert_resource(Soundtrack::default());
    world.insert_resource(Latest::default());
    world.insert_resource(Watching::default());
    let scene = match opening {
        Opening::Menu => Scene::Menu,
        // The backdrop stays until the match has a picture.
        Opening::Match(handle) => {
            world.insert_resource(Match(*handle));
            Scene::Match
        }
        Opening::Replay(viewer) => {
            world.insert_resource(*viewer);
            Scene::Replay
        }
    };
    world.resource_mut::<NextState<Scene>>().set(scene);
}
