//! A race's ranking as a table for the terminal.

use super::engine_run::EngineRun;
use super::figures::{rate_text, seconds_text};
use super::results::Results;
use crate::base::{number, text};

const HEADING: [&str; 7] = ["#", "engine", "generations", "seconds", "gen/s", "population", "notes"];
const LEFT_ALIGNED: [&str; 2] = ["engine", "notes"];

pub(crate) fn table(results: &Results) -> String {
    let mut rows = vec![HEADING.map(String::from)];
    for (place, run) in results.ranking() {
        rows.push(row(results, place, run));
    }
    let mut widths = [0; HEADING.len()];
    for row in &rows {
        for (width, cell) in widths.iter_mut().zip(row) {
            *width = cell.len().max(*width);
        }
    }

    let mut table = format!("{}: {}\n\n", text::printable(&results.subject), results.task());
    for row in &rows {
        let mut line = String::new();
        for (column, cell) in row.iter().enumerate() {
            let width = widths[column];
            if LEFT_ALIGNED.contains(&HEADING[column]) {
                line += &format!("{cell:<width$}  ");
            } else {
                line += &format!("{cell:>width$}  ");
            }
        }
        table += line.trim_end();
        table.push('\n');
    }
    table
}

fn row(results: &Results, place: Option<usize>, run: &EngineRun) -> [String; HEADING.len()] {
    let distance = results.distance(run);
    let [generations, seconds, rate, population] = match run.samples.last() {
        Some(last) => [
            number::short(&distance),
            seconds_text(last.seconds),
            rate_text(&distance, last.seconds),
            number::short(&last.population),
        ],
        None => Default::default(),
    };
    let place = place.map_or("-".to_owned(), |place| place.to_string());
    [place, run.engine.name.to_owned(), generations, seconds, rate, population, results.remarks(run).join("; ")]
}
