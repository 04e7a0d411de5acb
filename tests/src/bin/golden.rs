//! Compiles the golden cases, and renews their results. `ci/processors` runs this.

use std::error::Error;
use std::fs;
use std::io::{self, Write};

use clap::Parser;
use crumple_tests::golden::{cases, long_case, results_path};

#[derive(Parser)]
enum Task {
    /// Writes the cases to standard output, for `golden-player`.
    Pack {
        /// The ten-minute match instead.
        #[arg(long)]
        long: bool,
    },
    /// Rewrites tests/golden/results.txt.
    Renew,
}

fn main() -> Result<(), Box<dyn Error>> {
    match Task::parse() {
        Task::Pack { long } => {
            let cases = if long { vec![long_case()] } else { cases() };
            io::stdout().write_all(&crumple_golden::pack(&cases))?;
        }
        Task::Renew => {
            let mut results = String::new();
            for case in cases() {
                results += &(case.play(|_| ())? + "\n");
            }
            fs::write(results_path(), &results)?;
            print!("{results}");
        }
    }
    Ok(())
}
