#![no_main]

use crumple_net::{Derby, Game};
use crumple_net_fuzz::{CONTENT, STATE, patched, step_a_while};

libfuzzer_sys::fuzz_target!(|patch: &[u8]| {
    if let Ok(state) = Derby.decode_state(&CONTENT, &patched(&STATE, patch)) {
        step_a_while(&CONTENT, state, Vec::new());
    }
});
