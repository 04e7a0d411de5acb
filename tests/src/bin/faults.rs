//! Runs the fault simulator over many seeds, and names each that fails.

use std::ops::Range;
use std::panic::{self, AssertUnwindSafe};
use std::process::ExitCode;

use crumple_net::Derby;
use crumple_tests::faults::{Rig, Toy, run_seed};

const USAGE: &str = "usage: faults toy|real COUNT [FIRST_SEED]
A run of one seed also prints what happens in it.";

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let arguments: Vec<_> = arguments.iter().map(String::as_str).collect();
    let seeds = |count: &str, first: &str| {
        let first: u64 = first.parse().ok()?;
        Some(first..first.checked_add(count.parse().ok()?)?)
    };
    let request = match arguments[..] {
        [game, count] => Some(game).zip(seeds(count, "0")),
        [game, count, first] => Some(game).zip(seeds(count, first)),
        _ => None,
    };
    match request {
        Some(("toy", seeds)) => run(&Toy::default(), seeds),
        Some(("real", seeds)) => run(&Derby, seeds),
        _ => {
            eprintln!("{USAGE}");
            ExitCode::from(2)
        }
    }
}

fn run(rig: &impl Rig, seeds: Range<u64>) -> ExitCode {
    let is_single = seeds.end - seeds.start == 1;
    let mut narrate = |line: String| {
        if is_single {
            println!("{line}");
        }
    };
    let mut passed = Vec::new();
    let mut failed = Vec::new();
    for seed in seeds {
        match panic::catch_unwind(AssertUnwindSafe(|| {
            run_seed(rig.clone(), seed, &mut narrate)
        })) {
            Ok(weather) => passed.push((seed, weather)),
            Err(_) => {
                println!("seed {seed} failed");
                failed.push(seed);
            }
        }
    }
    let events: usize = passed.iter().map(|(_, weather)| weather.events).sum();
    let splits = passed.iter().filter(|(_, weather)| weather.split).count();
    println!(
        "{} seeds passed, with {events} events; the match split in {splits}",
        passed.len()
    );
    passed.sort_by_key(|(_, weather)| weather.recovery);
    if let Some(((_, median), (seed, worst))) = passed.get(passed.len() / 2).zip(passed.last()) {
        println!(
            "back to one match in {:.1?} (median), {:.1?} (worst, seed {seed})",
            median.recovery, worst.recovery
        );
    }
    if failed.is_empty() {
        return ExitCode::SUCCESS;
    }
    println!("failed seeds: {failed:?}");
    ExitCode::FAILURE
}
