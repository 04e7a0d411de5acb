//! One renderer, which the tests take turns at, and the means to compare its pictures.

use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Arc, LazyLock, mpsc};

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use crumple_assets::Scenario;
use crumple_graphics::{AtlasStats, Lens, Quality, Viewpoint};
use crumple_sim::view::{Event, Frame, Stage};
use crumple_sim::{Inputs, step};

use crate::studio::Studio;

const SIZE: UVec2 = uvec2(256, 128);
/// The camera looks at the left side of a car at the origin, through so long a lens that a pixel is a fixed length.
pub(crate) const EYE: Vec3 = vec3(-14.0, 0.7, 0.0);
const PIXEL_M: f32 = 0.025;

type Job = Box<dyn FnOnce(&mut Bench) + Send>;

pub(crate) struct Bench {
    studio: Studio,
    tick: u32,
    camera: Transform,
}

/// Runs a test on the renderer's thread. Starting a renderer costs far more than any test.
pub(crate) fn on_bench(test: impl FnOnce(&mut Bench) + Send + 'static) {
    static JOBS: LazyLock<mpsc::Sender<Job>> = LazyLock::new(|| {
        let (sender, jobs) = mpsc::channel::<Job>();
        std::thread::spawn(move || {
            let mut bench = Bench {
                studio: Studio::new(SIZE),
                tick: 0,
                camera: default(),
            };
            // Clouds and water would move from picture to picture.
            bench
                .studio
                .app
                .insert_resource(TimeUpdateStrategy::ManualDuration(default()));
            jobs.into_iter().for_each(|job| job(&mut bench));
        });
        sender
    });
    let (sender, outcome) = mpsc::channel();
    let job =
        move |bench: &mut Bench| drop(sender.send(catch_unwind(AssertUnwindSafe(|| test(bench)))));
    JOBS.send(Box::new(job)).expect("the renderer has stopped");
    if let Err(panic) = outcome.recv().expect("the renderer has stopped") {
        let message = panic.downcast_ref::<String>().cloned();
        message.map_or_else(|| resume_unwind(panic), |message| panic!("{message}"))
    }
}

/// A scenario's stage, and its last frame. A `;` stands for a new line.
pub(crate) fn play(text: &str) -> (Stage, Frame) {
    let scenario = Scenario::parse("test", &text.replace(';', "\n")).unwrap();
    let (content, mut state) = (scenario.content(), scenario.start());
    for tick in 0..scenario.ticks() {
        let controls = &scenario.controls(tick);
        step(
            content,
            &mut state,
            &Inputs {
                controls,
                ..default()
            },
        );
    }
    (Stage::new(content), Frame::new(content, &state))
}

impl Bench {
    /// Sets a stage, with no shadows, and returns its frame.
    pub(crate) fn set(&mut self, text: &str) -> Frame {
        let (stage, frame) = play(text);
        self.studio.set_stage(stage);
        self.studio.set(Quality::Minimal);
        self.look_from(EYE);
        let mut lens = Lens::default();
        lens.fixed_fov_deg = 2.0 * (SIZE.y as f32 / 2.0 * PIXEL_M / -EYE.x).atan().to_degrees();
        self.studio.set(lens);
        self.tick = 0;
        frame
    }

    pub(crate) fn look_from(&mut self, eye: Vec3) {
        let target = Vec3::Y * EYE.y;
        self.camera = Transform::from_translation(eye).looking_at(target, Vec3::Y);
        self.studio.set(Viewpoint::Fixed { eye, target });
    }

    /// Where a box of the world is in the picture.
    pub(crate) fn outline(&self, min: Vec3, max: Vec3) -> Rect {
        let corner = |index: u8| {
            let point = Vec3::select(
                BVec3::new(index & 1 > 0, index & 2 > 0, index & 4 > 0),
                max,
                min,
            );
            let seen = self.camera.to_isometry().inverse() * point;
            seen.xy() * EYE.x / seen.z + Vec2::Y * EYE.y
        };
        (0..8)
            .map(corner)
            .fold(Rect::EMPTY, |rect, at| rect.union_point(at))
    }

    pub(crate) fn set_quality(&mut self, quality: Quality) {
        self.studio.set(quality);
    }

    /// Shows a frame, some ticks after the last, without drawing it.
    pub(crate) fn pass(&mut self, ticks: u32, frame: &Frame, events: &[Event]) {
        self.tick += ticks;
        self.studio.pass(self.now(frame), events);
    }

    pub(crate) fn take(&mut self, frame: &Frame) -> Picture {
        Picture(self.studio.take(self.now(frame)).unwrap())
    }

    pub(crate) fn atlas(&self) -> &AtlasStats {
        self.studio.app.world().resource()
    }

    fn now(&self, frame: &Frame) -> Arc<Frame> {
        let mut frame = frame.clone();
        frame.tick = self.tick;
        Arc::new(frame)
    }
}

pub(crate) struct Picture(Vec<u8>);

/// The pixels in which two pictures differ at all, as (z, y) in metres in the plane of the car's middle.
pub(crate) struct Changes(Vec<Vec2>);

impl Picture {
    pub(crate) fn changes_from(&self, other: &Self) -> Changes {
        let pixels = (0..).zip(self.0.chunks(4).zip(other.0.chunks(4)));
        let place = |index: u32| {
            let from_middle =
                uvec2(index % SIZE.x, index / SIZE.x).as_vec2() + 0.5 - SIZE.as_vec2() / 2.0;
            vec2(from_middle.x * PIXEL_M, EYE.y - from_middle.y * PIXEL_M)
        };
        Changes(
            pixels
                .filter(|(_, (a, b))| a != b)
                .map(|(index, _)| place(index))
                .collect(),
        )
    }
}

impl Changes {
    pub(crate) fn count(&self) -> usize {
        self.0.len()
    }

    pub(crate) fn count_in(&self, z: Range<f32>, y: Range<f32>) -> usize {
        self.0
            .iter()
            .filter(|at| z.contains(&at.x) && y.contains(&at.y))
            .count()
    }

    pub(crate) fn count_outside(&self, rects: &[Rect]) -> usize {
        let is_outside = |at: &&Vec2| !rects.iter().any(|rect| rect.contains(**at));
        self.0.iter().filter(is_outside).count()
    }

    #[track_caller]
    pub(crate) fn assert_none(&self) {
        self.assert_only_in(0, 0.0..0.0, 0.0..0.0);
    }

    /// At least so many pixels have changed in a box, and none outside it.
    #[track_caller]
    pub(crate) fn assert_only_in(&self, least: usize, z: Range<f32>, y: Range<f32>) {
        let (min, max) = (
            self.0.iter().copied().reduce(Vec2::min),
            self.0.iter().copied().reduce(Vec2::max),
        );
        let (all, within) = (self.count(), self.count_in(z, y));
        assert!(
            within >= least && within == all,
            "{within} of {all} changes are in the box; they span {min:?} to {max:?}"
        );
    }
}
