//! Scenarios: scripted cars on endless ground, with no rules. A crash lab, and the form of most tests.

use std::collections::BTreeMap;
use std::path::Path;

use crumple_sim::definition::{ArenaDefinition, Checker, Fx, Quat, Spawn, Start, Terrain, Vec3};
use crumple_sim::view::Frame;
use crumple_sim::{
    Arena, CarId, Content, ContentHash, Controls, DataError, MAX_SEATS, Mode, Setup, State,
};
use serde::Deserialize;
use toml::{Table, Value};

use crate::file::{Source, read_rest, take_version};
use crate::look::ArenaLook;
use crate::scenery::Scenery;
use crate::stock::DEFAULT_VEHICLE;
use crate::vehicle::{self, unusable};
use crate::{Catalogue, Error};

/// A day.
const MAX_TICKS: u32 = 24 * 60 * 60 * crumple_sim::TICKS_PER_SECOND;
const MAX_INPUTS: usize = 20_000;

/// A compiled scenario file. Car N is seat N, in the order of the file.
#[derive(Clone, Debug)]
pub struct Scenario {
    content: Content,
    start: State,
    ticks: u32,
    /// For each car, its controls from each tick on, in order.
    scripts: Vec<Vec<(u32, Controls)>>,
}

#[derive(Deserialize)]
#[serde(default)]
struct ScenarioFile {
    ticks: u32,
    ground: Ground,
    car: Vec<Car>,
}

impl Default for ScenarioFile {
    fn default() -> Self {
        Self {
            ticks: 300,
            ground: Ground::default(),
            car: Vec::new(),
        }
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Ground {
    surface: Option<String>,
    slope: Fx,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Car {
    vehicle: Option<String>,
    at: [Fx; 2],
    heading: Fx,
    speed_kmh: Fx,
    course: Option<Fx>,
    roll: Fx,
    pitch: Fx,
    height: Fx,
    climb: Fx,
    spin: Vec3,
    towed_by: Option<u8>,
    input: Vec<Input>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Input {
    tick: u32,
    throttle: Fx,
    brake: Fx,
    steer: Fx,
    handbrake: bool,
    reset: bool,
}

impl Scenario {
    /// Compiles a scenario file. Paths in it start from its folder.
    ///
    /// # Errors
    /// If the file cannot be read, or has a fault.
    pub fn load(path: &Path) -> Result<Self, Error> {
        Catalogue::default().load_scenario(path)
    }

    /// Compiles a scenario from text. `name` stands for the file in errors.
    ///
    /// # Errors
    /// If the text has a fault.
    pub fn parse(name: &str, text: &str) -> Result<Self, Error> {
        Catalogue::default().parse_scenario(name, text)
    }

    /// Its ground, scenery and vehicles.
    pub fn content(&self) -> &Content {
        &self.content
    }

    /// Its state at tick 0.
    pub fn start(&self) -> State {
        self.start.clone()
    }

    /// How many steps it asks for.
    pub fn ticks(&self) -> u32 {
        self.ticks
    }

    /// Each seat's controls for the step from `tick` to the next.
    pub fn controls(&self, tick: u32) -> Vec<Controls> {
        let held = |script: &Vec<(u32, Controls)>| {
            script[..script.partition_point(|&(from, _)| from <= tick)]
                .last()
                .map(|&(_, controls)| controls)
        };
        self.scripts
            .iter()
            .map(|script| held(script).unwrap_or_default())
            .collect()
    }

    /// Whether a key may stand at the top of a scenario that has no ticks, ground or cars.
    pub(crate) fn has_field(key: &str) -> bool {
        key == "version" || Scenery::KEYS.contains(&key)
    }

    pub(crate) fn compile(source: &Source) -> Result<Self, Error> {
        let (file, arena) =
            define(source.table()?, &source.catalogue).map_err(|fault| source.error(&fault))?;
        let mut content = Content::new(arena);
        let mut hashes = BTreeMap::new();
        for (index, car) in file.car.iter().enumerate() {
            if !hashes.contains_key(car.vehicle()) {
                let found = source.open_vehicle(car.vehicle());
                let found = found
                    .map_err(|error| unusable(source, &format!("car[{index}].vehicle"), &error))?;
                let hash = content
                    .add_vehicle(vehicle::compile(&found)?)
                    .map_err(|fault| source.error(&fault))?;
                hashes.insert(car.vehicle(), hash);
            }
        }
        let (mut start, mut scripts) = (
            State::new(&content, &Setup::new(Mode::Scenario)),
            Vec::new(),
        );
        let placed =
            Checker::default().each("car", &file.car, 0..=MAX_SEATS.into(), |check, car| {
                scripts.push(car.script(check)?);
                car.place(check, &content, &mut start, hashes[car.vehicle()])
            });
        placed.map_err(|fault| source.error(&fault))?;
        Ok(Self {
            content,
            start,
            ticks: file.ticks,
            scripts,
        })
    }
}

fn define(mut table: Table, catalogue: &Catalogue) -> Result<(ScenarioFile, Arena), DataError> {
    take_version(&mut table)?;
    let scenery = Scenery::take(&mut table, catalogue)?;
    let file: ScenarioFile = read_rest(
        &Value::Table(table),
        &[&["version"], Scenery::KEYS].concat(),
    )?;
    let (check, ground) = (Checker::default(), Checker::default().table("ground"));
    check.whole("ticks", file.ticks, 0, MAX_TICKS)?;
    check.count("car", file.car.len(), 0..=MAX_SEATS.into())?;
    ground.number("slope", file.ground.slope, "-45", "45")?;

    let surfaces = scenery.surfaces()?;
    let surface = surfaces.index(&ground, file.ground.surface.as_deref().or(Some("asphalt")))?;
    let uphill = Quat::from_degrees(Fx::ZERO, file.ground.slope, Fx::ZERO).turn(-Vec3::Z);
    let gradient = (uphill.y / -uphill.z).clamp(Fx::NEG_ONE, Fx::ONE);
    let look = surfaces.encode_into(ArenaLook::default())?;
    let built = scenery.build(Terrain::Plane { gradient, surface }, surfaces)?;
    let spawns = vec![Spawn {
        at: [Fx::ZERO; 2],
        heading: Fx::ZERO,
    }];
    let definition = ArenaDefinition {
        name: "Scenario".into(),
        spawns,
        look,
        ..built
    };
    Ok((file, Arena::new(definition)?))
}

impl Car {
    fn vehicle(&self) -> &str {
        self.vehicle.as_deref().unwrap_or(DEFAULT_VEHICLE)
    }

    fn place(
        &self,
        check: &Checker,
        content: &Content,
        state: &mut State,
        vehicle: ContentHash,
    ) -> Result<(), DataError> {
        let Self {
            at,
            heading,
            speed_kmh,
            roll,
            pitch,
            height,
            climb,
            spin,
            ..
        } = *self;
        let (course, towed_by) = (self.course.unwrap_or(heading), self.towed_by.map(CarId));
        let start = Start {
            vehicle,
            at,
            heading,
            pitch,
            roll,
            height,
            course,
            speed_kmh,
            climb,
            spin,
            towed_by,
        };
        start.check(check)?;
        state.add_scripted_car(content, &start);
        let is_hitched = || {
            Frame::new(content, state)
                .cars
                .last()
                .is_some_and(|car| car.towed_by.is_some())
        };
        let problem = "must be the number of an earlier car with a free hitch, and this one must have a coupling";
        check.require("towed_by", towed_by.is_none() || is_hitched(), problem)
    }

    fn script(&self, check: &Checker) -> Result<Vec<(u32, Controls)>, DataError> {
        let mut script: Vec<(u32, Controls)> = Vec::new();
        check.each("input", &self.input, 0..=MAX_INPUTS, |check, input| {
            check.whole("tick", input.tick, 0, MAX_TICKS)?;
            let is_later = script.last().is_none_or(|&(before, _)| before < input.tick);
            check.require("tick", is_later, "must be later than the entry before")?;
            input
                .controls(check)
                .map(|controls| script.push((input.tick, controls)))
        })?;
        Ok(script)
    }
}

impl Input {
    fn controls(&self, check: &Checker) -> Result<Controls, DataError> {
        check.number("throttle", self.throttle, "-1", "1")?;
        check.number("steer", self.steer, "-1", "1")?;
        check.number("brake", self.brake, "0", "1")?;
        let signed = |share: Fx| (share * i64::from(i8::MAX)).round().to_num();
        Ok(Controls {
            throttle: signed(self.throttle),
            steer: signed(self.steer),
            brake: (self.brake * i64::from(u8::MAX)).round().to_num(),
            buttons: u8::from(self.handbrake) * Controls::HANDBRAKE
                + u8::from(self.reset) * Controls::RESET,
        })
    }
}
