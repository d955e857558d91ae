//! Zip archives: damaged ones, and sound ones with any files in them.

#![no_main]

use std::io::{Cursor, Write};

use zip::write::{SimpleFileOptions, ZipWriter};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if bytes.starts_with(b"PK") {
        lifescope_fuzz::check_pattern(bytes);
    } else if let Some(archive) = zip_of(bytes) {
        lifescope_fuzz::check_pattern(&archive);
    }
});

/// From names and contents by turns, with a zero byte after each. Mutating an archive would only break its checksums.
fn zip_of(bytes: &[u8]) -> Option<Vec<u8>> {
    let stored = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    let mut parts = bytes.split(|&byte| byte == 0);
    while let (Some(name), Some(content)) = (parts.next(), parts.next()) {
        archive.start_file(&*String::from_utf8_lossy(name), stored).ok()?;
        archive.write_all(content).ok()?;
    }
    Some(archive.finish().ok()?.into_inner())
}
