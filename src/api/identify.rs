//! Saying what a pattern is, or becomes.

use std::fmt;
use std::sync::Arc;

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::identity_json::identity_json;
use crate::analysis::{
    GaveUp, IdentifyOptions, Identity, Motion, QuickIdentifier, StateCell, Verdict, cells_in, moved,
};
use crate::base::error::Error;
use crate::engine::Options;
use crate::pattern::{Pattern, near_anchor};
use crate::platform::control::Control;
use crate::rule::Rule;

/// The answer is remembered for a pattern of up to this many cells, in a tree of up to this level.
const MOST_REMEMBERED_CELLS: u64 = 1000;
const MOST_REMEMBERED_LEVEL: u32 = 40;
/// Answers are forgotten when they take about this much memory.
const MOST_ANSWER_BYTES: usize = 32 << 20;
const BYTES_PER_ANSWER: usize = 1024;
const BYTES_PER_CELL: usize = 40;

/// Identifies patterns, as `lifescope identify` does.
///
/// It remembers the objects and the small patterns that it has met, up to some tens of megabytes, so keep one for a
/// series of small patterns. That changes no answer.
pub struct Identifier {
    settings: IdentifyOptions,
    quick: QuickIdentifier,
    answers: FxHashMap<AnswerKey, Arc<Identity>>,
    answer_bytes: usize,
}

/// All that an answer depends on, which on the unbounded plane leaves out where the cells are.
#[derive(PartialEq, Eq, Hash)]
struct AnswerKey {
    /// Sorted, and relative to the first.
    shape: Vec<StateCell>,
    rule: Rule,
    is_odd: bool,
    max_generations: u64,
}

impl Default for Identifier {
    fn default() -> Self {
        Self::new(&Options::default())
    }
}

impl Identifier {
    /// Its engines keep within `options`, and it gives up after a million generations.
    pub fn new(options: &Options) -> Self {
        Self {
            settings: IdentifyOptions::new(options),
            quick: QuickIdentifier::default(),
            answers: FxHashMap::default(),
            answer_bytes: 0,
        }
    }

    /// Sets the longest lifespan, and the longest period of any one object, to look for.
    pub fn set_max_generations(&mut self, generations: u64) {
        self.settings.max_generations = generations;
    }

    /// What `pattern` is, or becomes. Reaching a limit is an answer too, in which nothing is known.
    ///
    /// # Errors
    /// If the pattern cannot be loaded into an engine, or `control` stops the search.
    pub fn identify(&mut self, pattern: &Pattern, control: &Control) -> Result<Identification, Error> {
        let pattern = pattern.with_cells(near_anchor(&pattern.cells));
        let key = self.key(&pattern);
        let identity = match key.as_ref().and_then(|key| self.answers.get(key)) {
            Some(known) => Arc::clone(known),
            None => {
                let identity = Arc::new(self.quick.identify(&pattern, &self.settings, control)?);
                if let Verdict::Unknown { reason: GaveUp::Cancelled, .. } = identity.verdict {
                    return Err(Error::interrupted());
                }
                if let Some(key) = key {
                    self.remember(key, &identity);
                }
                identity
            }
        };
        Ok(Identification { identity, start: pattern.generation, rule: pattern.rule })
    }

    /// `None` if the answer is not to be remembered.
    fn key(&self, pattern: &Pattern) -> Option<AnswerKey> {
        let tree = &pattern.cells.tree;
        let is_small =
            tree.occupied().root().population() <= MOST_REMEMBERED_CELLS && tree.level() <= MOST_REMEMBERED_LEVEL;
        if !is_small || pattern.rule.grid().is_some() || pattern.rule.family().is_triangular() {
            return None;
        }
        let mut shape = cells_in(tree).ok()?;
        shape.sort_unstable();
        let &((left, top), _) = shape.first()?;
        for cell in &mut shape {
            *cell = moved(*cell, (-left, -top));
        }
        let is_odd = pattern.generation.bit(0);
        Some(AnswerKey { shape, rule: pattern.rule.clone(), is_odd, max_generations: self.settings.max_generations })
    }

    fn remember(&mut self, key: AnswerKey, identity: &Arc<Identity>) {
        if self.answer_bytes >= MOST_ANSWER_BYTES {
            self.answers.clear();
            self.answer_bytes = 0;
        }
        let objects = identity.census.as_ref().map_or(0, |census| census.total());
        self.answer_bytes += BYTES_PER_ANSWER + BYTES_PER_CELL * (key.shape.len() + objects);
        self.answers.insert(key, Arc::clone(identity));
    }
}

impl fmt::Debug for Identifier {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Identifier(at most {} generations)", self.settings.max_generations)
    }
}

/// What a pattern is, or becomes. It displays as one sentence, without its full stop.
#[derive(Clone, Debug)]
pub struct Identification {
    /// It may be that of the same cells in another place and generation, so its positions and start are not used.
    identity: Arc<Identity>,
    start: BigUint,
    rule: Rule,
}

impl Identification {
    /// Of a still life, an oscillator or a spaceship: its period, and how far that carries it to the right and down.
    pub fn motion(&self) -> Option<(u64, i64, i64)> {
        match self.identity.verdict {
            Verdict::Periodic { motion: Motion { period, dx, dy }, .. } => Some((period, dx, dy)),
            _ => None,
        }
    }

    /// Catagolue's code for a still life, an oscillator or a spaceship, if the rule has such codes.
    pub fn apgcode(&self) -> Option<&str> {
        match &self.identity.verdict {
            Verdict::Periodic { apgcode, .. } => apgcode.as_deref(),
            _ => None,
        }
    }

    /// The generations until it dies, or leaves only periodic ash and escaping ships.
    pub fn lifespan(&self) -> Option<u64> {
        match self.identity.verdict {
            Verdict::Dies { lifespan } | Verdict::Settles { lifespan } => Some(lifespan),
            _ => None,
        }
    }

    /// The objects that it ends as, each an apgcode and a count, commonest first. `None` if it dies, or they are unknown.
    pub fn census(&self) -> Option<Vec<(&str, u64)>> {
        let rows = &self.identity.census.as_ref()?.rows;
        Some(rows.iter().map(|row| (row.apgcode.as_str(), row.count() as u64)).collect())
    }

    /// All that is known, as `lifescope identify --json` prints it.
    pub fn to_json(&self) -> String {
        identity_json(&self.identity, &self.rule).to_string()
    }
}

impl fmt::Display for Identification {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verdict = Identity::new(self.identity.verdict.clone(), self.start.clone());
        out.pad(&Identity { final_motion: self.identity.final_motion, ..verdict }.summary())
    }
}
