//! The steps of a census one by one, for a caller that finds its own groups of cells and remembers the answers.

use std::sync::Arc;

use super::apgcode::ApgcodeEncoder;
use super::bitmap::Bitmap;
use super::cell_rule::{CellRule, StateCell};
use super::motion::Motion;
use super::orbit::{Orbit, OrbitFinder};
use super::run::AnalysisRun;
use super::separate::Recording;
use super::split::split;
use crate::base::error::Result;
use crate::engine::{EngineKind, Options};
use crate::pattern::Pattern;
use crate::platform::control::Control;
use crate::rule::{Marking, Rule};

/// Finds the periods, parts and codes of groups of cells, in one rule on the unbounded plane.
pub(crate) struct ObjectAnalyzer {
    rule: CellRule,
    encoder: ApgcodeEncoder,
}

/// A group of cells that returns when it runs alone.
pub(crate) struct Periodic(Arc<Orbit>);

impl Periodic {
    pub(crate) fn motion(&self) -> Motion {
        self.0.motion
    }

    /// The first is an even generation.
    pub(crate) fn phases(&self) -> &[Vec<StateCell>] {
        &self.0.phases
    }
}

impl ObjectAnalyzer {
    /// `None` if patterns in the rule are not taken apart.
    pub(crate) fn new(rule: &Rule) -> Option<Self> {
        let cell_rule = CellRule::of(rule)?;
        Some(Self { encoder: ApgcodeEncoder::new(rule, &cell_rule), rule: cell_rule })
    }

    /// `None` if these cells of an even generation do not return within `longest_period` generations.
    pub(crate) fn follow(
        &self,
        cells: &[StateCell],
        longest_period: u64,
        control: &Control,
    ) -> Result<Option<Periodic>> {
        let object = OrbitFinder::new(&self.rule, control).object(cells, longest_period)?;
        Ok(object.map(|object| Periodic(object.orbit)))
    }

    /// The first phase of each part, where there are as many parts as can each run alone.
    pub(crate) fn split(&self, group: &Periodic, control: &Control) -> Result<Vec<Vec<StateCell>>> {
        split(&group.0, &self.rule, control)
    }

    /// The phases that a code may be made from, as a step between them.
    pub(crate) fn phase_step(&self) -> usize {
        self.rule.period_unit()
    }

    /// The best apgcode that one phase gives, in any orientation.
    pub(crate) fn code_of_phase(&self, phase: &Vec<StateCell>, motion: Motion) -> String {
        self.encoder.code(std::slice::from_ref(phase), motion)
    }

    pub(crate) fn name(&self, code: &str) -> Option<&'static str> {
        self.encoder.name(code)
    }
}

/// Cuts a pattern of an even generation into groups that do not affect each other in the next `window` generations.
pub(crate) fn independent_groups(
    pattern: &Pattern,
    window: u64,
    engine: &'static EngineKind,
    options: &Options,
    control: &Control,
) -> Result<Vec<Vec<StateCell>>> {
    let mut no_progress = |_| {};
    let recording = match pattern.rule.with_marking(Some(Marking::History)) {
        // A History rule marks the envelope as it goes, which is much quicker than reading out each generation.
        Ok(rule) if !pattern.rule.alternates() => {
            let marking = Pattern { rule, ..pattern.clone() };
            let mut run = AnalysisRun::start(&marking, engine, options, control, &mut no_progress)?;
            Recording::from_history(&mut run, window)?
        }
        _ => {
            let mut run = AnalysisRun::start(pattern, engine, options, control, &mut no_progress)?;
            Recording::take(&mut run, window, Bitmap::default())?.0
        }
    };
    recording.groups(control)
}
