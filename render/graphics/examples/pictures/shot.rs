//! One picture to take, as the command line gives it.

use std::path::PathBuf;
use std::str::FromStr;

use bevy::math::{Quat, UVec2, Vec3};
use crumple_graphics::{DebugView, FlyInput, Lens, Quality, Viewpoint};
use crumple_sim::CarId;
use crumple_sim::view::Frame;

use crate::scene::Source;
use crate::studio::Studio;

pub(crate) const HELP: &str =
    "A picture to take: a PNG file, then settings, all separated by colons, such as
after.png:tick=120:car=0:eye=6,2,-6:target=0,0,0

With no file it is only on the sheet.

scene=FILE    the scenario to play
arena=NAME    the arena in which bots play
replay=FILE   the replay to play
tick=N        the tick to show (0)
car=N         measure eye and target from this car's centre of mass, turned with its heading;
              with no eye, watch it
beside=N      measure them from this car's centre of mass, along the world's axes
view=VIEW     how to watch it: chase, bonnet, cabin or back (chase)
eye=X,Y,Z     where the camera is; with neither car nor eye, an overview
target=X,Y,Z  what it looks at (0,0,0)
fov=DEGREES   the field of view (30 from an eye, else 52)
size=WxH      the picture's size in pixels
frames=N      take a series: the file's name gains -000, -001 and so on
every=N       the ticks from one of those to the next (2)
quality=NAME  minimal, low, medium or high
debug=VIEW    lattice, lattice-all, zones, parts or collision";

#[derive(Clone, Default)]
pub(crate) struct Shot {
    pub file: Option<PathBuf>,
    pub source: Option<Source>,
    pub tick: u32,
    pub size: Option<UVec2>,
    frames: Option<u16>,
    every_ticks: Option<u16>,
    pub debug: DebugView,
    quality: Option<Quality>,
    fov_deg: Option<f32>,
    view: View,
    car: Option<CarId>,
    ignores_heading: bool,
    eye: Option<Vec3>,
    target: Vec3,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum View {
    #[default]
    Chase,
    Bonnet,
    Cabin,
    Back,
}

impl Shot {
    /// Each picture that it stands for.
    pub(crate) fn series(self) -> Vec<Self> {
        let Some(frames) = self.frames else {
            return vec![self];
        };
        let numbered = |file: &PathBuf, index: u32| {
            let stem = file.file_stem().unwrap_or_default().display();
            file.with_file_name(format!("{stem}-{index:03}.png"))
        };
        let frame = |index: u32| Self {
            file: self.file.as_ref().map(|file| numbered(file, index)),
            tick: (self.tick).saturating_add(index * u32::from(self.every_ticks.unwrap_or(2))),
            ..self.clone()
        };
        (0..frames.into()).map(frame).collect()
    }

    pub(crate) fn quality(&self, low: bool) -> Quality {
        let usual = if low { Quality::Low } else { Quality::High };
        self.quality.unwrap_or(usual)
    }

    pub(crate) fn aim(&self, studio: &mut Studio, frame: &Frame) -> Result<(), String> {
        studio.set(self.viewpoint(frame)?);
        studio.set(self.debug);
        let (mut input, mut lens) = (FlyInput::default(), Lens::default());
        input.look_back = self.view == View::Back;
        lens.shake = 0.0;
        if let Some(fov_deg) = self.fov_deg {
            (lens.fov_deg, lens.fixed_fov_deg) = (fov_deg, fov_deg);
        }
        studio.set(input);
        studio.set(lens);
        Ok(())
    }

    fn viewpoint(&self, frame: &Frame) -> Result<Viewpoint, String> {
        let car = self
            .car
            .map(|id| {
                frame
                    .car(id)
                    .ok_or(format!("there is no car {} at tick {}", id.0, frame.tick))
            })
            .transpose()?;
        let Some(eye) = self.eye else {
            let watching = match self.view {
                View::Chase | View::Back => Viewpoint::Chase,
                View::Bonnet => Viewpoint::Bonnet,
                View::Cabin => Viewpoint::Cabin,
            };
            return Ok(self.car.map_or(Viewpoint::Overview, watching));
        };
        let in_world = |point: Vec3| {
            car.map_or(point, |car| {
                let heading_deg = if self.ignores_heading {
                    0.0
                } else {
                    car.heading_deg
                };
                Vec3::from(car.centre_of_mass)
                    + Quat::from_rotation_y(heading_deg.to_radians()) * point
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
            file: fields
                .next()
                .filter(|file| !file.is_empty())
                .map(PathBuf::from),
            ..Self::default()
        };
        for field in fields {
            match field.split_once('=') {
                Some(("scene", value)) => shot.source = Some(Source::Scenario(value.into())),
                Some(("arena", value)) => shot.source = Some(Source::Arena(value.into())),
                Some(("replay", value)) => shot.source = Some(Source::Replay(value.into())),
                Some(("size", value)) => shot.size = Some(size(value)?),
                Some(("frames", value)) => shot.frames = Some(number(value)?),
                Some(("every", value)) => shot.every_ticks = Some(number(value)?),
                Some(("beside", value)) => {
                    (shot.car, shot.ignores_heading) = (Some(CarId(number(value)?)), true)
                }
                Some(("fov", value)) => shot.fov_deg = Some(number(value)?),
                Some(("view", "chase")) => shot.view = View::Chase,
                Some(("view", "bonnet")) => shot.view = View::Bonnet,
                Some(("view", "cabin")) => shot.view = View::Cabin,
                Some(("view", "back")) => shot.view = View::Back,
                Some(("quality", "minimal")) => shot.quality = Some(Quality::Minimal),
                Some(("quality", "low")) => shot.quality = Some(Quality::Low),
                Some(("quality", "medium")) => shot.quality = Some(Quality::Medium),
                Some(("quality", "high")) => shot.quality = Some(Quality::High),
                Some(("tick", value)) => shot.tick = number(value)?,
                Some(("car", value)) => shot.car = Some(CarId(number(value)?)),
                Some(("eye", value)) => shot.eye = Some(point(value)?),
                Some(("target", value)) => shot.target = point(value)?,
                Some(("debug", "lattice")) => shot.debug = DebugView::Lattice,
                Some(("debug", "lattice-all")) => shot.debug = DebugView::LatticeAll,
                Some(("debug", "zones")) => shot.debug = DebugView::Zones,
                Some(("debug", "parts")) => shot.debug = DebugView::Parts,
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

fn size(text: &str) -> Result<UVec2, String> {
    let side = |text: &str| text.parse().ok().filter(|side| (16..=4096).contains(side));
    let sides = text.split_once('x');
    let size = sides.and_then(|(width, height)| Some(UVec2::new(side(width)?, side(height)?)));
    size.ok_or(format!(
        "`{text}` is not a size such as 960x540, with sides from 16 to 4096"
    ))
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
