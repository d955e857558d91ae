//! The census of a range of soups.

use std::fmt::Write;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::board::{BoardOutcome, SoupBoard};
use super::catalog::{CodeId, ObjectCatalog};
use super::definition::{Search, analyzer_for};
use super::engines::SoupEngines;
use super::growth::GrowthNamer;
use super::hard_soup::{self, SoupEnding, SoupLimit};
use super::haul::{Haul, MOST_SAMPLES, Seed, Sightings};
use super::records;
use super::soup::{SoupRow, cells_of};
use crate::base::error::{ErrorKind, Result};
use crate::kernel::{Kernel, Simd};
use crate::pattern::{Cells, Pattern};
use crate::platform::control::Control;
use crate::rule::Rule;

/// Takes censuses of one search's soups. Keeping it from one range to the next saves time, and changes no result.
pub(crate) struct Searcher {
    search: Search,
    keeps_records: bool,
    /// `None` in a Generations rule.
    board: Option<SoupBoard>,
    catalog: ObjectCatalog,
    namer: GrowthNamer,
}

impl Searcher {
    pub(crate) fn new(search: &Search, simd: Simd) -> Result<Self> {
        Ok(Self {
            search: search.clone(),
            keeps_records: search.rule == Rule::default(),
            board: search.rule.two_state().map(|transition| SoupBoard::new(Kernel::new(transition, simd))),
            catalog: ObjectCatalog::new(&search.rule)?,
            namer: GrowthNamer::new(SoupEngines::new(simd)?, analyzer_for(&search.rule)?),
        })
    }

    /// The haul of those soups or, if `control` stops it, of as many as were finished.
    pub(crate) fn census(&mut self, soups: Range<u64>, control: &Control) -> Result<Haul> {
        let mut haul = Haul::new(&self.search);
        let mut sightings_by_id = FxHashMap::<CodeId, Sightings>::default();
        let mut text = self.search.prefix.to_string();
        let mut rows = Vec::new();
        let mut end = soups.start;
        for number in soups.clone() {
            text.truncate(self.search.prefix.len());
            write!(text, "{number}").ok();
            self.search.symmetry.fill(&text, &mut rows);
            let limit = match control.check().and_then(|()| self.run_soup(&rows, control)) {
                Ok(limit) => limit,
                Err(error) if error.kind() == ErrorKind::Interrupted => break,
                Err(error) => return Err(error.at(format!("seed:{}:{text}", self.search.symmetry))),
            };
            let seed = || Seed { prefix: self.search.prefix.clone(), number };
            for &id in &self.catalog.found.codes {
                let Sightings { count, samples } = sightings_by_id.entry(id).or_default();
                *count += 1;
                if samples.len() < MOST_SAMPLES && samples.last().is_none_or(|last| last.number != number) {
                    samples.push(seed());
                }
            }
            if let Some(limit) = limit {
                haul.add_unfinished(limit, &Sightings { count: 1, samples: vec![seed()] });
            }
            end = number + 1;
        }

        for (&id, sightings) in &sightings_by_id {
            haul.add_sightings(self.catalog.code(id), sightings);
        }
        haul.add_soups(&self.search.prefix, soups.start..end);
        Ok(haul)
    }

    /// Leaves the soup's codes in the catalog, and returns the limit that it met, if any.
    pub(super) fn run_soup(&mut self, soup: &[SoupRow], control: &Control) -> Result<Option<SoupLimit>> {
        let outcome = match &mut self.board {
            Some(board) => board.run(soup, &mut self.catalog, control)?,
            None => BoardOutcome::Hard { generation: 0, cells: cells_of(soup) },
        };
        let ending = match outcome {
            BoardOutcome::Settled { generation } => SoupEnding::Settled { generation },
            BoardOutcome::Hard { generation, cells } => {
                let pattern = self.pattern(cells, generation);
                hard_soup::finish(pattern, &mut self.namer, &mut self.catalog, control)?
            }
        };
        match ending {
            SoupEnding::GaveUp(limit) => return Ok(Some(limit)),
            SoupEnding::Settled { generation }
                if self.keeps_records && records::is_candidate(&self.catalog.found, generation) =>
            {
                let start = self.pattern(cells_of(soup), 0);
                for code in records::codes(&start, generation, &self.namer.engines, control)? {
                    self.catalog.add_code(&code);
                }
            }
            SoupEnding::Settled { .. } | SoupEnding::Grows => {}
        }
        Ok(None)
    }

    /// The codes of the latest soup.
    #[cfg(test)]
    pub(super) fn found(&self) -> impl Iterator<Item = &str> {
        self.catalog.found.codes.iter().map(|&id| self.catalog.code(id))
    }

    fn pattern(&self, cells: Cells, generation: u64) -> Pattern {
        Pattern { rule: self.search.rule.clone(), generation: generation.into(), ..Pattern::from(cells) }
    }
}
