//! What the player has chosen, which is kept between runs.

mod bindings;
mod file;

use std::ops::RangeInclusive;
use std::time::Duration;

use bevy::prelude::*;
use clap::ValueEnum;
use crumple_sim::{MAX_MATCH_SEATS, TICKS_PER_SECOND, clean_name};
use serde::{Deserialize, Serialize};

use super::Options;
use crate::data_dir::DataDir;
pub(super) use bindings::{Action, Bindings, Input};
use file::SettingsFile;

/// Changes are saved this often, so a slider that is being dragged does not write on every frame.
const SAVE_INTERVAL: Duration = Duration::from_secs(1);
pub(super) const MAX_RECENT_ROOMS: usize = 5;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Last, save);
}

#[derive(Resource, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Settings {
    pub player: Player,
    pub interface: Interface,
    pub picture: Picture,
    pub sound: Sound,
    pub gamepad: Sticks,
    pub keys: Bindings<KeyCode>,
    pub buttons: Bindings<GamepadButton>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Player {
    /// As it was typed. See [`Self::name_in_play`].
    pub name: String,
    pub vehicle: String,
    /// The number on the roof, which comes with a colour.
    pub number: Within<1, MAX_MATCH_SEATS>,
    /// Newest first.
    pub recent_rooms: Vec<String>,
}

impl Default for Player {
    fn default() -> Self {
        Self {
            name: String::new(),
            vehicle: crumple_assets::DEFAULT_VEHICLE.into(),
            number: Within(1),
            recent_rooms: Vec::new(),
        }
    }
}

impl Player {
    pub(super) fn name_in_play(&self) -> String {
        let name = Some(clean_name(&self.name)).filter(|name| !name.trim().is_empty());
        name.unwrap_or_else(|| "Player".into())
    }

    pub(super) fn remember_room(&mut self, address: &str) {
        self.recent_rooms.retain(|room| room != address);
        self.recent_rooms.insert(0, address.to_owned());
        self.recent_rooms.truncate(MAX_RECENT_ROOMS);
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Interface {
    pub units: Units,
    pub name_tags: bool,
    pub minimap: bool,
    /// Hides addresses, passwords and chat.
    pub streaming: bool,
}

impl Default for Interface {
    fn default() -> Self {
        Self {
            units: Units::Metric,
            name_tags: true,
            minimap: true,
            streaming: false,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Picture {
    pub quality: Level,
    pub fullscreen: bool,
    pub window_size: WindowSize,
    pub vsync: bool,
    pub camera: Mount,
    /// Degrees from top to bottom.
    pub field_of_view: Within<35, 90>,
    pub camera_shake: Percent,
}

impl Default for Picture {
    fn default() -> Self {
        Self {
            quality: Level::Auto,
            fullscreen: false,
            window_size: WindowSize(UVec2::new(1280, 720)),
            vsync: true,
            camera: Mount::Chase,
            field_of_view: Within(52),
            camera_shake: Within(100),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Sound {
    pub volume: Percent,
    pub engines: Percent,
    pub tyres: Percent,
    pub crashes: Percent,
    pub ambience: Percent,
    pub interface: Percent,
    /// Seconds after which an event is history, and is neither played nor announced.
    pub max_event_age: Within<1, 10>,
}

impl Sound {
    pub(super) fn max_event_age_ticks(&self) -> u32 {
        u32::from(self.max_event_age.0) * TICKS_PER_SECOND
    }
}

impl Default for Sound {
    fn default() -> Self {
        let full = Within(100);
        Self {
            volume: full,
            engines: full,
            tyres: full,
            crashes: full,
            ambience: full,
            interface: full,
            max_event_age: Within(2),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Sticks {
    pub dead_zone: Within<5, 60>,
    /// At 100 the wheel follows the stick evenly. Lower, small movements steer more finely.
    pub response: Within<10, 100>,
    pub rumble: Percent,
}

impl Default for Sticks {
    fn default() -> Self {
        Self {
            dead_zone: Within(12),
            response: Within(75),
            rumble: Within(70),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Units {
    Metric,
    Imperial,
}

#[derive(ValueEnum, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Level {
    Auto,
    Minimal,
    Low,
    Medium,
    High,
}

/// Where on a car the camera is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Mount {
    Chase,
    Bonnet,
    Cabin,
}

pub(super) type Percent = Within<0, 100>;

/// A whole number with limits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "i64")]
pub(super) struct Within<const LEAST: u8, const MOST: u8>(pub u8);

impl<const LEAST: u8, const MOST: u8> Within<LEAST, MOST> {
    pub(super) fn range(self) -> RangeInclusive<u8> {
        LEAST..=MOST
    }

    /// Of a percentage.
    pub(super) fn share(self) -> f32 {
        f32::from(self.0) / 100.0
    }
}

impl<const LEAST: u8, const MOST: u8> TryFrom<i64> for Within<LEAST, MOST> {
    type Error = String;

    fn try_from(number: i64) -> Result<Self, String> {
        let fitting = u8::try_from(number).ok();
        let fitting = fitting.filter(|it| (LEAST..=MOST).contains(it));
        fitting
            .map(Self)
            .ok_or_else(|| format!("{number} is not from {LEAST} to {MOST}"))
    }
}

/// In pixels, and written like `1280x720`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(super) struct WindowSize(pub UVec2);

impl std::str::FromStr for WindowSize {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        const LEAST: u32 = 180;
        const MOST: u32 = 8_192;
        let side = |text: &str| text.parse().ok().filter(|it| (LEAST..=MOST).contains(it));
        let size = text
            .split_once('x')
            .and_then(|(width, height)| Some(UVec2::new(side(width)?, side(height)?)));
        size.map(Self).ok_or_else(|| {
            format!("write it like 1280x720, with each side from {LEAST} to {MOST} pixels")
        })
    }
}

impl TryFrom<String> for WindowSize {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<WindowSize> for String {
    fn from(WindowSize(size): WindowSize) -> Self {
        format!("{}x{}", size.x, size.y)
    }
}

/// Keeps the file as the [`Settings`] are.
#[derive(Resource)]
pub(super) struct Store {
    /// `None` if there is nowhere to keep one.
    file: Option<SettingsFile>,
    saved: Settings,
    /// What the player should know about the file.
    pub notice: Option<String>,
}

impl Store {
    /// The stored settings under this run's flags. Trouble with the file is no reason to refuse a game.
    pub(super) fn open(data_dir: &DataDir, flags: &Options) -> (Self, Settings) {
        let file = data_dir
            .folder("")
            .map(|folder| SettingsFile::new(folder.join("settings.toml")));
        let loaded = file.as_ref().map_err(ToString::to_string);
        let loaded = loaded.and_then(SettingsFile::load);
        let notice = loaded.as_ref().err().cloned();
        notice.iter().for_each(|notice| warn!("{notice}"));
        let saved = loaded.unwrap_or_default();
        debug!("{saved:?}");
        let mut settings = saved.clone();
        flags.lay_over(&mut settings);
        let file = file.ok();
        (
            Self {
                file,
                saved,
                notice,
            },
            settings,
        )
    }

    fn keep(&mut self, settings: Settings) {
        if let Some(Err(notice)) = self.file.as_ref().map(|file| file.save(&settings)) {
            warn!("{notice}");
            self.notice = Some(notice);
        }
        self.saved = settings;
    }
}

fn save(
    (settings, flags, time): (Res<Settings>, Res<Options>, Res<Time<Real>>),
    mut exits: MessageReader<AppExit>,
    mut store: ResMut<Store>,
    mut due: Local<Duration>,
) {
    if time.elapsed() < *due && exits.read().count() == 0 {
        return;
    }
    *due = time.elapsed() + SAVE_INTERVAL;
    let mut chosen = settings.clone();
    flags.lift_from(&mut chosen, &store.saved);
    if chosen != store.saved {
        store.keep(chosen);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_window_size_has_two_sides_within_limits() {
        assert_eq!("640x360".parse(), Ok(WindowSize(UVec2::new(640, 360))));
        for bad in [
            "",
            "640",
            "640x",
            "0x0",
            "640x9000",
            "-640x360",
            "640x360x2",
        ] {
            assert!(bad.parse::<WindowSize>().is_err(), "{bad}");
        }
    }

    #[test]
    fn a_room_that_is_joined_again_moves_to_the_top_of_a_short_list() {
        let mut player = Player::default();
        for room in ["a", "b", "c", "d", "e", "f", "c"] {
            player.remember_room(room);
        }
        assert_eq!(player.recent_rooms, ["c", "f", "e", "d", "b"]);
    }
}
