//! Links to the page: what the part after the `#` asks for, and writing one that holds a whole pattern.
//!
//! Links are stored data, so every form that is read here must be read for ever. `docs/web.md` has them.

use std::io::Read;
use std::path::Path;

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use flate2::Compression;
use flate2::read::GzEncoder;
use num_bigint::{BigInt, BigUint};
use percent_encoding::percent_decode_str;

use super::labels;
use crate::base::error::{Error, Result};
use crate::base::geometry::Point;
use crate::base::text::excerpt;
use crate::base::{limits, number};
use crate::engine::{EngineKind, registry};
use crate::format::{self, Format, Loaded, ReadOptions};
use crate::pattern::Pattern;
use crate::sim::Speed;
use crate::source;

/// Every browser opens a link of this many characters.
const LONGEST_FRAGMENT: usize = 64_000;
/// No pattern of more memory than this would fit, so it is not even written out.
const MOST_LINKED_BYTES: u64 = 16 << 20;
/// With more cells than this, only a macrocell could fit.
const MOST_RLE_CELLS: u32 = 1_000_000;

#[derive(Debug, Default)]
pub(crate) struct Permalink {
    /// `None` if the link names no pattern.
    pub pattern: Option<LinkedPattern>,
    pub rule: Option<String>,
    pub engine: Option<&'static EngineKind>,
    /// How far to advance first.
    pub generations: Option<BigUint>,
    pub speed: Speed,
    pub is_paused: bool,
    /// The cell in the middle, and a cell's width as a power of two points.
    pub view: Option<(Point, f64)>,
    pub warnings: Vec<String>,
}

#[derive(Debug, PartialEq)]
pub(crate) enum LinkedPattern {
    /// As the command line names one.
    Named(String),
    /// A file's bytes.
    Contained(Vec<u8>),
    /// Where to fetch such bytes.
    Address(String),
}

impl Permalink {
    pub(crate) fn parse(fragment: &str) -> Result<Self> {
        let mut link = Self::default();
        let mut unknown = None;
        let (mut center, mut zoom) = (None, None);
        for (key, encoded) in parts_of(fragment) {
            let value = percent_decode_str(encoded).decode_utf8_lossy().into_owned();
            match key {
                "pattern" => link.set_pattern(LinkedPattern::Named(value))?,
                "rle" => link.set_pattern(LinkedPattern::Contained(value.into_bytes()))?,
                "url" => link.set_pattern(LinkedPattern::Address(value))?,
                "v1" => link.set_pattern(LinkedPattern::Contained(unpacked(&value)?))?,
                "rule" => link.rule = Some(value),
                "engine" => link.engine = Some(registry::find(&value)?),
                "gens" => link.generations = Some(number::parse_count(&value)?),
                "speed" => link.speed = value.parse()?,
                "paused" => link.is_paused = true,
                "at" => center = Some(parse_cell(&value)?),
                "zoom" => zoom = Some(parse_zoom(&value)?),
                "embed" => {}
                _ => unknown = unknown.or(Some(excerpt(key))),
            }
        }
        link.view = match (center, zoom) {
            (Some(center), Some(zoom)) => Some((center, zoom)),
            (None, None) => None,
            _ => return Err(Error::invalid("a view needs both at= and zoom=")),
        };
        if let Some(key) = unknown {
            let complaint = format!("'{key}' means nothing to this Lifescope");
            if link.pattern.is_none() {
                return Err(Error::invalid(format!("{complaint}; a link has pattern=, rle= or url=")));
            }
            link.warnings.push(format!("the link's {complaint}"));
        }
        Ok(link)
    }

    /// Whether it asks for the small player. Even a bad link may.
    pub(crate) fn is_embedded(fragment: &str) -> bool {
        parts_of(fragment).any(|(key, _)| key == "embed")
    }

    /// The fragment of a link to `pattern`, paused and seen so.
    pub(super) fn fragment_for(pattern: Pattern, (center, zoom): &(Point, f64)) -> Result<String> {
        let too_large = || {
            let longest = number::grouped(LONGEST_FRAGMENT);
            Error::limit(format!(
                "the pattern is too large for a link of {longest} characters; save it as a file instead"
            ))
        };
        if pattern.cells.tree.occupied().bytes() > MOST_LINKED_BYTES {
            return Err(too_large());
        }
        let pattern = labels::from_corner(pattern);
        let mut shortest = packed(&pattern, Format::Macrocell)?;
        // RLE cannot hold every pattern, and then the macrocell serves.
        if pattern.cells.population() <= MOST_RLE_CELLS.into()
            && let Ok(rle) = packed(&pattern, Format::Rle)
            && rle.len() < shortest.len()
        {
            shortest = rle;
        }
        let fragment = format!("v1={shortest}&at={},{}&zoom={zoom:.2}&paused", center.x, center.y);
        if fragment.len() > LONGEST_FRAGMENT { Err(too_large()) } else { Ok(fragment) }
    }

    fn set_pattern(&mut self, pattern: LinkedPattern) -> Result<()> {
        match self.pattern.replace(pattern) {
            Some(_) => Err(Error::invalid("it names more than one pattern")),
            None => Ok(()),
        }
    }
}

impl LinkedPattern {
    /// An address must have been replaced by what was fetched from it.
    pub(crate) fn load(&self, rule: Option<&str>, memory: u64) -> Result<Loaded> {
        let options = ReadOptions { rule, memory: Some(memory), ..ReadOptions::default() };
        match self {
            Self::Named(name) | Self::Address(name) => source::load_with(Path::new(name), &options),
            Self::Contained(bytes) => format::read(&bytes[..], &options),
        }
    }
}

/// The keys and their values. A plus sign is itself, as in the symmetry `D2_+1`.
fn parts_of(fragment: &str) -> impl Iterator<Item = (&str, &str)> {
    fragment.split('&').filter(|part| !part.is_empty()).map(|part| part.split_once('=').unwrap_or((part, "")))
}

fn packed(pattern: &Pattern, format: Format) -> Result<String> {
    let text = format::to_self_contained_text(pattern, format)?;
    let mut gzip = Vec::new();
    GzEncoder::new(text.as_bytes(), Compression::best()).read_to_end(&mut gzip)?;
    Ok(BASE64_URL_SAFE_NO_PAD.encode(gzip))
}

/// Still in gzip, which the reader undoes within its limits, and whose checksum gives away a link that was cut short.
fn unpacked(text: &str) -> Result<Vec<u8>> {
    BASE64_URL_SAFE_NO_PAD.decode(text).map_err(|_| Error::invalid("its pattern is damaged or cut short"))
}

fn parse_cell(text: &str) -> Result<Point> {
    let coordinate = |digits: &str| {
        // A digit is over three bits, and a longer number would take long even to read.
        let is_short = digits.len() <= limits::TREE_LEVEL as usize / 3;
        is_short.then(|| digits.parse::<BigInt>().ok())?
    };
    let cell = text.split_once(',').and_then(|(x, y)| Some(Point::new(coordinate(x)?, coordinate(y)?)));
    cell.ok_or_else(|| Error::invalid(format!("'{}' is not a cell such as 10,-3", excerpt(text))))
}

fn parse_zoom(text: &str) -> Result<f64> {
    let zooms = -f64::from(limits::TREE_LEVEL)..=8.0;
    let zoom = text.parse().ok().filter(|zoom| zooms.contains(zoom));
    zoom.ok_or_else(|| {
        Error::invalid(format!("'{}' is not a zoom from {} to {}", excerpt(text), zooms.start(), zooms.end()))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::geometry::Rect;
    use crate::library;
    use crate::pattern::{Cells, Tree};

    fn opened(fragment: &str) -> Result<Pattern> {
        let link = Permalink::parse(fragment)?;
        Ok(link.pattern.unwrap().load(link.rule.as_deref(), 1 << 30)?.pattern)
    }

    #[test]
    fn a_copied_link_brings_back_the_pattern_its_generation_and_the_view() {
        let side = BigInt::from(1) << 100u32;
        let vast = Pattern::from(Cells::from(Tree::filled(&Rect::new(-5, 9, side.clone(), side))));
        let view = (Point::new(BigInt::from(-1) << 90u32, 7), -3.25);
        for mut pattern in [library::find("acorn").unwrap(), library::find("wire-xor").unwrap(), vast] {
            pattern.generation = BigUint::from(1u8) << 1000u32;
            let fragment = Permalink::fragment_for(pattern.clone(), &view).unwrap();
            let copy = opened(&fragment).unwrap();
            assert_eq!((&copy, &copy.generation), (&pattern, &pattern.generation));
            assert_eq!(Permalink::parse(&fragment).unwrap().view.as_ref(), Some(&view));
        }
    }

    #[test]
    fn a_link_of_the_first_version_still_opens() {
        let packed =
            "H4sIAAAAAAACA1N2jgjycVUIyC-2NdAxUHBPzbM1NOKqULBVMNZRqIRQRaU5qUCWk7GZfrCRMVdSvooREBvnK3IBAMfO0FA-AAAA";
        let glider = opened(&format!("v1={packed}&at=1,1&zoom=4.00&paused")).unwrap();
        assert_eq!(glider, "x = 3, y = 3, rule = B36/S23\nbo$2bo$3o!".parse().unwrap());
        assert_eq!(glider.generation, 12u8.into());
    }

    #[test]
    fn a_pattern_that_is_too_large_for_a_link_is_refused() {
        let soup = Pattern::from(Cells::from(Tree::soup(1024, 1024, 0.5, 1).unwrap()));
        let refusal = Permalink::fragment_for(soup, &(Point::default(), 0.0)).unwrap_err();
        assert!(refusal.to_string().contains("too large for a link"), "{refusal}");
    }

    #[test]
    fn every_part_of_an_address_is_read() {
        let link =
            Permalink::parse("pattern=seed:D2_+1:a%26b&rule=B36/S23&engine=tiles&gens=2^10&speed=max&paused&x=1");
        let link = link.unwrap();
        assert_eq!(link.pattern, Some(LinkedPattern::Named("seed:D2_+1:a&b".into())));
        assert_eq!((link.rule.as_deref(), link.engine.unwrap().name), (Some("B36/S23"), "tiles"));
        assert_eq!((link.generations, link.speed, link.is_paused), (Some(1024u32.into()), Speed::FlatOut, true));
        assert_eq!(link.warnings, ["the link's 'x' means nothing to this Lifescope"]);
        assert_eq!(opened("rle=bo%242bo%243o!").unwrap().population(), 5u8.into());
        assert!(Permalink::is_embedded("gens=x&embed") && !Permalink::is_embedded("rle=embed"));
    }

    #[test]
    fn a_bad_link_names_its_fault() {
        for (fragment, fault) in [
            ("v2=abc", "'v2' means nothing"),
            ("v1=a*c", "damaged"),
            ("pattern=acron", "did you mean the built-in pattern acorn"),
            ("pattern=acorn&rle=o!", "more than one pattern"),
            ("pattern=acorn&gens=many", "not a whole number"),
            ("pattern=acorn&at=1&zoom=0", "not a cell"),
            ("pattern=acorn&at=1,1&zoom=NaN", "not a zoom"),
            ("pattern=acorn&zoom=1", "needs both"),
        ] {
            let error = opened(fragment).unwrap_err().to_string();
            assert!(error.contains(fault), "{fragment}: {error}");
        }
        let whole = packed(&library::find("gosper-gun").unwrap(), Format::Rle).unwrap();
        for length in 4..whole.len() {
            assert!(opened(&format!("v1={}", &whole[..length])).is_err(), "cut to {length}");
        }
    }
}
