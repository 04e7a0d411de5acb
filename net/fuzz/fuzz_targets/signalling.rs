#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    crumple_net::decoders::signalling(bytes);
});
