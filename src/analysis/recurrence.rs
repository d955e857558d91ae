//! Finding the period and velocity of a whole pattern, without taking it apart.

use super::motion::Motion;
use super::run::AnalysisRun;
use crate::base::error::{ErrorKind, Result};
use crate::engine::{Options, registry};
use crate::pattern::Pattern;
use crate::platform::control::Control;

/// The first return of the pattern's present cells, if it comes within `max_generations` and before a stop.
pub(crate) fn motion(
    pattern: &Pattern,
    max_generations: u64,
    options: &Options,
    control: &Control,
) -> Result<Option<Motion>> {
    if pattern.cells.is_empty() {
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
