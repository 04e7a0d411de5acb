//! The session, in virtual time on an in-process network. One program, so that it compiles once.

mod alone;
mod derby;
mod desync;
mod faults;
mod joining;
mod lobby;
mod packets;
mod recovery;
mod spectators;
mod wreckage;
