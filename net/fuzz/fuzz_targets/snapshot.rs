#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    crumple_net::decoders::snapshot(&crumple_net::Derby, &crumple_net_fuzz::CONTENT, bytes);
});
