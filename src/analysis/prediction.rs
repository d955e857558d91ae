//! A pattern's proven future, and the search backward for the generation at which it began.

use super::cell_rule::CellRule;
use super::escape;
use super::motion::Motion;
use super::run::{AnalysisRun, Time};
use super::separate::Ash;
use crate::base::error::Result;
use crate::base::geometry::Point;
use crate::pattern::{Cells, Pattern};

pub(super) enum Prediction {
    /// The whole pattern returns.
    Recurs(Motion),
    /// It is these objects, if any, for ever.
    Objects(Ash),
}

impl Prediction {
    /// The motion of the pattern as a whole, if it returns within `longest_period`.
    pub(super) fn whole_motion(&self, longest_period: u64) -> Option<Motion> {
        match self {
            Self::Recurs(motion) => Some(*motion),
            Self::Objects(ash) => ash.whole_motion(longest_period),
        }
    }

    /// The longest period that had to be found, or 0 for no cells.
    pub(super) fn longest_period(&self) -> u64 {
        match self {
            Self::Recurs(motion) => motion.period,
            Self::Objects(ash) => ash.objects.iter().map(|object| object.orbit.motion.period).max().unwrap_or(0),
        }
    }

    /// The first generation from which this holds. `known` runs from the start to the generation that proved it.
    pub(super) fn beginning(
        &self,
        run: &mut AnalysisRun<'_>,
        known: &[Pattern],
        rule: Option<&CellRule>,
    ) -> Result<Pattern> {
        let mut earliest = run.first;
        loop {
            let settled = self.bisect(run, known, earliest)?;
            let (Self::Objects(ash), Some(rule)) = (self, rule) else { return Ok(settled) };
            // The cells may match for a while before a ship causes a spark that leaves no trace.
            let ages = ash.age(run.time_of(&settled.generation))..0;
            match escape::find_interaction(&ash.objects, ages, rule, run.control)? {
                Some(age) => earliest = ash.found.saturating_add_signed(age + 1),
                None => return Ok(settled),
            }
        }
    }

    /// A generation that matches, and either is at `earliest` or follows one that does not.
    fn bisect(&self, run: &mut AnalysisRun<'_>, known: &[Pattern], mut earliest: Time) -> Result<Pattern> {
        // The answer is between these two. The known patterns narrow that first, since they need no running to.
        let mut before = known[0].clone();
        let mut matching = known[known.len() - 1].clone();
        for pattern in known.iter().rev() {
            if pattern.generation == matching.generation {
                continue;
            }
            let time = run.time_of(&pattern.generation);
            if time < earliest || !self.matches(run, pattern)? {
                before = pattern.clone();
                earliest = earliest.max(time + 1);
                break;
            }
            matching = pattern.clone();
        }
        while earliest < run.time_of(&matching.generation) {
            let middle = earliest.midpoint(run.time_of(&matching.generation));
            run.load(&before)?;
            run.advance_to(middle)?;
            let pattern = run.pattern()?;
            if self.matches(run, &pattern)? {
                matching = pattern;
            } else {
                before = pattern;
                earliest = middle + 1;
            }
        }
        Ok(matching)
    }

    /// Whether the prediction, extended back to the pattern's generation, gives its cells.
    fn matches(&self, run: &mut AnalysisRun<'_>, pattern: &Pattern) -> Result<bool> {
        let time = run.time_of(&pattern.generation);
        match self {
            Self::Objects(ash) => Ok(pattern.cells == Cells { tree: ash.tree_at(time), anchor: run.anchor.clone() }),
            Self::Recurs(motion) => {
                run.load(pattern)?;
                run.advance_to(time + motion.period)?;
                run.holds(&pattern.cells.moved(&Point::new(motion.dx, motion.dy)))
            }
        }
    }
}
