//! A pattern's proven future, and going back for the generation at which it began.

use super::orbit::Physics;
use super::run::{Run, Time};
use super::separate::Ash;
use super::{Motion, escape};
use crate::base::error::Result;
use crate::base::geometry::Point;
use crate::pattern::{Cells, Pattern};

pub(super) enum Future {
    /// The whole pattern returns.
    Recurs(Motion),
    /// It is these objects, if any, for ever.
    Drifts(Ash),
}

impl Future {
    /// The first generation from which this holds. `known` runs from the start to the generation that proved it.
    pub(super) fn beginning(&self, run: &mut Run<'_>, known: &[Pattern], physics: &Physics) -> Result<Pattern> {
        let mut earliest = run.first;
        loop {
            let settled = self.bisect(run, known, earliest)?;
            let Self::Drifts(ash) = self else { return Ok(settled) };
            // The cells may fit for a while before a ship grazes something and leaves no trace.
            let ages = ash.age(run.time_of(&settled.generation))..0;
            match escape::clash(&ash.objects, ages, physics, run.control)? {
                Some(age) => earliest = ash.found.saturating_add_signed(age + 1),
                None => return Ok(settled),
            }
        }
    }

    /// A generation that fits, and either is at `earliest` or follows one that does not.
    fn bisect(&self, run: &mut Run<'_>, known: &[Pattern], mut earliest: Time) -> Result<Pattern> {
        let (mut base, mut fitting) = (known[0].clone(), known[known.len() - 1].clone());
        for pattern in known.iter().rev() {
            let time = run.time_of(&pattern.generation);
            if pattern.generation == fitting.generation {
                continue;
            }
            if time < earliest || !self.fits(run, pattern)? {
                (base, earliest) = (pattern.clone(), earliest.max(time + 1));
                break;
            }
            fitting = pattern.clone();
        }
        while earliest < run.time_of(&fitting.generation) {
            let middle = earliest.midpoint(run.time_of(&fitting.generation));
            run.load(&base)?;
            run.advance_to(middle)?;
            let pattern = run.pattern()?;
            if self.fits(run, &pattern)? {
                fitting = pattern;
            } else {
                (base, earliest) = (pattern, middle + 1);
            }
        }
        Ok(fitting)
    }

    fn fits(&self, run: &mut Run<'_>, pattern: &Pattern) -> Result<bool> {
        let time = run.time_of(&pattern.generation);
        match self {
            Self::Drifts(ash) => Ok(pattern.cells == Cells { tree: ash.tree_at(time), anchor: run.anchor.clone() }),
            Self::Recurs(motion) => {
                run.load(pattern)?;
                run.advance_to(time + motion.period)?;
                run.holds(&pattern.cells.moved(&Point::new(motion.dx, motion.dy)))
            }
        }
    }
}
