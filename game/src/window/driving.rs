//! Turns the keyboard and gamepads into a car's controls.
//!
//! Other peers guess that our controls stay as they were, and every wrong guess costs them a rollback. So
//! analogue inputs move in notches, and stay in a notch until they are well out of it.

use bevy::prelude::*;
use crumple_sim::Controls;

use super::Phase;
use super::devices::Devices;
use super::link::Match;
use super::settings::Action;

const STEERING_NOTCHES: f32 = 16.0;
const PEDAL_NOTCHES: f32 = 8.0;
/// How many notches away the input must be before it moves. Over a half, so that a trembling thumb does not.
const NOTCH_GRIP: f32 = 0.75;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        drive.run_if(resource_exists::<Match>).in_set(Phase::Act),
    );
}

fn drive(devices: Devices, handle: Res<Match>, mut hands: Local<Hands>) {
    handle.set_controls(hands.controls(&devices));
}

#[derive(Default)]
struct Hands {
    steering: Notch,
    forward: Notch,
    back: Notch,
}

impl Hands {
    fn controls(&mut self, devices: &Devices) -> Controls {
        let steering = devices.axis(Action::Left, Action::Right) + devices.steering_stick();
        let steer = self
            .steering
            .follow(steering.clamp(-1.0, 1.0), STEERING_NOTCHES);
        let forward = self
            .forward
            .follow(devices.amount(Action::Forward), PEDAL_NOTCHES);
        let back = self
            .back
            .follow(devices.amount(Action::Back), PEDAL_NOTCHES);
        // A car brakes by itself while its throttle is against its motion, so one pedal does both.
        let (throttle, brake) = (forward - back, forward.min(back));
        let button = |action, bit| if devices.held(action) { bit } else { 0 };
        Controls {
            throttle: (throttle * f32::from(i8::MAX)) as i8,
            steer: (steer * f32::from(i8::MAX)) as i8,
            brake: (brake * f32::from(u8::MAX)) as u8,
            buttons: button(Action::Handbrake, Controls::HANDBRAKE)
                | button(Action::Reset, Controls::RESET),
        }
    }
}

/// The notch that an input rests in.
#[derive(Default)]
struct Notch(f32);

impl Notch {
    fn follow(&mut self, input: f32, notches: f32) -> f32 {
        if (input * notches - self.0).abs() > NOTCH_GRIP {
            self.0 = (input * notches).round();
        }
        self.0 / notches
    }
}

#[cfg(test)]
mod tests {
    use bevy::ecs::system::SystemState;

    use super::super::devices::LastUsed;
    use super::super::settings::{Settings, Sticks, Within};
    use super::super::ui::Attention;
    use super::*;

    /// A keyboard and a gamepad, and the hands on them.
    struct Desk {
        world: World,
        pad: Entity,
        hands: Hands,
    }

    impl Desk {
        fn new(gamepad: Sticks) -> Self {
            let mut world = World::new();
            world.init_resource::<ButtonInput<KeyCode>>();
            world.init_resource::<Attention>();
            world.init_resource::<LastUsed>();
            world.insert_resource(Settings {
                gamepad,
                ..default()
            });
            let pad = world.spawn(Gamepad::default()).id();
            Self {
                world,
                pad,
                hands: Hands::default(),
            }
        }

        fn push(&mut self, input: impl Into<bevy::input::gamepad::GamepadInput>, value: f32) {
            self.world
                .get_mut::<Gamepad>(self.pad)
                .unwrap()
                .analog_mut()
                .set(input, value);
        }

        fn keys(&mut self) -> Mut<'_, ButtonInput<KeyCode>> {
            self.world.resource_mut()
        }

        fn controls(&mut self) -> Controls {
            let mut devices = SystemState::<Devices>::new(&mut self.world);
            self.hands.controls(&devices.get(&self.world).unwrap())
        }
    }

    #[test]
    fn five_percent_of_drift_reads_as_nothing_even_at_the_smallest_dead_zone() {
        for dead_zone in [Sticks::default().dead_zone, Within(5)] {
            let mut desk = Desk::new(Sticks {
                dead_zone,
                ..default()
            });
            desk.push(GamepadAxis::LeftStickX, -1.0);
            assert_eq!(desk.controls().steer, -127);
            desk.push(GamepadAxis::LeftStickX, -0.05);
            desk.push(GamepadButton::RightTrigger2, 0.05);
            assert_eq!(desk.controls(), Controls::default());
        }
    }

    #[test]
    fn a_wider_dead_zone_hides_more_and_keeps_full_lock() {
        let mut desk = Desk::new(Sticks {
            dead_zone: Within(40),
            ..default()
        });
        desk.push(GamepadAxis::LeftStickX, 0.38);
        assert_eq!(desk.controls().steer, 0);
        desk.push(GamepadAxis::LeftStickX, 1.0);
        assert_eq!(desk.controls().steer, 127);
    }

    #[test]
    fn a_trembling_stick_settles_on_one_value_wherever_it_is_held() {
        for centre in (20..98).map(|percent| percent as f32 / 100.0) {
            let mut desk = Desk::new(Sticks::default());
            let steers = [0.008, -0.008].repeat(3).into_iter().map(|tremor| {
                desk.push(GamepadAxis::LeftStickX, centre + tremor);
                desk.controls().steer
            });
            let steers: Vec<i8> = steers.collect();
            assert!(
                steers[1..].iter().all(|&steer| steer == steers[1]),
                "at {centre}: {steers:?}"
            );
        }
    }

    #[test]
    fn the_back_key_reverses_and_both_pedals_hold_the_car() {
        let mut desk = Desk::new(Sticks::default());
        desk.keys().press(KeyCode::KeyS);
        assert_eq!(
            desk.controls(),
            Controls {
                throttle: -127,
                ..default()
            }
        );
        desk.keys().press(KeyCode::ArrowUp);
        assert_eq!(
            desk.controls(),
            Controls {
                brake: 255,
                ..default()
            }
        );
    }

    #[test]
    fn a_lower_response_steers_less_at_half_a_stick_and_keeps_full_lock() {
        let steer = |response, stick| {
            let mut desk = Desk::new(Sticks {
                response: Within(response),
                ..default()
            });
            desk.push(GamepadAxis::LeftStickX, stick);
            desk.controls().steer
        };
        assert_eq!(
            [steer(100, 0.56), steer(50, 0.56), steer(10, 1.0)],
            [63, 31, 127]
        );
    }

    #[test]
    fn a_new_binding_drives_and_nothing_does_under_a_menu() {
        let mut desk = Desk::new(Sticks::default());
        let mut settings = desk.world.resource_mut::<Settings>();
        settings.keys.bind(Action::Forward, 0, KeyCode::KeyI);
        desk.keys().press(KeyCode::KeyW);
        assert_eq!(desk.controls().throttle, 0);
        desk.keys().press(KeyCode::KeyI);
        assert_eq!(desk.controls().throttle, 127);
        desk.push(GamepadAxis::LeftStickX, 1.0);
        desk.world.resource_mut::<Attention>().set_taken(true);
        assert_eq!(desk.controls(), Controls::default());
    }

    #[test]
    fn a_tap_between_two_frames_counts() {
        let mut desk = Desk::new(Sticks::default());
        desk.keys().press(KeyCode::KeyR);
        desk.keys().release(KeyCode::KeyR);
        assert_eq!(desk.controls().buttons, Controls::RESET);
        desk.keys().clear();
        assert_eq!(desk.controls().buttons, 0);
    }
}
