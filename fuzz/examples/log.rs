//! The first line is the pattern, the second the separator, and the rest the log.

#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    if let [pattern, separator, log] =
        String::from_utf8_lossy(data).splitn(3, '\n').collect::<Vec<_>>()[..]
    {
        let fields = [("format", "log"), ("pattern", pattern), ("separator", separator)];
        minerbench_fuzz::check_with(log.as_bytes(), &fields);
    }
});
