//! Makes a [`Frame`] from a state.

use super::*;
use crate::content::{Model, WheelModel};
use crate::math::Face;
use crate::physics::{Body, BodyKind};
use crate::roster::Seat;
use crate::state::World;
use crate::vehicle::{Car, Wheel};
use crate::{BodyId, CarId, Content, SeatId, State};

impl Frame {
    /// Describes a state.
    pub fn new(content: &Content, state: &State) -> Self {
        let (world, arena) = (&state.0, content.arena().data());
        Self {
            tick: world.tick,
            mode: world.setup.mode,
            ticks_left: round::ticks_left(world),
            round: round::round(content, world),
            seats: world
                .seats
                .iter()
                .map(|(id, held)| seat(content, world, id, held))
                .collect(),
            cars: world
                .cars
                .iter()
                .map(|(id, own)| car(world, content.model(own.model), id, own))
                .collect(),
            loose: world
                .bodies
                .iter()
                .filter_map(|(id, body)| loose(id, body))
                .collect(),
            props: world
                .props
                .iter()
                .map(|(id, own)| capture_props::prop(arena, world, id, own))
                .collect(),
            hazards: capture_props::hazard_poses(arena, world.tick),
        }
    }
}

fn seat(content: &Content, world: &World, id: SeatId, seat: &Seat) -> SeatView {
    SeatView {
        id,
        name: seat.name.clone(),
        driver: seat.driver,
        car: seat.car,
        score: seat.standing.score,
        place: world.place_of(id),
        standing: round::standing(content, world, id),
        wrecks: seat.standing.wrecks,
        respawn_in_ticks: seat
            .standing
            .respawn_tick
            .map(|tick| tick.saturating_sub(world.tick)),
    }
}

fn car(world: &World, model: &Model, id: CarId, car: &Car) -> CarView {
    let (body, shell) = (world.bodies.get(car.body), &world.shells[id]);
    let (basis, centre_of_mass) = (body.rotation.basis(), model.definition.body.centre_of_mass);
    let ([forward_x, _, forward_z], crush) = (floats(basis.forward()), |face: Face| {
        float(shell.crush_m[face.index()])
    });
    let panes = car.panes.iter().map(|pane| PaneView {
        phase: pane.phase,
        hit_point: floats(pane.point),
        hit_direction: floats(pane.direction),
        seed: pane.seed,
    });
    CarView {
        id,
        seat: car.seat,
        model: car.model,
        pose: pose(
            body.position - basis.to_world(centre_of_mass),
            body.rotation,
        ),
        placements: car.counts.placements,
        centre_of_mass: floats(body.position),
        velocity_mps: floats(body.velocity),
        spin_radps: floats(body.spin),
        // Adding zero turns a negative zero into a plain one.
        heading_deg: (-forward_x).atan2(-forward_z).to_degrees() + 0.0,
        up_y: float(basis.up().y),
        asleep: body.asleep,
        health: float(car.health),
        crush: CrushDepths {
            front: crush(Face::FRONT),
            rear: crush(Face::REAR),
            left: crush(Face::LEFT),
            right: crush(Face::RIGHT),
            roof: crush(Face::TOP),
        },
        lattice: LatticeView {
            shell: shell.clone(),
            grid: model.profile.grid,
        },
        cells: shell
            .cells
            .iter()
            .map(|cell| box3(&cell.bounds.shifted(centre_of_mass)))
            .collect(),
        repair_generation: car.counts.repairs,
        wash_count: car.counts.washes,
        engine: engine(car),
        wheels: car
            .wheels
            .iter()
            .zip(&model.wheels)
            .map(|(own, mount)| wheel(model, own, mount))
            .collect(),
        parts: car
            .parts
            .iter()
            .map(|part| PartView {
                phase: part.phase,
                angle_rad: float(part.angle_rad),
            })
            .collect(),
        panes: panes.collect(),
        towed_by: car.tow.map(|tow| tow.car),
        scrape: car
            .scrape
            .filter(|_| !body.asleep)
            .map(|scrape| ScrapeView {
                point: floats(scrape.point),
                speed_mps: float(scrape.speed_mps),
                force_n: float(scrape.force_n),
            }),
        stuck: car.needs_reset(),
        reset_in_ticks: car.reset_in_ticks.map(u32::from),
    }
}

fn engine(car: &Car) -> EngineView {
    let drivetrain = &car.drivetrain;
    EngineView {
        phase: drivetrain.phase,
        rpm: float(drivetrain.rpm),
        gear: drivetrain.gear,
        throttle: float(drivetrain.throttle),
        brake: float(drivetrain.brake),
        power: float(car.harm.power),
    }
}

fn wheel(model: &Model, wheel: &Wheel, mount: &WheelModel) -> WheelView {
    // The solver's spring stands for the suspension and the tyre in series. Here they are told apart.
    let (load_n, radius_m) = (float(wheel.impulses.load_n()), float(mount.axle.radius));
    let contact = wheel.footing.map(|footing| TyreContact {
        normal: floats(footing.normal),
        load_n,
        flattening_m: (load_n / float(model.definition.suspension.tyre_stiffness))
            .min(radius_m / 4.0),
        // Not `hypot`, whose last bit differs between platforms: a replay's frames are verified anywhere.
        slip_mps: (footing.slip_mps.map(float).iter().map(|slip| slip * slip))
            .sum::<f32>()
            .sqrt(),
        surface: footing.surface,
    });
    let mut hub = floats(model.to_model_space(wheel.hub));
    hub[1] += float(wheel.lift_m) - contact.map_or(0.0, |contact| contact.flattening_m);
    WheelView {
        attached: wheel.attached,
        hub,
        steer_rad: float(wheel.steer_rad),
        roll_rad: float(wheel.roll_rad),
        spin_radps: float(wheel.rim_mps) / radius_m,
        contact,
    }
}

fn loose(id: BodyId, body: &Body) -> Option<LooseView> {
    let kind = match body.kind {
        BodyKind::Car(_) | BodyKind::Prop(_) | BodyKind::Hazard => return None,
        BodyKind::Rubble {
            prop,
            piece,
            since_tick,
        } => LooseKind::Rubble {
            prop,
            piece,
            since_tick,
        },
        BodyKind::Debris {
            seat,
            model,
            piece,
            since_tick,
            ..
        } => LooseKind::Debris {
            seat,
            model,
            piece,
            since_tick,
        },
    };
    Some(LooseView {
        id,
        kind,
        pose: pose(body.position, body.rotation),
        size: floats(body.outline.size()),
        mass_kg: float(body.inverse_mass).recip(),
        velocity_mps: floats(body.velocity),
        spin_radps: floats(body.spin),
        asleep: body.asleep,
    })
}
