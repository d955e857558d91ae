//! Times a run in the very module that the page loads, for `benches/race_web.py`.

use wasm_bindgen::prelude::*;

use crate::base::error::{Error, Result};
use crate::base::number;
use crate::engine::{Options, Universe};
use crate::format::{Format, ReadOptions};
use crate::platform::clock::Instant;
use crate::platform::control::Control;
use crate::platform::storage;
use crate::platform::web::page::GivenFile;
use crate::source;

#[wasm_bindgen(getter_with_clone)]
pub struct TimedRun {
    /// For stepping and one count, like the `step_seconds` of `lifescope run`.
    pub seconds: f64,
    pub macrocell: String,
}

/// `files` are a pattern and any rule files that it needs.
#[wasm_bindgen(js_name = timeRun)]
pub fn time_run(files: Vec<GivenFile>, engine: &str, generations: &str) -> Result<TimedRun, JsError> {
    Ok(run(&files, engine, generations)?)
}

fn run(files: &[GivenFile], engine: &str, generations: &str) -> Result<TimedRun> {
    let path = storage::adopt(files).ok_or_else(|| Error::invalid("there is no pattern"))?;
    let pattern = source::load_with(&path, &ReadOptions::default())?.pattern;
    let target = &pattern.generation + number::parse_count(generations)?;
    let mut universe = Universe::with_engine(&pattern, engine, &Options::default())?;
    drop(pattern);

    let began = Instant::now();
    universe.run_to(&target, &Control::default(), |_| {})?;
    universe.population()?;
    let seconds = began.elapsed().as_secs_f64();
    Ok(TimedRun { seconds, macrocell: universe.pattern()?.to_text(Format::Macrocell)? })
}
