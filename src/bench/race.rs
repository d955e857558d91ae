//! Running the engines in turn.

use super::agreement::{Agreement, CellComparer};
use super::engine_run::{Ending, EngineRun};
use super::goal::Goal;
use super::results::Results;
use super::runner::TimedRunner;
use crate::base::error::Result;
use crate::engine::{EngineKind, Options, Universe};
use crate::pattern::Pattern;
use crate::platform::arena;
use crate::platform::control::Control;

pub(crate) struct Race {
    pub pattern: Pattern,
    pub engines: Vec<&'static EngineKind>,
    pub goal: Goal,
    /// Each engine is dropped before the next starts, so the whole race keeps within this memory.
    pub options: Options,
}

impl Race {
    /// Runs until every engine has had its turn or `control` says to stop. `watch` sees the results after each
    /// sample, while the clock stands still.
    pub(crate) fn run(&self, control: &Control, mut watch: impl FnMut(&Results)) -> Results {
        let mut results = Results {
            subject: format!("{}, {}", self.pattern.name().unwrap_or("Unnamed pattern"), self.pattern.rule),
            goal: self.goal.clone(),
            start: self.pattern.generation.clone(),
            runs: Vec::new(),
            agreement: Agreement::default(),
        };
        let mut comparer = CellComparer::default();
        for &engine in &self.engines {
            if control.should_stop() {
                break;
            }
            let index = results.runs.len();
            results.runs.push(EngineRun::new(engine));
            watch(&results);
            let outcome = self.run_engine(index, &mut results, &mut comparer, control, &mut watch);
            arena::release_freed_heap();
            results.runs[index].ending = Some(outcome.unwrap_or_else(Ending::Failed));
            watch(&results);
        }
        results
    }

    fn run_engine(
        &self,
        index: usize,
        results: &mut Results,
        comparer: &mut CellComparer,
        control: &Control,
        watch: &mut impl FnMut(&Results),
    ) -> Result<Ending> {
        let universe = Universe::start(&self.pattern, self.engines[index], &self.options)?;
        let mut runner = TimedRunner::new(universe, &self.goal);
        loop {
            let outcome = runner.sample(&mut results.runs[index], comparer, control);
            results.agreement.clone_from(comparer.agreement());
            if let Some(ending) = outcome? {
                return Ok(ending);
            }
            watch(results);
        }
    }
}
