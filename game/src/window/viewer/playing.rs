//! Moves the playhead, and carries its moment to the picture, the sound and the HUD.

use std::sync::Arc;

use bevy::prelude::*;
use crumple_audio::Soundtrack;
use crumple_graphics::{Feed, Readiness};
use crumple_net::replay::ReplayError;
use crumple_net::{TICKS_PER_SECOND, Tick};
use crumple_sim::view::{Frame, Mark};

use super::Viewer;
use super::pointer::Pointer;
use crate::live::News;
use crate::window::leaving::Abandon;
use crate::window::link::Latest;
use crate::window::scene::Leave;
use crate::window::ui::Attention;
use crate::window::watching::{Manner, Watching};

/// A window that has stalled for longer does not skip what it missed.
const MAX_ELAPSED_S: f32 = 1.0;
/// Fast forward passes over older events, which would neither sound nor scatter.
const MAX_EVENT_AGE_TICKS: Tick = 2 * TICKS_PER_SECOND;

#[derive(Default)]
pub(super) struct Shown {
    /// The two frames that were last blended, so that none is decoded twice.
    frames: Option<[Arc<Frame>; 2]>,
    /// Whether the first moment has been on the screen, whole. Time stands still until then.
    has_begun: bool,
    /// Whether this drawn frame is a moment to watch, and not part of the wait for one.
    pub is_live: bool,
    is_over: bool,
}

/// What one drawn frame shows.
struct Moment {
    earlier: Arc<Frame>,
    later: Arc<Frame>,
    has_jumped: bool,
    /// What happened on the way here, unless that was a jump.
    news: Vec<News>,
}

pub(super) fn play(
    mut viewer: ResMut<Viewer>,
    (time, readiness): (Res<Time<Real>>, Res<Readiness>),
    (attention, pointer): (Res<Attention>, Res<Pointer>),
    (mut feed, mut soundtrack): (ResMut<Feed>, ResMut<Soundtrack>),
    (mut latest, mut watching): (ResMut<Latest>, ResMut<Watching>),
    mut commands: Commands,
) -> Vec<News> {
    if viewer.shown.is_over {
        viewer.shown.is_live = false;
        return Vec::new();
    }
    let is_held = attention.is_taken() || pointer.is_scrubbing;
    let velocity = viewer.pass_time(time.delta_secs(), is_held, readiness.is_ready());
    let Moment {
        earlier,
        later,
        has_jumped,
        news,
    } = match viewer.moment() {
        Ok(moment) => moment,
        Err(error) => {
            (viewer.shown.is_over, viewer.shown.is_live) = (true, false);
            commands.trigger(Abandon(format!("{}: {error}", viewer.path.display())));
            return Vec::new();
        }
    };
    let stage = Arc::clone(viewer.replay.stage());
    if latest.stage.is_none() {
        *feed = Feed::default();
        feed.set_stage(Arc::clone(&stage));
    }
    feed.show(earlier, Arc::clone(&later), viewer.playhead.blend());
    if has_jumped {
        soundtrack.cut();
    }
    soundtrack.set_speed(velocity);
    soundtrack.follow(Arc::clone(&stage), Arc::clone(&later));
    // Someone who has yet to join is followed once they have.
    if let Some(seat) = viewer.to_follow.take_if(|it| later.seat(*it).is_some())
        && watching.manner != Manner::Flying
    {
        watching.follow(seat);
    }
    (latest.stage, latest.frame, latest.has_jumped) = (Some(stage), Some(later), has_jumped);
    if viewer.is_scripted && viewer.shown.is_live && viewer.playhead.is_at_end() {
        viewer.shown.is_over = true;
        // A series leaves once its last picture is saved.
        if viewer.series.is_none() {
            commands.write_message(Leave);
        }
    }
    news
}

impl Viewer {
    pub(super) fn is_over(&self) -> bool {
        self.shown.is_over
    }

    /// Returns the speed at which the match goes by.
    fn pass_time(&mut self, elapsed_s: f32, is_held: bool, is_ready: bool) -> f32 {
        let shown = &mut self.shown;
        let may_lack_shaders = !shown.has_begun || self.series.is_some();
        let is_waiting = self.playhead.stride() || (may_lack_shaders && !is_ready);
        shown.is_live = shown.frames.is_some() && !is_waiting && !is_held;
        if !shown.is_live || !std::mem::replace(&mut shown.has_begun, true) {
            return 0.0;
        }
        self.playhead.advance(elapsed_s.min(MAX_ELAPSED_S));
        self.playhead.velocity()
    }

    fn moment(&mut self) -> Result<Moment, ReplayError> {
        let shown_tick = (self.shown.frames.as_ref()).map_or(0, |[_, later]| later.tick);
        self.cross_gap(shown_tick)?;
        let (tick, has_jumped) = (self.playhead.tick(), self.playhead.take_jump());
        let mut news = Vec::new();
        if !has_jumped {
            for tick in shown_tick.max(tick.saturating_sub(MAX_EVENT_AGE_TICKS)) + 1..=tick {
                for event in self.replay.events(tick)? {
                    news.extend([Mark::Predicted, Mark::Final].map(|it| News::Event(it, event)));
                }
            }
        }
        let (earlier, later) = (self.frame(tick.saturating_sub(1))?, self.frame(tick)?);
        let is_unbroken = earlier.tick + 1 == later.tick;
        let earlier = if is_unbroken { earlier } else { later.clone() };
        self.shown.frames = Some([earlier.clone(), later.clone()]);
        Ok(Moment {
            earlier,
            later,
            has_jumped,
            news,
        })
    }

    /// Where the recorder was away, the playhead goes on to the far side.
    fn cross_gap(&mut self, shown_tick: Tick) -> Result<(), ReplayError> {
        let wanted = self.playhead.tick();
        let before = self.replay.tick_at(wanted)?;
        if before < wanted {
            let after = self.replay.tick_after(before)?;

            let far_side = after.filter(|_| wanted > shown_tick).unwrap_or(before);
            self.playhead.jump(far_side.into());
        }
        Ok(())
    }

    fn frame(&mut self, tick: Tick) -> Result<Arc<Frame>, ReplayError> {
        let mut decoded = self.shown.frames.iter().flatten();
        match decoded.find(|frame| frame.tick == tick) {
            Some(frame) => Ok(Arc::clone(frame)),
            None => self.replay.frame(tick).map(Arc::new),
        }
    }
}
