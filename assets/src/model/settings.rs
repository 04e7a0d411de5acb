//! What the `[model]` tables of vehicles and of arenas have in common.

use std::path::Path;
use std::sync::LazyLock;

use crumple_sim::DataError;
use crumple_sim::definition::{Checker, Fx};
use glam::Vec3;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use toml::{Table, Value};

use super::coating::Coatings;
use super::gltf::{MAX_FILE_BYTES, Scene};
use super::names::Naming;
use super::{Cause, Coating, Limits};
use crate::file::{Source, read, underlay};
use crate::look::GlassLook;

static STOCK: LazyLock<Table> = LazyLock::new(|| {
    include_str!("../../stock/model.toml")
        .parse()
        .expect("the stock words are TOML")
});

/// Takes `[model]` out of a file's table, and fills in the stock words. `kind` is `vehicle` or `arena`.
pub(super) fn take<T: DeserializeOwned>(
    file: &mut Table,
    kind: &str,
) -> Result<Option<T>, DataError> {
    #[derive(Deserialize)]
    struct Holder<T> {
        model: T,
    }

    let mut model = match file.remove("model") {
        None => return Ok(None),
        Some(Value::Table(model)) => model,
        Some(path @ Value::String(_)) => Table::from_iter([("file".into(), path)]),
        Some(_) => return Err(Checker::default().error("model", "must be a path or a table")),
    };
    let mut stock = STOCK[kind].as_table().cloned().unwrap_or_default();
    stock.insert("material_words".into(), STOCK["material_words"].clone());
    underlay(&mut model, &stock);
    let holder = Table::from_iter([("model".into(), model.into())]);
    read::<Holder<T>>(&holder.into()).map(|holder| Some(holder.model))
}

/// The error for a fault in the model itself.
pub(super) fn refuse(cause: Cause) -> DataError {
    Checker::default().error("model.file", format_args!("names a model that {cause}"))
}

pub(super) fn open(source: &Source, file: &str, limits: Limits) -> Result<Scene, DataError> {
    // So that a file from Windows works everywhere.
    let path = file.replace('\\', "/");
    let path = Path::new(&path);
    let bytes = source.read_beside(path, MAX_FILE_BYTES).map_err(|cause| {
        Checker::default().error("model.file", format_args!("cannot be used: {cause}"))
    })?;
    let beside = |name: &str, max_bytes| {
        let bytes = source.read_beside(&path.with_file_name(name.replace('\\', "/")), max_bytes);
        bytes.map_err(|cause| format!("needs another file, and {cause}"))
    };
    Scene::read(&bytes, &beside, limits).map_err(refuse)
}

/// Gives every facet its coating, and returns what each object is: its own kind, or else its parent's.
///
/// The kind `glass` stands beside the others, since a door may be called "door window".
pub(super) fn sort<K: Copy + Ord + Serialize>(
    scene: &mut Scene,
    (objects, glass): (Naming<K>, K),
    materials: Naming<Coating>,
    file: &Table,
) -> Result<Vec<Option<K>>, DataError> {
    let names: Vec<&str> = scene.objects.iter().map(|it| &*it.name).collect();
    objects.check(["objects", "object_words"], &names)?;
    let names: Vec<&str> = scene.materials.iter().map(|it| &*it.name).collect();
    materials.check(["materials", "material_words"], &names)?;

    let mut sorted: Vec<(Option<K>, bool)> = Vec::new();
    for object in &scene.objects {
        let kinds = objects.kinds(&object.name);
        let (above, is_in_glass) = object.parent.map_or((None, false), |it| sorted[it]);
        let own = kinds.iter().copied().find(|&kind| kind != glass);
        let is_glass = kinds.contains(&glass) || (own.is_none() && is_in_glass);
        sorted.push((own.or(above), is_glass));
    }
    let rules = Coatings {
        naming: materials,
        frame_words: frame_words(file),
    };
    let mut coatings: Vec<_> = scene.materials.iter().map(|it| rules.of(it)).collect();
    if let Some(of_none) = coatings.last_mut() {
        *of_none = [Coating::Paint, Coating::Glass];
    }
    for facet in &mut scene.facets {
        facet.coating = coatings[facet.material][usize::from(sorted[facet.object].1)];
    }
    Ok(sorted.into_iter().map(|(kind, _)| kind).collect())
}

/// A fault in the list is reported when the look is read.
fn frame_words(file: &Table) -> Vec<String> {
    let own = || read(file.get("look")?.get("glass")?.get("frame_materials")?).ok();
    let words: Vec<String> = own().unwrap_or_else(|| GlassLook::default().frame_materials);
    words.iter().map(|word| word.to_lowercase()).collect()
}

pub(super) fn check_scale(check: &Checker, scale: Option<Fx>) -> Result<f32, DataError> {
    let scale = scale.unwrap_or(Fx::ONE);
    check.number("scale", scale, "0.0001", "10000")?;
    Ok(scale.to_num())
}

pub(super) fn floats(vector: crumple_sim::definition::Vec3) -> Vec3 {
    [vector.x, vector.y, vector.z].map(Fx::to_num).into()
}

/// A length as a file would give it: to the millimetre.
pub(super) fn number(length_m: f32) -> Value {
    ((f64::from(length_m) * 1000.0).round() / 1000.0).into()
}

pub(super) fn point(at: Vec3) -> Value {
    Vec::from(at.to_array().map(number)).into()
}

pub(super) fn table<const N: usize>(fields: [(&str, Value); N]) -> Table {
    Table::from_iter(fields.map(|(key, value)| (key.to_owned(), value)))
}
