//! Cells that float above a pattern, and touch it only when they are put down.

use super::clip::{Clip, PasteMode, Transform};
use super::region::Region;
use crate::base::geometry::Point;
use crate::pattern::Cells;
use crate::rule::Rule;

/// A paste, or a lifted selection.
#[derive(Clone, Debug)]
#[cfg_attr(browser, derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Piece {
    /// As it would land, in the states of the pattern's rule.
    pub clip: Clip,
    /// For a lifted selection, what the pattern has left without it.
    pub beneath: Option<Cells>,
    pub mode: PasteMode,
    /// The rule that the cells came from.
    pub source_rule: Rule,
    /// The generations by which it has been advanced, less those by which it has been rewound.
    pub age: i64,
    /// An earlier generation of it, in the states of `base_rule`, from which a rewind can replay.
    base: Clip,
    base_rule: Rule,
    since_base: u64,
}

#[derive(Clone, Debug)]
#[cfg_attr(browser, derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum PieceChange {
    Move(Point),
    Transform(Transform),
    Advance,
    Rewind,
    /// Advances what lies beneath a lifted selection.
    AdvanceOthers,
}

impl Piece {
    /// `clip` is in the states of `source_rule`, and is to join a pattern in `rule`.
    pub(crate) fn pasted(clip: Clip, source_rule: &Rule, rule: &Rule, mode: PasteMode) -> Self {
        Self {
            clip: clip.converted(source_rule, rule),
            beneath: None,
            mode,
            source_rule: source_rule.clone(),
            age: 0,
            base: clip,
            base_rule: source_rule.clone(),
            since_base: 0,
        }
    }

    pub(crate) fn lifted(cells: &Cells, region: &Region, rule: &Rule) -> Self {
        let beneath = Some(region.outside(cells));
        Self { beneath, ..Self::pasted(Clip::cut(cells, region), rule, rule, PasteMode::Or) }
    }

    pub(crate) fn is_lifted(&self) -> bool {
        self.beneath.is_some()
    }

    /// Whether the pattern's rule lacks states that the cells came with.
    pub(crate) fn has_lost_states(&self) -> bool {
        self.since_base == 0 && self.clip.cells.tree != self.base.cells.tree
    }

    pub(crate) fn move_by(&mut self, offset: &Point) {
        self.clip = self.clip.moved(offset);
        self.base = self.base.moved(offset);
    }

    /// Follows the pattern into another rule. States that the old one lacked come back.
    pub(crate) fn convert(&mut self, old: &Rule, new: &Rule) {
        self.rebase_if_advanced(old);
        self.clip = self.base.converted(&self.base_rule, new);
    }

    pub(crate) fn transform(&mut self, how: Transform, rule: &Rule) {
        // Not every rule runs alike in a mirror, so earlier generations do not carry over.
        self.rebase_if_advanced(rule);
        self.base = self.base.transformed(how);
        self.clip = self.base.converted(&self.base_rule, rule);
    }

    /// Takes the cells that it has become after that many more generations.
    pub(crate) fn advance_to(&mut self, cells: Cells, generations: u64) {
        self.clip = self.base.holding(cells);
        self.since_base += generations;
        self.age += generations as i64;
    }

    /// Cells to run, and for how long, to have the piece as it was some generations ago, if that is known.
    pub(crate) fn replay(&self, generations_ago: u64, rule: &Rule) -> Option<(Cells, u64)> {
        let generations = self.since_base.checked_sub(generations_ago)?;
        Some((self.base.converted(&self.base_rule, rule).cells, generations))
    }

    /// Takes the cells that it was that many generations ago.
    pub(crate) fn rewind_to(&mut self, cells: Cells, generations: u64, rule: &Rule) {
        self.clip = self.base.holding(cells);
        self.age -= generations as i64;
        match self.since_base.checked_sub(generations) {
            Some(since_base) => self.since_base = since_base,
            None => self.rebase(rule),
        }
    }

    /// The pattern's cells once the piece has been put down on them.
    pub(crate) fn landed_on(&self, cells: &Cells, rule: &Rule) -> Cells {
        self.clip.within(rule).pasted(self.beneath.as_ref().unwrap_or(cells), rule, self.mode)
    }

    /// What to select once it has landed on `cells`, so that lifting it again takes nothing else along.
    pub(crate) fn region_on(&self, cells: &Cells) -> Region {
        let Clip { cells: own, rect } = self.clip.clone();
        match self.mode {
            PasteMode::Or => Region::isolating(&own, rect, self.beneath.as_ref().unwrap_or(cells)),
            PasteMode::Copy | PasteMode::Xor | PasteMode::And => rect.into(),
        }
    }

    fn rebase_if_advanced(&mut self, rule: &Rule) {
        if self.since_base > 0 {
            self.rebase(rule);
        }
    }

    fn rebase(&mut self, rule: &Rule) {
        self.base = self.clip.clone();
        self.base_rule = rule.clone();
        self.since_base = 0;
    }
}
