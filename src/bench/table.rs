//! A race's ranking as a table for the terminal.

use super::columns;
use super::engine_run::EngineRun;
use super::figures::{rate_text, seconds_text};
use super::results::Results;
use crate::base::{number, text};

const HEADING: [&str; 7] = ["#", "engine", "generations", "seconds", "gen/s", "population", "notes"];
const LEFT_ALIGNED: [&str; 2] = ["engine", "notes"];

pub(crate) fn table(results: &Results) -> String {
    let rows = results.ranking().into_iter().map(|(place, run)| row(results, place, run));
    let table = columns::align(HEADING, &LEFT_ALIGNED, rows);
    format!("{}: {}\n\n{table}", text::printable(&results.subject), results.task())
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
