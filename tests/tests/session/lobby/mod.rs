//! The lobby: members, chat, one match after another, and the organiser.

mod evening;
mod matches;
mod members;
mod organiser;
mod vouching;
