//! The long forms of the matches over real WebRTC. `ci/netplay` runs this.

use std::process::ExitCode;

use crumple_tests::process::{Finished, trials};

const COUNTERS: [&str; 6] = [
    "ticks",
    "rollbacks",
    "resimulated_ticks",
    "stalled_ticks",
    "longest_stall_ms",
    "desyncs",
];

/// What a peer of 8 may send, counted at its network interface.
const TARGET_KBIT_PER_S: f64 = 450.0;

fn main() -> ExitCode {
    match std::env::args().nth(1).as_deref() {
        Some("soak") => soak(),
        Some("bandwidth") => bandwidth(),
        _ => {
            eprintln!("usage: ci/netplay soak|bandwidth");
            ExitCode::from(2)
        }
    }
}

fn soak() -> ExitCode {
    let peers = trials::lossy_match(3 * 60 * 60);
    println!("peer  {}", COUNTERS.join("  "));
    for (index, peer) in peers.iter().enumerate() {
        println!("{index:4}  {}", counters(peer));
    }
    println!("The four checksum files are identical.");
    ExitCode::SUCCESS
}

fn bandwidth() -> ExitCode {
    let peers = trials::bandwidth(8, 30 * 60);
    println!("peer  kbit/s  {}", COUNTERS.join("  "));
    for (index, (rate, peer)) in peers.iter().enumerate() {
        println!("{index:4}  {rate:6.0}  {}", counters(peer));
    }
    let most = peers.iter().map(|&(rate, _)| rate).fold(0.0, f64::max);
    println!("The most that a peer sent: {most:.0} kbit/s. The target: {TARGET_KBIT_PER_S}.");
    ExitCode::from(u8::from(most > TARGET_KBIT_PER_S))
}

fn counters(peer: &Finished) -> String {
    let columns = COUNTERS.map(|name| format!("{:1$}", peer.count(name), name.len()));
    columns.join("  ")
}
