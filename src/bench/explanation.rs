//! Why a race ended as it did, from the work that each engine counted in its last step.
//!
//! In a timed race the engines end at different generations, and so with different populations. Their work is
//! therefore compared for each live cell.

use super::engine_run::EngineRun;
use super::figures::to_float;
use super::results::Results;
use crate::base::number;
use crate::engine::Work;

/// What one generation cost for each live cell.
struct WorkPerCell {
    engine: &'static str,
    work: Work,
    population: f64,
}

/// One sentence on why the winner beat the runner-up. `None` unless it has finished, and counts its work.
pub(crate) fn why_it_won(results: &Results) -> Option<String> {
    let finished: Vec<_> = results.ranking().into_iter().filter_map(|(place, run)| place.and(Some(run))).collect();
    let (first, others) = finished.split_first()?;
    let winner = WorkPerCell::of(first)?;
    // A clipped board ran another pattern.
    let comparable = others.iter().filter(|run| run.clipped_at.is_some() == first.clipped_at.is_some());
    let Some(rival) = comparable.filter_map(|run| WorkPerCell::of(run)).next() else {
        return Some(format!("For each live cell in a generation, {} {}.", winner.engine, winner.describe()));
    };
    let comparison = format!(
        "for each live cell in a generation it {}, where {} {}",
        winner.describe(),
        rival.engine,
        rival.describe()
    );
    Some(if winner.operations() < rival.operations() {
        format!("{} won by doing less: {comparison}.", winner.engine)
    } else {
        format!("{} won by doing cheaper work, not less of it: {comparison}.", winner.engine)
    })
}

/// Why some engines rank after others that they may have outrun.
pub(crate) fn why_clipped_rank_last(results: &Results) -> Option<String> {
    let clipped: Vec<_> = results.runs.iter().filter(|run| run.clipped_at.is_some()).collect();
    let generation = number::short(clipped.iter().filter_map(|run| run.clipped_at.as_ref()).min()?);
    let names = clipped.iter().map(|run| run.engine.name).collect::<Vec<_>>().join(" and ");
    let (ranks, its_board) = if clipped.len() == 1 { ("ranks", "its board") } else { ("rank", "their boards") };
    let cause = format!("the pattern outgrew {its_board} at generation {generation}");
    let effect = "Cells past the edge were lost, so from there on (dotted) the speed is that of a different pattern.";
    Some(if results.runs.iter().any(|run| run.is_finished() && run.clipped_at.is_none()) {
        format!("{names} {ranks} last because {cause}. {effect}")
    } else {
        format!("For {names}, {cause}. {effect}")
    })
}

/// A figure of any size in about five characters: `0.003`, `24`, `1.2k`, `35M`, `2e15`.
pub(crate) fn compact(figure: f64) -> String {
    for (unit, suffix) in [(1.0, ""), (1e3, "k"), (1e6, "M"), (1e9, "G")] {
        let scaled = figure / unit;
        match scaled {
            0.0 => return "0".to_owned(),
            ..0.000_95 => break,
            ..9.95 => {
                let decimals = (1.0 - scaled.log10().floor()).clamp(1.0, 3.0) as usize;
                let digits = format!("{scaled:.decimals$}");
                return format!("{}{suffix}", digits.trim_end_matches('0').trim_end_matches('.'));
            }
            ..999.5 => return format!("{scaled:.0}{suffix}"),
            _ => {}
        }
    }
    format!("{figure:.0e}")
}

impl WorkPerCell {
    fn of(run: &EngineRun) -> Option<Self> {
        let population = to_float(&run.samples.last()?.population);
        let is_counted = run.work != Work::default() && population > 0.0;
        is_counted.then_some(Self { engine: run.engine.name, work: run.work, population })
    }

    fn operations(&self) -> f64 {
        let Work { cells, lookups, updates, .. } = self.work;
        [cells, lookups, updates].into_iter().flatten().sum::<f64>() / self.population
    }

    /// `examined 3.1 cells and made 24 lookups`.
    fn describe(&self) -> String {
        let Work { cells, lookups, hit_rate, updates } = self.work;
        let mut clauses = Vec::new();
        for (verb, count, noun) in
            [("examined", cells, "cell"), ("updated", updates, "count"), ("made", lookups, "lookup")]
        {
            let Some(count) = count else { continue };
            clauses.push(match count / self.population {
                0.0 => format!("{verb} no {noun}s"),
                ..1e-6 => format!("{verb} almost no {noun}s"),
                each @ ..0.01 => format!("{verb} {each:.*} {noun}s", -each.log10().floor() as usize),
                each => format!("{verb} {} {noun}s", compact(each)),
            });
        }
        let hits = hit_rate.map(|rate| format!(" ({:.0}% found a remembered result)", (rate * 100.0).floor()));
        clauses.join(" and ") + &hits.unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bench::{Goal, Race};
    use crate::engine::{Options, registry};
    use crate::library;
    use crate::platform::control::Control;

    /// The engines finish in the order given, whatever the clock said.
    fn race(pattern: &str, generations: u32, engines: &[&str]) -> Results {
        let race = Race {
            pattern: library::find(pattern).unwrap(),
            engines: engines.iter().map(|name| registry::find(name).unwrap()).collect(),
            goal: Goal::Generations(generations.into()),
            options: Options { board: Some((40, 40)), ..Options::default() },
        };
        let mut results = race.run(&Control::default(), |_| {});
        for (seconds, run) in (1..).zip(&mut results.runs) {
            run.samples.last_mut().unwrap().seconds = f64::from(seconds);
        }
        results
    }

    #[test]
    fn the_sentence_follows_the_figures() {
        // A block has 4 cells and 12 neighbours.
        assert_eq!(
            why_it_won(&race("block", 4, &["single-array", "hash-map"])).unwrap(),
            "single-array won by doing cheaper work, not less of it: for each live cell in a generation it examined 400 \
             cells, where hash-map examined 4 cells and made 24 lookups."
        );
        let text = why_it_won(&race("blinker", 8, &["chunk-memo", "neighbor-tracking"])).unwrap();
        assert!(
            text.starts_with("chunk-memo won by doing less: for each live cell in a generation it examined no cells")
        );
        let ending =
            "(100% found a remembered result), where neighbor-tracking examined 533 cells and updated 11 counts.";
        assert!(text.ends_with(ending), "{text}");
    }

    #[test]
    fn a_clipped_board_is_explained_and_not_compared() {
        let results = race("glider", 200, &["single-array", "hash-map"]);
        let generation = results.runs[0].clipped_at.as_ref().unwrap();
        let opening =
            format!("single-array ranks last because the pattern outgrew its board at generation {generation}.");
        assert!(why_clipped_rank_last(&results).unwrap().starts_with(&opening));
        assert!(why_it_won(&results).unwrap().starts_with("For each live cell in a generation, hash-map examined"));
        assert_eq!(why_clipped_rank_last(&race("block", 4, &["single-array"])), None);
    }

    #[test]
    fn an_engine_that_has_finished_no_generation_shows_no_work() {
        let race = Race {
            pattern: library::find("block").unwrap(),
            engines: vec![registry::find("hash-map").unwrap()],
            goal: Goal::Generations(4u8.into()),
            options: Options::default(),
        };
        let mut lookups = Vec::new();
        race.run(&Control::default(), |results| lookups.push(results.runs[0].work.lookups));
        lookups.dedup();
        assert_eq!(lookups, [None, Some(96.0)]);
    }

    #[test]
    fn figures_stay_short() {
        let figures = [0.0, 1e-40, 0.003, 0.25, 3.0, 9.96, 999.6, 1234.0, 3.5e7, 2e15];
        assert_eq!(figures.map(compact), ["0", "1e-40", "0.003", "0.25", "3", "10", "1k", "1.2k", "35M", "2e15"]);
    }
}
