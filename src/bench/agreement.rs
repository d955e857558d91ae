//! Checks that engines have the same cells at the generations that they have in common.

use std::collections::BTreeMap;
use std::fmt;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use crate::base::error::Result;
use crate::base::number;
use crate::engine::Universe;
use crate::pattern::{Leaf, Node, Tree};

/// What the checks found.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(browser, derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Agreement {
    /// How often an engine's cells were compared with an earlier engine's.
    pub comparisons: u64,
    /// The last generation at which that happened.
    pub furthest: BigUint,
    /// Two engines, and the earliest generation at which they were seen to differ.
    #[cfg_attr(browser, serde(deserialize_with = "crate::platform::web::wire::with_static_text"))]
    pub dispute: Option<(&'static str, &'static str, BigUint)>,
}

impl Agreement {
    fn add(&mut self, first: &'static str, second: &'static str, generation: BigUint, is_equal: bool) {
        self.comparisons += 1;
        if generation > self.furthest {
            self.furthest = generation.clone();
        }
        let is_earliest = self.dispute.as_ref().is_none_or(|(.., earliest)| generation < *earliest);
        if !is_equal && is_earliest {
            self.dispute = Some((first, second, generation));
        }
    }
}

impl fmt::Display for Agreement {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.dispute, self.comparisons) {
            (Some((first, second, generation)), _) => {
                write!(out, "{first} and {second} have different cells at generation {generation}")
            }
            (None, 0) => write!(out, "No cells were compared: no two engines had a generation in common."),
            (None, count) => write!(
                out,
                "The engines agree: {count} comparison{} of their cells, up to generation {}.",
                if count == 1 { "" } else { "s" },
                number::short(&self.furthest)
            ),
        }
    }
}

#[derive(Default)]
pub(super) struct CellComparer {
    /// The first engine to reach each generation, and a digest of its cells. Finite boards that have been clipped
    /// no longer match the plane, but must still match each other, so the key also says which kind it is.
    seen: BTreeMap<(BigUint, bool), (&'static str, u64)>,
    agreement: Agreement,
}

impl CellComparer {
    /// Powers of two, thinned out where only jumping engines go, since each comparison walks a whole tree.
    pub(super) fn is_due_after(distance: &BigUint) -> bool {
        let exponent = distance.bits() - 1;
        distance.count_ones() == 1 && (exponent <= 32 || exponent.is_power_of_two())
    }

    /// Compares the cells with those of the first engine that reached their generation, or records them if none has.
    pub(super) fn compare(&mut self, universe: &mut Universe) -> Result<()> {
        let engine = universe.kind().name;
        let pattern = universe.pattern()?;
        // Every engine has the same anchor, and a tree's root is as small as it can be: equal cells, equal trees.
        let plane_digest =
            |plane: &Tree| (plane.level(), digest(plane.root(), plane.level(), &mut FxHashMap::default()));
        let digest = hash(Vec::from_iter(pattern.cells.tree.planes().map(plane_digest)));
        let key = (pattern.generation.clone(), universe.clipped_at().is_some());
        match self.seen.get(&key) {
            None => {
                self.seen.insert(key, (engine, digest));
            }
            Some(&(first, expected)) => self.agreement.add(first, engine, pattern.generation, digest == expected),
        }
        Ok(())
    }

    pub(super) fn agreement(&self) -> &Agreement {
        &self.agreement
    }
}

/// Depends on every cell and its place. Keeping the trees themselves would take more memory than the engines do.
fn digest(node: &Node, level: u32, known: &mut FxHashMap<usize, u64>) -> u64 {
    if node.is_empty() || level == Leaf::LEVEL {
        return hash(node.leaf());
    }
    if let Some(&known) = known.get(&node.id()) {
        return known;
    }
    let result = hash(node.children().each_ref().map(|child| digest(child, level - 1, known)));
    if node.is_shared() {
        known.insert(node.id(), result);
    }
    result
}

fn hash(value: impl std::hash::Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}
