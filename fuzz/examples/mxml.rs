#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| minerbench_fuzz::check("mxml", data));
