//! The bands of the plane that a scene's ships sweep.

use std::collections::BTreeMap;

use num_integer::Integer;

use super::isolated::{FrameSpan, IsolatedObject, RecordedRun};
use crate::analysis::cell_rule::Cell;
use crate::analysis::marks::without_marks;
use crate::analysis::run::AnalysisRun;
use crate::base::error::Result;
use crate::base::geometry::Point;
use crate::engine::{Options, registry};
use crate::pattern::Pattern;
use crate::platform::control::Control;

/// By this age a fast gun has a ship in the open.
const LATER: usize = 128;
/// Each span with the least period that it is for. In a longer span, ships of shorter periods merge into flotillas.
const SPANS: [(FrameSpan, u64); 4] = [
    (FrameSpan::brief(0), 1),
    (FrameSpan { first: 0, reference: 12, last: 32 }, 5),
    (FrameSpan { first: 0, reference: 32, last: LATER + 4 }, 21),
    (FrameSpan::brief(LATER), 1),
];

/// A band that runs from a ship for ever. Ships that sweep the same band in the same direction share one.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(browser, derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Lane {
    /// The hindmost cell of its ships.
    pub origin: Point,
    /// Where the band's two edges begin, in cells from the top left corner of `origin`.
    pub edges: [[f64; 2]; 2],
    /// A unit vector.
    pub direction: [f64; 2],
}

/// A band, in whole numbers.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct LaneBand {
    /// In lowest terms.
    direction: Cell,
    /// The least and the greatest [`across`] of its cells.
    sides: (i128, i128),
}

/// The lanes of the ships, up to period 100, that fly alone now or a little later. A bounded grid has none.
pub(crate) fn lanes(scene: &Pattern, options: &Options, control: &Control) -> Result<Vec<Lane>> {
    if scene.rule.grid().is_some() {
        return Ok(Vec::new());
    }
    let live_cells = without_marks(scene)?;
    let scene = live_cells.as_ref().unwrap_or(scene);
    let mut no_progress = |_| {};
    let mut run = AnalysisRun::start(scene, registry::DEFAULT, options, control, &mut no_progress)?;
    let recorded = RecordedRun::take(&mut run, LATER + 4, options.memory)?;

    let mut hindmost_by_band = BTreeMap::<LaneBand, Cell>::new();
    for (span, least_period) in SPANS {
        for ship in recorded.objects(span, control)? {
            if ship.motion.period < least_period {
                continue;
            }
            let Some((band, hindmost)) = LaneBand::of(&ship) else { continue };
            let direction = band.direction;
            let known = hindmost_by_band.entry(band).or_insert(hindmost);
            if along(hindmost, direction) < along(*known, direction) {
                *known = hindmost;
            }
        }
    }
    Ok(hindmost_by_band.iter().map(|(band, &hindmost)| band.lane_from(hindmost, &run.anchor)).collect())
}

impl LaneBand {
    /// A ship's band and its hindmost cell. `None` if it does not move.
    fn of(ship: &IsolatedObject) -> Option<(Self, Cell)> {
        if !ship.motion.moves() {
            return None;
        }
        let common = ship.motion.dx.gcd(&ship.motion.dy);
        let direction = (ship.motion.dx / common, ship.motion.dy / common);
        let cells = || ship.phases.iter().flatten().map(|&(cell, _)| cell);
        let least = cells().map(|cell| across(cell, direction)).min()?;
        let most = cells().map(|cell| across(cell, direction)).max()?;
        let hindmost = cells().min_by_key(|&cell| along(cell, direction))?;
        Some((Self { direction, sides: (least, most) }, hindmost))
    }

    fn lane_from(&self, start: Cell, anchor: &Point) -> Lane {
        let (dx, dy) = (self.direction.0 as f64, self.direction.1 as f64);
        let length = dx.hypot(dy);
        // From a cell's centre to its outermost corner, in the units of `across`.
        let corner = (dx.abs() + dy.abs()) / 2.0;
        let edge = |side: i128, margin: f64| {
            let distance = ((side - across(start, self.direction)) as f64 + margin) / (length * length);
            [0.5 + distance * dy, 0.5 - distance * dx]
        };
        Lane {
            origin: anchor + &Point::new(start.0, start.1),
            edges: [edge(self.sides.0, -corner), edge(self.sides.1, corner)],
            direction: [dx / length, dy / length],
        }
    }
}

/// How far a cell is in a direction, times that direction's length.
fn along((x, y): Cell, (dx, dy): Cell) -> i128 {
    i128::from(x) * i128::from(dx) + i128::from(y) * i128::from(dy)
}

/// As [`along`], but at right angles.
fn across(cell: Cell, (dx, dy): Cell) -> i128 {
    along(cell, (dy, -dx))
}
