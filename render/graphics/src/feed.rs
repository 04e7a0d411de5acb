//! What the game hands over to be drawn.

use std::sync::Arc;

use bevy::prelude::*;
use crumple_sim::TICKS_PER_SECOND;
use crumple_sim::view::{Event, Frame, Stage};

use crate::Step;
use crate::motion::{Easing, Tracked, blended, transform};

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Feed>()
        .add_systems(PostUpdate, age_feed.in_set(Step::Commit));
}

/// The match to draw. The game owns the clock: it says which two frames to show, and how far between them.
#[derive(Resource, Default)]
pub struct Feed {
    stage: Option<Arc<Stage>>,
    moment: Option<Moment>,
    easing: Easing,
    events: Vec<Event>,
    retractions: Vec<Event>,
}

struct Moment {
    earlier: Arc<Frame>,
    later: Arc<Frame>,
    blend: f32,
}

impl Feed {
    /// Sets what exists. Call it again whenever the content grows: only what is new is built.
    pub fn set_stage(&mut self, stage: Arc<Stage>) {
        self.stage = Some(stage);
    }

    /// Shows the moment `blend` of the way, from 0 to 1, between two frames, which may be the same.
    /// Poses are blended, and all else comes from the later frame.
    pub fn show(&mut self, earlier: Arc<Frame>, later: Arc<Frame>, blend: f32) {
        let blend = if blend.is_nan() {
            1.0
        } else {
            blend.clamp(0.0, 1.0)
        };
        self.moment = Some(Moment {
            earlier,
            later,
            blend,
        });
    }

    /// Reports that a rollback has replaced a frame with another of the same tick. Whatever moved glides to
    /// its true place instead of jumping there.
    pub fn correct(&mut self, mistaken: &Frame, corrected: &Frame) {
        self.absorb(mistaken, &corrected.cars);
        self.absorb(mistaken, &corrected.props);
        self.absorb(mistaken, &corrected.loose);
    }

    /// Reports an event, once, as soon as it is predicted.
    pub fn happened(&mut self, event: &Event) {
        self.events.push(*event);
    }

    /// Reports that a predicted event did not happen after all. Whatever it scattered goes.
    pub fn retracted(&mut self, event: &Event) {
        self.retractions.push(*event);
    }

    /// The stage that was last set.
    pub fn stage(&self) -> Option<&Arc<Stage>> {
        self.stage.as_ref()
    }

    /// The later of the frames that are shown.
    pub fn frame(&self) -> Option<&Arc<Frame>> {
        self.moment.as_ref().map(|moment| &moment.later)
    }

    /// The events reported since the last picture.
    pub(crate) fn events(&self) -> &[Event] {
        &self.events
    }

    /// The events retracted since the last picture.
    pub(crate) fn retractions(&self) -> &[Event] {
        &self.retractions
    }

    /// The moment shown, in seconds of the match.
    pub(crate) fn time_s(&self) -> f64 {
        let tick = |Moment {
                        earlier,
                        later,
                        blend,
                    }: &Moment| {
            f64::from(earlier.tick).lerp(later.tick.into(), (*blend).into())
        };
        self.moment.as_ref().map_or(0.0, tick) / f64::from(TICKS_PER_SECOND)
    }

    /// What a thing of the later frame is blended from, and how far. One that was just placed is not blended.
    pub(crate) fn earlier<'a, T: Tracked>(&'a self, thing: &'a T) -> (&'a T, f32) {
        let earlier = self
            .moment
            .as_ref()
            .and_then(|moment| Some((thing.same_in(&moment.earlier)?, moment.blend)));
        earlier.unwrap_or((thing, 1.0))
    }

    /// Where a thing of the later frame is drawn.
    pub(crate) fn place(&self, thing: &impl Tracked) -> Transform {
        let (earlier, blend) = self.earlier(thing);
        let between = blended(earlier.pose(), thing.pose(), blend);
        self.easing.eased(thing.mover(), between)
    }

    pub(crate) fn hazard_place(&self, hazard: u8) -> Option<Transform> {
        let moment = self.moment.as_ref()?;
        let [earlier, later] =
            [&moment.earlier, &moment.later].map(|frame| frame.hazards.get(usize::from(hazard)));
        Some(blended(*earlier.or(later)?, *later?, moment.blend))
    }

    fn absorb(&mut self, mistaken: &Frame, corrected: &[impl Tracked]) {
        for thing in corrected {
            if let Some(was) = thing.same_in(mistaken) {
                let (from, to) = (transform(was.pose()), transform(thing.pose()));
                self.easing.absorb(thing.mover(), from, to);
            }
        }
    }
}

fn age_feed(time: Res<Time>, mut feed: ResMut<Feed>) {
    feed.easing.fade(time.delta_secs());
    feed.events.clear();
    feed.retractions.clear();
}

#[cfg(test)]
mod tests {
    use crumple_assets::Scenario;
    use crumple_sim::{Inputs, step};

    use super::*;

    /// Two frames of a car that moves half a metre between them.
    fn frames() -> [Frame; 2] {
        let scenario = Scenario::parse("coast", "ticks = 1\n[[car]]\nspeed_kmh = 108\n").unwrap();
        let (content, mut state) = (scenario.content(), scenario.start());
        let earlier = Frame::new(content, &state);
        step(
            content,
            &mut state,
            &Inputs {
                controls: &[],
                commands: &[],
            },
        );
        [earlier, Frame::new(content, &state)]
    }

    fn drawn_z(feed: &mut Feed, earlier: &Frame, later: &Frame, blend: f32) -> f32 {
        feed.show(Arc::new(earlier.clone()), Arc::new(later.clone()), blend);
        feed.place(&later.cars[0]).translation.z - earlier.cars[0].pose.position[2]
    }

    #[test]
    fn a_car_is_drawn_between_its_ticks_unless_it_was_just_placed() {
        let ([earlier, mut later], mut feed) = (frames(), Feed::default());
        assert!((drawn_z(&mut feed, &earlier, &later, 0.25) + 0.125).abs() < 0.005);
        later.cars[0].placements += 1;
        assert!((drawn_z(&mut feed, &earlier, &later, 0.25) + 0.5).abs() < 0.005);
    }

    #[test]
    fn a_corrected_car_is_first_drawn_where_it_was() {
        let ([mistaken, corrected], mut feed) = (frames(), Feed::default());
        feed.correct(&mistaken, &corrected);
        assert!(drawn_z(&mut feed, &mistaken, &corrected, 1.0).abs() < 1e-5);
    }
}
