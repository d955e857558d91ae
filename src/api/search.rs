//! The soup search, and its hauls.

use std::io::Read;
use std::ops::Range;
use std::path::Path;
use std::time::Duration;

use super::haul_json::haul_json;
use crate::base::error::Error;
use crate::engine::Options;
use crate::platform::clock::Instant;
use crate::platform::control::Control;
use crate::rule::Rule;
use crate::search::{self, Haul, MOST_SOUPS, Search};

const PROGRESS_INTERVAL: Duration = Duration::from_millis(200);

/// An endless series of random soups, as `lifescope search` runs them. Soup *n* has the seed `prefix` followed by *n*.
///
/// ```
/// use lifescope::{Control, Options, Rule, SoupSearch};
///
/// let search = SoupSearch::new(&Rule::default(), "C1", Some("lifescope_a"))?;
/// let mut haul = search.empty_haul();
/// search.run(0..100, &mut haul, &Options::default(), &Control::default(), |_| {})?;
/// assert_eq!(haul.census()[0].0, "xs4_33");
/// # Ok::<(), lifescope::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct SoupSearch(Search);

impl SoupSearch {
    /// `symmetry` is one of apgsearch's, such as `C1` or `D8_4`. Without a prefix, it has a random one.
    ///
    /// # Errors
    /// If the rule has no census, there is no such symmetry, or the prefix is not one word.
    pub fn new(rule: &Rule, symmetry: &str, prefix: Option<&str>) -> Result<Self, Error> {
        let prefix = prefix.map_or_else(search::random_prefix, str::to_owned);
        Ok(Self(Search::new(rule, symmetry.parse()?, &prefix)?))
    }

    /// What every seed starts with.
    pub fn prefix(&self) -> &str {
        &self.0.prefix
    }

    /// A haul of none of its soups.
    pub fn empty_haul(&self) -> SoupHaul {
        SoupHaul(Haul::new(&self.0))
    }

    /// Adds to `haul` those of `soups` that it lacks, and gives `on_progress` a copy of it a few times a second.
    ///
    /// # Errors
    /// If the haul is of another rule or symmetry, a soup's number is 2^53 or more, or `control` stops the search. The
    /// haul keeps every soup that was finished.
    pub fn run(
        &self,
        soups: Range<u64>,
        haul: &mut SoupHaul,
        options: &Options,
        control: &Control,
        mut on_progress: impl FnMut(SoupHaul),
    ) -> Result<(), Error> {
        if soups.end > MOST_SOUPS {
            return Err(Error::limit("soups are numbered below 2^53"));
        }
        let mut next_report = Instant::now() + PROGRESS_INTERVAL;
        search::run(&self.0, soups, &mut haul.0, options, control, &mut |haul, _| {
            if Instant::now() >= next_report {
                on_progress(SoupHaul(haul.clone()));
                next_report = Instant::now() + PROGRESS_INTERVAL;
            }
            Ok(())
        })
    }
}

/// The census of some soups of one rule and symmetry, and which soups those were.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SoupHaul(pub(super) Haul);

impl SoupHaul {
    /// Reads a haul of Lifescope's or of apgsearch's.
    ///
    /// # Errors
    /// If reading fails, or the text is no haul, or is damaged.
    pub fn read(source: impl Read) -> Result<Self, Error> {
        search::read_haul(source).map(Self)
    }

    /// Reads a file, as [`Self::read`] does.
    ///
    /// # Errors
    /// As for [`Self::read`], with the file's name in the message.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        search::load_haul(path.as_ref()).map(Self)
    }

    /// Saves it in apgsearch's text format.
    ///
    /// # Errors
    /// If writing fails. A file that was already there is then unharmed.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        search::save_haul(&self.0, path.as_ref())
    }

    /// The text that [`Self::save`] writes.
    pub fn to_text(&self) -> String {
        let mut text = Vec::new();
        search::write_haul(&self.0, &mut text).expect("a vector takes every write");
        String::from_utf8_lossy(&text).into_owned()
    }

    /// The census with its sample soups, as `lifescope merge --json` prints it.
    pub fn to_json(&self) -> String {
        haul_json(&self.0).to_string()
    }

    /// Adds a haul of other soups.
    ///
    /// # Errors
    /// If that is of another rule or symmetry, or the two share a soup. Nothing has then changed.
    pub fn add(&mut self, other: &Self) -> Result<(), Error> {
        self.0.add(&other.0).map(drop)
    }

    /// How many soups it has.
    pub fn soups(&self) -> u64 {
        self.0.soups()
    }

    /// Each object's code and count, commonest first.
    pub fn census(&self) -> Vec<(&str, u64)> {
        self.0.rows().into_iter().map(|(code, sightings)| (code, sightings.count)).collect()
    }
}
