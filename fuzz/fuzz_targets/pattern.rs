//! Any bytes, as a pattern file, perhaps with an embedded rule.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| lifescope_fuzz::check_pattern(bytes));
