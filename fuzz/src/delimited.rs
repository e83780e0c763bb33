//! The splitter, the search for the header, and the reading of numbers, units and dates.

#![no_main]

libfuzzer_sys::fuzz_target!(|file: &[u8]| evenhand_fuzz::exercise(file));
