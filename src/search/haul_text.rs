//! Hauls as apgsearch's text, with a few more header lines that let a search carry on and hauls be merged.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{Read, Write};
use std::path::Path;
use std::sync::Arc;

use super::definition::{MOST_SOUPS, Search, check_prefix};
use super::growth::md5_text;
use super::hard_soup::SoupLimit;
use super::haul::{Haul, Seed, Sightings};
use crate::base::error::{Error, Result};
use crate::base::number::{bytes, grouped};
use crate::base::text::{excerpt, is_digits};
use crate::platform::storage;
use crate::rule::Rule;

/// The version of our additions. apgsearch's own hauls have none.
const FORMAT: u64 = 1;
const MOST_BYTES: u64 = 1 << 30;
/// The header starts within this many bytes, so that another kind of file is refused without being read.
const HEADER_BYTES: u64 = 1 << 16;

pub(crate) fn save_haul(haul: &Haul, path: &Path) -> Result<()> {
    storage::write_atomically(path, |out| write_haul(haul, out))
}

pub(crate) fn load_haul(path: &Path) -> Result<Haul> {
    storage::open(path).and_then(|(file, _)| read_haul(file)).map_err(|error| error.at(path.display()))
}

pub(crate) fn write_haul(haul: &Haul, out: &mut dyn Write) -> Result<()> {
    let root = haul.prefix();
    writeln!(out, "@VERSION lifescope-{}", env!("CARGO_PKG_VERSION"))?;
    writeln!(out, "@MD5 {}", md5_text(root))?;
    writeln!(out, "@ROOT {root}")?;
    writeln!(out, "@RULE {}", catagolue_name(&haul.rule))?;
    writeln!(out, "@SYMMETRY {}", haul.symmetry)?;
    writeln!(out, "@NUM_SOUPS {}", haul.soups())?;
    writeln!(out, "@NUM_OBJECTS {}", haul.objects())?;
    writeln!(out, "@FORMAT {FORMAT}")?;
    for (prefix, ranges) in haul.ranges() {
        let ranges: String = ranges.iter().map(|range| format!(" {}-{}", range.start, range.end - 1)).collect();
        writeln!(out, "@SOUPS {prefix}{ranges}")?;
    }
    for (limit, soups) in haul.unfinished() {
        writeln!(out, "@UNFINISHED {} {}{}", limit.name(), soups.count, seed_words(&soups.samples, root))?;
    }

    let rows = haul.rows();
    writeln!(out, "\n@CENSUS TABLE")?;
    for (code, sightings) in &rows {
        writeln!(out, "{code} {}", sightings.count)?;
    }
    writeln!(out, "\n@SAMPLE_SOUPIDS")?;
    for (code, sightings) in &rows {
        writeln!(out, "{code}{}", seed_words(&sightings.samples, root))?;
    }
    Ok(writeln!(out, "\n@END")?)
}

/// Such as `b3s23` or `g4b2s345`, unless only the usual spelling reads back as the rule.
pub(crate) fn catagolue_name(rule: &Rule) -> String {
    let usual = rule.to_string().to_ascii_lowercase();
    let name = match usual.split('/').collect::<Vec<_>>()[..] {
        [survivals, births, ending] => {
            let neighborhood = ending.trim_start_matches(|symbol: char| symbol.is_ascii_digit());
            format!("g{}b{births}s{survivals}{neighborhood}", rule.states())
        }
        _ => usual.replace('/', ""),
    };
    if Rule::parse_built_in(&name).is_ok_and(|read| read == *rule) { name } else { rule.to_string() }
}

/// Each after a space: its number alone if its prefix is the root, and otherwise `prefix:number`.
fn seed_words(seeds: &[Seed], root: &str) -> String {
    let word = |Seed { prefix, number }: &Seed| {
        if **prefix == *root { format!(" {number}") } else { format!(" {prefix}:{number}") }
    };
    seeds.iter().map(word).collect()
}

/// Whether the file starts as a haul does, even one that cannot be read.
pub(crate) fn is_haul(path: &Path) -> bool {
    storage::open(path).and_then(|(file, _)| read_header(file)).is_ok()
}

fn read_header(source: impl Read) -> Result<Vec<u8>> {
    let mut contents = Vec::new();
    source.take(HEADER_BYTES).read_to_end(&mut contents)?;
    if !encoding_rs::UTF_8.decode(&contents).0.contains("@ROOT") {
        return Err(Error::invalid("this is not a haul, or is cut short: it has no @ROOT line"));
    }
    Ok(contents)
}

/// Reads a haul of ours or of apgsearch's.
pub(crate) fn read_haul(mut source: impl Read) -> Result<Haul> {
    let mut contents = read_header(&mut source)?;
    source.take(MOST_BYTES).read_to_end(&mut contents)?;
    if contents.len() as u64 > MOST_BYTES {
        return Err(Error::limit(format!("a haul may have at most {}", bytes(MOST_BYTES))));
    }
    let text = encoding_rs::UTF_8.decode(&contents).0.replace("\r\n", "\n");
    HaulSections::of(&text)?.haul()
}

/// A line that is not blank.
#[derive(Clone, Copy)]
struct HaulLine<'a> {
    number: usize,
    first_word: &'a str,
    rest: &'a str,
}

impl<'a> HaulLine<'a> {
    fn locate(self, error: Error) -> Error {
        error.at_line(self.number)
    }

    fn invalid(self, cause: impl std::fmt::Display) -> Error {
        self.locate(Error::invalid(cause))
    }

    fn count(self, word: &str) -> Result<u64> {
        match word.parse() {
            Ok(count) if is_digits(word) && count <= MOST_SOUPS => Ok(count),
            _ => Err(self.invalid(format!("'{}' is not a whole number of at most 2^53", excerpt(word)))),
        }
    }

    fn code(self) -> Result<&'a str> {
        if !self.first_word.chars().all(|symbol| symbol.is_ascii_alphanumeric() || symbol == '_') {
            return Err(self.invalid(format!("'{}' is not an object's code", excerpt(self.first_word))));
        }
        Ok(self.first_word)
    }

    fn prefix(self, word: &str) -> Result<Arc<str>> {
        check_prefix(word).map_err(|error| self.locate(error))?;
        Ok(word.into())
    }

    fn seeds(self, words: impl Iterator<Item = &'a str>, root: &Arc<str>) -> Result<Vec<Seed>> {
        let seed = |word: &str| match word.rsplit_once(':') {
            Some((prefix, number)) => Ok(Seed { prefix: self.prefix(prefix)?, number: self.count(number)? }),
            None => Ok(Seed { prefix: root.clone(), number: self.count(word)? }),
        };
        words.map(seed).collect()
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
enum HaulSection {
    #[default]
    Header,
    Census,
    Samples,
    End,
}

/// A haul's lines, by section.
#[derive(Default)]
struct HaulSections<'a> {
    header: Vec<HaulLine<'a>>,
    census: Vec<HaulLine<'a>>,
    samples: Vec<HaulLine<'a>>,
    last: HaulSection,
}

impl<'a> HaulSections<'a> {
    fn of(text: &'a str) -> Result<Self> {
        let mut sections = Self::default();
        for (number, text) in (1..).zip(text.split(['\n', '\r'])) {
            let text = text.trim();
            let (first_word, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
            let line = HaulLine { number, first_word, rest: rest.trim_start() };
            match (sections.last, first_word) {
                (_, "") => {}
                (HaulSection::Header, "@CENSUS") => sections.last = HaulSection::Census,
                (HaulSection::Census, "@SAMPLE_SOUPIDS") => sections.last = HaulSection::Samples,
                (HaulSection::Samples, "@END") => sections.last = HaulSection::End,
                // This keeps what is not ours to read, such as apgsearch's first line, out of the way.
                (HaulSection::Header, _) => sections.header.push(line),
                (_, "@VERSION" | "@ROOT") => {
                    return Err(line.invalid("a second haul starts here; give each its own file"));
                }
                (HaulSection::Census, _) => sections.census.push(line),
                (HaulSection::Samples, _) => sections.samples.push(line),
                (HaulSection::End, _) => return Err(line.invalid("there is more after @END")),
            }
        }
        Ok(sections)
    }

    fn all(&self, key: &str) -> impl Iterator<Item = HaulLine<'a>> {
        self.header.iter().copied().filter(move |line| line.first_word == key)
    }

    fn only(&self, key: &str) -> Result<HaulLine<'a>> {
        let mut lines = self.all(key);
        match (lines.next(), lines.next()) {
            (Some(line), None) => Ok(line),
            (None, _) => Err(Error::invalid(format!("the haul has no {key} line"))),
            (_, Some(second)) => Err(second.invalid(format!("a second {key} line"))),
        }
    }

    fn haul(&self) -> Result<Haul> {
        let is_ours = self.check_format()?;
        let root = self.only("@ROOT")?;
        let rule = self.only("@RULE")?;
        let symmetry = self.only("@SYMMETRY")?;
        let search = Search::new(
            &Rule::parse_built_in(rule.rest).map_err(|error| rule.locate(error))?,
            symmetry.rest.parse().map_err(|error| symmetry.locate(error))?,
            &root.prefix(root.rest)?,
        )?;
        let mut haul = Haul::new(&search);
        let soups = self.only("@NUM_SOUPS")?;
        if is_ours {
            self.add_soups(&mut haul, &search.prefix)?;
        } else {
            haul.add_soups(&search.prefix, 0..soups.count(soups.rest)?);
        }
        self.add_census(&mut haul, &search.prefix)?;

        for (line, counted) in [(soups, haul.soups()), (self.only("@NUM_OBJECTS")?, haul.objects())] {
            if line.count(line.rest)? != counted {
                let cause = format!("{} is {}, but the haul lists {}", line.first_word, line.rest, grouped(counted));
                return Err(line.invalid(format!("{cause}, so it is damaged or cut short")));
            }
        }
        Ok(haul)
    }

    /// Returns whether it has our additions.
    fn check_format(&self) -> Result<bool> {
        let format = self.all("@FORMAT").next();
        if let Some(line) = format
            && line.count(line.rest)? != FORMAT
        {
            let cause = format!("the haul is in format {}, which needs a newer Lifescope", line.rest);
            return Err(Error::unsupported(cause));
        }
        let is_ours = format.is_some() || self.all("@SOUPS").next().is_some();
        match self.last {
            HaulSection::Header => Err(Error::invalid("the haul is cut short: it has no @CENSUS TABLE line")),
            HaulSection::Census | HaulSection::Samples if is_ours => {
                Err(Error::invalid("the haul is cut short: it has no @END line"))
            }
            _ => Ok(is_ours),
        }
    }

    fn add_soups(&self, haul: &mut Haul, root: &Arc<str>) -> Result<()> {
        for line in self.all("@SOUPS") {
            let mut words = line.rest.split_whitespace();
            let prefix = line.prefix(words.next().unwrap_or_default())?;
            for word in words {
                let (first, last) = word.split_once('-').unwrap_or((word, word));
                haul.add_soups(&prefix, line.count(first)?..line.count(last)? + 1);
            }
        }
        let mut seen = BTreeSet::new();
        for line in self.all("@UNFINISHED") {
            let mut words = line.rest.split_whitespace();
            let name = words.next().unwrap_or_default();
            let Some(limit) = SoupLimit::ALL.into_iter().find(|limit| limit.name() == name) else {
                return Err(line.invalid(format!("'{}' is not a limit", excerpt(name))));
            };
            let count = line.count(words.next().unwrap_or_default())?;
            if !seen.insert(limit) || count > haul.soups() {
                return Err(line.invalid("this counts some soups twice"));
            }
            haul.add_unfinished(limit, &Sightings { count, samples: line.seeds(words, root)? });
        }
        Ok(())
    }

    fn add_census(&self, haul: &mut Haul, root: &Arc<str>) -> Result<()> {
        let mut census = BTreeMap::new();
        for line in &self.census {
            let sightings = Sightings { count: line.count(line.rest)?, samples: Vec::new() };
            if census.insert(line.code()?, sightings).is_some() {
                return Err(line.invalid(format!("{} is listed twice", excerpt(line.first_word))));
            }
        }
        for line in &self.samples {
            let Some(sightings) = census.get_mut(line.code()?) else {
                return Err(line.invalid(format!("{} has samples but no count", excerpt(line.first_word))));
            };
            sightings.samples.extend(line.seeds(line.rest.split_whitespace(), root)?);
        }
        for (code, sightings) in &census {
            haul.add_sightings(code, sightings);
            if haul.objects() > MOST_SOUPS {
                return Err(Error::limit("a haul holds at most 2^53 objects"));
            }
        }
        Ok(())
    }
}
