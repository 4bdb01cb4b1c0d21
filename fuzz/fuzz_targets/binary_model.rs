//! `.dt` files, as they are and with the length and checksum repaired to reach the decoder.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    dt_fuzz::check_model(bytes);
    if let Some(length) = bytes.len().checked_sub(24) {
        let length_field = (length as u64).to_le_bytes();
        let mut repaired = [&bytes[..12], &length_field, &bytes[20..20 + length]].concat();
        repaired.extend(crc32fast::hash(&repaired).to_le_bytes());
        dt_fuzz::check_model(&repaired);
    }
});
