//! Carries the running match to the picture, the sound and the HUD.

use std::sync::Arc;
use std::time::Duration;

use bevy::prelude::*;
use crumple_audio::Soundtrack;
use crumple_graphics::{Feed, Readiness};
use crumple_net::Status;
use crumple_sim::SeatId;
use crumple_sim::view::{CarView, Event, Frame, Mark, SeatView, Stage};

use super::Phase;
use super::settings::Settings;
use super::watching::Watching;
use crate::live::{Connection, LobbyView, MatchHandle, News};

/// After this many pictures of a new round, the renderer knows whether it has shaders to compile.
const FIRST_PICTURES: u32 = 4;

pub(super) fn plugin(app: &mut App) {
    let fetch = (
        follow_round,
        fetch_picture,
        fetch_connection,
        take_news.pipe(deliver),
    );
    app.init_resource::<Latest>()
        .add_message::<Announcement>()
        .add_message::<Prediction>()
        .add_systems(
            Update,
            (
                (fetch.chain().run_if(resource_exists::<Match>)).in_set(Phase::Fetch),
                note_ending.in_set(Phase::Listen),
            ),
        );
}

#[derive(Resource, Deref, DerefMut)]
pub(super) struct Match(pub MatchHandle);

/// The match or the replay as this drawn frame shows it.
#[derive(Resource, Default)]
pub(super) struct Latest {
    pub stage: Option<Arc<Stage>>,
    pub frame: Option<Arc<Frame>>,
    /// See [`Self::final_frame`].
    pub settled: Option<Arc<Frame>>,
    /// `None` in a replay.
    pub connection: Option<Connection>,
    pub lobby: Option<Arc<LobbyView>>,
    /// Changes with each rematch. `None` in the lobby.
    pub round: Option<u32>,
    /// How long it is since the round's end became final.
    pub over_for: Option<Duration>,
    /// Whether a replay has been moved to this frame from somewhere else.
    pub has_jumped: bool,
    pictures: u32,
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

    pub(super) fn is_in_lobby(&self) -> bool {
        self.lobby.is_some() && self.round.is_none()
    }

    /// The newest frame that no rollback can undo. Only what is in it may be announced.
    pub(super) fn final_frame(&self) -> Option<&Frame> {
        match self.connection {
            Some(_) => self.settled.as_deref(),
            None => self.frame.as_deref(),
        }
    }

    /// The frame, unless its round is over.
    pub(super) fn round_in_play(&self) -> Option<&Frame> {
        self.frame.as_deref().filter(|_| self.over_for.is_none())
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

/// Something to feel at once, which a rollback may yet undo.
#[derive(Message)]
pub(super) struct Prediction(pub Event);

fn follow_round(
    handle: Res<Match>,
    mut latest: ResMut<Latest>,
    mut soundtrack: ResMut<Soundtrack>,
    mut watching: ResMut<Watching>,
) {
    let round = handle.round();
    if round != latest.round && !handle.is_over() {
        debug!("round {round:?}");
        *latest = Latest { round, ..default() };
        (*soundtrack, *watching) = default();
    }
    latest.lobby = handle.lobby();
}

fn fetch_picture(
    mut handle: ResMut<Match>,
    mut latest: ResMut<Latest>,
    mut feed: ResMut<Feed>,
    mut soundtrack: ResMut<Soundtrack>,
    readiness: Res<Readiness>,
) {
    let Some(picture) = handle.picture() else {
        return;
    };
    if latest.frame.is_none() {
        *feed = Feed::default();
    }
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
    latest.settled = picture.settled;
    latest.pictures = latest.pictures.saturating_add(1);
    if latest.pictures > FIRST_PICTURES && readiness.is_ready() {
        handle.picture_is_ready();
    }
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

fn take_news(handle: Res<Match>, settings: Res<Settings>) -> Vec<News> {
    handle.set_max_event_age(settings.sound.max_event_age_ticks());
    handle.take_news()
}

pub(super) fn deliver(
    In(news): In<Vec<News>>,
    (latest, settings): (Res<Latest>, Res<Settings>),
    (mut feed, mut soundtrack): (ResMut<Feed>, ResMut<Soundtrack>),
    mut predictions: MessageWriter<Prediction>,
    mut announcements: MessageWriter<Announcement>,
) {
    let now = latest.frame.as_ref().map_or(0, |frame| frame.tick);
    // Older events are history, such as those that a joiner runs through to catch up.
    let max_age_ticks = settings.sound.max_event_age_ticks();
    for news in news {
        match news {
            News::Notice(sentence) => _ = announcements.write(Announcement::Sentence(sentence)),
            News::Event(_, event) if now.saturating_sub(event.tick) > max_age_ticks => {}
            News::Event(mark, event) => {
                soundtrack.happened(mark, &event);
                match mark {
                    Mark::Predicted => {
                        feed.happened(&event);
                        predictions.write(Prediction(event));
                    }
                    Mark::Final => _ = announcements.write(Announcement::Event(event)),
                    Mark::Retracted => feed.retracted(&event),
                }
            }
        }
    }
}

fn note_ending(mut latest: ResMut<Latest>, time: Res<Time<Real>>) {
    let is_over = (latest.final_frame()).is_some_and(|frame| frame.ticks_left == Some(0));
    let so_far = latest
        .over_for
        .map_or(Duration::ZERO, |it| it + time.delta());
    latest.over_for = is_over.then_some(so_far);
}
