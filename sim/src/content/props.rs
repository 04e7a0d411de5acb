//! An arena's props, ready for collision. They live here, and cost the state nothing, until disturbed.

use super::{ArenaData, PlacedSolid};
use crate::crush::{Casing, Profile};
use crate::definition::{ArenaDefinition, Checker, Prop, PropKind, Solid, Structure};
use crate::math::{Reach, ReachTree, Vec3};
use crate::{DataError, PropId};

/// Each pair of them would be a contact to solve.
const MOST_ON_ONE_SPOT: usize = 128;

pub(crate) struct PlacedProps {
    list: Vec<PlacedProp>,
    /// By prop. Every tick asks, and here the answers lie close together.
    kinds: Vec<u16>,
    tree: ReachTree,
    rooted_tree: ReachTree,
    /// By kind.
    profiles: Vec<Option<Profile>>,
}

pub(crate) struct PlacedProp {
    pub(crate) solid: PlacedSolid,
    /// Whether it stays put until it breaks or falls.
    pub(crate) is_rooted: bool,
    structure: Option<u16>,
}

/// A prop's place in a structure.
#[derive(Clone, Copy)]
pub(crate) struct Membership<'a> {
    pub(crate) index: u16,
    pub(crate) structure: &'a Structure,
    pub(crate) node: u8,
}

impl PlacedProps {
    pub(super) fn new(definition: &ArenaDefinition) -> Result<Self, DataError> {
        let place = |prop: &Prop| {
            let kind = &definition.prop_kinds[usize::from(prop.kind)];
            let solid = PlacedSolid::new(&Solid {
                centre: prop.centre,
                rotation: prop.rotation,
                size: kind.bounds().size(),
                round: kind.round,
                surface: 0,
            });
            PlacedProp {
                solid,
                is_rooted: kind.fixed,
                structure: None,
            }
        };
        let mut list: Vec<_> = definition.props.iter().map(place).collect();
        for (index, structure) in (0..).zip(&definition.structures) {
            for node in &mut list[structure.nodes()] {
                (node.is_rooted, node.structure) = (true, Some(index));
            }
        }
        let reaches = || list.iter().map(|prop| prop.solid.reach);
        let props = Self {
            tree: ReachTree::new(reaches()),
            rooted_tree: ReachTree::of_some(reaches(), |id| list[usize::from(id)].is_rooted),
            list,
            kinds: definition.props.iter().map(|prop| prop.kind).collect(),
            profiles: definition.prop_kinds.iter().map(profile).collect(),
        };
        props.check_crowding().map(|()| props)
    }

    fn kind_index(&self, id: PropId) -> usize {
        self.kinds[usize::from(id.0)].into()
    }

    /// Of two props that overlap, the smaller counts the pair, so that a roof may cover any number.
    fn check_crowding(&self) -> Result<(), DataError> {
        let size_m = |prop: &PlacedProp| prop.solid.bounds.max.length();
        for prop in &self.list {
            let near = self.tree.search(prop.solid.reach);
            let mut larger = near.filter(|&id| size_m(&self.list[usize::from(id)]) >= size_m(prop));
            if larger.nth(MOST_ON_ONE_SPOT).is_some() {
                let (x, z) = (prop.solid.centre.x.round(), prop.solid.centre.z.round());
                let problem =
                    format!("has more than {MOST_ON_ONE_SPOT} on one spot, near [{x}, {z}]");
                return Err(Checker::default().error("prop", problem));
            }
        }
        Ok(())
    }
}

fn profile(kind: &PropKind) -> Option<Profile> {
    let (crush, hull) = kind.casing()?;
    Some(Profile::new(&Casing {
        crush: &crush,
        hulls: &[hull],
        bounds: hull.bounds,
        mass_kg: kind.mass,
        centre_of_mass: Vec3::ZERO,
        dents: true,
        deform_collision: true,
    }))
}

impl ArenaData {
    pub(crate) fn has_prop(&self, id: PropId) -> bool {
        usize::from(id.0) < self.props.list.len()
    }

    /// Where the arena puts a prop.
    pub(crate) fn home_of(&self, id: PropId) -> &Prop {
        &self.definition.props[usize::from(id.0)]
    }

    pub(crate) fn placed(&self, id: PropId) -> &PlacedProp {
        &self.props.list[usize::from(id.0)]
    }

    pub(crate) fn kind_of(&self, id: PropId) -> &PropKind {
        &self.definition.prop_kinds[self.props.kind_index(id)]
    }

    /// How a prop crumples, if it does.
    pub(crate) fn profile_of(&self, id: PropId) -> Option<&Profile> {
        self.props.profiles[self.props.kind_index(id)].as_ref()
    }

    pub(crate) fn membership(&self, id: PropId) -> Option<Membership<'_>> {
        let index = self.placed(id).structure?;
        let structure = &self.definition.structures[usize::from(index)];
        Some(Membership {
            index,
            structure,
            node: (id.0 - structure.first) as u8,
        })
    }

    /// The props whose homes may lie within `reach`, whether or not they are still there.
    pub(crate) fn homes_in(&self, reach: Reach) -> impl Iterator<Item = (PropId, &PlacedProp)> {
        let ids = self.props.tree.search(reach).map(PropId);
        ids.map(|id| (id, self.placed(id)))
    }

    /// The rooted ones among [`Self::homes_in`].
    pub(crate) fn rooted_in(&self, reach: Reach) -> impl Iterator<Item = (PropId, &PlacedProp)> {
        let ids = self.props.rooted_tree.search(reach).map(PropId);
        ids.map(|id| (id, self.placed(id)))
    }
}
