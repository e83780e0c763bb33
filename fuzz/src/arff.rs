//! ARFF's declarations, and its dense and sparse rows.

#![no_main]

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    evenhand_fuzz::exercise(&[b"@relation r\n", file].concat());
});
