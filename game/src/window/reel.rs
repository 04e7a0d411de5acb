//! Feeds the picture from a simulation that runs on the window's own thread, as those behind the menus do.

use std::sync::Arc;

use crumple_graphics::Feed;
use crumple_sim::view::{Event, Frame};
use crumple_sim::{Content, State, TICKS_PER_SECOND};

/// A slow window slows the simulation down rather than fall ever further behind.
const MAX_TICKS_A_PICTURE: f32 = 12.0;

pub(super) struct Reel {
    state: State,
    /// The earlier and the later.
    pub frames: [Arc<Frame>; 2],
    /// How much of a tick has passed since the earlier frame.
    pub blend: f32,
}

impl Reel {
    pub(super) fn new(content: &Content, state: State) -> Self {
        let frame = Arc::new(Frame::new(content, &state));
        Self {
            state,
            frames: [Arc::clone(&frame), frame],
            blend: 0.0,
        }
    }

    pub(super) fn tick(&self) -> u32 {
        self.state.tick()
    }

    /// Calls `advance` once for each tick that has passed.
    pub(super) fn play(
        &mut self,
        content: &Content,
        passed_s: f32,
        feed: &mut Feed,
        mut advance: impl FnMut(&mut State),
    ) {
        self.blend += (passed_s * TICKS_PER_SECOND as f32).min(MAX_TICKS_A_PICTURE);
        while self.blend >= 1.0 {
            self.blend -= 1.0;
            advance(&mut self.state);
            Event::of(&self.state).for_each(|event| feed.happened(&event));
            self.frames.swap(0, 1);
            self.frames[1] = Arc::new(Frame::new(content, &self.state));
        }
        let [earlier, later] = self.frames.clone();
        feed.show(earlier, later, self.blend);
    }
}
