//! The cells about one place, spelled out, for finding what is connected to it.

use std::collections::VecDeque;

use super::region::Region;
use crate::base::error::{Error, Result};
use crate::base::geometry::{Area, Point, Rect};
use crate::base::number;
use crate::pattern::{Blend, Cells, Pattern, Tree, TreeBuilder};
use crate::rule::CellShape;

/// A vicinity extends this many cells each way from its centre.
const REACH: i64 = 1024;
const AREA: Area = Area::new(-REACH, -REACH, 2 * REACH + 1, 2 * REACH + 1);
const SIDES: [Offset; 6] = [(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, -1)];

/// From the centre.
type Offset = (i64, i64);

pub(crate) struct Vicinity {
    centre: Point,
    /// Row by row.
    states: Vec<u8>,
}

impl Vicinity {
    pub(crate) fn around(cells: &Cells, centre: &Point) -> Result<Self> {
        let mut states = vec![0; (AREA.width() * AREA.height()) as usize];
        let near = cells.inside(&Rect::from(AREA).moved(centre)).tree_at(centre);
        for (x, y, state) in near.cells()? {
            states[index((x, y))] = state;
        }
        Ok(Self { centre: centre.clone(), states })
    }

    /// The occupied cell that is nearest to the centre, if there is one within `reach` each way.
    pub(crate) fn nearest(&self, reach: i64) -> Option<Offset> {
        square(reach).into_iter().filter(|&cell| self.state(cell) != 0).min_by_key(|(x, y)| x * x + y * y)
    }

    /// The occupied cells that steps of up to `gap` each way lead to from `start`, unless there are too many.
    pub(crate) fn cluster(&self, start: Offset, gap: i64, most_cells: usize) -> Option<Cells> {
        self.spread(start, &square(gap), most_cells, |cell| self.state(cell) != 0)
    }

    fn state(&self, cell: Offset) -> u8 {
        self.states[index(cell)]
    }

    fn spread(
        &self,
        start: Offset,
        steps: &[Offset],
        most_cells: usize,
        belongs: impl Fn(Offset) -> bool,
    ) -> Option<Cells> {
        let mut is_reached = vec![false; self.states.len()];
        is_reached[index(start)] = true;
        // A stack would come to hold most of an open area, and a queue holds only its outline.
        let mut frontier = VecDeque::from([start]);
        let mut found = TreeBuilder::default();
        for _ in 0..=most_cells {
            let Some((x, y)) = frontier.pop_front() else {
                return Some(Cells::from(found.finish()).moved(&self.centre));
            };
            found.set(x, y);
            for (dx, dy) in steps {
                let next = (x + dx, y + dy);
                if AREA.contains(next.0, next.1) && !is_reached[index(next)] && belongs(next) {
                    is_reached[index(next)] = true;
                    frontier.push_back(next);
                }
            }
        }
        None
    }
}

/// The cells that are joined to `cell` by their sides and share its state. The edge of a bounded grid confines them,
/// and so does the selection's if `cell` is in it.
pub(super) fn flooded(pattern: &Pattern, cell: &Point, selection: Option<&Region>) -> Result<Cells> {
    let grid = pattern.rule.grid().map(|grid| Region::from(grid.rect()));
    let walls = [selection, grid.as_ref()].into_iter().flatten().find(|region| region.contains(cell));
    let whole = Cells::from(Tree::filled(&AREA.into())).moved(cell);
    let allowed = walls.map_or(whole.clone(), |walls| walls.inside(&whole));
    let allowed = Vicinity::around(&allowed, cell)?;
    let vicinity = Vicinity::around(&pattern.cells, cell)?;
    let state = vicinity.state((0, 0));
    let sides = if pattern.rule.shape() == CellShape::Hexagon { &SIDES[..] } else { &SIDES[..4] };
    let belongs = |cell| vicinity.state(cell) == state && allowed.state(cell) != 0;
    let rim = whole.outside(&Rect::from(AREA.grown(-1)).moved(cell));
    match vicinity.spread((0, 0), sides, vicinity.states.len(), belongs) {
        Some(cells) if cells.blended(&rim, Blend::And).is_empty() => Ok(cells),
        _ => Err(Error::invalid(format!(
            "that area is not enclosed within {} cells, so nothing was filled; a selection can bound it",
            number::grouped(REACH)
        ))),
    }
}

fn index((x, y): Offset) -> usize {
    ((y - AREA.top) * AREA.width() + x - AREA.left) as usize
}

fn square(reach: i64) -> Vec<Offset> {
    (-reach..=reach).flat_map(|y| (-reach..=reach).map(move |x| (x, y))).collect()
}
