//! Replays: what they show, what they survive, and what they prove.

mod complete;
mod damage;
mod kept;
mod playback;
mod process;
mod sessions;
mod tampering;

use std::sync::LazyLock;

use crumple_sim::{Mode, Setup};
use crumple_tests::replay::{bots, record};

const BRAWL_TICKS: u32 = 610;

fn brawl(seed: u64) -> Vec<u8> {
    let mut setup = Setup::new(Mode::Deathmatch);
    (setup.seed, setup.countdown_ticks) = (seed, 0);
    record(bots("bowl", 3, &setup), BRAWL_TICKS)
}

/// Ten seconds and a bit of three bots.
static BRAWL: LazyLock<Vec<u8>> = LazyLock::new(|| brawl(1));
