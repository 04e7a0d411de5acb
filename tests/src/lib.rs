//! Crumple's whole-program tests and benchmarks.

pub mod faults;
pub mod golden;
pub mod model;
pub mod process;
pub mod replay;
pub mod tournament;
