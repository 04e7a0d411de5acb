#![no_main]

use crumple_net::{Derby, Game};
use crumple_net_fuzz::{CONTENT, drive, patched};

libfuzzer_sys::fuzz_target!(|patch: &[u8]| {
    let vehicle = CONTENT.vehicles()[0].to_bytes();
    if let Ok(mut content) = Derby.load_arena(&patched(CONTENT.arena().to_bytes(), patch)) {
        Derby.add_vehicle(&mut content, vehicle).unwrap();
        drive(&content, vehicle);
    }
});
