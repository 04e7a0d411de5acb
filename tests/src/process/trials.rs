//! Whole matches over real WebRTC that have both a short form, as a test, and a long one.

use std::time::Instant;

use super::{Finished, Lan, Machine, Process};

/// What every peer of a test match is run with.
pub const PEER: &str = "--headless --json --checksums checksums --events events";

/// Starts a host on the first machine and a joiner on each of the others, all on autopilot. The
/// match begins when all are in. They are named p0, p1 and so on.
pub fn start_match(machines: &[Machine], options: &str) -> Vec<Process> {
    let (players, host) = (machines.len(), machines[0].address());
    let start = |(index, machine): (usize, &Machine)| {
        let command = if index == 0 {
            "host".into()
        } else {
            format!("join {host}")
        };
        machine.run(&format!(
            "{command} {PEER} --autopilot --players {players} --name p{index} {options}"
        ))
    };
    machines.iter().enumerate().map(start).collect()
}

/// Four players ram each other over a bad connection. Expects rollbacks, dents and four identical
/// checksum files, and returns how each peer ended.
pub fn lossy_match(ticks: u32) -> Vec<Finished> {
    let lan = Lan::build();
    let machines = [(); 4].map(|()| lan.machine());
    let mut peers = start_match(
        &machines,
        &format!("--lag 50 --loss 5 --seed 1 --ticks {ticks}"),
    );
    follow_to(&mut peers[0], ticks);
    let peers: Vec<_> = peers
        .into_iter()
        .map(|peer| peer.finish().succeeded())
        .collect();

    let host = &peers[0].folder;
    assert_eq!(host.read("checksums").lines().count(), ticks as usize + 1);
    for peer in &peers {
        assert!(
            peer.folder.read("checksums") == host.read("checksums"),
            "checksum files differ"
        );
        assert!(
            peer.folder.read("events") == host.read("events"),
            "event files differ"
        );
        assert_eq!(peer.count("ticks"), u64::from(ticks));
        assert_eq!(peer.count("desyncs"), 0);
        assert!(peer.count("rollbacks") > 0);
    }
    let cars = peers[0].json()["cars"].as_array().unwrap().clone();
    assert_eq!(cars.len(), 4);
    assert!(
        cars.iter().any(|car| car["health"].as_f64().unwrap() < 1.0),
        "no dents"
    );
    peers
}

/// Plays `players` for `ticks` at a 100 ms round trip and 2% loss. Returns the kbit/s that left
/// each one's network interface after the first two seconds, and how each peer ended.
pub fn bandwidth(players: usize, ticks: u32) -> Vec<(f64, Finished)> {
    const WARM_UP_TICKS: u32 = 120;
    let lan = Lan::build();
    let machines: Vec<_> = (0..players).map(|_| lan.machine()).collect();
    let end = WARM_UP_TICKS + ticks;
    let mut peers = start_match(
        &machines,
        &format!("--lag 50 --loss 2 --seed 1 --ticks {end}"),
    );
    let read_counters = || machines.iter().map(Machine::sent_bytes).collect::<Vec<_>>();

    peers[0].wait_for_tick(WARM_UP_TICKS);
    let (started, before) = (Instant::now(), read_counters());
    follow_to(&mut peers[0], end);
    // A machine too slow for real time would flatter the rate, so take the shorter of the two times.
    let seconds = started.elapsed().as_secs_f64().min(f64::from(ticks) / 60.0);
    let sent = read_counters().into_iter().zip(before);
    let rates = sent.map(|(after, before)| (after - before) as f64 * 8.0 / 1000.0 / seconds);
    rates
        .zip(peers.into_iter().map(|peer| peer.finish().succeeded()))
        .collect()
}

/// Waits in stages, so that a long match is not taken for a hang.
fn follow_to(peer: &mut Process, last_tick: u32) {
    for tick in (0..last_tick).step_by(600).chain([last_tick]) {
        peer.wait_for_tick(tick);
    }
}
