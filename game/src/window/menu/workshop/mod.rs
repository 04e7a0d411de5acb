//! The garage's workshop: a vehicle with its zones, lattice or parts drawn over it, and crashes to test it in.

mod crash;
mod lab;
mod report;

use std::time::Duration;

use bevy::prelude::*;
use bevy::time::common_conditions::on_real_timer;
use crumple_graphics::{DebugView, Feed, Viewpoint};

use super::layout::{Menu, heading, note};
use super::{Page, Pages};
use crate::catalogue;
use crate::window::settings::Settings;
use crate::window::ui::Ui;
use crate::window::words::{for_audience, title};
use crate::window::{Options, Phase};
use crash::Crash;
use lab::Lab;

/// How often it looks whether a file has been saved.
const WATCH_INTERVAL: Duration = Duration::from_millis(500);

/// Each with its name, and how to read it.
const OVERLAYS: [(DebugView, &str, &str); 5] = [
    (
        DebugView::Off,
        "Bodywork",
        "Save its file or its model, and it is loaded again.",
    ),
    (
        DebugView::Zones,
        "Zones",
        "From blue, which is soft, to red, which is stiff.",
    ),
    (
        DebugView::LatticeAll,
        "Lattice",
        "Grey at rest, then from green to red as it moves.",
    ),
    (
        DebugView::Parts,
        "Parts",
        "Each part with its hinge, and each pane.",
    ),
    (
        DebugView::Collision,
        "Collision",
        "The boxes that it collides with.",
    ),
];

pub(super) fn plugin(app: &mut App) {
    let reload = reload.run_if(on_real_timer(WATCH_INTERVAL));
    let systems = (
        close,
        (reload, show).chain().run_if(resource_exists::<Workshop>),
    );
    app.add_systems(Startup, open_if_asked)
        .add_systems(Update, systems.chain().in_set(Phase::Show));
}

/// It exists while its page is open.
#[derive(Resource)]
pub(super) struct Workshop {
    /// A name or a path.
    vehicle: String,
    /// An index in [`OVERLAYS`].
    overlay: usize,
    crash: Crash,
    speed_kmh: u8,
    /// How far round the car the camera stands, in eighths of a turn to the left of its nose.
    bearing: u8,
    /// Or why the vehicle cannot be loaded.
    lab: Result<Lab, String>,
}

impl Workshop {
    fn new(vehicle: String) -> Self {
        let crash = Crash::Wall;
        Self {
            lab: Lab::parked(&vehicle),
            vehicle,
            overlay: 0,
            crash,
            speed_kmh: crash.usual_kmh(),
            bearing: 1,
        }
    }

    fn repair(&mut self) {
        self.lab = Lab::parked(&self.vehicle);
    }

    fn rows(&mut self, ui: &mut Ui) {
        const BEARINGS: [&str; 8] = [
            "Front",
            "Front left",
            "Left",
            "Rear left",
            "Rear",
            "Rear right",
            "Right",
            "Front right",
        ];
        let loaded = self.lab.as_ref().ok().map(|lab| lab.model().name.clone());
        let name = |vehicle: &String| loaded.clone().unwrap_or_else(|| title(vehicle));
        if ui.choice("Car", &mut self.vehicle, catalogue::get().vehicles(), name) {
            self.repair();
        }
        let bearing = |&index: &u8| BEARINGS[usize::from(index)].to_owned();
        ui.choice("Seen from", &mut self.bearing, 0..8, bearing);
        let overlay = |&index: &usize| OVERLAYS[index].1.to_owned();
        ui.choice("Show", &mut self.overlay, 0..OVERLAYS.len(), overlay);
        ui.add(note(OVERLAYS[self.overlay].2));
        ui.add(heading("Test crash"));
        if ui.choice("Kind", &mut self.crash, Crash::ALL, |it| {
            it.name().to_owned()
        }) {
            self.speed_kmh = self.crash.usual_kmh();
        }
        ui.slider("Speed", &mut self.speed_kmh, 8..=160, (4, " km/h"));
    }
}

pub(super) fn page(
    mut menu: Menu,
    workshop: Option<ResMut<Workshop>>,
    settings: Res<Settings>,
    mut commands: Commands,
) {
    let Some(mut workshop) = workshop else {
        return commands.insert_resource(Workshop::new(settings.player.vehicle.clone()));
    };
    let rows = |ui: &mut Ui| {
        workshop.rows(ui);
        match &workshop.lab {
            Ok(lab) => report::of(lab, settings.interface.units)
                .into_iter()
                .for_each(|it| ui.add(it)),
            Err(fault) => ui.add(note(&for_audience(fault, settings.interface.streaming))),
        }
    };
    let buttons = |ui: &mut Ui| (ui.primary("Crash"), ui.button("Repair"));
    match (menu.form(("Workshop", 440.0), rows, buttons), &workshop.lab) {
        ((true, _), Ok(lab)) => {
            workshop.lab = lab.crashed(&workshop.vehicle, workshop.crash, workshop.speed_kmh);
        }
        ((_, true), _) => workshop.repair(),
        _ => {}
    }
}

fn open_if_asked(options: Res<Options>, mut pages: ResMut<Pages>, mut commands: Commands) {
    if let Some(vehicle) = &options.workshop {
        pages.over_home.extend([Page::Garage, Page::Workshop]);
        commands.insert_resource(Workshop::new(vehicle.clone()));
    }
}

fn close(
    pages: Res<Pages>,
    workshop: Option<Res<Workshop>>,
    mut overlay: ResMut<DebugView>,
    mut commands: Commands,
) {
    if workshop.is_some() && !pages.is_open(Page::Workshop) {
        commands.remove_resource::<Workshop>();
        *overlay = DebugView::Off;
    }
}

fn reload(mut workshop: ResMut<Workshop>) {
    if catalogue::get().is_stale() {
        catalogue::reload();
        workshop.repair();
    }
}

fn show(
    time: Res<Time<Real>>,
    mut workshop: ResMut<Workshop>,
    mut feed: ResMut<Feed>,
    (mut viewpoint, mut overlay): (ResMut<Viewpoint>, ResMut<DebugView>),
) {
    overlay.set_if_neq(OVERLAYS[workshop.overlay].0);
    let bearing_rad = f32::from(workshop.bearing) * std::f32::consts::FRAC_PI_4;
    if let Ok(lab) = &mut workshop.lab {
        lab.play(time.delta_secs(), &mut feed);
        *viewpoint = lab.viewpoint(bearing_rad, time.delta_secs());
    }
}
