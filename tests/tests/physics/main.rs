//! The simulation, checked against physics, real cars' figures and faults that other games have shipped.

mod arenas;
mod breakage;
mod content_files;
mod crush;
mod determinism;
mod golden;
mod handling;
mod lab;
mod properties;
mod robustness;
mod rules;
mod switches;
mod towing;
mod world;
