//! What `lifescope run` prints about its result.

use std::collections::BTreeMap;
use std::time::Duration;

use num_bigint::BigUint;
use serde_json::{Map, Value, json};

use crate::base::error::Result;
use crate::base::geometry::Rect;
use crate::base::number::grouped;
use crate::engine::Universe;

pub(super) struct RunReport {
    pub population: BigUint,
    pub state_counts: BTreeMap<u8, BigUint>,
    pub bounds: Option<Rect>,
    /// Only under `--stop-when-settled`.
    pub is_settled: Option<bool>,
    pub load_time: Duration,
    pub step_time: Duration,
}

impl RunReport {
    pub(super) fn json(&self, universe: &Universe, outcome: &Result<()>) -> Value {
        let bounds = self.bounds.as_ref().map(|Rect { left, top, width, height }| {
            let [left, top, width, height] = [left, top, width, height].map(ToString::to_string);
            json!({"left": left, "top": top, "width": width, "height": height})
        });
        let states: Map<String, Value> =
            self.state_counts.iter().map(|(state, count)| (state.to_string(), count.to_string().into())).collect();
        let mut report = json!({
            "engine": universe.kind().name,
            "rule": universe.rule().to_string(),
            "generation": universe.generation().to_string(),
            "population": self.population.to_string(),
            "states": states,
            "bounds": bounds,
            "load_seconds": self.load_time.as_secs_f64(),
            "step_seconds": self.step_time.as_secs_f64(),
        });
        let stats = universe.stats();
        if let Some(choice) = stats.choice {
            report["choice"] = choice.into();
        }
        if let Some(adapter) = stats.adapter {
            report["adapter"] = adapter.into();
        }
        if let Some(generation) = universe.clipped_at() {
            report["clipped_at"] = generation.to_string().into();
        }
        if let Err(error) = outcome {
            report["error"] = error.to_string().into();
        }
        if let Some(is_settled) = self.is_settled {
            report["settled"] = is_settled.into();
        }
        report
    }

    pub(super) fn text(&self, universe: &Universe) -> String {
        let bounds = match &self.bounds {
            Some(Rect { left, top, width, height }) => {
                format!("{} x {}, top left at ({left}, {top})", grouped(width), grouped(height))
            }
            None => "none".to_owned(),
        };
        let mut engine = universe.engine_label();
        if let Some(adapter) = universe.stats().adapter {
            engine += &format!(" on {adapter}");
        }
        let load = self.load_time.as_secs_f64();
        let step = self.step_time.as_secs_f64();
        let mut lines = vec![
            ("engine", engine),
            ("rule", universe.rule().to_string()),
            ("generation", grouped(universe.generation())),
            ("population", grouped(&self.population)),
        ];
        if universe.rule().states() > 2 && !self.state_counts.is_empty() {
            let counts = self.state_counts.iter().map(|(state, count)| format!("{state}: {}", grouped(count)));
            lines.push(("states", Vec::from_iter(counts).join("; ")));
        }
        lines.push(("bounds", bounds));
        lines.push(("time", format!("{load:.3} s to load, {step:.3} s to step")));
        Vec::from_iter(lines.iter().map(|(label, value)| format!("{label:12}{value}"))).join("\n")
    }
}
