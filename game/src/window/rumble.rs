//! Shakes the gamepad when the player's car is hit.

use std::time::Duration;

use bevy::input::gamepad::{GamepadRumbleIntensity, GamepadRumbleRequest};
use bevy::prelude::*;
use crumple_sim::view::{EventKind, Obstacle};

use super::Phase;
use super::devices::LastUsed;
use super::link::{Latest, Prediction};
use super::settings::Settings;

/// A hit that changes the speed by this much shakes as hard as the motors can.
const FULL_HIT_MPS: f32 = 12.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, rumble.in_set(Phase::Act));
}

fn rumble(
    (latest, settings, last_used): (Res<Latest>, Res<Settings>, Res<LastUsed>),
    pads: Query<Entity, With<Gamepad>>,
    mut predictions: MessageReader<Prediction>,
    mut requests: MessageWriter<GamepadRumbleRequest>,
) {
    let own = latest.own_seat().and_then(|seat| latest.seat_and_car(seat));
    let own_car = own.map(|(_, car)| car.id);
    let felt = predictions.read().filter(|Prediction(event)| {
        matches!(event.kind, EventKind::Impact { car, other }
            if Some(car) == own_car || Some(other) == own_car.map(Obstacle::Car))
    });
    let hardest_mps = felt.map(|it| it.0.strength).fold(0.0, f32::max);
    let share = (hardest_mps / FULL_HIT_MPS).min(1.0);
    let gain = settings.gamepad.rumble.share();
    if share * gain == 0.0 || *last_used != LastUsed::Gamepad {
        return;
    }
    requests.write_batch(pads.iter().map(|gamepad| GamepadRumbleRequest::Add {
        gamepad,
        duration: Duration::from_secs_f32(0.08 + 0.3 * share),
        // The light motor makes even a nudge felt.
        intensity: GamepadRumbleIntensity {
            strong_motor: gain * share,
            weak_motor: gain * share.sqrt(),
        },
    }));
}
