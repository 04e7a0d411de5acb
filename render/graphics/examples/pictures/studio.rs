//! The graphics plugin, drawing into an image one picture at a time.

use std::sync::atomic::{AtomicBool, Ordering};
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
use crumple_graphics::{Feed, GraphicsPlugin, MainCamera, Readiness};
use crumple_sim::TICKS_PER_SECOND;
use crumple_sim::view::{Event, Frame, Stage};

use crate::Outcome;

/// How many updates the renderer is given to get ready, or to hand back a picture.
const PATIENCE: usize = 600;

pub(crate) struct Studio {
    pub app: App,
    camera: Entity,
    pub canvas: Handle<Image>,
}

/// An app with the graphics plugin and no window, whose clock moves on a tick in each update.
pub(crate) fn windowless_app(renderer: RenderPlugin, more: impl FnOnce(&mut App)) -> App {
    static HAS_LOGGER: AtomicBool = AtomicBool::new(false);
    let mut plugins = DefaultPlugins
        .set(WindowPlugin {
            primary_window: None,
            exit_condition: ExitCondition::DontExit,
            ..default()
        })
        .set(renderer)
        .set(LogPlugin {
            level: Level::WARN,
            ..default()
        })
        .disable::<WinitPlugin>()
        .disable::<GilrsPlugin>()
        .disable::<TerminalCtrlCHandlerPlugin>()
        .disable::<PipelinedRenderingPlugin>();
    // A process may make several apps, but can have only one logger.
    if HAS_LOGGER.swap(true, Ordering::Relaxed) {
        plugins = plugins.disable::<LogPlugin>();
    }
    let tick = Duration::from_secs(1) / TICKS_PER_SECOND;
    let mut app = App::new();
    app.add_plugins((plugins, GraphicsPlugin))
        .insert_resource(TimeUpdateStrategy::ManualDuration(tick));
    more(&mut app);
    app.finish();
    app.cleanup();
    app.update();
    app
}

/// Points the camera at a new image, and returns both.
pub(crate) fn hang_canvas(app: &mut App, size: UVec2) -> (Entity, Handle<Image>) {
    let (world, format) = (app.world_mut(), TextureFormat::Rgba8UnormSrgb);
    let canvas = world.add_asset(Image::new_target_texture(size.x, size.y, format, None));
    let camera = world
        .query_filtered::<Entity, With<MainCamera>>()
        .single(world)
        .expect("the plugin spawns one camera");
    world
        .entity_mut(camera)
        .insert(RenderTarget::from(canvas.clone()));
    (camera, canvas)
}

impl Studio {
    pub(crate) fn new(size: UVec2) -> Self {
        let renderer = RenderPlugin {
            synchronous_pipeline_compilation: true,
            ..default()
        };
        let mut app = windowless_app(renderer, |_| {});
        let (camera, canvas) = hang_canvas(&mut app, size);
        Self {
            app,
            camera,
            canvas,
        }
    }

    /// Starts afresh, as the game does between matches.
    pub(crate) fn set_stage(&mut self, stage: impl Into<Arc<Stage>>) {
        self.app.insert_resource(Feed::default());
        self.update(false);
        self.app
            .world_mut()
            .resource_mut::<Feed>()
            .set_stage(stage.into());
    }

    /// Changes one of the plugin's inputs.
    pub(crate) fn set<R: Resource + PartialEq>(&mut self, input: R) {
        if self.app.world().get_resource() != Some(&input) {
            self.app.insert_resource(input);
        }
    }

    /// Lets a tick go by without drawing it.
    pub(crate) fn pass(&mut self, frame: Arc<Frame>, events: &[Event]) {
        let mut feed = self.app.world_mut().resource_mut::<Feed>();
        feed.show(frame.clone(), frame, 1.0);
        events.iter().for_each(|event| feed.happened(event));
        self.update(false);
    }

    /// Draws a frame once all its shaders are ready, and returns four bytes for each pixel.
    pub(crate) fn take(&mut self, frame: Arc<Frame>) -> Outcome<Vec<u8>> {
        self.pass(frame, &[]);
        let ready = |_| {
            self.update(true);
            self.app.world().resource::<Readiness>().is_ready()
        };
        (0..PATIENCE)
            .any(ready)
            .then_some(())
            .ok_or("the shaders never became ready")?;
        self.snap()
    }

    /// Draws what was last passed, at once. It takes half the time, and will do for a scene that has been drawn.
    pub(crate) fn snap(&mut self) -> Outcome<Vec<u8>> {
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
        Ok(picture.data.ok_or("the picture is empty")?)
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
