//! The dial in the bottom right corner: revs, speed, gear and health of the car that is followed.

use std::f32::consts::PI;

use bevy::prelude::*;
use crumple_sim::EnginePhase;
use crumple_sim::view::CarView;

use super::style::{self, AMBER, MARGIN, MUTED, RED, SMOKE, TRACK, WHITE};
use super::{Panel, show};
use crate::window::Phase;
use crate::window::link::Latest;
use crate::window::watching::Watching;

const DIAMETER_PX: f32 = 168.0;
const SEGMENTS: u8 = 32;
const SEGMENT_SIZE_PX: Vec2 = Vec2::new(7.0, 14.0);
const SWEEP_RAD: f32 = 1.45 * PI;
const RED_LINE: f32 = 0.85;
const KMH_PER_MPS: f32 = 3.6;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn)
        .add_systems(Update, (update, health.pipe(show)).in_set(Phase::Show));
}

#[derive(Component)]
struct Dial;

/// Lights up at this share of top revs.
#[derive(Component)]
struct Segment(f32);

#[derive(Component)]
enum Readout {
    Speed,
    Gear,
}

fn spawn(mut commands: Commands) {
    let face = Node {
        right: MARGIN,
        bottom: px(58),
        width: px(DIAMETER_PX),
        height: px(DIAMETER_PX),
        padding: UiRect::top(px(44)),
        border_radius: BorderRadius::MAX,
        ..style::floating(0.0, AlignItems::Center)
    };
    commands
        .spawn((Dial, face, BackgroundColor(SMOKE), Visibility::Hidden))
        .with_children(|dial| {
            for index in 0..SEGMENTS {
                dial.spawn(segment(f32::from(index) / f32::from(SEGMENTS - 1)));
            }
            dial.spawn((Readout::Speed, style::display("", 48.0, WHITE)));
            dial.spawn((
                style::body("km/h", 12.0, MUTED),
                Node {
                    margin: UiRect::vertical(px(-4)),
                    ..default()
                },
            ));
            dial.spawn((
                Readout::Gear,
                style::display("", 28.0, AMBER),
                Node {
                    margin: UiRect::top(px(12)),
                    ..default()
                },
            ));
        });
}

fn segment(share: f32) -> impl Bundle {
    let turn = Rot2::radians((share - 0.5) * SWEEP_RAD);
    let centre = Vec2::splat(0.5 * DIAMETER_PX)
        + turn * Vec2::NEG_Y * (0.5 * DIAMETER_PX - SEGMENT_SIZE_PX.y);
    let corner = centre - 0.5 * SEGMENT_SIZE_PX;
    let node = Node {
        position_type: PositionType::Absolute,
        left: px(0),
        top: px(0),
        width: px(SEGMENT_SIZE_PX.x),
        height: px(SEGMENT_SIZE_PX.y),
        border_radius: BorderRadius::all(px(2)),
        ..default()
    };
    // Layout snaps to whole pixels, which would make the ring ragged; a transform does not.
    let place = UiTransform {
        translation: Val2::px(corner.x, corner.y),
        rotation: turn,
        ..default()
    };
    (Segment(share), node, place, BackgroundColor(TRACK))
}

fn update(
    latest: Res<Latest>,
    watching: Res<Watching>,
    mut dial: Single<&mut Visibility, With<Dial>>,
    mut segments: Query<(&Segment, &mut BackgroundColor)>,
    mut readouts: Query<(&Readout, &mut Text)>,
) {
    let car = watching
        .seat()
        .and_then(|seat| latest.seat_and_car(seat))
        .map(|(_, car)| car);
    dial.set_if_neq(if car.is_some() {
        Visibility::Inherited
    } else {
        Visibility::Hidden
    });
    let Some(car) = car else { return };
    let rpm_range = latest
        .stage
        .as_ref()
        .and_then(|stage| stage.model(car.model)?.rpm_range);
    let revs = rpm_range.map_or(0.0, |[_, top_rpm]| car.engine.rpm / top_rpm);
    for (&Segment(share), mut colour) in &mut segments {
        let lit = if share < RED_LINE { AMBER } else { RED };
        colour.set_if_neq(BackgroundColor(if share < revs { lit } else { TRACK }));
    }
    for (readout, mut text) in &mut readouts {
        text.set_if_neq(Text(readout.of(car)));
    }
}

impl Readout {
    fn of(&self, car: &CarView) -> String {
        match self {
            Self::Speed => format!("{:.0}", Vec3::from(car.velocity_mps).length() * KMH_PER_MPS),
            Self::Gear if car.engine.phase != EnginePhase::Running || car.engine.gear == 0 => {
                "N".into()
            }
            Self::Gear if car.engine.gear < 0 => "R".into(),
            Self::Gear => car.engine.gear.to_string(),
        }
    }
}

#[derive(PartialEq)]
struct Health {
    percent: u8,
}

fn health(latest: Res<Latest>, watching: Res<Watching>) -> Option<Health> {
    let (_, car) = latest.seat_and_car(watching.seat()?)?;
    Some(Health {
        percent: style::health_percent(car.health),
    })
}

impl Panel for Health {
    fn place(&self) -> Node {
        Node {
            right: MARGIN,
            bottom: MARGIN,
            ..style::floating(0.0, AlignItems::End)
        }
    }

    fn fill(&self, panel: &mut ChildSpawnerCommands) {
        let colour = style::health_colour(self.percent);
        panel
            .spawn(style::card(
                Node {
                    width: px(DIAMETER_PX),
                    ..style::row(6.0)
                },
                [9.0, 6.0],
            ))
            .with_children(|card| {
                card.spawn(style::body("✚", 15.0, colour));
                card.spawn(style::bar(Vec2::new(96.0, 10.0), self.percent, colour));
                card.spawn(style::cell(
                    31.0,
                    JustifyContent::End,
                    style::body(self.percent.to_string(), 15.0, WHITE),
                ));
            });
    }
}
