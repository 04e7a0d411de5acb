//! The crashes that the workshop offers, each as a scenario.

use crumple_sim::view::ModelView;

/// How long a car travels before it meets anything.
pub(super) const RUN_UP_S: f32 = 0.6;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Crash {
    Wall,
    Corner,
    Pole,
    Tail,
    HeadOn,
    Rollover,
}

impl Crash {
    pub(super) const ALL: [Self; 6] = [
        Self::Wall,
        Self::Corner,
        Self::Pole,
        Self::Tail,
        Self::HeadOn,
        Self::Rollover,
    ];

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Wall => "Nose into a wall",
            Self::Corner => "Corner into a wall",
            Self::Pole => "Side into a pole",
            Self::Tail => "Tail into a wall",
            Self::HeadOn => "Head-on with its twin",
            Self::Rollover => "Rollover",
        }
    }

    pub(super) fn usual_kmh(self) -> u8 {
        match self {
            Self::Wall | Self::HeadOn | Self::Rollover => 56,
            Self::Corner => 64,
            Self::Pole => 32,
            Self::Tail => 48,
        }
    }

    /// The car starts at the origin, facing -Z.
    pub(super) fn scenario(self, vehicle: &str, model: &ModelView, speed_kmh: u8) -> String {
        let ([left, _, nose], [right, roof, tail]) = (model.bounds.min, model.bounds.max);
        let run_m = f32::from(speed_kmh) / 3.6 * RUN_UP_S;
        // Once the crash is over it stops, instead of rolling away.
        let moving = format!("speed_kmh = {speed_kmh}\ninput = [{{ tick = 75, brake = 1 }}]");
        let wall = |x: f32, z: f32| {
            let (width, height) = (right - left + 0.6, 0.75 * roof);
            format!("[[wall]]\nat = [{x}, {z}]\nsize = [{width}, {height}, 0.5]")
        };
        let rest = match self {
            Self::Wall => wall(0.0, nose - run_m - 0.25),
            // Two fifths of its width meet the wall.
            Self::Corner => wall(1.2 * left - 0.3, nose - run_m - 0.25),
            Self::Tail => format!("course = 180\n{}", wall(0.0, tail + run_m + 0.25)),
            // Sliding tyres would scrub off the speed, so the pole is close.
            Self::Pole => {
                let (x, z) = (left - 0.3, model.centre_of_mass[2]);
                format!("course = 90\n[[pole]]\nat = [{x}, {z}]\ndiameter = 0.254")
            }
            Self::HeadOn => {
                let z = 2.0 * (nose - run_m);
                format!("{}at = [0, {z}]\nheading = 180\n{moving}", car(vehicle))
            }
            Self::Rollover => {
                "course = -70\nroll = -30\nheight = 0.6\nclimb = 2\nspin = [0, 0, -260]".into()
            }
        };
        format!("{}{moving}\n{rest}", car(vehicle))
    }
}

/// The start of a `[[car]]`.
pub(super) fn car(vehicle: &str) -> String {
    format!("[[car]]\nvehicle = {}\n", toml::Value::from(vehicle))
}
