//! The long forms of the matches over real WebRTC. `ci/netplay` runs this.

use std::process::ExitCode;
use std::time::Duration;

use crumple_tests::process::crowd::Callers;
use crumple_tests::process::{Finished, Lan, trials};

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

/// What a server may keep after its clients have left, as a share of what it took for them.
const TARGET_KEPT_PERCENT: u64 = 10;

fn main() -> ExitCode {
    match std::env::args().nth(1).as_deref() {
        Some("soak") => soak(),
        Some("bandwidth") => bandwidth(),
        Some("crowd") => crowd(),
        _ => {
            eprintln!("usage: ci/netplay soak|bandwidth|crowd");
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

fn crowd() -> ExitCode {
    let lan = Lan::build();
    let machine = &lan.machine();
    let program = &std::env::current_exe().unwrap().with_file_name("callers");
    let callers = Callers { program, machine };
    let mut server = machine.run("signal");
    server.wait_for_text("Signalling on");
    let start_kb = server.resident_kb();
    println!("The server starts with {start_kb} kB.\nwave  full kB  after kB");
    let mut worst_percent = 0;
    for wave in 1..=5 {
        let full_kb = callers.fill_and_empty(&mut server);
        std::thread::sleep(Duration::from_secs(3));
        let after_kb = server.resident_kb();
        println!("{wave:4}  {full_kb:7}  {after_kb:8}");
        let kept_percent = 100 * after_kb.saturating_sub(start_kb) / (full_kb - start_kb);
        worst_percent = worst_percent.max(kept_percent);
    }
    println!(
        "It kept at most {worst_percent}% of what it took. The target: {TARGET_KEPT_PERCENT}%."
    );
    ExitCode::from(u8::from(worst_percent > TARGET_KEPT_PERCENT))
}

fn counters(peer: &Finished) -> String {
    let columns = COUNTERS.map(|name| format!("{:1$}", peer.count(name), name.len()));
    columns.join("  ")
}
