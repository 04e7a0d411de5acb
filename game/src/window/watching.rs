//! Where the eyes and ears are: with a player's own car, or wherever a spectator likes.

use bevy::input::mouse::AccumulatedMouseMotion;
use bevy::prelude::*;
use crumple_audio::Listener;
use crumple_graphics::{FlyInput, MainCamera, Viewpoint};
use crumple_net::Status;
use crumple_sim::view::SeatView;
use crumple_sim::{Driver, SeatId};

use super::Phase;
use super::devices::{Action, Devices};
use super::link::{Latest, Match};

const MOUSE_RAD_PER_COUNT: f32 = 0.003;
const STICK_RADPS: f32 = 2.6;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Watching>().add_systems(
        Update,
        ((choose, point_camera).chain(), move_camera, take_seat).in_set(Phase::Act),
    );
}

#[derive(Resource, Default)]
pub(super) struct Watching {
    /// Kept while flying, to come back to.
    chosen: Option<SeatId>,
    pub flying: bool,
}

impl Watching {
    /// The seat whose car the camera follows.
    pub(super) fn seat(&self) -> Option<SeatId> {
        self.chosen.filter(|_| !self.flying)
    }
}

fn choose(devices: Devices, latest: Res<Latest>, mut watching: ResMut<Watching>) {
    if let Some(seat) = latest.own_seat() {
        *watching = Watching {
            chosen: Some(seat),
            flying: false,
        };
        return;
    }
    let Some(frame) = &latest.frame else { return };
    // Until it is known who plays, the camera circles the arena.
    if latest.status() != Status::Spectating && watching.chosen.is_none() {
        return;
    }
    watching.flying ^= devices.pressed(Action::Fly);
    let step = isize::from(devices.pressed(Action::NextCar))
        - isize::from(devices.pressed(Action::PreviousCar));
    watching.chosen = seat_after(
        &frame.seats,
        watching.chosen,
        if watching.flying { 0 } else { step },
    );
}

/// The seat `step` places on from `chosen`. With none chosen yet, people are better to watch than bots.
fn seat_after(seats: &[SeatView], chosen: Option<SeatId>, step: isize) -> Option<SeatId> {
    let index = match seats.iter().position(|seat| Some(seat.id) == chosen) {
        Some(index) => (index + seats.len()).saturating_add_signed(step) % seats.len(),
        None => seats
            .iter()
            .position(|seat| seat.driver == Driver::Player)
            .unwrap_or(0),
    };
    seats.get(index).map(|seat| seat.id)
}

fn point_camera(
    watching: Res<Watching>,
    latest: Res<Latest>,
    camera: Single<&Transform, With<MainCamera>>,
    mut viewpoint: ResMut<Viewpoint>,
    mut listener: ResMut<Listener>,
) {
    let car = watching
        .seat()
        .and_then(|seat| latest.seat_and_car(seat))
        .map(|(_, car)| car.id);
    *viewpoint = match car {
        Some(car) => Viewpoint::Chase(car),
        None if watching.flying => Viewpoint::Free,
        None => Viewpoint::Overview,
    };
    listener.car = car;
    listener.camera = **camera;
}

fn move_camera(
    devices: Devices,
    mouse: Res<ButtonInput<MouseButton>>,
    motion: Res<AccumulatedMouseMotion>,
    time: Res<Time<Real>>,
    mut fly: ResMut<FlyInput>,
) {
    let stick = devices.left_stick();
    let travel = Vec3::new(
        devices.axis(Action::Left, Action::Right) + stick.x,
        devices.axis(Action::Sink, Action::Rise),
        devices.axis(Action::Back, Action::Forward) + stick.y,
    );
    let is_dragging = mouse.any_pressed([MouseButton::Left, MouseButton::Right]);
    let drag = if is_dragging {
        Vec2::new(motion.delta.x, -motion.delta.y)
    } else {
        Vec2::ZERO
    };
    fly.travel = travel.clamp_length_max(1.0);
    fly.turn_rad =
        drag * MOUSE_RAD_PER_COUNT + devices.right_stick() * STICK_RADPS * time.delta_secs();
    fly.fast = devices.held(Action::Hurry);
}

fn take_seat(devices: Devices, latest: Res<Latest>, handle: Res<Match>) {
    if latest.status() == Status::Spectating && devices.pressed(Action::TakeSeat) {
        handle.set_spectating(false);
    }
}
