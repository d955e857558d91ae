//! What the targets that read patterns share.

use lifescope::{Format, Pattern, PatternReader};

/// Keeps the formats that list cells quick to write.
const MOST_LISTED: u32 = 2000;

/// Any bytes give a pattern or a one-line error, and a pattern comes back the same from every format.
pub fn check_pattern(bytes: &[u8]) {
    let loaded = match PatternReader::default().with_all_states().read(bytes) {
        Ok(loaded) => loaded,
        Err(error) => {
            assert_printable(&error.to_string());
            return;
        }
    };
    for warning in &loaded.warnings {
        assert_printable(warning);
    }
    let pattern = loaded.pattern;
    assert_printable(pattern.name().unwrap_or_default());

    // Macrocell numbers its nodes by content, so equal patterns give equal text.
    let whole = pattern.to_text(Format::Macrocell).unwrap();
    assert_eq!(read_back(&pattern, Format::Macrocell).unwrap().to_text(Format::Macrocell).unwrap(), whole);
    if pattern.population() > MOST_LISTED.into() {
        return;
    }
    if let Some(copy) = read_back(&pattern, Format::Rle) {
        assert_eq!(copy.to_text(Format::Macrocell).unwrap(), whole);
    }
    // The other formats keep no states, and no rule that needs a file.
    if pattern.rule().states() > 2 || whole.contains("@RULE") {
        return;
    }
    if let Some(copy) = read_back(&pattern, Format::Life106) {
        assert_eq!((copy.population(), copy.bounds()), (pattern.population(), pattern.bounds()));
    }
    if pattern.bounds().is_none_or(|bounds| bounds.width * bounds.height < (MOST_LISTED * 16).into()) {
        assert_eq!(read_back(&pattern, Format::Plaintext).unwrap().population(), pattern.population());
    }
}

/// `None` if the pattern is too large for the format.
fn read_back(pattern: &Pattern, format: Format) -> Option<Pattern> {
    let text = pattern.to_text(format).ok()?;
    Some(PatternReader::default().with_all_states().read(text.as_bytes()).unwrap().pattern)
}

fn assert_printable(text: &str) {
    assert!(!text.contains(char::is_control), "{text:?}");
}
