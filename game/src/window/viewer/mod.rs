//! Watching a replay. The cameras and the HUD are a spectator's; what is added is the command of time.

mod keys;
mod legend;
mod pictures;
mod playhead;
mod playing;
mod pointer;
mod timeline;

use std::fs::File;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::time::Duration;

use bevy::prelude::*;
use crumple_net::Tick;
use crumple_net::replay::Replay;
use crumple_sim::view::SeatView;
use crumple_sim::{Driver, SeatId};

use super::Phase;
use super::element::show;
use super::link::deliver;
use crate::cli;
use crate::failure::Failure;
use crate::replays;
use pictures::Series;
use playhead::{Motion, Playhead};

const NOTICE_LIFE: Duration = Duration::from_secs(4);

pub(super) fn plugin(app: &mut App) {
    let listen = (keys::listen, pointer::listen, obey).chain();
    let play = (playing::play.pipe(deliver), pictures::shoot_series).chain();
    let watch = (
        (listen, play).chain().in_set(Phase::Fetch),
        pointer::steady_camera.in_set(Phase::Show),
    );
    let panels = (
        timeline::timeline.pipe(show),
        timeline::notice.pipe(show),
        legend::legend.pipe(show),
    );
    app.add_message::<Order>()
        .init_resource::<pointer::Pointer>()
        .add_systems(Update, watch.run_if(resource_exists::<Viewer>))
        .add_systems(Update, panels.in_set(Phase::Show));
}

/// An open replay, and how it is being watched.
#[derive(Resource)]
pub(crate) struct Viewer {
    path: PathBuf,
    replay: Replay<File>,
    playhead: Playhead,
    shown: playing::Shown,
    /// Whose car the camera is about to go to.
    to_follow: Option<SeatId>,
    pub(super) hides_hud: bool,
    /// Whether a script opened it, so that it closes at the end and offers no help.
    is_scripted: bool,
    series: Option<Series>,
    /// Whether this drawn frame is being saved, and so has none of the viewer's own panels.
    is_posing: bool,
    /// A sentence, and how much longer it stays.
    notice: Option<(String, Duration)>,
}

/// What a key, a button or a click asks for.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
enum Order {
    Move(Motion),
    PreviousMark,
    NextMark,
    ToggleHud,
    SavePicture,
}

impl Viewer {
    /// Plays a file from its start, as the menus do.
    pub(super) fn open(path: &Path) -> Result<Self, Failure> {
        let replay = replays::open(path)?;
        let ticks = replay.first_tick()..=replay.last_tick();
        Self::new(path, replay, ticks, &cli::Viewing::default())
    }

    /// Starts at the first of `ticks`, and goes no further than the last.
    pub(crate) fn new(
        path: &Path,
        mut replay: Replay<File>,
        ticks: RangeInclusive<Tick>,
        viewing: &cli::Viewing,
    ) -> Result<Self, Failure> {
        let mut seats = Vec::new();
        for tick in [*ticks.end(), *ticks.start()] {
            let frame = replay.frame(tick);
            seats.extend(frame.map_err(|it| replays::failure(path, &it))?.seats);
        }
        let to_follow = match &viewing.follow {
            Some(wanted) => Some(seat_called(wanted, &seats)?),
            None => recorder_seat(&replay.header().label.recorded_by, &seats),
        };
        let timeline = replay.first_tick()..=replay.last_tick();
        let series = viewing.pictures.as_deref();
        Ok(Self {
            path: path.to_owned(),
            playhead: Playhead::new(timeline, ticks, viewing.speed.unwrap_or(1.0)),
            replay,
            shown: default(),
            to_follow,
            hides_hud: viewing.no_hud,
            is_scripted: false,
            series: (series.map(|it| Series::new(it, viewing.picture_rate))).transpose()?,
            is_posing: false,
            notice: None,
        })
    }

    /// Closes at its last tick. It runs up to its first, which so has the dust and sparks of that moment.
    pub(crate) fn scripted(mut self) -> Self {
        self.is_scripted = true;
        self.playhead.take_run_up();
        self
    }

    fn tell(&mut self, sentence: impl Into<String>) {
        self.notice = Some((sentence.into(), NOTICE_LIFE));
    }

    /// Whether the timeline and the keys may be on the screen.
    fn has_panels(&self) -> bool {
        !self.hides_hud && !self.is_posing
    }

    fn go_to_mark(&mut self, order: Order) {
        let mut marks = self.replay.highlights().iter().map(|mark| mark.event);
        let found = match order {
            Order::NextMark => marks.find(|it| self.playhead.is_before(it.tick)),
            _ => marks.rfind(|it| self.playhead.is_past(it.tick)),
        };
        let Some(event) = found else {
            return self.tell("There is no other mark that way");
        };
        self.playhead.lead_up_to(event.tick);
        // A file that fails here fails again when it is played, and is reported then.
        let cars = self.replay.frame(event.tick).unwrap_or_default().cars;
        let place = Vec3::from(event.position);
        let distances = (cars.iter()).map(|car| (car, place.distance(car.centre_of_mass.into())));
        let nearest = distances.min_by(|a, b| a.1.total_cmp(&b.1));
        self.to_follow = nearest.map(|(car, _)| car.seat);
    }
}

/// A bot may hold the seat of a namesake who has left, so a player comes first.
fn recorder_seat(name: &str, seats: &[SeatView]) -> Option<SeatId> {
    let named = seats.iter().filter(|seat| &*seat.name == name);
    Some(named.min_by_key(|seat| seat.driver == Driver::Bot)?.id)
}

/// By its name or, failing that, the number on its roof.
fn seat_called(wanted: &str, seats: &[SeatView]) -> Result<SeatId, Failure> {
    let is_named = |seat: &&SeatView| seat.name.to_lowercase() == wanted.to_lowercase();
    let is_numbered = |seat: &&SeatView| wanted.parse() == Ok(u16::from(seat.id.0) + 1);
    let found = (seats.iter().find(is_named)).or_else(|| seats.iter().find(is_numbered));
    found.map(|seat| seat.id).ok_or_else(|| {
        let mut names: Vec<&str> = seats.iter().map(|seat| &*seat.name).collect();
        names.sort_unstable();
        names.dedup();
        Failure::Usage(format!(
            "--follow: this replay has no car {wanted:?}; it has {}",
            names.join(", ")
        ))
    })
}

fn obey(
    mut orders: MessageReader<Order>,
    mut viewer: ResMut<Viewer>,
    time: Res<Time<Real>>,
    mut commands: Commands,
) {
    viewer.is_posing = false;
    if let Some((_, time_left)) = &mut viewer.notice {
        *time_left = time_left.saturating_sub(time.delta());
    }
    viewer.notice.take_if(|(_, time_left)| time_left.is_zero());
    // A stray key must not spoil a series of pictures.
    let is_free = viewer.series.is_none();
    for &order in orders.read().filter(|_| is_free) {
        match order {
            Order::Move(motion) => viewer.playhead.make(motion),
            Order::PreviousMark | Order::NextMark => viewer.go_to_mark(order),
            Order::ToggleHud => viewer.hides_hud ^= true,
            Order::SavePicture if viewer.is_posing => {}
            Order::SavePicture => pictures::shoot(&mut viewer, &mut commands),
        }
        debug!("{order:?}: at tick {};", viewer.playhead.tick());
    }
}

#[cfg(test)]
mod tests {
    use crumple_assets::Scenario;
    use crumple_sim::view::Frame;

    use super::*;

    #[test]
    fn the_camera_starts_on_the_recorder_and_not_on_a_bot_of_that_name() {
        let scenario = Scenario::parse("two", "[[car]]\n[[car]]\nat = [9, 0]\n").unwrap();
        let mut seats = Frame::new(scenario.content(), &scenario.start()).seats;
        for (seat, driver) in seats.iter_mut().zip([Driver::Bot, Driver::Player]) {
            (seat.name, seat.driver) = ("Ada".into(), driver);
        }
        assert_eq!(recorder_seat("Ada", &seats), Some(SeatId(1)));
        assert_eq!(recorder_seat("Ada", &seats[..1]), Some(SeatId(0)));
        assert_eq!(recorder_seat("Eve", &seats), None);
    }
}
