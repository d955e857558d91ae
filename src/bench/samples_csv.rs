//! A race's samples as CSV.

use std::io::{self, Write};

use super::engine_run::EngineRun;
use crate::base::error::Result;
use crate::base::text;

/// A row for each sample.
pub(super) fn write(runs: &[EngineRun], out: &mut dyn Write) -> Result<()> {
    let mut writer = csv::Writer::from_writer(out);
    let mut write = |record: [&str; 7]| writer.write_record(record).map_err(io::Error::other);
    write(["engine", "seconds", "generation", "population", "exact", "memory_bytes", "adapter"])?;
    for run in runs {
        // A driver's name for itself must not be taken for a spreadsheet formula.
        let adapter = text::printable(run.adapter.as_deref().unwrap_or_default());
        let adapter = adapter.trim_start_matches(['=', '+', '-', '@', ' ']);
        for sample in &run.samples {
            write([
                run.engine.name,
                &format!("{:.6}", sample.seconds),
                &sample.generation.to_string(),
                &sample.population.to_string(),
                &run.is_exact(sample).to_string(),
                &sample.memory.to_string(),
                adapter,
            ])?;
        }
    }
    Ok(writer.flush()?)
}
