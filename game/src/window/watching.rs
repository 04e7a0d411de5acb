//! Where the eyes and ears are: with a player's own car, or wherever a spectator likes.

use bevy::input::mouse::AccumulatedMouseMotion;
use bevy::prelude::*;
use crumple_audio::Listener;
use crumple_graphics::{FlyInput, MainCamera, Viewpoint};
use crumple_net::Status;
use crumple_sim::view::{Frame, SeatView};
use crumple_sim::{SeatId, TICKS_PER_SECOND};

use super::Phase;
use super::devices::Devices;
use super::director::Director;
use super::link::{Latest, Match};
use super::settings::{Action, Mount, Settings};
use super::ui::Attention;

const MOUSE_RAD_PER_COUNT: f32 = 0.003;
const STICK_RADPS: f32 = 2.6;
/// A player who is out of the round stays with their car for this long, and then watches the others.
const FAREWELL_TICKS: u32 = 4 * TICKS_PER_SECOND;

pub(super) fn plugin(app: &mut App) {
    let aim = (
        choose,
        move_camera,
        asks_for_mount.pipe(next_mount),
        point_camera,
    );
    let take_seat = take_seat.run_if(resource_exists::<Match>);
    app.init_resource::<Watching>()
        .add_systems(Update, (aim.chain(), take_seat).in_set(Phase::Act));
}

#[derive(Resource, Default)]
pub(super) struct Watching {
    /// Kept while flying, to come back to.
    chosen: Option<SeatId>,
    pub manner: Manner,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Manner {
    Driving,
    /// The director chooses the car.
    #[default]
    Directed,
    Following,
    Flying,
}

impl Watching {
    /// The seat whose car the camera follows.
    pub(super) fn seat(&self) -> Option<SeatId> {
        self.chosen.filter(|_| self.manner != Manner::Flying)
    }

    pub(super) fn follow(&mut self, seat: SeatId) {
        (self.chosen, self.manner) = (Some(seat), Manner::Following);
    }
}

fn choose(
    devices: Devices,
    latest: Res<Latest>,
    mut watching: ResMut<Watching>,
    mut director: Local<Director>,
) {
    let Some(frame) = &latest.frame else { return };
    if let Some(seat) = latest.own_seat().filter(|&seat| is_in_round(frame, seat)) {
        (watching.chosen, watching.manner) = (Some(seat), Manner::Driving);
        return;
    }
    // Until it is known who plays, the camera circles the arena.
    let is_joining = latest.connection.is_some()
        && !matches!(latest.status(), Status::Spectating | Status::Playing);
    if is_joining && watching.chosen.is_none() {
        return;
    }
    let step = isize::from(devices.pressed(Action::NextCar))
        - isize::from(devices.pressed(Action::PreviousCar));
    watching.manner = match watching.manner {
        Manner::Flying if devices.pressed(Action::Fly) => Manner::Following,
        _ if devices.pressed(Action::Fly) => Manner::Flying,
        Manner::Directed if devices.pressed(Action::FollowAction) => Manner::Following,
        _ if devices.pressed(Action::FollowAction) => Manner::Directed,
        Manner::Driving => Manner::Directed,
        manner => manner,
    };
    let next = seat_after(&frame.seats, watching.chosen, step);
    match (watching.manner, next) {
        (Manner::Flying, _) => {}
        (Manner::Directed, _) if step == 0 => {
            watching.chosen = director.choose(frame, watching.chosen);
        }
        (_, Some(seat)) => watching.follow(seat),
        (_, None) => {}
    }
}

fn is_in_round(frame: &Frame, seat: SeatId) -> bool {
    let out = frame.seat(seat).and_then(|seat| seat.standing.out.as_ref());
    out.is_none_or(|out| frame.round.elapsed_ticks < out.elapsed_ticks + FAREWELL_TICKS)
}

/// The seat `step` places on from `chosen`.
fn seat_after(seats: &[SeatView], chosen: Option<SeatId>, step: isize) -> Option<SeatId> {
    let index = seats.iter().position(|seat| Some(seat.id) == chosen);
    let index = index.map_or(0, |it| {
        (it + seats.len()).saturating_add_signed(step) % seats.len()
    });
    seats.get(index).map(|seat| seat.id)
}

fn asks_for_mount(devices: Devices) -> bool {
    devices.pressed(Action::Camera)
}

fn next_mount(In(is_asked): In<bool>, mut settings: ResMut<Settings>) {
    if is_asked {
        settings.picture.camera = match settings.picture.camera {
            Mount::Chase => Mount::Bonnet,
            Mount::Bonnet => Mount::Cabin,
            Mount::Cabin => Mount::Chase,
        };
    }
}

fn point_camera(
    (watching, latest): (Res<Watching>, Res<Latest>),
    (settings, fly): (Res<Settings>, Res<FlyInput>),
    camera: Single<&Transform, With<MainCamera>>,
    mut viewpoint: ResMut<Viewpoint>,
    mut listener: ResMut<Listener>,
) {
    let car = watching
        .seat()
        .and_then(|seat| latest.seat_and_car(seat))
        .map(|(_, car)| car.id);
    *viewpoint = match (car, settings.picture.camera) {
        (Some(car), Mount::Chase) => Viewpoint::Chase(car),
        (Some(car), Mount::Bonnet) => Viewpoint::Bonnet(car),
        (Some(car), Mount::Cabin) => Viewpoint::Cabin(car),
        (None, _) if watching.manner == Manner::Flying => Viewpoint::Free,
        (None, _) => Viewpoint::Overview,
    };
    listener.car = car;
    listener.camera = **camera;
    listener.in_cabin = matches!(*viewpoint, Viewpoint::Cabin(_)) && !fly.look_back;
}

fn move_camera(
    devices: Devices,
    mouse: Res<ButtonInput<MouseButton>>,
    motion: Res<AccumulatedMouseMotion>,
    (time, attention): (Res<Time<Real>>, Res<Attention>),
    mut fly: ResMut<FlyInput>,
) {
    let stick = devices.left_stick();
    let travel = Vec3::new(
        devices.axis(Action::Left, Action::Right) + stick.x,
        devices.axis(Action::Sink, Action::Rise),
        devices.axis(Action::Back, Action::Forward) + stick.y,
    );
    let is_dragging =
        !attention.is_taken() && mouse.any_pressed([MouseButton::Left, MouseButton::Right]);
    let drag = if is_dragging {
        Vec2::new(motion.delta.x, -motion.delta.y)
    } else {
        Vec2::ZERO
    };
    fly.travel = travel.clamp_length_max(1.0);
    fly.turn_rad =
        drag * MOUSE_RAD_PER_COUNT + devices.right_stick() * STICK_RADPS * time.delta_secs();
    fly.fast = devices.held(Action::Hurry);
    fly.look_back = devices.held(Action::LookBack);
}

fn take_seat(devices: Devices, latest: Res<Latest>, handle: Res<Match>) {
    if latest.status() == Status::Spectating && devices.pressed(Action::TakeSeat) {
        handle.set_spectating(false);
    }
}
