//! Finding the period and velocity of a whole pattern, without taking it apart.

use super::marks::without_marks;
use super::motion::Motion;
use super::run::{AnalysisRun, is_dead};
use crate::base::error::{ErrorKind, Result};
use crate::engine::{Options, registry};
use crate::pattern::Pattern;
use crate::platform::control::Control;

/// The first return of the pattern's present cells, if it comes within `max_generations` and before a stop.
///
/// The marks of a History or Super pattern need not return, unless it has walls.
pub(crate) fn motion(
    pattern: &Pattern,
    max_generations: u64,
    options: &Options,
    control: &Control,
) -> Result<Option<Motion>> {
    let live_cells = without_marks(pattern)?;
    let pattern = live_cells.as_ref().unwrap_or(pattern);
    if is_dead(pattern) {
        return Ok(Some(Motion::STILL));
    }
    let mut no_progress = |_| {};
    let mut run = AnalysisRun::start(pattern, registry::DEFAULT, options, control, &mut no_progress)?;
    match run.watch(max_generations, None) {
        Ok(observation) => Ok(observation.recurrence),
        Err(error) if error.kind() == ErrorKind::Interrupted => Ok(None),
        Err(error) => Err(error),
    }
}
