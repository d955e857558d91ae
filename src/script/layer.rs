//! A layer: a pattern, which its clones share, and its own name and view.

use std::cell::RefCell;
use std::rc::Rc;

use num_bigint::BigUint;

use super::algorithm::GollyAlgorithm;
use super::cells::{CellBudget, LayerCells};
use super::colors::{self, Rgb};
use super::host::{LayerScene, PatternScene, StartingLayer};
use super::view::{LayerView, USUAL_CANVAS};
use crate::base::error::{Error, Result};
use crate::base::geometry::Rect;
use crate::base::{limits, text};
use crate::edit::Edit;
use crate::pattern::{Cells, Node, Pattern};
use crate::rule::Rule;
use crate::source::SourceFile;

const LARGEST_BASE: i64 = 2_000_000_000;

pub(super) struct Layer {
    pub id: usize,
    pub shared: Rc<RefCell<LayerPattern>>,
    name: String,
    /// Whether the script has chosen the name, so that the pattern takes it.
    is_named: bool,
    view: LayerView,
    shown: ShownLayer,
}

/// How the host has the layer.
struct ShownLayer {
    revision: Option<u64>,
    selection: Option<Rect>,
    step: BigUint,
    has_view: bool,
}

/// All that clones share.
pub(super) struct LayerPattern {
    pub cells: LayerCells,
    pub selection: Option<Rect>,
    pub algorithm: GollyAlgorithm,
    pub step: StepSize,
    pub file: Option<SourceFile>,
    /// For each state, if the script has set any.
    pub colors: Option<Vec<Rgb>>,
    start: StartingPoint,
    /// Counts the changes that a host would show.
    revision: u64,
    is_edited: bool,
    /// Whether the user has edited it since the start, so that a reset takes those edits back.
    was_edited: bool,
    is_replaced: bool,
}

/// What a reset goes back to. While the pattern is at that generation, the present one stands in for it.
#[derive(Clone)]
struct StartingPoint {
    pattern: Pattern,
    selection: Option<Rect>,
    step: StepSize,
    algorithm: GollyAlgorithm,
    /// Known only if a script has started the run.
    view: Option<LayerView>,
}

/// `base` to the power of `exponent`, or 1 if that is negative.
#[derive(Clone, Copy)]
pub(super) struct StepSize {
    pub base: u32,
    pub exponent: i64,
}

impl StepSize {
    fn usual(algorithm: GollyAlgorithm) -> Self {
        Self { base: algorithm.usual_base(), exponent: 0 }
    }

    fn of(generations: &BigUint, algorithm: GollyAlgorithm) -> Self {
        match i64::try_from(generations) {
            Ok(0 | 1) => Self::usual(algorithm),
            Ok(base @ ..=LARGEST_BASE) if generations.count_ones() > 1 => Self { base: base as u32, exponent: 1 },
            _ => Self { base: 2, exponent: generations.bits() as i64 - 1 },
        }
    }

    /// Both are brought within their ranges.
    pub(super) fn new(base: i64, exponent: i64) -> Self {
        let base = base.clamp(2, LARGEST_BASE) as u32;
        let largest = f64::from(limits::GENERATION_LOG2) / f64::from(base).log2();
        Self { base, exponent: exponent.min(largest as i64) }
    }

    pub(super) fn generations(self) -> BigUint {
        BigUint::from(self.base).pow(self.exponent.max(0) as u32)
    }
}

impl Layer {
    pub(super) fn new(id: usize, starting: StartingLayer, budget: &CellBudget) -> Self {
        let StartingLayer { present, start, is_edited_since_start, name, file, selection, step } = starting;
        let algorithm = GollyAlgorithm::QuickLife.or_one_for(&present.rule);
        let step = StepSize::of(&step, algorithm);
        let view = present.bounds().map(|bounds| LayerView::fitted(&bounds, USUAL_CANVAS)).unwrap_or_default();
        let shown =
            ShownLayer { revision: Some(0), selection: selection.clone(), step: step.generations(), has_view: true };
        let shared = LayerPattern {
            cells: LayerCells::new(present, budget),
            start: StartingPoint { pattern: start, selection: selection.clone(), step, algorithm, view: None },
            selection,
            algorithm,
            step,
            file,
            colors: None,
            revision: 0,
            is_edited: false,
            was_edited: is_edited_since_start,
            is_replaced: false,
        };
        Self { id, shared: Rc::new(shared.into()), name, is_named: false, view, shown }
    }

    /// Another view of the same pattern.
    pub(super) fn cloned(&self, id: usize) -> Self {
        let shown = ShownLayer { revision: None, selection: None, step: 1u8.into(), has_view: false };
        let name = self.name.clone();
        Self { id, shared: Rc::clone(&self.shared), name, is_named: true, view: self.view.clone(), shown }
    }

    /// With a copy of the pattern.
    pub(super) fn duplicated(&self, id: usize, budget: &CellBudget) -> Result<Self> {
        let mut original = self.shared.borrow_mut();
        let copy = LayerPattern {
            cells: LayerCells::new(original.cells.pattern()?.clone(), budget),
            selection: original.selection.clone(),
            file: None,
            colors: original.colors.clone(),
            start: original.start.clone(),
            is_edited: true,
            is_replaced: true,
            ..*original
        };
        Ok(Self { shared: Rc::new(copy.into()), ..self.cloned(id) })
    }

    pub(super) fn name(&self) -> &str {
        &self.name
    }

    pub(super) fn set_name(&mut self, name: &str) {
        if !name.is_empty() {
            self.name = text::printable(name);
            self.is_named = self.name != "untitled";
            self.shown.revision = None;
        }
    }

    /// The pattern keeps any name of its own.
    pub(super) fn name_after_file(&mut self, path: &std::path::Path) {
        self.name = text::printable(&path.file_name().unwrap_or_default().to_string_lossy());
        self.is_named = false;
    }

    pub(super) fn view(&self) -> &LayerView {
        &self.view
    }

    pub(super) fn set_view(&mut self, view: LayerView) {
        self.view = view;
        self.shown.has_view = false;
    }

    /// The user's view, which holds unless the script has set one that the host has yet to see.
    pub(super) fn note_view(&mut self, view: LayerView) {
        if self.shown.has_view {
            self.view = view;
        }
    }

    pub(super) fn is_shown(&self) -> bool {
        let shared = self.shared.borrow();
        self.shown.has_view && self.shown.revision == Some(shared.revision) && self.shown.selection == shared.selection
    }

    /// What has changed since the last call.
    pub(super) fn scene(&mut self) -> Result<LayerScene> {
        let shared = &mut *self.shared.borrow_mut();
        let mut pattern = None;
        if self.shown.revision != Some(shared.revision) {
            let mut scene = shared.scene()?;
            if self.is_named {
                scene.present.metadata.name = Some(self.name.clone());
            }
            pattern = Some(scene);
        }
        let step = shared.step.generations();
        let scene = LayerScene {
            id: self.id,
            pattern,
            selection: (self.shown.selection != shared.selection).then(|| shared.selection.clone()),
            view: (!self.shown.has_view).then(|| self.view.clone()),
            step: (self.shown.step != step).then(|| step.clone()),
        };
        self.shown =
            ShownLayer { revision: Some(shared.revision), selection: shared.selection.clone(), step, has_view: true };
        Ok(scene)
    }
}

impl LayerPattern {
    pub(super) fn selected(&self) -> Result<Rect> {
        self.selection.clone().ok_or_else(|| Error::invalid("there is no selection"))
    }

    pub(super) fn check_on_grid(&self, rect: &Rect) -> Result<()> {
        let rule = self.cells.rule();
        if rule.grid().is_some_and(|grid| !grid.contains(Some(rect))) {
            return Err(Error::invalid(format!("the rectangle is partly outside the grid of {rule}")));
        }
        Ok(())
    }

    pub(super) fn colors(&mut self) -> &mut Vec<Rgb> {
        self.colors.get_or_insert_with(|| colors::of_states(self.cells.rule()))
    }

    /// Takes another pattern in the place of this one.
    pub(super) fn open(&mut self, pattern: Pattern, file: Option<SourceFile>) {
        self.algorithm = self.algorithm.or_one_for(&pattern.rule);
        self.step = StepSize::usual(self.algorithm);
        self.start = StartingPoint {
            pattern: pattern.clone(),
            selection: None,
            step: self.step,
            algorithm: self.algorithm,
            view: None,
        };
        self.cells.replace(pattern);
        self.selection = None;
        self.colors = None;
        self.file = file;
        self.revision += 1;
        self.is_edited = false;
        self.was_edited = false;
        self.is_replaced = true;
    }

    pub(super) fn clear(&mut self) {
        self.open(Pattern::default().with_rule(self.cells.rule().clone()), None);
    }

    #[inline]
    pub(super) fn set_state(&mut self, x: i64, y: i64, state: u8) -> Result<()> {
        let has_changed = self.cells.set_state(x, y, state)?;
        if has_changed {
            self.note_edit();
        }
        Ok(())
    }

    /// Cells outside a bounded grid are dropped.
    pub(super) fn set_cells(&mut self, cells: Cells) -> Result<()> {
        self.edit(&Edit::Advanced(cells), 0)
    }

    /// `memory` is the budget for cells that the edit makes from nothing.
    pub(super) fn edit(&mut self, edit: &Edit, memory: u64) -> Result<()> {
        let before = self.cells.pattern()?;
        let after = edit.apply(before, memory)?.pattern;
        let new_leaves = after.cells.tree.leaf_count().saturating_sub(before.cells.tree.leaf_count());
        self.cells.replace(after);
        self.note_edit();
        self.cells.note_growth(new_leaves.min(u32::MAX.into()) * Node::BYTES)
    }

    /// As in Golly, a state that the rule lacks becomes its highest, even if it stood for a dead cell.
    pub(super) fn set_rule(&mut self, rule: Rule) -> Result<()> {
        if rule == *self.cells.rule() {
            return Ok(());
        }
        let algorithm = self.algorithm.or_one_for(&rule);
        self.set_algorithm(algorithm);
        let mut pattern = self.cells.pattern()?.clone();
        let highest = (rule.states() - 1) as u8;
        pattern.cells.tree = pattern.cells.tree.map_states(|state| state.min(highest));
        if let Some(grid) = rule.grid() {
            pattern.cells = pattern.cells.inside(&grid.rect());
            self.selection.take_if(|selection| !grid.contains(Some(selection)));
        }
        self.cells.replace(Pattern { rule, ..pattern });
        self.colors = None;
        self.note_edit();
        Ok(())
    }

    pub(super) fn set_algorithm(&mut self, algorithm: GollyAlgorithm) {
        if algorithm != self.algorithm {
            self.algorithm = algorithm;
            self.step = StepSize::usual(algorithm);
        }
    }

    pub(super) fn set_generation(&mut self, generation: BigUint) -> Result<()> {
        limits::check_generation(&generation)?;
        let moves_start = self.is_at_start() || generation <= self.start.pattern.generation;
        let renumbered = Pattern { generation, ..self.cells.pattern()?.clone() };
        self.cells.replace(renumbered);
        self.note_edit();
        if moves_start { self.start_here(None) } else { Ok(()) }
    }

    /// Call it before each slice of a run.
    pub(super) fn note_run(&mut self, view: &LayerView) -> Result<()> {
        self.revision += 1;
        if self.is_at_start() { self.start_here(Some(view.clone())) } else { Ok(()) }
    }

    /// Returns the view to go back to.
    pub(super) fn reset(&mut self) -> Option<LayerView> {
        if self.is_at_start() {
            return None;
        }
        let StartingPoint { pattern, selection, step, algorithm, view } = self.start.clone();
        if pattern.rule != *self.cells.rule() {
            self.colors = None;
        }
        self.algorithm = algorithm.or_one_for(&pattern.rule);
        self.cells.replace(pattern);
        self.selection = selection;
        self.step = step;
        self.revision += 1;
        self.is_edited |= self.was_edited;
        view
    }

    fn is_at_start(&self) -> bool {
        *self.cells.generation() == self.start.pattern.generation
    }

    fn start_here(&mut self, view: Option<LayerView>) -> Result<()> {
        let pattern = self.cells.pattern()?.clone();
        self.start = StartingPoint {
            pattern,
            selection: self.selection.clone(),
            step: self.step,
            algorithm: self.algorithm,
            view,
        };
        Ok(())
    }

    #[inline]
    fn note_edit(&mut self) {
        self.revision += 1;
        self.is_edited = true;
    }

    fn scene(&mut self) -> Result<PatternScene> {
        let present = self.cells.pattern()?.clone();
        Ok(PatternScene {
            start: if self.is_at_start() { present.clone() } else { self.start.pattern.clone() },
            present,
            is_edited: self.is_edited,
            is_replaced: self.is_replaced,
            file: self.file.clone(),
        })
    }
}
