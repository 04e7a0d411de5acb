//! One `[[prop]]` or `[[prop.node]]` of a file, filled in from its preset.

use std::sync::LazyLock;

use crumple_sim::definition::{
    Checker, Cycle, Explosion, Fx, MAX_STRUCTURE_NODES, PropCrush, PropKind, PropPiece, Resistance,
    Role, Vec3,
};
use crumple_sim::{DataError, Material};
use serde::Deserialize;
use toml::{Table, Value};

use crate::Catalogue;
use crate::file::{choose, name_in, not_among, read_within, tables_at, underlay};
use crate::look::{Colour, Path};
use crate::pack::Sort;

static STOCK: LazyLock<Table> = LazyLock::new(|| {
    include_str!("../../stock/props.toml")
        .parse()
        .expect("the stock props are TOML")
});

/// The settings that a group hands to each node that has none of its own.
const INHERITED: [&str; 12] = [
    "colour",
    "material",
    "mass",
    "friction",
    "health",
    "armour",
    "toughness",
    "strength",
    "resistance",
    "stages",
    "respawn",
    "explosion",
];

#[derive(Deserialize)]
pub(super) struct Entry {
    pub(super) at: Option<[Fx; 2]>,
    #[serde(default)]
    pub(super) heading: Fx,
    #[serde(default)]
    pub(super) pitch: Fx,
    #[serde(default)]
    pub(super) roll: Fx,
    #[serde(default)]
    pub(super) height: Fx,
    #[serde(default)]
    pub(super) velocity: Vec3,
    #[serde(default)]
    pub(super) spin: Vec3,
    pub(super) upright: bool,

    pub(super) to: Option<[Fx; 2]>,
    pub(super) along: Option<Path>,
    pub(super) count: Option<u32>,
    pub(super) every: Option<Fx>,
    pub(super) grid: Option<[u32; 2]>,
    pub(super) spacing: Option<[Fx; 2]>,

    model: String,
    colour: Option<Colour>,
    material: Material,
    role: Role,
    pub(super) size: Vec3,
    mass: Fx,
    pub(super) friction: Fx,
    pub(super) fixed: bool,
    round: bool,
    health: u32,
    armour: u32,
    toughness: Fx,
    strength: Fx,
    resistance: Resistance,
    stages: Vec<Fx>,
    piece: Vec<PropPiece>,
    respawn: Fx,
    explosion: Explosion,
    crush: Option<PropCrush>,

    pub(super) hazard: Option<Cycle>,
    pub(super) node: Option<Vec<Table>>,
    #[serde(default)]
    pub(super) link: Vec<LinkEntry>,
    pub(super) falls_per_tick: u8,
    pub(super) name: Option<String>,
    #[serde(default)]
    pub(super) anchored: bool,
}

#[derive(Deserialize)]
pub(super) struct LinkEntry {
    pub(super) between: [String; 2],
    pub(super) strength: u32,
}

/// The names that a prop's `kind` may have.
pub fn stock_props() -> impl Iterator<Item = &'static str> {
    stock("presets").keys().map(String::as_str)
}

fn stock(key: &str) -> &'static Table {
    STOCK[key]
        .as_table()
        .expect("the stock props have this table")
}

/// Fills in a table from its `kind`: a pack's preset, which may name a stock one in turn, or a stock one.
fn apply_kind(table: &mut Table, check: &Checker, catalogue: &Catalogue) -> Result<(), DataError> {
    let kind_of = |table: &Table| {
        let name = table.get("kind").map(|it| name_in(check, "kind", it));
        name.transpose().map(|name| name.map(str::to_owned))
    };
    let Some(kind) = kind_of(table)? else {
        return Ok(());
    };
    let found = match catalogue.find(Sort::Prop, &kind) {
        Some((_, Value::Table(preset))) => {
            underlay(table, preset);
            let base = kind_of(preset)?.map(|base| choose(check, "kind", &base, stock_props()));
            base.transpose()?
        }
        _ => Some(
            choose(check, "kind", &kind, stock_props())
                .map_err(|_| not_among(check, "kind", &kind, &catalogue.names(Sort::Prop)))?,
        ),
    };
    if let Some(Value::Table(preset)) = found.and_then(|index| stock("presets").values().nth(index))
    {
        underlay(table, preset);
    }
    table.remove("kind");
    Ok(())
}

impl Entry {
    pub(super) fn read(
        mut table: Table,
        check: &Checker,
        catalogue: &Catalogue,
    ) -> Result<Self, DataError> {
        apply_kind(&mut table, check, catalogue)?;
        let mut shared = Table::new();
        if table.contains_key("node") && !table.contains_key("hazard") {
            for field in ["size", "model", "piece", "crush"] {
                check.require(
                    field,
                    !table.contains_key(field),
                    "belongs on the nodes of a prop that has them",
                )?;
            }
            shared = INHERITED
                .iter()
                .filter_map(|&key| Some((key.to_owned(), table.get(key)?.clone())))
                .collect();
        }
        underlay(&mut table, stock("prop"));
        for key in ["crush", "link"] {
            tables_at(&mut table, key).for_each(|inner| underlay(inner, stock(key)));
        }
        let mut entry: Self = read_within(check, &Value::Table(table), &["kind", "along.path"])?;
        // Each node gets a copy of what is shared, so that and their number are checked first.
        entry.check(check)?;
        if let Some(nodes) = &mut entry.node {
            check.count("node", nodes.len(), 1..=MAX_STRUCTURE_NODES)?;
            nodes.iter_mut().for_each(|node| underlay(node, &shared));
        }
        Ok(entry)
    }

    fn check(&self, check: &Checker) -> Result<(), DataError> {
        self.kind().check(check)?;
        check.number("height", self.height, "0", "200")?;
        check.angle("heading", self.heading)?;
        check.angle("pitch", self.pitch)?;
        check.angle("roll", self.roll)
    }

    pub(super) fn kind(&self) -> PropKind {
        PropKind {
            model: self.model.trim().to_lowercase(),
            colour: self.colour.map(|colour| colour.0),
            material: self.material,
            role: self.role,
            size: self.size,
            mass: self.mass,
            friction: self.friction,
            fixed: self.fixed,
            round: self.round,
            health: self.health,
            armour: self.armour,
            toughness: self.toughness,
            strength: self.strength,
            resistance: self.resistance,
            stages: self.stages.clone(),
            piece: self.piece.clone(),
            respawn: self.respawn,
            explosion: self.explosion,
            crush: self.crush,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn group(fields: &str, nodes: usize) -> Result<Entry, String> {
        let text = format!("{fields}\nnode = [{}]", "{},".repeat(nodes));
        let (check, catalogue) = (Checker::default(), Catalogue::default());
        Entry::read(text.parse().unwrap(), &check, &catalogue).map_err(|fault| fault.to_string())
    }

    #[test]
    fn a_group_is_checked_before_its_settings_are_copied_to_its_nodes() {
        let nodes = group("strength = 700", 2).unwrap().node.unwrap();
        assert_eq!(nodes[1]["strength"].as_integer(), Some(700));
        for (fields, nodes, start) in [
            ("strength = nan", 2, "`strength` is NaN"),
            ("strength = 700", 1000, "`node` has 1000 entries"),
        ] {
            let fault = group(fields, nodes).err().unwrap();
            assert!(fault.starts_with(start), "{fault}");
        }
    }
}
