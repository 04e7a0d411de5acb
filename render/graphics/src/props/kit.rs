//! The meshes of each kind of prop. Each is made when it is first needed, if not before, and is shared.

use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use crumple_assets::look::Finish;
use crumple_sim::PropId;
use crumple_sim::definition::MAX_PROP_KINDS;
use crumple_sim::view::{ArenaView, PropKindView};

use super::material::Pattern;
use super::model::{Fate, Model, Part};
use super::shapes::diced;
use super::{glazing, models};
use crate::bodywork;
use crate::mesh::{Assembly, Bounded, Coat, Faces, Point, Triangle};
use crate::space::Hull;
use crate::strew::GOLDEN_ANGLE_RAD;

/// A prop that dents is cut into cells of about this size, and into at most this many along a side.
const DENT_CELL_M: f32 = 0.13;
const MAX_DENT_CELLS: f32 = 32.0;
/// So many kinds are made ready to dent and break when the arena is set up, as that is slow work for one picture.
const PREPARED_KINDS: usize = 48;

#[derive(Resource, Default)]
pub(crate) struct Kit(Vec<Set>);

/// All that draws one kind of prop.
pub(crate) struct Set {
    kind: PropKindView,
    model: Model,
    pub is_pane: bool,
    /// The colour of its leaves, if it is a tree.
    pub leaves: Option<LinearRgba>,
    /// Each with whether it has been asked for in this picture.
    meshes: HashMap<Portion, (Option<Bounded>, bool)>,
    fragments: HashMap<usize, Option<Fragment>>,
}

/// Which of a model's parts a mesh has.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Portion {
    Whole,
    Roots,
    Crown,
    /// The rest, at a stage of damage and without the pieces whose bits are set.
    Body {
        stage: u8,
        lost_pieces: u16,
    },
    /// The rest, for the material of bodywork.
    Dentable {
        lost_pieces: u16,
    },
    /// What a solid piece holds.
    Piece(u8),
}

impl Portion {
    /// Pieces go in thousands of combinations, so a mesh that lacks some is kept only while it is drawn.
    fn is_passing(self) -> bool {
        matches!(
            self,
            Self::Body {
                lost_pieces: 1..,
                ..
            } | Self::Dentable { lost_pieces: 1.. }
        )
    }
}

/// What has come off a prop.
#[derive(Clone, Copy)]
pub(crate) enum Shed {
    /// What any blow knocks off.
    Crumbs,
    /// Whatever of a piece the simulation does not carry on as a body.
    Piece(u8),
    /// All that is neither rooted nor in a piece.
    Rest,
}

/// One part, ready to fly. Its mesh and hull lie about its centre.
#[derive(Clone)]
pub(crate) struct Fragment {
    pub mesh: Handle<Mesh>,
    pub hull: Hull,
    /// Where that is in the prop's space.
    pub centre: Vec3,
}

impl Kit {
    pub(super) fn new(arena: &ArenaView, meshes: &mut Assets<Mesh>) -> Self {
        // A replay may claim more kinds than an arena can have.
        let kinds = arena.prop_kinds.iter().take(MAX_PROP_KINDS);
        let mut sets: Vec<_> = kinds.map(Set::new).collect();
        for set in sets.iter_mut().take(PREPARED_KINDS) {
            set.prepare(meshes);
        }
        Self(sets)
    }

    pub(crate) fn of(&mut self, arena: &ArenaView, prop: PropId) -> Option<&mut Set> {
        let mount = arena.props.get(usize::from(prop.0))?;
        self.0.get_mut(usize::from(mount.kind))
    }
}

pub(super) fn forget_undrawn(mut kit: ResMut<Kit>) {
    for set in &mut kit.0 {
        (set.meshes)
            .retain(|portion, (_, is_drawn)| std::mem::take(is_drawn) || !portion.is_passing());
    }
}

impl Set {
    fn new(kind: &PropKindView) -> Self {
        let is_pane = kind.model == "pane";
        let model = if is_pane {
            glazing::pane(kind)
        } else {
            models::build(kind)
        };
        let crown = model.parts.iter().filter(|part| part.fate == Fate::Crown);
        let mut coats = crown.flat_map(|part| &part.faces).map(|face| face.1);
        let leaves = coats.find(|coat| coat.pattern == Pattern::Leaves as u8);
        Self {
            kind: kind.clone(),
            leaves: leaves.map(|coat| coat.colour),
            model,
            is_pane,
            meshes: default(),
            fragments: default(),
        }
    }

    fn prepare(&mut self, meshes: &mut Assets<Mesh>) {
        let lost_pieces = 0;
        if self.kind.lattice.is_some() {
            self.mesh(Portion::Dentable { lost_pieces }, meshes);
        }
        let stage = 0;
        for portion in [
            Portion::Roots,
            Portion::Crown,
            Portion::Body { stage, lost_pieces },
        ] {
            self.mesh(portion, meshes);
        }
        let pieces = (0..self.kind.pieces.len() as u8).map(Shed::Piece);
        for shed in pieces.chain([Shed::Crumbs, Shed::Rest]) {
            self.fragments(shed, meshes);
        }
    }

    /// Turns each tree its own way about its trunk, so that an orchard is not one tree repeated.
    pub(super) fn turn(&self, prop: PropId) -> Transform {
        let angle_rad = self
            .leaves
            .map_or(0.0, |_| GOLDEN_ANGLE_RAD * f32::from(prop.0));
        Transform::from_rotation(Quat::from_rotation_y(angle_rad))
    }

    /// A stage as a share of the last.
    pub(super) fn damage(&self, stage: u8) -> f32 {
        (f32::from(stage) / f32::from(self.kind.stages.max(1))).min(1.0)
    }

    pub(super) fn mesh(&mut self, portion: Portion, meshes: &mut Assets<Mesh>) -> Option<Bounded> {
        if let Some((mesh, is_drawn)) = self.meshes.get_mut(&portion) {
            *is_drawn = true;
            return mesh.clone();
        }
        let mesh = Assembly::from(self.faces(portion)).upload(meshes);
        self.meshes.insert(portion, (mesh.clone(), true));
        mesh
    }

    fn faces(&self, portion: Portion) -> Faces {
        let model = &self.model;
        match portion {
            Portion::Whole => model.faces(|part| part.fate != Fate::Crumb),
            Portion::Roots => model.faces(|part| part.fate == Fate::Root),
            Portion::Crown => model.faces(|part| part.fate == Fate::Crown),
            Portion::Body { stage, lost_pieces } => model.standing(self.damage(stage), lost_pieces),
            Portion::Dentable { lost_pieces } => {
                dentable(model.standing(0.0, lost_pieces), self.kind.size.into())
            }
            Portion::Piece(piece) => model.faces(|part| part.piece == Some((piece, true))),
        }
    }

    pub(crate) fn fragments(&mut self, shed: Shed, meshes: &mut Assets<Mesh>) -> Vec<Fragment> {
        let is_solid = |piece: u8| {
            self.kind
                .pieces
                .get(usize::from(piece))
                .is_some_and(|piece| piece.solid)
        };
        let flies = |part: &Part| match (shed, part.piece) {
            (Shed::Crumbs, _) => part.fate == Fate::Crumb,
            (Shed::Piece(lost), Some((piece, held))) => piece == lost && !(held && is_solid(piece)),
            (Shed::Rest, None) => !matches!(part.fate, Fate::Root | Fate::Crown | Fate::Crumb),
            _ => false,
        };
        let parts = self
            .model
            .parts
            .iter()
            .enumerate()
            .filter(|(_, part)| flies(part));
        let fragment = |(index, part): (usize, &Part)| {
            let known = self.fragments.entry(index);
            known
                .or_insert_with(|| Fragment::new(part.centre(), part.loose_faces(), meshes))
                .clone()
        };
        parts.filter_map(fragment).collect()
    }
}

impl Fragment {
    pub(crate) fn new(centre: Vec3, mut faces: Faces, meshes: &mut Assets<Mesh>) -> Option<Self> {
        for point in faces.iter_mut().flat_map(|face| &mut face.0) {
            point.position -= centre;
        }
        Some(Self {
            hull: Hull::around(
                faces
                    .iter()
                    .flat_map(|face| face.0)
                    .map(|point| point.position),
            ),
            mesh: Assembly::from(faces).upload(meshes)?.mesh,
            centre,
        })
    }
}

/// The same faces, fine enough to fold, and in the finishes of bodywork.
fn dentable(faces: Faces, size: Vec3) -> Faces {
    let cell = (size / MAX_DENT_CELLS).max(Vec3::splat(DENT_CELL_M));
    // Folds rise along the normal of a rounded box. That depends on the place alone, so no seam opens.
    let swollen = |point: Point| {
        let share = 2.0 * point.position / size;
        Point {
            swell: (share * share * share).normalize_or_zero(),
            ..point
        }
    };
    let refit = |(triangle, Coat { pattern, colour }): (Triangle, Coat)| {
        let painted = [Pattern::Paint, Pattern::Hazard, Pattern::Gloss].map(|paint| paint as u8);
        let finish = match pattern {
            _ if painted.contains(&pattern) => Finish::Enamel,
            _ if pattern == Pattern::Steel as u8 => Finish::Steel,
            _ => Finish::Plastic,
        };
        let coat = Coat {
            colour,
            ..bodywork::coat(finish, None)
        };
        let cells = diced(triangle, cell).into_iter();
        cells.map(move |triangle| (triangle.map(swollen), coat))
    };
    faces.into_iter().flat_map(refit).collect()
}

#[cfg(test)]
mod tests {
    use bevy::ecs::system::RunSystemOnce;
    use crumple_assets::Scenario;
    use crumple_sim::view::Stage;

    use super::*;

    fn arena() -> ArenaView {
        let scenario =
            Scenario::parse("wall", "[[prop]]\nkind = 'wall'\nat = [0, -9]\n[[car]]\n").unwrap();
        Stage::new(scenario.content()).arena
    }

    #[test]
    fn a_mesh_that_lacks_pieces_is_kept_only_while_it_is_drawn() {
        let (arena, mut meshes, mut world) = (arena(), Assets::default(), World::new());
        world.insert_resource(Kit::new(&arena, &mut meshes));
        let mut draw = |lost_pieces: u16| {
            let mut kit = world.resource_mut::<Kit>();
            let portion = Portion::Body {
                stage: 0,
                lost_pieces,
            };
            let drawn = kit
                .of(&arena, PropId(0))
                .unwrap()
                .mesh(portion, &mut meshes);
            world.run_system_once(forget_undrawn).unwrap();
            drawn.unwrap().mesh.id()
        };
        let [whole, first, still_first, _, first_again, whole_again] =
            [0, 1, 1, 2, 1, 0].map(&mut draw);
        assert_eq!((whole, first), (whole_again, still_first));
        assert_ne!(first, first_again);
    }

    #[test]
    fn no_more_kinds_are_modelled_than_an_arena_may_have() {
        let mut arena = arena();
        arena.prop_kinds[0].model = "frame".into();
        arena.prop_kinds = vec![arena.prop_kinds[0].clone(); 10_000];
        let kit = Kit::new(&arena, &mut Assets::default());
        assert_eq!(kit.0.len(), MAX_PROP_KINDS);
    }
}
