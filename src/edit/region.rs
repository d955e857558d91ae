//! A part of the plane that can be selected: a rectangle, or any shape within one.

use super::stroke;
use crate::base::error::{Error, Result};
use crate::base::geometry::{Point, Rect};
use crate::base::number;
use crate::pattern::{Blend, Cells, TreeBuilder};
use crate::rule::CellShape;

/// A lasso is filled row by row, so it may be no more than this many cells across or down.
const LONGEST_LASSO_SIDE: i64 = 8192;

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(browser, derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Region {
    pub rect: Rect,
    /// The cells of `rect` that belong to the region, unless all do.
    pub mask: Option<Cells>,
}

impl Region {
    /// All of `rect` if it holds none of `others`, and else just the cells of `part`.
    pub(crate) fn isolating(part: &Cells, rect: Rect, others: &Cells) -> Self {
        let is_shared = !others.inside(&rect).is_empty();
        let mask = is_shared.then(|| Cells { tree: part.tree.occupied().clone().into(), anchor: part.anchor.clone() });
        Self { rect, mask }
    }

    /// The cells on or within a closed path, if it has any points.
    pub(crate) fn lasso(path: &[Point]) -> Result<Option<Self>> {
        let Some(rect) = path.iter().map(|cell| stroke::span(cell, cell)).reduce(|all, one| all.union(&one)) else {
            return Ok(None);
        };
        let corner = rect.top_left();
        let area = rect.moved(&-&corner).clamped();
        if area.width().max(area.height()) > LONGEST_LASSO_SIDE {
            let longest = number::grouped(LONGEST_LASSO_SIDE);
            return Err(Error::limit(format!("a lasso can be {longest} cells across; select a rectangle instead")));
        }
        let local = |cell: &Point| {
            let place = stroke::span(cell, cell).moved(&-&corner).clamped();
            (place.left, place.top)
        };
        let points: Vec<_> = path.iter().map(local).collect();
        let edges: Vec<_> = points.iter().copied().zip(points.iter().copied().cycle().skip(1)).collect();
        let mut mask = TreeBuilder::default();
        for &(from, to) in &edges {
            for (x, y) in stroke::line_from_origin(to.0 - from.0, to.1 - from.1, CellShape::Square) {
                mask.set(from.0 + x, from.1 + y);
            }
        }
        for y in 0..area.height() {
            fill_row(&edges, y, &mut mask);
        }
        Ok(Some(Self { rect, mask: Some(Cells::from(mask.finish()).moved(&corner)) }))
    }

    pub(crate) fn inside(&self, cells: &Cells) -> Cells {
        match &self.mask {
            Some(mask) => cells.blended(mask, Blend::And),
            // The whole tree is kept where it can be, so that moving it shares every node.
            None if cells.bounds().is_none_or(|bounds| self.rect.encloses(&bounds)) => cells.clone(),
            None => cells.inside(&self.rect),
        }
    }

    pub(crate) fn outside(&self, cells: &Cells) -> Cells {
        match &self.mask {
            Some(mask) => cells.blended(mask, Blend::Subtract),
            None => cells.outside(&self.rect),
        }
    }

    pub(crate) fn contains(&self, cell: &Point) -> bool {
        self.rect.contains(cell) && self.mask.as_ref().is_none_or(|mask| mask.state(cell) != 0)
    }
}

impl From<Rect> for Region {
    fn from(rect: Rect) -> Self {
        Self { rect, mask: None }
    }
}

type Edge = ((i64, i64), (i64, i64));

/// Sets the cells of a row that the path winds about, so that overshooting the start leaves no hole.
fn fill_row(edges: &[Edge], y: i64, mask: &mut TreeBuilder) {
    let mut crossings = Vec::new();
    for &((x0, y0), (x1, y1)) in edges {
        if (y0 <= y) != (y1 <= y) {
            let x = x0 as f64 + ((y - y0) * (x1 - x0)) as f64 / (y1 - y0) as f64;
            crossings.push((x.ceil() as i64, (y1 - y0).signum()));
        }
    }
    crossings.sort_unstable();
    let mut winding = 0;
    for pair in crossings.windows(2) {
        let [(start, turn), (end, _)] = [pair[0], pair[1]];
        winding += turn;
        if winding != 0 {
            for x in (start..end).step_by(64) {
                mask.set_bits(x, y, u64::MAX >> (64 - (end - x).min(64)));
            }
        }
    }
}
