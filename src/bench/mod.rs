//! The performance tester: runs engines one after another on one pattern, and compares their speeds and their cells.
//!
//! A [`Race`] gives [`Results`], with a [`Lane`] of samples for each engine. Those become a table, a CSV file, or a
//! [`Chart`] for a plot file or the window to draw.

mod chart;
mod lane;
mod plot;
mod referee;
mod report;
#[cfg(test)]
mod tests;

use std::time::Duration;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

pub(crate) use chart::{Axis, Chart, Curve};
pub(crate) use lane::{Ending, EngineRun};
pub(crate) use plot::PlotFile;
use referee::Agreement;

use crate::base::error::{Error, Result};
use crate::base::number;
use crate::engine::{EngineKind, Options, Universe};
use crate::pattern::Pattern;
use crate::platform::control::Control;
use lane::Runner;
use referee::Referee;

/// What each engine is asked to do.
#[derive(Clone, Debug)]
pub(crate) enum Goal {
    /// As many generations as it can in this time.
    Time(Duration),
    /// This many more generations, as soon as it can.
    Generations(BigUint),
}

impl Goal {
    /// Reads a number of generations that is worth racing for.
    pub(crate) fn parse_generations(text: &str) -> Result<BigUint> {
        let generations = number::parse_count(text)?;
        if generations == BigUint::ZERO {
            Err(Error::invalid("a race needs at least one generation"))
        } else {
            Ok(generations)
        }
    }
}

pub(crate) struct Race {
    pub pattern: Pattern,
    pub engines: Vec<&'static EngineKind>,
    pub goal: Goal,
    /// Each engine is dropped before the next starts, so the whole race keeps within this memory.
    pub options: Options,
}

#[derive(Clone, Debug)]
pub(crate) struct Results {
    /// The pattern's name and rule.
    pub subject: String,
    pub goal: Goal,
    /// The generation that every engine starts from.
    pub start: BigUint,
    /// In the order of running.
    pub runs: Vec<EngineRun>,
    pub agreement: Agreement,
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
        let mut referee = Referee::default();
        for (index, &engine) in self.engines.iter().enumerate().take_while(|_| !control.should_stop()) {
            results.runs.push(EngineRun::new(engine));
            watch(&results);
            let ending = Universe::start(&self.pattern, engine, &self.options).and_then(|universe| {
                let mut runner = Runner::new(universe, &self.goal);
                loop {
                    let ending = runner.sample(&mut results.runs[index], &mut referee, control);
                    results.agreement.clone_from(referee.agreement());
                    if let Some(ending) = ending? {
                        return Ok(ending);
                    }
                    watch(&results);
                }
            });
            results.runs[index].ending = Some(ending.unwrap_or_else(Ending::Failed));
            watch(&results);
        }
        results
    }
}

impl Results {
    /// The generations that a lane has advanced.
    pub(crate) fn distance(&self, run: &EngineRun) -> BigUint {
        run.samples.last().map_or(BigUint::ZERO, |sample| &sample.generation - &self.start)
    }

    /// How far the race has got, from 0 to 1, if it has this many engines.
    pub(crate) fn progress(&self, engines: usize) -> f64 {
        let share = |run: &EngineRun| match &self.goal {
            _ if run.ending.is_some() => 1.0,
            Goal::Time(time) => run.seconds() / time.as_secs_f64(),
            Goal::Generations(generations) => to_float(&self.distance(run)) / to_float(generations),
        };
        self.runs.iter().map(|run| share(run).min(1.0)).sum::<f64>() / engines as f64
    }
}

/// The last generation is just past the largest float.
fn to_float(count: &BigUint) -> f64 {
    count.to_f64().map_or(f64::MAX, |float| float.min(f64::MAX))
}
