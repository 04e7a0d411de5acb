//! Metal that crumples: the lattice that stores dents, and the law that makes them.

mod chunk;
mod grid;
mod lattice;
mod law;
mod press;
mod profile;
mod shell;

pub(crate) use chunk::Node;
pub(crate) use grid::Grid;
pub(crate) use lattice::Lattice;
pub(crate) use law::{Crumple, Metal};
pub(crate) use press::{Blow, Mark, Moved};
pub(crate) use profile::{Casing, Profile};
pub(crate) use shell::{Shell, Skin, SkinPoint};
