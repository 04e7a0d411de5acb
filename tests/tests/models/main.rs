//! Vehicles and arenas that have a glTF model.

mod arenas;
mod bench;
mod example;
mod hostile;
mod peers;
mod vehicles;
