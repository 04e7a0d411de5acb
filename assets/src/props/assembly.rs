//! Props, structures and hazards that are placed as one.

use crumple_sim::DataError;
use crumple_sim::definition::{
    Checker, Fx, Hazard, MAX_HAZARDS, MAX_PROPS, MAX_STRUCTURES, Prop, Quat, Structure, Vec3,
};

#[derive(Default)]
pub(crate) struct Assembly {
    pub(crate) props: Vec<Prop>,
    pub(crate) structures: Vec<Structure>,
    pub(crate) hazards: Vec<Hazard>,
}

impl Assembly {
    /// Adds a copy of `part`, turned about its origin and then moved.
    pub(super) fn add(
        &mut self,
        check: &Checker,
        part: &Self,
        turn: Quat,
        origin: Vec3,
    ) -> Result<(), DataError> {
        for (what, count, most) in [
            ("props", self.props.len() + part.props.len(), MAX_PROPS),
            (
                "structures",
                self.structures.len() + part.structures.len(),
                MAX_STRUCTURES,
            ),
            (
                "hazards",
                self.hazards.len() + part.hazards.len(),
                MAX_HAZARDS,
            ),
        ] {
            check.require(
                "at",
                count <= most,
                format_args!("brings the {what} to more than {most}"),
            )?;
        }
        let first = self.props.len() as u16;
        let structures = part.structures.iter().cloned();
        self.structures.extend(structures.map(|own| Structure {
            first: first + own.first,
            ..own
        }));
        for prop in &part.props {
            let placed = Prop {
                centre: origin + turn.turn(prop.centre),
                rotation: turn * prop.rotation,
                ..*prop
            };
            placed.check(check).map(|()| self.props.push(placed))?;
        }
        for hazard in &part.hazards {
            let placed = Hazard {
                centre: origin + turn.turn(hazard.centre),
                rotation: turn * hazard.rotation,
                ..*hazard
            };
            placed.check(check).map(|()| self.hazards.push(placed))?;
        }
        Ok(())
    }

    /// How much room it takes along X, about its origin.
    pub(super) fn width(&self, width_of: impl Fn(&Prop) -> Fx) -> Fx {
        let reach = |prop: &Prop| {
            prop.centre.x.abs() * 2 + prop.rotation.turn(Vec3::X * width_of(prop)).x.abs()
        };
        self.props.iter().map(reach).fold(Fx::lit("0.1"), Fx::max)
    }
}
