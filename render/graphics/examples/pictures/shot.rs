//! One picture to take, as the command line gives it.

use std::path::PathBuf;
use std::str::FromStr;

use bevy::math::{Quat, Vec3};
use crumple_graphics::{DebugView, Viewpoint};
use crumple_sim::CarId;
use crumple_sim::view::Frame;

pub(crate) const HELP: &str =
    "A picture to take: a PNG file, then settings, all separated by colons, such as
after.png:tick=120:car=0:eye=6,2,-6:target=0,0,0

tick=N        the tick to show (0)
car=N         measure eye and target from this car's centre of mass, turned with its heading;
              with no eye, chase it
eye=X,Y,Z     where the camera is; with neither car nor eye, an overview
target=X,Y,Z  what it looks at (0,0,0)
debug=VIEW    lattice, lattice-all, zones or collision";

#[derive(Clone, Default)]
pub(crate) struct Shot {
    pub file: PathBuf,
    pub tick: u32,
    pub debug: DebugView,
    car: Option<CarId>,
    eye: Option<Vec3>,
    target: Vec3,
}

impl Shot {
    pub(crate) fn viewpoint(&self, frame: &Frame) -> Result<Viewpoint, String> {
        let car = self
            .car
            .map(|id| {
                frame
                    .car(id)
                    .ok_or(format!("there is no car {} at tick {}", id.0, frame.tick))
            })
            .transpose()?;
        let Some(eye) = self.eye else {
            return Ok(self.car.map_or(Viewpoint::Overview, Viewpoint::Chase));
        };
        let in_world = |point: Vec3| {
            car.map_or(point, |car| {
                Vec3::from(car.centre_of_mass)
                    + Quat::from_rotation_y(car.heading_deg.to_radians()) * point
            })
        };
        Ok(Viewpoint::Fixed {
            eye: in_world(eye),
            target: in_world(self.target),
        })
    }
}

impl FromStr for Shot {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut fields = text.split(':');
        let mut shot = Self {
            file: fields.next().unwrap_or_default().into(),
            ..Self::default()
        };
        for field in fields {
            match field.split_once('=') {
                Some(("tick", value)) => shot.tick = number(value)?,
                Some(("car", value)) => shot.car = Some(CarId(number(value)?)),
                Some(("eye", value)) => shot.eye = Some(point(value)?),
                Some(("target", value)) => shot.target = point(value)?,
                Some(("debug", "lattice")) => shot.debug = DebugView::Lattice,
                Some(("debug", "lattice-all")) => shot.debug = DebugView::LatticeAll,
                Some(("debug", "zones")) => shot.debug = DebugView::Zones,
                Some(("debug", "collision")) => shot.debug = DebugView::Collision,
                _ => return Err(format!("`{field}` is not a setting; see --help")),
            }
        }
        Ok(shot)
    }
}

fn number<T: FromStr>(text: &str) -> Result<T, String> {
    text.parse()
        .map_err(|_| format!("`{text}` is not a number that fits here"))
}

fn point(text: &str) -> Result<Vec3, String> {
    match text
        .split(',')
        .map(number)
        .collect::<Result<Vec<f32>, _>>()?[..]
    {
        [x, y, z] if Vec3::new(x, y, z).is_finite() => Ok(Vec3::new(x, y, z)),
        _ => Err(format!("`{text}` is not a point such as 6,2,-6")),
    }
}
