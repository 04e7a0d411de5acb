//! Whether the picture is complete, or still lacks things whose shaders are compiling.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use bevy::prelude::*;
use bevy::render::render_resource::PipelineCache;
use bevy::render::{Render, RenderApp, RenderSystems};

use crate::{Feed, Step};

/// A new mesh takes a few pictures to reach the renderer, which runs a picture behind, and ask for its pipeline.
const SETTLING_PICTURES: u32 = 3;

pub(crate) fn plugin(app: &mut App) {
    let readiness = Readiness::default();
    if let Some(render_app) = app.get_sub_app_mut(RenderApp) {
        render_app
            .insert_resource(readiness.clone())
            .add_systems(Render, watch_pipelines.in_set(RenderSystems::Cleanup));
    }
    app.insert_resource(readiness)
        .add_systems(PostUpdate, watch_feed.in_set(Step::Build));
}

/// Says when a screenshot would show everything.
#[derive(Resource, Clone, Default)]
pub struct Readiness {
    quiet_pictures: Arc<AtomicU32>,
}

impl Readiness {
    /// Whether a frame is shown and no pipeline is compiling.
    pub fn is_ready(&self) -> bool {
        self.quiet_pictures.load(Ordering::Relaxed) >= SETTLING_PICTURES
    }

    fn unsettle(&self) {
        self.quiet_pictures.store(0, Ordering::Relaxed);
    }
}

fn watch_feed(feed: Res<Feed>, readiness: Res<Readiness>) {
    if feed.stage().is_none() || feed.frame().is_none() {
        readiness.unsettle();
    }
}

fn watch_pipelines(pipelines: Res<PipelineCache>, readiness: Res<Readiness>) {
    if pipelines.waiting_pipelines().next().is_some() {
        readiness.unsettle();
    } else if !readiness.is_ready() {
        readiness.quiet_pictures.fetch_add(1, Ordering::Relaxed);
    }
}
