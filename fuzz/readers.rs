//! `./dev fuzz` runs this once for each reader, which it names in `TWINFORM_READER`.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| twinform_fuzz::read(&std::env::var("TWINFORM_READER").unwrap(), bytes));
