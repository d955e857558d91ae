//! Checks that engines have the same cells at the generations that they have in common.

use std::collections::BTreeMap;
use std::fmt;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use crate::base::error::Result;
use crate::base::number;
use crate::engine::Universe;
use crate::pattern::{Leaf, Node};

/// What the checks found.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Agreement {
    /// How often an engine's cells were held against an earlier engine's.
    pub comparisons: u64,
    /// The last generation at which that happened.
    pub furthest: BigUint,
    /// Two engines, and the earliest generation at which they were seen to differ.
    pub dispute: Option<(&'static str, &'static str, BigUint)>,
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
pub(super) struct Referee {
    /// The first engine to reach each generation, and a digest of its cells. Finite boards that have been clipped
    /// no longer match the plane, but must still match each other, so the key also says which kind it is.
    seen: BTreeMap<(BigUint, bool), (&'static str, u64)>,
    agreement: Agreement,
}

impl Referee {
    /// Powers of two, thinned out where only jumping engines go, since each look walks a whole tree.
    pub(super) fn looks_after(distance: &BigUint) -> bool {
        let exponent = distance.bits() - 1;
        distance.count_ones() == 1 && (exponent <= 32 || exponent.is_power_of_two())
    }

    pub(super) fn look(&mut self, universe: &mut Universe) -> Result<()> {
        let (engine, pattern) = (universe.kind().name, universe.pattern()?);
        // Every engine has the same anchor, and a tree's root is as small as it can be: equal cells, equal trees.
        let tree = &pattern.cells.tree;
        let digest = hash((tree.level(), digest(tree.root(), tree.level(), &mut FxHashMap::default())));
        let key = (pattern.generation.clone(), universe.clipped_at().is_some());
        let Some(&(first, expected)) = self.seen.get(&key) else {
            self.seen.insert(key, (engine, digest));
            return Ok(());
        };
        let Agreement { comparisons, furthest, dispute } = &mut self.agreement;
        *comparisons += 1;
        *furthest = pattern.generation.clone().max(furthest.clone());
        if digest != expected && dispute.as_ref().is_none_or(|(.., earliest)| pattern.generation < *earliest) {
            *dispute = Some((first, engine, pattern.generation));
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
