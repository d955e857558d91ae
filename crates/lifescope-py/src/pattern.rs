//! Patterns and their rules.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;
use std::sync::Arc;

use lifescope::{BigInt, BigUint, Blend, Control, Error, Format, Identifier, Loaded, PatternReader, Rect, binding};
use numpy::{PyArray1, PyReadonlyArray1};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyList;

use crate::errors::exception;
use crate::work;

/// Nothing that cannot be stopped takes long with up to this many cells, or bytes of text.
const SMALL_SIZE: usize = 1 << 14;
/// A longer jump recurses too deeply for the caller's stack, whose size is unknown.
pub(crate) const SMALL_JUMP_BITS: u64 = 64;

/// Left, top, width and height.
pub(crate) type Bounds = (BigInt, BigInt, BigInt, BigInt);
type StateCell = (BigInt, BigInt, u8);

thread_local! {
    static IDENTIFIER: RefCell<Identifier> = RefCell::new(Identifier::new(&work::options(None, None)));
}

pub(crate) fn bounds_of(rect: Rect) -> Bounds {
    (rect.left, rect.top, rect.width, rect.height)
}

fn rect_of((left, top, width, height): Bounds) -> Rect {
    Rect::new(left, top, width, height)
}

fn reader(rule: Option<&str>, rule_folders: Vec<PathBuf>) -> PatternReader {
    let mut reader = PatternReader::default().with_all_states();
    for folder in rule_folders {
        reader = reader.with_rule_folder(folder);
    }
    match rule {
        Some(rule) => reader.with_rule(rule),
        None => reader,
    }
}

fn with_warnings(loaded: Loaded) -> (Pattern, Vec<String>) {
    (loaded.pattern.into(), loaded.warnings)
}

#[pyfunction]
pub(crate) fn read(
    py: Python<'_>,
    contents: &[u8],
    rule: Option<&str>,
    rule_folders: Vec<PathBuf>,
) -> PyResult<(Pattern, Vec<String>)> {
    let (reader, contents) = (reader(rule, rule_folders), contents.to_vec());
    work::run(py, contents.len() <= SMALL_SIZE, move |control| {
        reader.clone().with_control(control).read(&contents[..]).map(with_warnings)
    })
}

#[pyfunction]
pub(crate) fn load(
    py: Python<'_>,
    name: PathBuf,
    rule: Option<&str>,
    rule_folders: Vec<PathBuf>,
) -> PyResult<(Pattern, Vec<String>)> {
    let reader = reader(rule, rule_folders);
    work::run_on_thread(py, move |control| reader.with_control(control).load(name).map(with_warnings), || Ok(()))
}

#[pyfunction]
pub(crate) fn write_file(py: Python<'_>, path: PathBuf, contents: &[u8]) -> PyResult<()> {
    py.detach(|| binding::write_file(&path, contents)).map_err(exception)
}

#[pyclass(frozen, module = "lifescope._core")]
pub(crate) struct Rule(pub lifescope::Rule);

#[pymethods]
impl Rule {
    #[new]
    fn new(py: Python<'_>, text: &str, rule_folders: Vec<PathBuf>) -> PyResult<Self> {
        py.detach(|| reader(None, rule_folders).rule(text)).map(Self).map_err(exception)
    }

    fn name(&self) -> String {
        self.0.to_string()
    }

    fn states(&self) -> u16 {
        self.0.states()
    }

    fn is_live_state(&self, state: u8) -> bool {
        binding::is_live_state(&self.0, state)
    }
}

#[pyclass(frozen, module = "lifescope._core")]
pub(crate) struct Pattern(pub Arc<lifescope::Pattern>);

impl From<lifescope::Pattern> for Pattern {
    fn from(pattern: lifescope::Pattern) -> Self {
        Self(Arc::new(pattern))
    }
}

impl Pattern {
    pub(crate) fn is_small(&self) -> bool {
        binding::occupied_count(&self.0) <= SMALL_SIZE as u64
    }

    fn run<T: Send + 'static>(
        &self,
        py: Python<'_>,
        job: impl Fn(&lifescope::Pattern, &Control) -> Result<T, Error> + Send + 'static,
    ) -> PyResult<T> {
        let pattern = Arc::clone(&self.0);
        work::run(py, self.is_small(), move |control| job(&pattern, control))
    }

    fn run_with<T: Send + 'static>(
        &self,
        py: Python<'_>,
        other: &Self,
        job: impl Fn(&lifescope::Pattern, &lifescope::Pattern, &Control) -> Result<T, Error> + Send + 'static,
    ) -> PyResult<T> {
        let (first, second) = (Arc::clone(&self.0), Arc::clone(&other.0));
        work::run(py, self.is_small() && other.is_small(), move |control| job(&first, &second, control))
    }

    /// For work whose cost does not follow the number of cells.
    fn run_on_thread<T: Send + 'static>(
        &self,
        py: Python<'_>,
        job: impl FnOnce(&lifescope::Pattern, &Control) -> Result<T, Error> + Send + 'static,
    ) -> PyResult<T> {
        let pattern = Arc::clone(&self.0);
        work::run_on_thread(py, move |control| job(&pattern, control), || Ok(()))
    }
}

#[pymethods]
impl Pattern {
    #[staticmethod]
    fn from_cells(py: Python<'_>, cells: &Bound<'_, PyAny>, rule: &Rule) -> PyResult<Self> {
        let mut listed: Vec<StateCell> = Vec::new();
        for cell in cells.try_iter()? {
            py.check_signals()?;
            listed.push(cell?.extract()?);
        }
        let rule = rule.0.clone();
        let is_small = listed.len() <= SMALL_SIZE;
        work::run(py, is_small, move |_| lifescope::Pattern::from_cells(listed.drain(..), &rule).map(Self::from))
    }

    /// `cells` has the x, y and state of each in turn.
    #[staticmethod]
    fn from_coords(py: Python<'_>, cells: PyReadonlyArray1<'_, i64>, rule: &Rule) -> PyResult<Self> {
        let (numbers, rule) = (cells.as_slice()?.to_vec(), rule.0.clone());
        work::run(py, numbers.len() <= SMALL_SIZE, move |_| {
            let cells = numbers.as_chunks().0.iter().map(|&[x, y, state]| (x, y, state as u8));
            lifescope::Pattern::from_cells(cells, &rule).map(Self::from)
        })
    }

    #[staticmethod]
    fn from_array(py: Python<'_>, states: PyReadonlyArray1<'_, u8>, width: usize, rule: &Rule) -> PyResult<Self> {
        // Without the GIL, another thread could write to the array itself.
        let (states, rule) = (states.as_slice()?.to_vec(), rule.0.clone());
        work::run(py, states.len() <= 16 * SMALL_SIZE, move |_| {
            lifescope::Pattern::from_array(&states, width, &rule).map(Self::from)
        })
    }

    fn to_array<'py>(&self, py: Python<'py>, bounds: Bounds) -> PyResult<Bound<'py, PyArray1<u8>>> {
        let rect = rect_of(bounds);
        Ok(PyArray1::from_vec(py, self.run(py, move |pattern, _| pattern.to_array(&rect))?))
    }

    fn cells<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        let list = PyList::empty(py);
        for cell in self.run(py, |pattern, _| pattern.cells())? {
            py.check_signals()?;
            list.append(cell)?;
        }
        Ok(list)
    }

    /// The x, y and state of each cell in turn, unless a position does not fit.
    fn coords<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyArray1<i64>>>> {
        let numbers = self.run(py, |pattern, _| {
            let cell_numbers = |(x, y, state): StateCell| Some([x.try_into().ok()?, y.try_into().ok()?, state.into()]);
            Ok(pattern.cells()?.map(cell_numbers).collect::<Option<Vec<[i64; 3]>>>())
        })?;
        Ok(numbers.map(|numbers| PyArray1::from_vec(py, numbers.into_flattened())))
    }

    fn population(&self, py: Python<'_>) -> PyResult<BigUint> {
        match binding::occupied_count(&self.0) {
            count if count < u64::MAX && self.0.rule().states() == 2 => Ok(count.into()),
            _ => self.run(py, |pattern, _| Ok(pattern.population())),
        }
    }

    fn is_empty(&self) -> bool {
        binding::occupied_count(&self.0) == 0
    }

    fn state_counts(&self, py: Python<'_>) -> PyResult<BTreeMap<u8, BigUint>> {
        self.run(py, |pattern, _| Ok(pattern.state_counts()))
    }

    fn bounds(&self, py: Python<'_>) -> PyResult<Option<Bounds>> {
        self.run(py, |pattern, _| Ok(pattern.bounds().map(bounds_of)))
    }

    fn state(&self, x: BigInt, y: BigInt) -> u8 {
        // No cell lies as far away as a shift can be refused.
        self.0.shifted(-x, -y).map_or(0, |moved| moved.state(0, 0))
    }

    fn generation(&self) -> BigUint {
        self.0.generation().clone()
    }

    fn rule(&self) -> Rule {
        Rule(self.0.rule().clone())
    }

    fn description(&self) -> (Option<&str>, Option<&str>, &[String]) {
        (self.0.name(), self.0.author(), self.0.comments())
    }

    fn with_description(&self, name: Option<&str>, author: Option<&str>, comments: Vec<String>) -> Self {
        binding::with_description(&self.0, name, author, &comments).into()
    }

    fn with_generation(&self, generation: BigUint) -> PyResult<Self> {
        (*self.0).clone().with_generation(generation).map(Self::from).map_err(exception)
    }

    fn with_rule(&self, py: Python<'_>, rule: &Rule) -> PyResult<Self> {
        let rule = rule.0.clone();
        self.run(py, move |pattern, _| Ok(pattern.clone().with_rule(rule.clone()).into()))
    }

    fn shifted(&self, dx: BigInt, dy: BigInt) -> PyResult<Self> {
        self.0.shifted(dx, dy).map(Self::from).map_err(exception)
    }

    fn transformed(&self, py: Python<'_>, matrix: [[i8; 2]; 2]) -> PyResult<Self> {
        self.run(py, move |pattern, _| pattern.transformed(matrix).map(Self::from))
    }

    fn cropped(&self, py: Python<'_>, bounds: Bounds) -> PyResult<Self> {
        let rect = rect_of(bounds);
        self.run(py, move |pattern, _| Ok(pattern.cropped(&rect).into()))
    }

    fn blended(&self, py: Python<'_>, other: &Self, operator: char) -> PyResult<Self> {
        let blend = match operator {
            '|' => Blend::Or,
            '&' => Blend::And,
            '^' => Blend::Xor,
            '-' => Blend::Subtract,
            _ => return Err(PyValueError::new_err(format!("there is no operator {operator}"))),
        };
        self.run_with(py, other, move |first, second, _| first.blended(second, blend).map(Self::from))
    }

    fn equals(&self, py: Python<'_>, other: &Self) -> PyResult<bool> {
        self.run_with(py, other, |first, second, _| Ok(first == second))
    }

    fn digest(&self, py: Python<'_>) -> PyResult<u64> {
        self.run(py, |pattern, _| {
            let mut hasher = DefaultHasher::new();
            pattern.hash(&mut hasher);
            Ok(hasher.finish())
        })
    }

    fn components(&self, py: Python<'_>, distance: u32) -> PyResult<Vec<Self>> {
        self.run(py, move |pattern, control| {
            Ok(pattern.components(distance, control)?.into_iter().map(Self::from).collect())
        })
    }

    fn find(&self, py: Python<'_>, part: &Self, margin: u32) -> PyResult<Vec<(BigInt, BigInt)>> {
        self.run_with(py, part, move |pattern, part, control| pattern.find(part, margin, control))
    }

    /// Also gives the generation, if any, at which a finite engine's board clipped it.
    fn advanced(
        &self,
        py: Python<'_>,
        generations: BigUint,
        engine: String,
        threads: Option<usize>,
        memory: Option<u64>,
    ) -> PyResult<(Self, Option<BigUint>)> {
        let is_small = self.is_small() && generations.bits() <= SMALL_JUMP_BITS;
        let target = self.0.generation() + generations;
        let start = Arc::clone(&self.0);
        let mut stopped = None;
        work::run(py, is_small, move |control| {
            let universe = match &mut stopped {
                Some(universe) => universe,
                None => {
                    stopped.insert(lifescope::Universe::with_engine(&start, &engine, &work::options(threads, memory))?)
                }
            };
            universe.advance_to(&target, control)?;
            Ok((universe.pattern()?.into(), binding::clipped_at(universe)))
        })
    }

    /// As JSON, and as a sentence.
    fn identify(&self, py: Python<'_>, max_generations: u64) -> PyResult<(String, String)> {
        self.run(py, move |pattern, control| {
            let identification = IDENTIFIER.with_borrow_mut(|identifier| {
                identifier.set_max_generations(max_generations);
                identifier.identify(pattern, control)
            })?;
            Ok((identification.to_json(), identification.to_string()))
        })
    }

    fn to_text(&self, py: Python<'_>, format: &str, is_self_contained: bool) -> PyResult<String> {
        let format = match format {
            "rle" => Format::Rle,
            "mc" => Format::Macrocell,
            "cells" => Format::Plaintext,
            "lif" => Format::Life106,
            _ => {
                return Err(PyValueError::new_err(format!("there is no format {format:?}: use rle, mc, cells or lif")));
            }
        };
        let write = if is_self_contained { binding::to_self_contained_text } else { lifescope::Pattern::to_text };
        match format {
            // Two cells far apart make a long picture.
            Format::Plaintext => self.run_on_thread(py, move |pattern, _| write(pattern, format)),
            _ => self.run(py, move |pattern, _| write(pattern, format)),
        }
    }

    fn save(&self, py: Python<'_>, path: PathBuf) -> PyResult<Vec<String>> {
        self.run_on_thread(py, move |pattern, _| pattern.save(path))
    }

    fn to_png(&self, py: Python<'_>, size: u32) -> PyResult<Vec<u8>> {
        self.run_on_thread(py, move |pattern, _| binding::to_png(pattern, size))
    }

    fn to_gif(&self, py: Python<'_>, frames: Option<u32>, step: BigUint, fps: u32, size: u32) -> PyResult<Vec<u8>> {
        self.run_on_thread(py, move |pattern, control| binding::to_gif(pattern, frames, step, fps, size, control))
    }
}
