//! The modes' rules, and the bots that play them.

mod bots;
mod derby;
mod game;
mod race;
mod round;
