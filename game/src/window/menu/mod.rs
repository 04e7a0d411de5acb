//! The pages of the menu, and which of them is open. Each page is a system that runs while it is on top.

mod allowed_cars;
mod chat;
mod controls;
mod garage;
mod home;
mod honours;
mod invitation;
mod layout;
mod lobby;
mod notices;
mod packs;
mod pause;
mod readiness;
mod replays;
mod results;
mod rules;
mod settings;
mod start;
mod workshop;

use std::time::Duration;

use bevy::prelude::*;
use crumple_net::Status;

use super::Phase;
use super::devices::Devices;
use super::leaving::Leaving;
use super::link::{Latest, Match};
use super::scene::Scene;
use super::settings::Action;
use super::ui::{self, Attention, Ui};
use super::watching::{Manner, Watching};
pub(super) use start::Forms;

/// The results wait this long, so that a player who is still driving does not press their buttons.
const TIME_TO_LET_GO: Duration = Duration::from_millis(2_500);

pub(super) fn plugin(app: &mut App) {
    let on = |page| move |pages: Res<Pages>| pages.shown == Some(page);
    let in_match = (
        chat::page.run_if(on(Page::Chat)),
        lobby::page.run_if(on(Page::Lobby)),
        allowed_cars::page.run_if(on(Page::AllowedCars)),
        results::page.run_if(on(Page::Results)),
        notices::waiting.run_if(on(Page::Waiting)),
        (pause::on_interruption, pause::hold_match).chain(),
        start::remember_room,
    );
    let pages = (
        home::page.run_if(on(Page::Home)),
        start::quick_play.run_if(on(Page::QuickPlay)),
        start::host.run_if(on(Page::Host)),
        start::join.run_if(on(Page::Join)),
        garage::page.run_if(on(Page::Garage)),
        replays::page.run_if(on(Page::Replays)),
        workshop::page.run_if(on(Page::Workshop)),
        packs::page.run_if(on(Page::Packs)),
        settings::page.run_if(on(Page::Settings)),
        pause::page.run_if(on(Page::Pause)),
        notices::trouble.run_if(on(Page::Trouble)),
        in_match.run_if(resource_exists::<Match>),
    );
    let menus = (choose, ui::read, pages).chain().in_set(Phase::Menu);
    app.add_plugins(workshop::plugin)
        .init_resource::<Pages>()
        .init_resource::<Forms>()
        .init_resource::<honours::Tally>()
        .add_systems(OnExit(Scene::Match), honours::forget)
        .add_systems(Update, menus);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Page {
    Home,
    QuickPlay,
    Host,
    Join,
    Garage,
    Replays,
    Workshop,
    Packs,
    Settings,
    /// For a match to be found, fetched, filled or left.
    Waiting,
    Lobby,
    AllowedCars,
    Pause,
    Chat,
    Results,
    Trouble,
}

#[derive(Resource, Default)]
pub(super) struct Pages {
    /// What the scene has when the player has opened nothing.
    base: Option<Page>,
    /// Opened from the main menu. They wait there during a match, so that a failed join comes back to its form.
    over_home: Vec<Page>,
    /// Opened during a match or a replay.
    over_scene: Vec<Page>,
    trouble: Option<String>,
    /// The page that is drawn in this frame.
    shown: Option<Page>,
}

impl Pages {
    pub(super) fn shown(&self) -> Option<Page> {
        self.shown
    }

    pub(super) fn is_open(&self, page: Page) -> bool {
        self.top() == Some(page)
    }

    /// Puts a sentence over everything, until the player has read it.
    pub(super) fn report(&mut self, trouble: impl ToString) {
        self.trouble = Some(trouble.to_string());
    }

    fn top(&self) -> Option<Page> {
        let opened = match self.base {
            _ if self.trouble.is_some() => return Some(Page::Trouble),
            Some(Page::Home) => &self.over_home,
            _ => &self.over_scene,
        };
        opened.last().copied().or(self.base)
    }

    fn opened(&mut self) -> &mut Vec<Page> {
        match self.base {
            Some(Page::Home) => &mut self.over_home,
            _ => &mut self.over_scene,
        }
    }

    fn open(&mut self, page: Page) {
        self.opened().push(page);
    }

    fn back(&mut self) {
        if self.trouble.take().is_none() {
            self.opened().pop();
        }
    }
}

fn choose(
    (scene, latest): (Res<State<Scene>>, Res<Latest>),
    (leaving, watching): (Res<Leaving>, Res<Watching>),
    mut devices_and_attention: ParamSet<(Devices, ResMut<Attention>)>,
    mut pages: ResMut<Pages>,
    mut ui: ResMut<Ui>,
) {
    let base = match scene.get() {
        Scene::Menu => Some(Page::Home),
        Scene::Replay => None,
        Scene::Match => page_of_match(&latest, *leaving, &watching),
    };
    if base != pages.base {
        pages.base = base;
        pages.over_scene.clear();
    }
    let devices = devices_and_attention.p0();
    let is_online = (latest.connection.as_ref()).is_some_and(|it| it.room.is_some());
    if devices.asks_for_menu() {
        pages.open(Page::Pause);
    } else if devices.pressed(Action::Chat) && is_online {
        pages.open(Page::Chat);
    }
    let top = pages.top();
    if top != pages.shown {
        debug!("page: {top:?}");
        pages.shown = top;
        ui.turn_to(pages.opened().len() + usize::from(top == Some(Page::Trouble)));
    }
    devices_and_attention.p1().set_taken(top.is_some());
}

fn page_of_match(latest: &Latest, leaving: Leaving, watching: &Watching) -> Option<Page> {
    // A spectator who falls behind for a moment is not joining again.
    let has_arrived = watching.manner == Manner::Flying || watching.seat().is_some();
    match latest.status() {
        _ if leaving.awaits_match() => Some(Page::Waiting),
        _ if latest.is_in_lobby() => Some(Page::Lobby),
        _ if latest.over_for > Some(TIME_TO_LET_GO) => Some(Page::Results),
        _ if latest.frame.is_none() => Some(Page::Waiting),
        Status::CatchingUp { .. } if has_arrived => None,
        Status::Searching
        | Status::Downloading { .. }
        | Status::CatchingUp { .. }
        | Status::WaitingForPlayers { .. } => Some(Page::Waiting),
        _ => None,
    }
}
