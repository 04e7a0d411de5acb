#![no_main]

use std::sync::LazyLock;

use crumple_sim::{Mode, Setup};
use crumple_tests::replay::{Chunks, bots, exercise, record};

/// Long enough to have a keyframe.
static SOUND: LazyLock<Chunks> = LazyLock::new(|| {
    let mut setup = Setup::new(Mode::Deathmatch);
    setup.countdown_ticks = 0;
    Chunks::of(&record(bots("bowl", 2, &setup), 250))
});

// The bytes are tried as a file, and then as edits to a sound one.
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    _ = exercise(bytes);
    _ = exercise(&SOUND.clone().patched(bytes).to_bytes());
});
