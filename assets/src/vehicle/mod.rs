//! Compiles a vehicle file: lays it over its model, its base and the defaults, and adds its tow car.

mod doubts;
mod fields;

use crumple_sim::definition::{Checker, ModelDefinition, VehicleDefinition};
use crumple_sim::{DataError, Vehicle};
use fields::VehicleFile;
use toml::{Table, Value};

use crate::Error;
use crate::file::{Source, apply_presets, name_in, read_rest, tables_at, take_version, underlay};
use crate::model::VehicleImport;
use crate::pack::Sort;
use crate::stock::{FILLED_IF_GIVEN, Shelf, defaults};

/// The fields that are dealt with before the rest is read.
const TAKEN: &[&str] = &[
    "version",
    "base",
    "model",
    "part.preset",
    "zone.preset",
    "sound.preset",
    "dirt.preset",
    "cracks.preset",
];

pub(crate) fn compile(source: &Source) -> Result<Vehicle, Error> {
    let Compiled { model, tow_car, .. } = compile_model(source)?;
    assemble(source, model, tow_car)
}

/// Compiles it, and tells what its author may not have meant.
pub(crate) fn warnings(source: &Source) -> Result<Vec<String>, Error> {
    let Compiled {
        model,
        tow_car,
        doubts: of_import,
    } = compile_model(source)?;
    assemble(source, model.clone(), tow_car)?;
    let of_fields = doubts::about(&model).map_err(|fault| source.error(&fault))?;
    let all = of_import.iter().chain(&of_fields);
    Ok(all.map(|doubt| source.error(doubt).to_string()).collect())
}

/// Adds the tow car, and checks both against their limits.
fn assemble(
    source: &Source,
    model: ModelDefinition,
    tow_car: Option<String>,
) -> Result<Vehicle, Error> {
    let tow_car = tow_car.map(|name| {
        let found = source
            .open_vehicle(&name)
            .map_err(|error| unusable(source, "coupling.tow_car", &error))?;
        let model = compile_model(&found)?.model;
        // Alone first, so that a fault in it is shown in its own file.
        let alone = VehicleDefinition {
            model: model.clone(),
            tow_car: None,
        };
        Vehicle::new(alone)
            .map(|_| model)
            .map_err(|fault| found.error(&fault))
    });
    Vehicle::new(VehicleDefinition {
        model,
        tow_car: tow_car.transpose()?,
    })
    .map_err(|fault| source.error(&fault))
}

/// The error for a field that names a vehicle which cannot be had.
pub(crate) fn unusable(source: &Source, field: &str, cause: &Error) -> Error {
    source.error(&Checker::default().error(field, format_args!("cannot be used: {cause}")))
}

/// One file's vehicle, not yet checked against its limits.
struct Compiled {
    model: ModelDefinition,
    tow_car: Option<String>,
    /// What the maker of its glTF model may not have meant.
    doubts: Vec<DataError>,
}

fn compile_model(source: &Source) -> Result<Compiled, Error> {
    let mut table = source.table()?;
    // Before the base, whose fields would hide a preset's.
    let presets = &source.catalogue;
    (presets.apply_preset(&mut table, "sound", Sort::EngineSound, &Checker::default()))
        .and_then(|()| presets.apply_marks(&mut table))
        .map_err(|fault| source.error(&fault))?;
    let mut base = match table.remove("base") {
        Some(base) => {
            let name = name_in(&Checker::default(), "base", &base);
            Shelf::VEHICLES
                .stock(name.map_err(|fault| source.error(&fault))?)
                .map_err(|error| unusable(source, "base", &error))?
                .table()?
        }
        None => Table::new(),
    };
    let build = || {
        take_version(&mut table)?;
        take_version(&mut base)?;
        let import = VehicleImport::take(&mut table, &mut base, source)?;
        underlay(&mut table, &base);
        underlay(&mut table, defaults("vehicle"));
        for key in FILLED_IF_GIVEN {
            tables_at(&mut table, key).for_each(|entry| underlay(entry, defaults(key)));
        }
        let check = Checker::default();
        apply_presets(
            &mut table,
            "part",
            "preset",
            defaults("part_presets"),
            &check,
        )?;
        for crush in tables_at(&mut table, "crush") {
            apply_presets(
                crush,
                "zone",
                "preset",
                defaults("zone_presets"),
                &check.table("crush"),
            )?;
        }
        let (mut model, tow_car) =
            read_rest::<VehicleFile>(&Value::Table(table), TAKEN)?.compile()?;
        let doubts = import.map_or(Ok(Vec::new()), |import| import.finish(&mut model))?;
        Ok(Compiled {
            model,
            tow_car,
            doubts,
        })
    };
    build().map_err(|fault| source.error(&fault))
}
