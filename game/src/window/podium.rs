//! While the results are up, the camera circles the winner's car in the part of the window that they leave.

use bevy::camera::SubCameraView;
use bevy::prelude::*;
use crumple_graphics::{FlyInput, MainCamera, Viewpoint};

use super::Phase;
use super::link::Latest;
use super::menu::{Page, Pages};

const ORBIT_RADPS: f32 = 0.16;
/// How far right of the middle the car stands, as a share of the window's width.
const OFF_CENTRE: f32 = 0.3;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, show_winner.in_set(Phase::Show));
}

fn show_winner(
    (pages, latest, time): (Res<Pages>, Res<Latest>, Res<Time<Real>>),
    (mut viewpoint, mut fly): (ResMut<Viewpoint>, ResMut<FlyInput>),
    mut camera: Single<&mut Camera, With<MainCamera>>,
) {
    let frame = (latest.final_frame()).filter(|_| pages.shown() == Some(Page::Results));
    let winner = frame.and_then(|frame| {
        // Among equals, as in free play, the player's own car.
        let rank = |place, seat| (place, Some(seat) != latest.own_seat());
        frame.seats.iter().min_by_key(|it| rank(it.place, it.id))
    });
    // A shifted lens, so that the chase camera still keeps out of walls.
    let size = winner.and(camera.physical_viewport_size());
    camera.sub_camera_view = size.map(|size| SubCameraView {
        full_size: size,
        offset: Vec2::NEG_X * OFF_CENTRE * size.x as f32,
        size,
    });
    if let Some(winner) = winner {
        *viewpoint = Viewpoint::Chase(winner.car);
        fly.look_back = true;
        fly.turn_rad = Vec2::X * ORBIT_RADPS * time.delta_secs();
    }
}
