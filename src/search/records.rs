//! apgsearch's codes for whole soups in Life: those that end up large, live long, or are slow to vanish.

use super::catalog::SoupObjects;
use super::engines::SoupEngines;
use crate::base::error::Result;
use crate::pattern::Pattern;
use crate::platform::control::Control;

const MEGASIZED_CELLS: u64 = 3000;
const METHUSELAH_GENERATIONS: u64 = 25_000;
const MESSLESS_GENERATIONS: u64 = 500;
/// A settled population must repeat with a period below the first, for as long as the second.
const LONGEST_PERIOD: usize = 4000;
const PERIODIC_SPAN: usize = 8000;

/// Whether a soup that had settled into `found` by `generation` is worth running again for its [`codes`].
#[inline]
pub(super) fn is_candidate(found: &SoupObjects, generation: u64) -> bool {
    let least_age = if found.codes.is_empty() { MESSLESS_GENERATIONS } else { METHUSELAH_GENERATIONS };
    generation >= least_age || found.most_cells as u64 >= MEGASIZED_CELLS
}

/// Of a soup that had settled by `generation`.
pub(super) fn codes(soup: &Pattern, generation: u64, engines: &SoupEngines, control: &Control) -> Result<Vec<String>> {
    let mut codes = Vec::new();
    let mut run = engines.start(soup, engines.tiles)?;
    // This is a whole number of periods of all the common objects.
    run.advance(generation.next_multiple_of(120), control)?;
    let population = run.population()?;
    if population >= MEGASIZED_CELLS {
        codes.push(format!("megasized_{}h", population / 100));
    }
    if (population == 0 && generation >= MESSLESS_GENERATIONS) || generation >= METHUSELAH_GENERATIONS {
        let lifespan = lifespan(soup, generation as usize, engines, control)?;
        if population == 0 && lifespan >= MESSLESS_GENERATIONS {
            codes.push(format!("messless_{}h", lifespan / 100));
        }
        if lifespan >= METHUSELAH_GENERATIONS {
            codes.push(format!("methuselah_{}k", lifespan / 1000));
        }
    }
    Ok(codes)
}

/// The generation from which the population is periodic, or 0 if its period is too long to find.
fn lifespan(soup: &Pattern, settled: usize, engines: &SoupEngines, control: &Control) -> Result<u64> {
    let mut run = engines.start(soup, engines.tiles)?;
    let mut populations = Vec::new();
    for _ in 0..settled + PERIODIC_SPAN + LONGEST_PERIOD {
        populations.push(run.read_population(control)?);
    }
    let span_from = |time: usize| &populations[time..time + PERIODIC_SPAN];
    let Some(period) = (1..LONGEST_PERIOD).find(|lag| span_from(settled) == span_from(settled + lag)) else {
        return Ok(0);
    };
    let last_unlike = (0..settled).rfind(|&time| populations[time] != populations[time + period]);
    Ok(last_unlike.map_or(0, |time| time as u64 + 1))
}
