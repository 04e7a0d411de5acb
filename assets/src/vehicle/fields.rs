//! The fields of a vehicle file, and the definition that they make.

use crumple_sim::DataError;
use crumple_sim::definition::{self as def, Bounds, Checker, Fx, ModelDefinition, Vec3};
use serde::Deserialize;

use crate::file::choose;
use crate::look::{self, Presentation, VehicleLook, VehicleSound};

#[derive(Deserialize)]
pub(super) struct VehicleFile {
    name: String,
    body: def::Body,
    hull: Vec<Hull>,
    #[serde(default)]
    axle: Vec<def::Axle>,
    suspension: def::Suspension,
    steering: def::Steering,
    brakes: def::Brakes,
    engine: Option<def::Engine>,
    coupling: Option<Coupling>,
    crush: Crush,
    #[serde(default)]
    part: Vec<Part>,
    #[serde(default)]
    pane: Vec<Pane>,
    switches: Switches,
    #[serde(default)]
    look: VehicleLook,
    #[serde(default)]
    sound: VehicleSound,
}

#[derive(Deserialize)]
struct Hull {
    from: Vec3,
    to: Vec3,
    cells: [u8; 2],
}

#[derive(Deserialize)]
struct Coupling {
    at: Vec3,
    strength: Fx,
    tow_car: Option<String>,
}

#[derive(Deserialize)]
struct Crush {
    resolution: [u8; 3],
    min_delta_v: Fx,
    dent_per_mps: Fx,
    max_displacement: Fx,
    spread: Fx,
    fold_depth: Fx,
    wheel_off: Fx,
    stiffness: Vec3,
    #[serde(default)]
    zone: Vec<Zone>,
}

#[derive(Deserialize)]
struct Zone {
    from: Vec3,
    to: Vec3,
    stiffness: Vec3,
}

#[derive(Deserialize)]
struct Part {
    name: String,
    from: Vec3,
    to: Vec3,
    mass: Fx,
    hinge_edge: HingeEdge,
    hinge: Option<Vec3>,
    axis: Option<Vec3>,
    swing: [Fx; 2],
    unlatch: Fx,
    tear: Fx,
}

#[derive(Clone, Copy, Deserialize)]
enum HingeEdge {
    /// The top edge toward the middle of the car: it lifts.
    Inner,
    /// The upright edge toward the nose: it swings out to its side.
    Front,
    /// Its left end: the other end sags.
    End,
    /// The bottom edge: it drops outward.
    Bottom,
}

#[derive(Deserialize)]
struct Pane {
    name: String,
    corners: [Vec3; 4],
    part: Option<String>,
    crack: Fx,
    shatter: Fx,
}

#[derive(Deserialize)]
struct Switches {
    dents: bool,
    deform_collision: bool,
    hinged_parts: bool,
    glass: bool,
    prop_breaking: bool,
    impact_feedback: bool,
    tyre_deformation: bool,
    rolling_sound: bool,
    rolling_effects: bool,
    engine_sound: bool,
}

impl VehicleFile {
    /// A box's corners may come in either order, so a fault must be named before they are sorted.
    fn check_corners(&self) -> Result<(), DataError> {
        let hulls = self.hull.iter().map(|it| [it.from, it.to]).collect();
        let parts = self.part.iter().map(|it| [it.from, it.to]).collect();
        let zones = self.crush.zone.iter().map(|it| [it.from, it.to]).collect();
        let lists: [(&str, Vec<[Vec3; 2]>); 3] =
            [("hull", hulls), ("part", parts), ("crush.zone", zones)];
        lists.iter().try_for_each(|(name, boxes)| {
            Checker::default().each(name, boxes, 0..=usize::MAX, |check, &[from, to]| {
                check.point("from", from).and(check.point("to", to))
            })
        })
    }

    /// Its model, and the name of the car that tows it.
    pub(super) fn compile(self) -> Result<(ModelDefinition, Option<String>), DataError> {
        self.check_corners()?;
        let panes = self.pane.into_iter().enumerate().map(|(index, pane)| {
            let (check, names) = (
                Checker::default().table(&format!("pane[{index}]")),
                self.part.iter().map(|part| &*part.name),
            );
            let part = pane
                .part
                .map(|name| choose(&check, "part", &name, names))
                .transpose()?;
            let part = part.map(|index| index.min(u8::MAX.into()) as u8);
            Ok(def::Pane {
                name: pane.name,
                corners: pane.corners,
                part,
                crack: pane.crack,
                shatter: pane.shatter,
            })
        });
        let hull = |hull: &Hull| def::Hull {
            bounds: Bounds::spanning(hull.from, hull.to),
            cells: hull.cells,
        };
        let (switches, shown) = self.switches.split();
        let model = ModelDefinition {
            name: self.name,
            body: self.body,
            hulls: self.hull.iter().map(hull).collect(),
            axles: self.axle,
            suspension: self.suspension,
            steering: self.steering,
            brakes: self.brakes,
            engine: self.engine,
            coupling: self.coupling.as_ref().map(|coupling| def::Coupling {
                at: coupling.at,
                strength: coupling.strength,
            }),
            crush: self.crush.compile(),
            panes: panes.collect::<Result<_, DataError>>()?,
            parts: self.part.into_iter().map(Part::compile).collect(),
            switches,
            look: Presentation {
                look: self.look,
                sound: self.sound,
                switches: shown,
            }
            .encode()?,
        };
        Ok((model, self.coupling.and_then(|coupling| coupling.tow_car)))
    }
}

impl Switches {
    /// Those that the simulation obeys, and those that presentation does.
    fn split(self) -> (def::Switches, look::Switches) {
        let Self {
            dents,
            deform_collision,
            hinged_parts,
            glass,
            prop_breaking,
            ..
        } = self;
        let Self {
            impact_feedback,
            tyre_deformation,
            rolling_sound,
            rolling_effects,
            engine_sound,
            ..
        } = self;
        (
            def::Switches {
                dents,
                deform_collision,
                hinged_parts,
                glass,
                prop_breaking,
            },
            look::Switches {
                impact_feedback,
                tyre_deformation,
                rolling_sound,
                rolling_effects,
                engine_sound,
            },
        )
    }
}

impl Crush {
    fn compile(self) -> def::Crush {
        let Self {
            resolution,
            min_delta_v,
            dent_per_mps,
            max_displacement,
            spread,
            fold_depth,
            wheel_off,
            stiffness,
            zone,
        } = self;
        let compile = |zone: Zone| def::Zone {
            bounds: Bounds::spanning(zone.from, zone.to),
            stiffness: zone.stiffness,
        };
        let zones = zone.into_iter().map(compile).collect();
        def::Crush {
            resolution,
            min_delta_v,
            dent_per_mps,
            max_displacement,
            spread,
            fold_depth,
            wheel_off,
            stiffness,
            zones,
        }
    }
}

impl Part {
    fn compile(self) -> def::Part {
        let bounds = Bounds::spanning(self.from, self.to);
        let (Bounds { min, max }, centre) = (bounds, bounds.centre());
        let (is_left, is_forward) = (centre.x < Fx::ZERO, centre.z < Fx::ZERO);
        let (hinge, axis) = match self.hinge_edge {
            HingeEdge::Inner if is_forward => (Vec3 { x: centre.x, ..max }, Vec3::X),
            HingeEdge::Inner => (Vec3::new(centre.x, max.y, min.z), -Vec3::X),
            HingeEdge::Front if is_left => (Vec3 { y: centre.y, ..min }, -Vec3::Y),
            HingeEdge::Front => (Vec3::new(max.x, centre.y, min.z), Vec3::Y),
            HingeEdge::End => (Vec3 { x: min.x, ..centre }, -Vec3::Z),
            HingeEdge::Bottom => (
                Vec3 { y: min.y, ..centre },
                if is_forward { -Vec3::X } else { Vec3::X },
            ),
        };
        let Self {
            name,
            mass,
            swing,
            unlatch,
            tear,
            ..
        } = self;
        def::Part {
            name,
            bounds,
            mass,
            hinge: self.hinge.unwrap_or(hinge),
            axis: self.axis.unwrap_or(axis),
            swing,
            unlatch,
            tear,
        }
    }
}
