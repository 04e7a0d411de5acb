//! Compiles a file's `[[prop]]` list: single props, rows of them, groups, structures and hazards.

mod assembly;
mod entry;
mod layout;

pub(crate) use assembly::Assembly;
use crumple_sim::DataError;
use crumple_sim::definition::{
    Checker, Fx, Hazard, Launch, Link, MAX_PROP_KINDS, MAX_PROPS, MAX_STRUCTURE_LINKS,
    MAX_STRUCTURE_NODES, Prop, PropKind, Quat, Structure, Terrain, Vec3,
};
use entry::Entry;
pub use entry::stock_props;
use layout::Spot;
use toml::Table;

use crate::Catalogue;
use crate::file::choose;

/// Nodes may have nodes, as a greenhouse has windows and those have panes, to this depth.
const MAX_DEPTH: u8 = 4;

/// A loose prop on ground with less than this slope, and less than its friction holds, starts at rest.
const STEEPEST_REST: Fx = Fx::lit("0.18");

/// Gives every kind that the props use, and the props where they stand.
pub(crate) fn compile(
    entries: &[Table],
    terrain: &Terrain,
    catalogue: &Catalogue,
) -> Result<(Vec<PropKind>, Assembly), DataError> {
    let (mut kinds, mut world) = (Kinds::new(catalogue), Assembly::default());
    Checker::default().each("prop", entries, 0..=MAX_PROPS, |check, table| {
        let entry = Entry::read(table.clone(), check, catalogue)?;
        let (part, spots) = kinds.build(check, &entry, 0)?;
        for spot in spots {
            let (tilt, first) = (terrain.tilt(spot.at), world.props.len());
            let lean = if entry.upright { Quat::IDENTITY } else { tilt };
            let origin = Vec3::new(spot.at[0], terrain.height(spot.at), spot.at[1]);
            world.add(check, &part, lean * spot.turn(), origin)?;
            let up_y = tilt.turn(Vec3::Y).y;
            let holds = entry.friction.min(STEEPEST_REST);
            if Fx::ONE - up_y * up_y > holds * holds {
                for prop in &mut world.props[first..] {
                    prop.launch.get_or_insert_default();
                }
            }
        }
        Ok(())
    })?;
    Ok((kinds.known, world))
}

/// Builds one of a pack's presets, for its faults alone.
pub(crate) fn check_preset(
    name: &str,
    check: &Checker,
    catalogue: &Catalogue,
) -> Result<(), DataError> {
    let origin = vec![0, 0].into();
    let table = Table::from_iter([("kind".into(), name.into()), ("at".into(), origin)]);
    let entry = Entry::read(table, check, catalogue)?;
    let (part, _) = Kinds::new(catalogue).build(check, &entry, 0)?;
    Assembly::default().add(check, &part, Quat::IDENTITY, Vec3::ZERO)
}

impl Spot {
    fn turn(&self) -> Quat {
        Quat::from_degrees(self.heading, Fx::ZERO, Fx::ZERO)
    }
}

struct Kinds<'a> {
    known: Vec<PropKind>,
    catalogue: &'a Catalogue,
}

impl<'a> Kinds<'a> {
    fn new(catalogue: &'a Catalogue) -> Self {
        let known = Vec::new();
        Self { known, catalogue }
    }

    /// One copy of an entry, standing on the origin at heading 0, and the spots for its copies.
    fn build(
        &mut self,
        check: &Checker,
        entry: &Entry,
        depth: u8,
    ) -> Result<(Assembly, Vec<Spot>), DataError> {
        let is_a_node = depth > 0;
        check.require(
            "anchored",
            is_a_node || !entry.anchored,
            "belongs on a node",
        )?;
        check.require(
            "link",
            entry.node.is_some() || entry.link.is_empty(),
            "needs nodes to join",
        )?;
        let attitude = Quat::from_degrees(Fx::ZERO, entry.pitch, entry.roll);
        if entry.node.is_none() && entry.hazard.is_none() {
            let (layout, mut kind) = (entry.layout(check, entry.size.x, is_a_node)?, entry.kind());
            kind.size.x = layout.fitted_width.unwrap_or(kind.size.x);
            return Ok((self.single(check, entry, kind, attitude)?, layout.spots));
        }
        let (nodes, mut whole) = (self.nodes(check, entry, depth)?, Assembly::default());
        match entry.hazard {
            None => whole.add(check, &nodes, attitude, Vec3::Y * entry.height)?,
            Some(cycle) => {
                let (size, friction) = (entry.size, entry.friction);
                let centre = Vec3::Y * (entry.height + lift(size, attitude));
                whole = nodes;
                whole.hazards.push(Hazard {
                    centre,
                    rotation: attitude,
                    size,
                    friction,
                    cycle,
                });
            }
        }
        let width = whole.width(|prop| self.known[usize::from(prop.kind)].size.x);
        let spots = entry.layout(check, width, is_a_node)?.spots;
        Ok((whole, spots))
    }

    fn single(
        &mut self,
        check: &Checker,
        entry: &Entry,
        kind: PropKind,
        attitude: Quat,
    ) -> Result<Assembly, DataError> {
        kind.check(check)?;
        let (velocity, spin) = (entry.velocity, entry.spin);
        let is_set_down = [entry.height, entry.pitch, entry.roll] == [Fx::ZERO; 3]
            && [velocity, spin] == [Vec3::ZERO; 2];
        let centre = Vec3::Y * (entry.height + lift(kind.size, attitude));
        let index = self
            .known
            .iter()
            .position(|known| *known == kind)
            .unwrap_or_else(|| {
                self.known.push(kind);
                self.known.len() - 1
            });
        let problem =
            format_args!("brings the different kinds of prop to more than {MAX_PROP_KINDS}");
        check.require("kind", index < MAX_PROP_KINDS, problem)?;
        let launch = (!is_set_down).then_some(Launch { velocity, spin });
        let prop = Prop {
            kind: index as u16,
            centre,
            rotation: attitude,
            launch,
        };
        Ok(Assembly {
            props: vec![prop],
            ..Assembly::default()
        })
    }

    /// An entry's nodes. With a link or an anchor among them they are a structure.
    fn nodes(&mut self, check: &Checker, entry: &Entry, depth: u8) -> Result<Assembly, DataError> {
        let (mut group, mut anchors, mut names) = (Assembly::default(), Vec::new(), Vec::new());
        let Some(tables) = &entry.node else {
            return Ok(group);
        };
        check.require(
            "node",
            depth < MAX_DEPTH,
            format_args!("is nested more than {MAX_DEPTH} deep"),
        )?;
        check.each("node", tables, 1..=MAX_STRUCTURE_NODES, |check, table| {
            let (node, first) = (
                Entry::read(table.clone(), check, self.catalogue)?,
                group.props.len(),
            );
            let (part, spots) = self.build(check, &node, depth + 1)?;
            for spot in spots {
                group.add(
                    check,
                    &part,
                    spot.turn(),
                    Vec3::new(spot.at[0], Fx::ZERO, spot.at[1]),
                )?;
            }
            anchors.resize(group.props.len(), node.anchored);
            if let Some(name) = node.name {
                check.require(
                    "name",
                    group.props.len() == first + 1,
                    "belongs on a node that is one prop",
                )?;
                let is_new = names
                    .iter()
                    .all(|(known, _): &(String, _)| !known.eq_ignore_ascii_case(name.trim()));
                check.require("name", is_new, "is another node's too")?;
                names.push((name.trim().to_owned(), first as u8));
            }
            Ok(())
        })?;
        if !entry.link.is_empty() || anchors.contains(&true) {
            check.require(
                "node",
                group.structures.is_empty(),
                "holds a structure within a structure",
            )?;
            let (links, falls_per_tick) = (links(check, entry, &names)?, entry.falls_per_tick);
            let structure = Structure {
                first: 0,
                anchors,
                links,
                falls_per_tick,
            };
            structure
                .check(check)
                .map(|()| group.structures.push(structure))?;
        }
        Ok(group)
    }
}

fn links(check: &Checker, entry: &Entry, names: &[(String, u8)]) -> Result<Vec<Link>, DataError> {
    let mut links = Vec::new();
    check.each(
        "link",
        &entry.link,
        0..=MAX_STRUCTURE_LINKS,
        |check, link| {
            check.require(
                "between",
                !names.is_empty(),
                "needs nodes that have a `name`",
            )?;
            let node = |name: &str| {
                choose(
                    check,
                    "between",
                    name,
                    names.iter().map(|(name, _)| name.as_str()),
                )
                .map(|found| names[found].1)
            };
            links.push(Link {
                between: [node(&link.between[0])?, node(&link.between[1])?],
                strength: link.strength,
            });
            Ok(())
        },
    )?;
    Ok(links)
}

/// How high the centre of a turned box is above its lowest corner.
fn lift(size: Vec3, attitude: Quat) -> Fx {
    let edges = [Vec3::X * size.x, Vec3::Y * size.y, Vec3::Z * size.z];
    edges
        .iter()
        .map(|&edge| attitude.turn(edge).y.abs())
        .sum::<Fx>()
        / 2
}
