#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| remanent_fuzz::workflows::check(input));
