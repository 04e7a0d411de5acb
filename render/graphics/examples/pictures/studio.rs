//! The graphics plugin, drawing into an image one picture at a time.

use std::sync::{Arc, mpsc};
use std::time::Duration;

use bevy::app::TerminalCtrlCHandlerPlugin;
use bevy::camera::RenderTarget;
use bevy::log::{Level, LogPlugin};
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy::render::render_resource::{PollType, TextureFormat};
use bevy::render::renderer::RenderDevice;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use bevy::time::TimeUpdateStrategy;
use bevy::window::ExitCondition;
use bevy::winit::WinitPlugin;
use crumple_graphics::{Feed, GraphicsPlugin, MainCamera, Quality, Readiness};
use crumple_sim::TICKS_PER_SECOND;
use crumple_sim::view::{Event, Frame, Stage};

use crate::Outcome;
use crate::shot::Shot;

/// How many updates the renderer is given to get ready, or to hand back a picture.
const PATIENCE: usize = 600;

pub(crate) struct Studio {
    app: App,
    camera: Entity,
    canvas: Handle<Image>,
}

impl Studio {
    pub(crate) fn new(stage: Stage, [width, height]: [u32; 2], low: bool) -> Self {
        let plugins = DefaultPlugins
            .set(WindowPlugin {
                primary_window: None,
                exit_condition: ExitCondition::DontExit,
                ..default()
            })
            .set(RenderPlugin {
                synchronous_pipeline_compilation: true,
                ..default()
            })
            .set(LogPlugin {
                level: Level::WARN,
                ..default()
            })
            .disable::<WinitPlugin>()
            .disable::<GilrsPlugin>()
            .disable::<TerminalCtrlCHandlerPlugin>()
            .disable::<PipelinedRenderingPlugin>();
        let mut app = App::new();
        app.add_plugins((plugins, GraphicsPlugin))
            .insert_resource(TimeUpdateStrategy::ManualDuration(
                Duration::from_secs(1) / TICKS_PER_SECOND,
            ))
            .insert_resource(if low { Quality::Low } else { Quality::High });
        app.finish();
        app.cleanup();
        app.world_mut()
            .resource_mut::<Feed>()
            .set_stage(Arc::new(stage));
        app.update();

        let world = app.world_mut();
        let canvas = world.add_asset(Image::new_target_texture(
            width,
            height,
            TextureFormat::Rgba8UnormSrgb,
            None,
        ));
        let camera = world
            .query_filtered::<Entity, With<MainCamera>>()
            .single(world)
            .expect("the plugin spawns one camera");
        world
            .entity_mut(camera)
            .insert(RenderTarget::from(canvas.clone()));
        Self {
            app,
            camera,
            canvas,
        }
    }

    /// Lets a tick go by without drawing it.
    pub(crate) fn pass(&mut self, frame: Arc<Frame>, events: impl Iterator<Item = Event>) {
        let mut feed = self.app.world_mut().resource_mut::<Feed>();
        feed.show(frame.clone(), frame, 1.0);
        events.for_each(|event| feed.happened(&event));
        self.update(false);
    }

    pub(crate) fn take(&mut self, shot: &Shot, frame: Arc<Frame>) -> Outcome<()> {
        self.app
            .insert_resource(shot.viewpoint(&frame)?)
            .insert_resource(shot.debug);
        self.app
            .world_mut()
            .resource_mut::<Feed>()
            .show(frame.clone(), frame, 1.0);
        let ready = |_| {
            self.update(true);
            self.app.world().resource::<Readiness>().is_ready()
        };
        (0..PATIENCE)
            .any(ready)
            .then_some(())
            .ok_or("the shaders never became ready")?;

        let (sender, pictures) = mpsc::channel();
        let deliver =
            move |captured: On<ScreenshotCaptured>| drop(sender.send(captured.image.clone()));
        self.app
            .world_mut()
            .spawn(Screenshot::image(self.canvas.clone()))
            .observe(deliver);
        self.update(true);
        let collect = |_| {
            self.update(false);
            pictures.try_recv().ok()
        };
        let picture = (0..PATIENCE)
            .find_map(collect)
            .ok_or("the renderer gave no picture")?;
        let saved = picture.try_into_dynamic()?.to_rgb8().save(&shot.file);
        Ok(saved.map_err(|error| format!("cannot write {}: {error}", shot.file.display()))?)
    }

    fn update(&mut self, draw: bool) {
        if let Some(mut camera) = self.app.world_mut().get_mut::<Camera>(self.camera) {
            camera.is_active = draw;
        }
        self.app.update();
        // A lost device shows itself in the next update.
        let _ = self
            .app
            .world()
            .resource::<RenderDevice>()
            .poll(PollType::wait_indefinitely());
    }
}
