//! Runs the real `crumple` binary: alone, or as peers that link over real WebRTC on a private
//! network.
//!
//! The binary is the one beside the running test, so build it first. `CRUMPLE_BIN` names another.

mod checksums;
pub mod crowd;
mod daemon;
mod home;
mod lan;
mod namespace;
mod running;
mod screen;
pub mod trials;

pub use checksums::{Checksums, assert_one_match};
pub use daemon::Daemon;
pub use home::{Home, Mapper, Nat};
pub use lan::{Lan, Machine};
pub use running::{Finished, Folder, Process, crumple, crumple_with_bytes};
pub use screen::{Screen, without_display};

/// How much memory this process holds, on Linux.
pub fn resident_kb() -> u64 {
    resident_kb_of(std::process::id())
}

fn resident_kb_of(process: u32) -> u64 {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).unwrap();
    let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:"));
    line.unwrap().trim_end_matches("kB").trim().parse().unwrap()
}
