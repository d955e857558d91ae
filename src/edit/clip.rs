//! A rectangle of cells that has been picked up.

use super::region::Region;
use crate::base::geometry::{Point, Rect};
use crate::pattern::{Blend, Cells, Mirror};
use crate::rule::Rule;

/// In History and Super, the state of an unmarked cell that has died.
const ENVELOPE: u8 = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(browser, derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(not(feature = "graphics"), allow(dead_code))]
pub(crate) enum Transform {
    FlipLeftRight,
    FlipTopBottom,
    RotateClockwise,
    RotateAnticlockwise,
}

impl Transform {
    /// The rectangle flipped or turned about its centre.
    fn applied_to(self, rect: &Rect) -> Rect {
        if matches!(self, Self::FlipLeftRight | Self::FlipTopBottom) {
            return rect.clone();
        }
        // Rounding toward zero makes each turn take back the half cell that the last one lost.
        let shift = (&rect.width - &rect.height) / 2;
        Rect::new(&rect.left + &shift, &rect.top - &shift, rect.height.clone(), rect.width.clone())
    }
}

/// How pasted cells meet those already there.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(browser, derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(not(feature = "graphics"), allow(dead_code))]
pub(crate) enum PasteMode {
    /// Occupied cells are added.
    #[default]
    Or,
    /// The whole rectangle is replaced.
    Copy,
    /// As `Or`, except that two cells in the same state cancel. In History and Super, any two live cells do.
    Xor,
    /// Within the rectangle, only the cells that lie under live ones stay.
    And,
}

/// Cells on the plane, and a rectangle around them that may have empty margins.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(browser, derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Clip {
    pub cells: Cells,
    pub rect: Rect,
}

impl Clip {
    /// All of `cells`, if there are any.
    pub(crate) fn around(cells: &Cells) -> Option<Self> {
        Some(Self { rect: cells.bounds()?, cells: cells.clone() })
    }

    pub(crate) fn cut(cells: &Cells, region: &Region) -> Self {
        Self { cells: region.inside(cells), rect: region.rect.clone() }
    }

    /// With other cells. A rectangle that has no margins gets none, and any other only grows.
    pub(super) fn holding(&self, cells: Cells) -> Self {
        let rect = match cells.bounds() {
            Some(bounds) if self.cells.bounds().as_ref() == Some(&self.rect) => bounds,
            Some(bounds) => bounds.union(&self.rect),
            None => self.rect.clone(),
        };
        Self { cells, rect }
    }

    pub(crate) fn moved(&self, offset: &Point) -> Self {
        Self { cells: self.cells.moved(offset), rect: self.rect.moved(offset) }
    }

    pub(crate) fn middle(&self) -> Point {
        let Rect { left, top, width, height } = &self.rect;
        Point::new(left + width / 2, top + height / 2)
    }

    /// Flipped or turned about its centre.
    pub(crate) fn transformed(&self, how: Transform) -> Self {
        let image = match how {
            Transform::FlipLeftRight => self.mirrored(Mirror::LeftRight),
            Transform::FlipTopBottom => self.mirrored(Mirror::TopBottom),
            Transform::RotateClockwise => self.mirrored(Mirror::Diagonal).mirrored(Mirror::LeftRight),
            Transform::RotateAnticlockwise => self.mirrored(Mirror::Diagonal).mirrored(Mirror::TopBottom),
        };
        image.moved(&(&how.applied_to(&self.rect).top_left() - &image.rect.top_left()))
    }

    /// The clip as it is when its pattern changes from one rule to another.
    pub(crate) fn converted(&self, from: &Rule, to: &Rule) -> Self {
        Self { cells: map_states(&self.cells, |state| from.state_under(to, state)), rect: self.rect.clone() }
    }

    /// With `rule`'s highest state in place of any that it lacks, since engines index tables by state.
    pub(super) fn within(&self, rule: &Rule) -> Self {
        Self { cells: map_states(&self.cells, |state| state.min(highest_state(rule))), rect: self.rect.clone() }
    }

    /// The clip and `onto` are both in `rule`.
    pub(super) fn pasted(&self, onto: &Cells, rule: &Rule, mode: PasteMode) -> Cells {
        match mode {
            PasteMode::Copy => onto.outside(&self.rect).blended(&self.cells, Blend::Or),
            PasteMode::And => {
                let kept = onto.blended(&live_cells(&self.cells, rule), Blend::And);
                onto.outside(&self.rect).blended(&kept, Blend::Or)
            }
            _ if rule.lives_in_odd_states() && !onto.is_empty() => pasted_with_history(&self.cells, onto, mode),
            PasteMode::Or => onto.blended(&self.cells, Blend::Or),
            PasteMode::Xor => onto.blended(&self.cells, Blend::Xor),
        }
    }

    fn mirrored(&self, mirror: Mirror) -> Self {
        let Rect { left, top, width, height } = self.rect.clone();
        let rect = match mirror {
            Mirror::LeftRight => Rect::new(-self.rect.right(), top, width, height),
            Mirror::TopBottom => Rect::new(left, -self.rect.bottom(), width, height),
            Mirror::Diagonal => Rect::new(top, left, height, width),
        };
        Self { cells: self.cells.mirrored(mirror), rect }
    }
}

/// The live cells end up as they would with no history. A pasted mark covers no live cell, and a pasted envelope
/// covers nothing.
fn pasted_with_history(cells: &Cells, onto: &Cells, mode: PasteMode) -> Cells {
    let live_beneath = odd_states(onto);
    let live = map_states(cells, |state| if state % 2 == 1 { state } else { 0 });
    let marks = map_states(cells, |state| if state % 2 == 0 && state != ENVELOPE { state } else { 0 });
    let covered = cells
        .blended(onto, Blend::Or)
        .blended(&marks.blended(&live_beneath, Blend::Subtract), Blend::Or)
        .blended(&live, Blend::Or);
    if mode == PasteMode::Xor {
        covered.blended(&live.blended(&live_beneath, Blend::And), Blend::Subtract)
    } else {
        covered
    }
}

/// Under History and Super, the live cells alone, all in state 1. Under any other rule, the cells as they are.
pub(crate) fn live_cells(cells: &Cells, rule: &Rule) -> Cells {
    if rule.lives_in_odd_states() { odd_states(cells) } else { cells.clone() }
}

pub(super) fn highest_state(rule: &Rule) -> u8 {
    (rule.states() - 1) as u8
}

/// The cells in odd states, all in state 1.
fn odd_states(cells: &Cells) -> Cells {
    Cells { tree: cells.tree.odd_states().into(), anchor: cells.anchor.clone() }
}

fn map_states(cells: &Cells, new_state: impl Fn(u8) -> u8) -> Cells {
    Cells { tree: cells.tree.map_states(new_state), anchor: cells.anchor.clone() }
}
