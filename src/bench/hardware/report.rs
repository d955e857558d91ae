//! What was measured of a machine, as text and as JSON. The fields' names are the JSON's, and so must stay.

use std::fmt::Display;

use serde::Serialize;

use super::run;
use crate::base::error::{Error, ErrorKind};
use crate::base::{number, text};
use crate::bench::columns;
use crate::bench::figures::seconds_text;
use crate::engine::Options;
use crate::platform::processor;

#[derive(Serialize)]
pub(crate) struct HardwareReport {
    version: &'static str,
    processor: String,
    threads: usize,
    simd: &'static str,
    adapter: Option<String>,
    is_hardware: bool,
    pub(super) exactness: Vec<ExactnessCheck>,
    pub(super) speed: Vec<TorusSpeed>,
    pub(super) auto: Option<AutoChoice>,
    pub(super) scaling: Vec<ThreadTiming>,
    /// What was scaled down or left out, and why.
    pub(super) notes: Vec<String>,
    /// Wrong answers, and failures of the device.
    pub faults: Vec<String>,
    pub(super) seconds: f64,
}

#[derive(Serialize)]
pub(super) struct ExactnessCheck {
    pub family: &'static str,
    pub rule: String,
    pub shader: String,
    pub exact: bool,
}

#[derive(Serialize)]
pub(super) struct TorusSpeed {
    pub family: &'static str,
    pub rule: &'static str,
    pub side: u64,
    pub generations: u64,
    /// Cell updates a second.
    pub gpu_rate: f64,
    pub cpu_rate: f64,
    /// The share of the device's tiles that its last round stepped. Below 1, the rate counts cells that were skipped.
    pub awake: f64,
}

/// Where `auto` was when it moved to the device, or when the wait for that ended.
#[derive(Serialize)]
pub(super) struct AutoChoice {
    pub rule: &'static str,
    pub side: u64,
    pub engine: &'static str,
    pub seconds: f64,
    pub generations: u64,
}

#[derive(Serialize)]
pub(super) struct ThreadTiming {
    pub engine: &'static str,
    pub side: u64,
    pub generations: u64,
    pub threads: usize,
    pub seconds: f64,
}

impl HardwareReport {
    pub(super) fn new(options: &Options) -> Self {
        Self {
            version: env!("CARGO_PKG_VERSION"),
            processor: processor::name(),
            threads: options.threads,
            simd: options.simd.name(),
            adapter: None,
            is_hardware: false,
            exactness: Vec::new(),
            speed: Vec::new(),
            auto: None,
            scaling: Vec::new(),
            notes: Vec::new(),
            faults: Vec::new(),
            seconds: 0.0,
        }
    }

    pub(super) fn set_adapter(&mut self, name: &str, is_hardware: bool) {
        self.adapter = Some(name.to_owned());
        self.is_hardware = is_hardware;
        if !is_hardware {
            let note = "The adapter is a software driver: its speeds measure the processor, and auto never tries it.";
            self.notes.push(note.to_owned());
        }
    }

    /// A shortage of time or memory becomes a note, and anything else a fault.
    pub(super) fn add_error(&mut self, subject: impl Display, error: &Error) {
        if run::is_shortage(error) {
            self.notes.push(format!("{subject} could not be had: {}.", shortage_text(error)));
        } else {
            self.faults.push(format!("{subject}: {error}."));
        }
    }

    pub(super) fn add_scaling_down(&mut self, subject: impl Display, wanted: u64, side: u64, cause: &Error) {
        self.notes
            .push(format!("{subject} was scaled down from a side of {wanted} to {side}: {}.", shortage_text(cause)));
    }

    pub(super) fn machine_text(&self) -> String {
        let Self { version, processor, threads, simd, .. } = self;
        let adapter = self.adapter.as_deref().unwrap_or("none");
        let [processor, adapter] = [processor.as_str(), adapter].map(text::printable);
        format!("Lifescope {version}\nProcessor: {processor}, {threads} threads, {simd}\nAdapter: {adapter}\n")
    }

    pub(super) fn exactness_text(&self) -> String {
        let mut families = Vec::new();
        for check in &self.exactness {
            if !families.contains(&check.family) {
                families.push(check.family);
            }
        }
        let mut rows = Vec::new();
        for family in families {
            let checks = self.exactness.iter().filter(|check| check.family == family);
            let exact = checks.clone().filter(|check| check.exact).count();
            let mut shaders: Vec<_> = checks.clone().map(|check| check.shader.as_str()).collect();
            shaders.dedup();
            rows.push([family.to_owned(), format!("{exact} of {}", checks.count()), shaders.join(", ")]);
        }
        let table = columns::align(["family", "exact", "shaders"], &["family", "shaders"], rows);
        format!("gpu against tiles, on a torus, the plane and a bounded plane\n\n{table}")
    }

    pub(super) fn speed_text(&self) -> String {
        let row = |speed: &TorusSpeed| {
            [
                speed.family.to_owned(),
                format!("{0}x{0}", speed.side),
                number::grouped(speed.generations),
                format!("{:.2e}", speed.gpu_rate),
                format!("{:.2e}", speed.cpu_rate),
                format!("{:.3}", speed.gpu_rate / speed.cpu_rate),
                format!("{:.0}%", 100.0 * speed.awake),
            ]
        };
        let heading = ["family", "torus", "generations", "gpu", "tiles", "gpu/tiles", "awake"];
        let table = columns::align(heading, &["family"], self.speed.iter().map(row));
        format!("Cell updates a second on a soup, with tiles on {} threads\n\n{table}", self.threads)
    }

    pub(super) fn auto_text(&self) -> String {
        let Some(AutoChoice { rule, side, engine, seconds, generations }) = self.auto else {
            return "auto has no result.\n".to_owned();
        };
        let outcome = if engine == "gpu" { "moved to" } else { "was still using" };
        let when = format!("{} s and {} generations", seconds_text(seconds), number::grouped(generations));
        format!("On a {side}x{side} torus in {rule}, auto {outcome} {engine} after {when}.\n")
    }

    pub(super) fn threads_text(&self) -> String {
        let mut rows = Vec::new();
        for timings in self.scaling.chunk_by(|a, b| a.engine == b.engine) {
            for timing in timings {
                rows.push([
                    timing.engine.to_owned(),
                    format!("{0}x{0}", timing.side),
                    number::grouped(timing.generations),
                    timing.threads.to_string(),
                    seconds_text(timing.seconds),
                    format!("{:.2}", timings[0].seconds / timing.seconds),
                ]);
            }
        }
        let table = columns::align(["engine", "soup", "generations", "threads", "seconds", "gain"], &["engine"], rows);
        format!("Threads, on a Life soup\n\n{table}")
    }

    pub(super) fn closing_text(&self) -> String {
        let mut lines = self.notes.clone();
        lines.extend(self.faults.iter().map(|fault| format!("FAULT: {fault}")));
        let verdict = if self.faults.is_empty() { "found no fault" } else { "found faults" };
        lines.push(format!("It took {:.0} s, and {verdict}.", self.seconds));
        lines.join("\n")
    }
}

fn shortage_text(error: &Error) -> String {
    if error.kind() == ErrorKind::Interrupted { "there was too little time".to_owned() } else { error.to_string() }
}
