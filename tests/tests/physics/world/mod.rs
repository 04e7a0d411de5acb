//! Props, structures, trees, windows and hazards, checked against their rules and against physics.

mod blasts;
mod breaking;
mod denting;
mod files;
mod hazards;
mod rollback;
mod structures;
mod trees;
mod yard;
