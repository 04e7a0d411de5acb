//! Carries the running match to the picture, the sound and the HUD.

use std::sync::Arc;

use bevy::prelude::*;
use crumple_audio::Soundtrack;
use crumple_graphics::Feed;
use crumple_net::Status;
use crumple_sim::view::{CarView, Event, Frame, Mark, SeatView, Stage};
use crumple_sim::{SeatId, TICKS_PER_SECOND};

use super::Phase;
use crate::live::{Connection, MatchHandle, News};

/// Older events are history, such as those that a joiner runs through to catch up.
const MAX_EVENT_AGE_TICKS: u32 = 2 * TICKS_PER_SECOND;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Latest>()
        .add_message::<Announcement>()
        .add_systems(
            Update,
            (fetch_picture, fetch_connection, fetch_news)
                .chain()
                .in_set(Phase::Fetch),
        );
}

#[derive(Resource, Deref, DerefMut)]
pub(super) struct Match(pub MatchHandle);

/// The match as this drawn frame shows it.
#[derive(Resource, Default)]
pub(super) struct Latest {
    pub stage: Option<Arc<Stage>>,
    pub frame: Option<Arc<Frame>>,
    pub connection: Option<Connection>,
}

impl Latest {
    /// The seat that this player drives.
    pub(super) fn own_seat(&self) -> Option<SeatId> {
        self.connection.as_ref()?.seat
    }

    pub(super) fn status(&self) -> Status {
        self.connection
            .as_ref()
            .map_or(Status::Searching, |connection| connection.status)
    }

    /// The frame, unless its round is over.
    pub(super) fn round_in_play(&self) -> Option<&Frame> {
        self.frame
            .as_deref()
            .filter(|frame| frame.ticks_left != Some(0))
    }

    pub(super) fn seat_and_car(&self, id: SeatId) -> Option<(&SeatView, &CarView)> {
        let frame = self.frame.as_ref()?;
        let seat = frame.seat(id)?;
        Some((seat, frame.car(seat.car)?))
    }
}

/// Something to tell the player, which no rollback can undo.
#[derive(Message)]
pub(super) enum Announcement {
    Event(Event),
    Sentence(String),
}

fn fetch_picture(
    mut handle: ResMut<Match>,
    mut latest: ResMut<Latest>,
    mut feed: ResMut<Feed>,
    mut soundtrack: ResMut<Soundtrack>,
) {
    let Some(picture) = handle.picture() else {
        return;
    };
    if !feed
        .stage()
        .is_some_and(|stage| Arc::ptr_eq(stage, &picture.stage))
    {
        feed.set_stage(Arc::clone(&picture.stage));
    }
    if let Some(correction) = &picture.correction {
        feed.correct(&correction.mistaken, &correction.corrected);
    }
    feed.show(picture.earlier, Arc::clone(&picture.later), picture.blend);
    soundtrack.follow(Arc::clone(&picture.stage), Arc::clone(&picture.later));
    latest.stage = Some(picture.stage);
    latest.frame = Some(picture.later);
}

fn fetch_connection(handle: Res<Match>, mut latest: ResMut<Latest>) {
    let Some(mut connection) = handle.connection() else {
        return;
    };
    // The last picture stays the player's own, though the seat has gone to a bot.
    if matches!(connection.status, Status::Leaving | Status::Finished) {
        connection.seat = latest.own_seat().or(connection.seat);
    }
    latest.connection = Some(connection);
}

fn fetch_news(
    handle: Res<Match>,
    latest: Res<Latest>,
    mut feed: ResMut<Feed>,
    mut soundtrack: ResMut<Soundtrack>,
    mut announcements: MessageWriter<Announcement>,
) {
    let now = latest.frame.as_ref().map_or(0, |frame| frame.tick);
    for news in handle.take_news() {
        match news {
            News::Notice(sentence) => _ = announcements.write(Announcement::Sentence(sentence)),
            News::Event(_, event) if now.saturating_sub(event.tick) > MAX_EVENT_AGE_TICKS => {}
            News::Event(mark, event) => {
                soundtrack.happened(mark, &event);
                match mark {
                    Mark::Predicted => feed.happened(&event),
                    Mark::Final => _ = announcements.write(Announcement::Event(event)),
                    Mark::Retracted => feed.retracted(&event),
                }
            }
        }
    }
}
