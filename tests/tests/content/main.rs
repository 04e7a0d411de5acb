//! What a modder or a programmer meets: content files, packs, and the simulation as a library.

mod commands;
mod library;
mod manual;
mod packs;
mod samples;
mod typing;
