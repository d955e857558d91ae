//! All that Golly's functions work on.

use std::cell::RefMut;
use std::collections::BTreeMap;
use std::mem::take;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::Duration;

use num_bigint::BigUint;

use super::cells::{CellBudget, LayerCells};
use super::colors::Rgb;
use super::directories::ScriptDirectories;
use super::host::{ScriptHost, ScriptPrompt, ScriptScene, ScriptSetup};
use super::layer::{Layer, LayerPattern};
use super::options::ScriptOptions;
use super::stop::ScriptStop;
use super::view::USUAL_CANVAS;
use crate::base::error::{Error, Result};
use crate::engine::{EngineKind, Options};
use crate::format::{Loaded, ReadOptions};
use crate::pattern::{Cells, Pattern};
use crate::platform::clock::Instant;
use crate::platform::control::Control;
use crate::rule::Rule;

/// A host that is watching gets a scene this often without the script's asking, if making one is quick.
const SCENE_INTERVAL: Duration = Duration::from_millis(200);
const WORK_PER_SCENE: u32 = 20;
const MOST_SAVED_GENERATIONS: u64 = 256;

/// Shares of the memory budget. The engine has the rest.
#[derive(Clone, Copy)]
pub(super) struct ScriptMemory {
    pub lua: u64,
    pub cells: u64,
}

#[derive(Default)]
struct SavedRuns {
    length: u64,
    count: u64,
}

pub(super) struct ScriptState {
    pub host: Box<dyn ScriptHost>,
    pub stop: Rc<ScriptStop>,
    pub control: Control,
    pub layers: Vec<Layer>,
    pub current: usize,
    pub most_layers: usize,
    pub memory: ScriptMemory,
    pub cell_budget: CellBudget,
    pub options: ScriptOptions,
    pub directories: ScriptDirectories,
    /// That of the script that is running, from which relative paths start.
    pub folder: PathBuf,
    pub started: Instant,
    pub canvas_size: [u32; 2],
    pub part_colors: BTreeMap<String, Rgb>,
    pub updates_always: bool,
    /// Looks for an event that have found none, since the script last changed anything.
    pub idle_polls: u64,
    /// An error that the script has caught, and handed to `g.continue` to be reported at its end.
    pub deferred_error: Option<String>,
    engine: &'static EngineKind,
    engine_options: Options,
    rule_folders: Vec<PathBuf>,
    /// For running cells that are in no layer.
    scratch: LayerCells,
    saved_runs: SavedRuns,
    layers_made: usize,
    /// The layers in the last scene, and the current one among them.
    shown_ids: (Vec<usize>, usize),
    next_scene: Instant,
}

impl ScriptState {
    pub(super) fn new(setup: ScriptSetup, host: Box<dyn ScriptHost>) -> Self {
        let eighth = setup.options.memory / 8;
        let memory = ScriptMemory { lua: 3 * eighth, cells: 2 * eighth };
        let cell_budget = CellBudget::new(memory.cells);
        let layers = (0..).zip(setup.layers).map(|(id, starting)| Layer::new(id, starting, &cell_budget));
        let layers = Vec::from_iter(layers);
        let mut state = Self {
            host,
            stop: Rc::new(ScriptStop::new(setup.control.clone())),
            control: setup.control,
            saved_runs: SavedRuns::default(),
            layers_made: layers.len(),
            shown_ids: ((0..layers.len()).collect(), setup.current),
            layers,
            current: setup.current,
            most_layers: setup.most_layers,
            memory,
            options: ScriptOptions::new(&setup.window),
            directories: ScriptDirectories::new(setup.folders),
            folder: PathBuf::new(),
            started: Instant::now(),
            canvas_size: USUAL_CANVAS,
            part_colors: BTreeMap::new(),
            updates_always: false,
            idle_polls: 0,
            deferred_error: None,
            engine: setup.engine,
            engine_options: setup.options.with_memory(3 * eighth),
            rule_folders: setup.rule_folders,
            scratch: LayerCells::new(Pattern::default(), &cell_budget),
            cell_budget,
            next_scene: Instant::now() + SCENE_INTERVAL,
        };
        state.look_at_canvas();
        state
    }

    pub(super) fn layer(&mut self) -> &mut Layer {
        &mut self.layers[self.current]
    }

    #[inline]
    pub(super) fn pattern(&self) -> RefMut<'_, LayerPattern> {
        self.layers[self.current].shared.borrow_mut()
    }

    pub(super) fn rule(&self) -> Rule {
        self.pattern().cells.rule().clone()
    }

    pub(super) fn cells(&self) -> Result<Cells> {
        Ok(self.pattern().cells.pattern()?.cells.clone())
    }

    /// Puts a new layer after the current one, and makes it current. `make` gets the current one and the new id.
    pub(super) fn add_layer(&mut self, make: impl FnOnce(&Layer, usize) -> Result<Layer>) -> Result<usize> {
        if self.layers.len() >= self.most_layers {
            return Err(Error::limit(format!("there can be no more than {} layers", self.most_layers)));
        }
        self.look_at_canvas();
        let layer = make(&self.layers[self.current], self.layers_made)?;
        self.layers_made += 1;
        self.current += 1;
        self.layers.insert(self.current, layer);
        Ok(self.current)
    }

    pub(super) fn path(&self, given: &str) -> PathBuf {
        self.folder.join(given)
    }

    /// Calls `read` with the options for a pattern or a rule that the script names.
    pub(super) fn with_read_options<T>(&self, read: impl FnOnce(ReadOptions<'_>) -> Result<T>) -> Result<T> {
        let own_folder = std::slice::from_ref(&self.folder);
        let rule_folders = [&self.rule_folders, own_folder, &self.directories.rule_folders()].concat();
        let memory = Some(self.memory.cells);
        read(ReadOptions { rule_folders: &rule_folders, memory, control: self.control.clone(), ..Default::default() })
    }

    pub(super) fn parse_rule(&self, text: &str) -> Result<Rule> {
        if !Rule::needs_lookup(text) {
            return Rule::parse_built_in(text);
        }
        let (rule, file) = (self.rule(), self.pattern().file.clone());
        self.with_read_options(|options| {
            let options = ReadOptions { present_rule: Some(&rule), ..options };
            Rule::parse_in(text, &options.rule_sources(file.as_ref().map(|file| file.on_disk())))
        })
    }

    pub(super) fn read_file(&mut self, path: &Path) -> Result<Loaded> {
        let loaded = self.with_read_options(|options| crate::format::read_file(path, &options))?;
        self.warn_of(&loaded.warnings);
        Ok(loaded)
    }

    pub(super) fn warn_of(&mut self, warnings: &[String]) {
        for warning in warnings {
            self.host.warn(warning);
        }
    }

    /// As [`Self::run`], but short runs of one length are saved up until the script does something else.
    pub(super) fn run_soon(&mut self, generations: u64) -> Result<()> {
        if generations != self.saved_runs.length {
            self.finish_runs()?;
        }
        self.saved_runs.length = generations;
        self.saved_runs.count += 1;
        let is_due = generations.saturating_mul(self.saved_runs.count) >= MOST_SAVED_GENERATIONS;
        if is_due { self.finish_runs() } else { Ok(()) }
    }

    /// Call it before anything looks at the layers, or changes them.
    #[inline]
    pub(super) fn finish_runs(&mut self) -> Result<()> {
        if self.saved_runs.count == 0 {
            return Ok(());
        }
        let runs = take(&mut self.saved_runs);
        self.run_together(runs)
    }

    fn run_together(&mut self, SavedRuns { length, count }: SavedRuns) -> Result<()> {
        if count > 1 {
            let before = self.pattern().cells.pattern()?.clone();
            self.run(&(length * count).into())?;
            if !self.pattern().cells.is_empty()? {
                return Ok(());
            }
            // It has died, and its generation stops with the run in which it did.
            self.pattern().cells.replace(before);
        }
        for _ in 0..count {
            self.run(&length.into())?;
        }
        Ok(())
    }

    /// Runs the current layer. As in Golly, an empty one stays at its generation.
    pub(super) fn run(&mut self, generations: &BigUint) -> Result<()> {
        if *generations == BigUint::ZERO || self.pattern().cells.is_empty()? {
            return Ok(());
        }
        self.idle_polls = 0;
        self.control.check()?;
        self.pattern().note_run(self.layers[self.current].view())?;
        if self.pattern().cells.advance_in_field(generations, self.engine, &self.engine_options)? {
            return Ok(());
        }
        self.scratch.release_engine()?;
        let shared = Rc::clone(&self.layer().shared);
        for other in self.layers.iter().filter(|layer| !Rc::ptr_eq(&layer.shared, &shared)) {
            other.shared.borrow_mut().cells.release_engine()?;
        }
        let target = shared.borrow().cells.generation() + generations;
        while *shared.borrow().cells.generation() < target {
            self.control.check()?;
            let slice = self.control.within(SCENE_INTERVAL);
            shared.borrow_mut().note_run(self.layers[self.current].view())?;
            shared.borrow_mut().cells.advance_toward(&target, self.engine, &self.engine_options, &slice)?;
            self.show_if_due()?;
        }
        Ok(())
    }

    /// Runs cells by themselves, under the current layer's rule.
    pub(super) fn evolve(&mut self, cells: Cells, generations: u64) -> Result<Cells> {
        if cells.is_empty() || generations == 0 {
            return Ok(cells);
        }
        for layer in &self.layers {
            layer.shared.borrow_mut().cells.release_engine()?;
        }
        let generation = self.pattern().cells.generation().clone();
        let target = &generation + generations;
        self.scratch.replace(Pattern { cells, rule: self.rule(), generation, ..Pattern::default() });
        self.scratch.advance_in_field(&generations.into(), self.engine, &self.engine_options)?;
        while *self.scratch.generation() < target {
            self.control.check()?;
            self.scratch.advance_toward(&target, self.engine, &self.engine_options, &self.control)?;
        }
        Ok(self.scratch.pattern()?.cells.clone())
    }

    /// Shows the layers, and then the prompt.
    pub(super) fn ask(&mut self, prompt: ScriptPrompt) -> Result<Option<String>> {
        self.update()?;
        let answer = self.host.ask(prompt);
        self.control.check()?;
        Ok(answer)
    }

    /// Ends the script, by way of the error that this returns.
    pub(super) fn exit(&self) -> Error {
        self.stop.exit();
        Error::interrupted()
    }

    /// Takes in where the user has moved the view, and the state that they have picked.
    pub(super) fn look_at_canvas(&mut self) {
        let Some(canvas) = self.host.canvas() else { return };
        self.canvas_size = canvas.size;
        self.options.note_drawing_state(canvas.drawing_state);
        let (ids, current) = &self.shown_ids;
        if let Some(layer) = self.layers.iter_mut().find(|layer| layer.id == ids[*current]) {
            layer.note_view(canvas.view);
        }
    }

    pub(super) fn show_if_due(&mut self) -> Result<()> {
        if self.host.is_watching() && Instant::now() >= self.next_scene { self.update() } else { Ok(()) }
    }

    /// Shows the host what has changed, if it is watching.
    pub(super) fn update(&mut self) -> Result<()> {
        self.finish_runs()?;
        let started = Instant::now();
        if self.host.is_watching() && !self.is_shown() {
            self.idle_polls = 0;
            self.show()?;
        }
        self.next_scene = Instant::now() + SCENE_INTERVAL.max(started.elapsed() * WORK_PER_SCENE);
        Ok(())
    }

    pub(super) fn show(&mut self) -> Result<()> {
        self.look_at_canvas();
        let layers = self.layers.iter_mut().map(Layer::scene).collect::<Result<_>>()?;
        self.shown_ids = self.ids();
        self.host.show(ScriptScene { layers, current: self.current, window: self.options.take_changes() });
        Ok(())
    }

    fn ids(&self) -> (Vec<usize>, usize) {
        (self.layers.iter().map(|layer| layer.id).collect(), self.current)
    }

    fn is_shown(&self) -> bool {
        self.layers.iter().all(Layer::is_shown) && !self.options.has_changes() && self.ids() == self.shown_ids
    }
}
