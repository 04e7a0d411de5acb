//! What is behind the menus: bots at a derby, or the player's car, parked.

use std::sync::Arc;

use bevy::prelude::*;
use crumple_assets::{DEFAULT_ARENA, stock_arenas};
use crumple_graphics::{Feed, Viewpoint};
use crumple_sim::view::Stage;
use crumple_sim::{
    Command, Content, Controls, Driver, Inputs, MAX_MATCH_SEATS, Mode, SeatId, Setup, State,
    TICKS_PER_SECOND, step,
};

use super::Phase;
use super::link::Latest;
use super::menu::{Forms, Page, Pages};
use super::reel::Reel;
use super::scene::Scene;
use super::settings::Settings;
use crate::failure::Failure;
use crate::new_match::{load_arena, load_vehicle};

const DERBY_CARS: usize = 7;
/// The derby opens with the cars at speed.
const HEAD_START_TICKS: u32 = 2 * TICKS_PER_SECOND;
const ORBIT_RADPS: f32 = 0.12;
/// How far right of the middle the car stands, as a share of its distance: the menus are on the left.
const OFF_CENTRE: f32 = 0.23;
const FOLLOW_PER_S: f32 = 2.5;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Backdrop>()
        .add_systems(Update, choose.in_set(Phase::Listen))
        .add_systems(Update, play.in_set(Phase::Show));
}

#[derive(Resource, Default)]
pub(super) struct Backdrop {
    subject: Option<Subject>,
    show: Option<Show>,
}

#[derive(Clone, PartialEq)]
enum Subject {
    Derby { arena: String },
    Parked { vehicle: String, seat: SeatId },
}

struct Show {
    content: Content,
    stage: Arc<Stage>,
    reel: Reel,
    /// Where the camera looks.
    focus: Option<Vec3>,
}

impl Backdrop {
    pub(super) fn stage(&self) -> Option<&Stage> {
        self.show.as_ref().map(|show| &*show.stage)
    }
}

fn choose(
    (scene, latest): (Res<bevy::prelude::State<Scene>>, Res<Latest>),
    (pages, forms, settings): (Res<Pages>, Res<Forms>, Res<Settings>),
    mut backdrop: ResMut<Backdrop>,
    mut feed: ResMut<Feed>,
) {
    let wanted = match scene.get() {
        Scene::Replay => None,
        _ if latest.frame.is_some() || pages.is_open(Page::Workshop) => None,
        _ if pages.is_open(Page::Garage) => Some(Subject::Parked {
            vehicle: settings.player.vehicle.clone(),
            seat: SeatId(settings.player.number.0 - 1),
        }),
        Scene::Match if !latest.is_in_lobby() => backdrop.subject.clone(),
        _ => Some(Subject::Derby {
            arena: next_arena(&latest, &pages, &forms).to_owned(),
        }),
    };
    if wanted == backdrop.subject {
        return;
    }
    // The garage says so if its vehicle cannot be loaded.
    let show = wanted.as_ref().and_then(|it| Show::new(it).ok());
    if let Some(show) = &show {
        *feed = Feed::default();
        feed.set_stage(Arc::clone(&show.stage));
    }
    *backdrop = Backdrop {
        subject: wanted,
        show,
    };
}

/// That of the match which is being set up. A name from another peer is never taken for a path.
fn next_arena<'a>(latest: &'a Latest, pages: &Pages, forms: &'a Forms) -> &'a str {
    let chosen = match &latest.lobby {
        Some(lobby) => stock_arenas().find(|&name| name == lobby.options.arena),
        None => pages.is_open(Page::QuickPlay).then(|| forms.arena()),
    };
    chosen.unwrap_or(DEFAULT_ARENA)
}

impl Show {
    fn new(subject: &Subject) -> Result<Self, Failure> {
        let arena = load_arena(match subject {
            Subject::Derby { arena } => arena,
            Subject::Parked { .. } => DEFAULT_ARENA,
        });
        let mut content = Content::new(arena?);
        let cars: Vec<(&str, SeatId, Driver)> = match subject {
            Subject::Parked { vehicle, seat } => vec![(vehicle, *seat, Driver::Player)],
            Subject::Derby { .. } => {
                let vehicles: Vec<_> = crumple_assets::stock_vehicles().collect();
                let cars = vehicles.into_iter().rev().cycle().zip(0..MAX_MATCH_SEATS);
                let cars = cars.map(|(vehicle, seat)| (vehicle, SeatId(seat), Driver::Bot));
                cars.take(DERBY_CARS).collect()
            }
        };
        let mut commands = Vec::new();
        for (vehicle, seat, driver) in cars {
            let vehicle = content.add_vehicle(load_vehicle(vehicle)?);
            let (name, vehicle) = (String::new(), vehicle.map_err(Failure::run)?);
            commands.push(Command::Seat {
                seat,
                name,
                vehicle,
                driver,
            });
        }
        let mut setup = Setup::new(Mode::Free);
        setup.duration_ticks = None;
        let mut state = State::new(&content, &setup);
        commands.iter().for_each(|it| state.apply(&content, it));
        (0..HEAD_START_TICKS).for_each(|_| advance(&content, &mut state));
        Ok(Self {
            stage: Arc::new(Stage::new(&content)),
            reel: Reel::new(&content, state),
            content,
            focus: None,
        })
    }

    /// Circles the first seat's car, and its trailer if it has one.
    fn viewpoint(&mut self, is_parked: bool, time: &Time<Real>) -> Option<Viewpoint> {
        let frame = &self.reel.frames[1];
        let seat = frame.seats.first()?.id;
        let (mut centre, mut length_m, mut count) = (Vec3::ZERO, 0.0, 0.0);
        for car in frame.cars.iter().filter(|car| car.seat == seat) {
            let bounds = self.stage.model(car.model)?.bounds;
            length_m += bounds.max[2] - bounds.min[2];
            (centre, count) = (centre + Vec3::from(car.centre_of_mass), count + 1.0);
        }
        let focus = self.focus.get_or_insert(centre / count);
        focus.smooth_nudge(&(centre / count), FOLLOW_PER_S, time.delta_secs());
        let swing_rad = (time.elapsed_secs_wrapped() * ORBIT_RADPS).sin();
        // From the middle of the arena outward, so that no wall comes between.
        let inward =
            Vec2::from_angle(0.6 + 0.35 * swing_rad).rotate(-focus.xz().normalize_or(Vec2::X));
        let (way, distance_m, rise) = if is_parked {
            (inward, 3.0 + 1.9 * length_m, 0.16)
        } else {
            (Vec2::from_angle(swing_rad), 24.0, 0.27)
        };
        let eye = *focus + distance_m * Vec3::new(way.x, rise, way.y);
        let left = Vec3::new(-way.y, 0.0, way.x);
        let target = *focus + OFF_CENTRE * distance_m * left;
        Some(Viewpoint::Fixed { eye, target })
    }
}

fn advance(content: &Content, state: &mut State) {
    let braking = Controls {
        brake: u8::MAX,
        ..default()
    };
    let controls = &[braking; MAX_MATCH_SEATS as usize];
    step(
        content,
        state,
        &Inputs {
            controls,
            commands: &[],
        },
    );
}

fn play(
    time: Res<Time<Real>>,
    mut backdrop: ResMut<Backdrop>,
    mut feed: ResMut<Feed>,
    mut viewpoint: ResMut<Viewpoint>,
) {
    let is_parked = matches!(backdrop.subject, Some(Subject::Parked { .. }));
    // Only the usual arena is known to have room for a close shot.
    let is_close =
        !matches!(&backdrop.subject, Some(Subject::Derby { arena }) if arena != DEFAULT_ARENA);
    let Some(show) = &mut backdrop.show else {
        return;
    };
    let content = &show.content;
    (show.reel).play(content, time.delta_secs(), &mut feed, |state| {
        advance(content, state)
    });
    *viewpoint = (show.viewpoint(is_parked, &time).filter(|_| is_close)).unwrap_or_default();
}
