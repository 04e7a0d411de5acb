#![no_main]

use crumple_net::{Derby, Game};
use crumple_net_fuzz::{CONTENT, drive, patched};

libfuzzer_sys::fuzz_target!(|patch: &[u8]| {
    let bytes = patched(CONTENT.vehicles()[0].to_bytes(), patch);
    let mut content = CONTENT.clone();
    if Derby.add_vehicle(&mut content, &bytes).is_ok() {
        drive(&content, &bytes);
    }
});
