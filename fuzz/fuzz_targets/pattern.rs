//! Any bytes give a pattern or a one-line error, and a pattern comes back the same from every format.

#![no_main]

use lifescope::{Format, Pattern};

/// Keeps the formats that list cells quick to write.
const MOST_LISTED: u32 = 2000;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let loaded = match Pattern::read(bytes) {
        Ok(loaded) => loaded,
        Err(error) => return assert_printable(&error.to_string()),
    };
    loaded.warnings.iter().for_each(|warning| assert_printable(warning));
    let pattern = loaded.pattern;
    assert_printable(pattern.name().unwrap_or_default());

    // Macrocell numbers its nodes by content, so equal patterns give equal text.
    let whole = pattern.to_text(Format::Macrocell).unwrap();
    let read_back = |format| Some(pattern.to_text(format).ok()?.parse::<Pattern>().unwrap());
    assert_eq!(read_back(Format::Macrocell).unwrap().to_text(Format::Macrocell).unwrap(), whole);
    if pattern.population() > MOST_LISTED.into() {
        return;
    }
    if let Some(copy) = read_back(Format::Rle) {
        assert_eq!(copy.to_text(Format::Macrocell).unwrap(), whole);
    }
    if let Some(copy) = read_back(Format::Life106) {
        assert_eq!((copy.population(), copy.bounds()), (pattern.population(), pattern.bounds()));
    }
    if pattern.bounds().is_none_or(|bounds| bounds.width * bounds.height < (MOST_LISTED * 16).into()) {
        assert_eq!(read_back(Format::Plaintext).unwrap().population(), pattern.population());
    }
});

fn assert_printable(text: &str) {
    assert!(!text.contains(char::is_control), "{text:?}");
}
