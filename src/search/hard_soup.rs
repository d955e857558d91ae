//! The sure way through a soup: `identify`, within limits.

use super::catalog::ObjectCatalog;
use super::growth::{GrowthNamer, PATHOLOGICAL};
use crate::analysis::{GaveUp, IdentifyOptions, Identity, Verdict, identify};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::number::{grouped, saturating_u64};
use crate::pattern::Pattern;
use crate::platform::control::Control;
use crate::rule::Rule;

const MOST_GENERATIONS: u64 = 200_000;
const MOST_POPULATION: u64 = 100_000;
/// Outside Life, a soup that has not settled this long after leaving the board is looked at for growth.
const FIRST_LOOK: u64 = 16_000;

/// Why a soup was given up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(browser, derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum SoupLimit {
    Population,
    Generations,
}

impl SoupLimit {
    pub(crate) const ALL: [Self; 2] = [Self::Population, Self::Generations];

    /// As JSON and hauls have it.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Population => "population",
            Self::Generations => "generations",
        }
    }

    /// What such a soup did.
    pub(crate) fn explanation(self) -> String {
        match self {
            Self::Population => "grew too large or chaotic to follow".to_owned(),
            Self::Generations => format!("did not settle in {} generations", grouped(MOST_GENERATIONS)),
        }
    }
}

pub(super) enum SoupEnding {
    /// It had settled by this generation.
    Settled {
        generation: u64,
    },
    Grows,
    GaveUp(SoupLimit),
}

/// Carries a soup on from `pattern`, an even generation. `catalog.found` becomes its objects or, if it does not settle, the
/// codes of the parts that do not.
pub(super) fn finish(
    pattern: Pattern,
    namer: &mut GrowthNamer,
    catalog: &mut ObjectCatalog,
    control: &Control,
) -> Result<SoupEnding> {
    catalog.found.clear();
    let mut codes = match examine(pattern, namer, control) {
        Ok(Examined::Settled(identity)) => {
            for row in identity.census.iter().flat_map(|census| &census.rows) {
                let id = catalog.id_of_identified(&row.apgcode, row.motion().period, control)?;
                catalog.found.codes.extend(std::iter::repeat_n(id, row.count()));
                // The census does not say, so the soup stays a candidate for a record of size.
                catalog.found.most_cells = usize::MAX;
            }
            return Ok(SoupEnding::Settled { generation: saturating_u64(&identity.settled_at().unwrap_or_default()) });
        }
        Ok(Examined::Unsettled(Some(codes))) => codes,
        Err(error) if error.kind() != ErrorKind::OutOfMemory => return Err(error),
        Ok(Examined::Unsettled(None)) | Err(_) => return Ok(SoupEnding::GaveUp(SoupLimit::Population)),
    };
    let grows = has_growth(&codes);
    // What growth runs into is seldom quite periodic.
    if grows {
        codes.retain(|code| code != PATHOLOGICAL);
    }
    for code in &codes {
        catalog.add_code(code);
    }
    Ok(if grows { SoupEnding::Grows } else { SoupEnding::GaveUp(SoupLimit::Generations) })
}

enum Examined {
    /// It has a census, unless it has died.
    Settled(Box<Identity>),
    /// The codes of its parts that do not repeat, unless it is too large and chaotic to have any.
    Unsettled(Option<Vec<String>>),
}

fn examine(mut pattern: Pattern, namer: &mut GrowthNamer, control: &Control) -> Result<Examined> {
    // Where replicators are common, following each to the limit would take most of the time. Life has none, but does
    // have chaos that turns into a switch engine long after the first look.
    let mut is_last_look = pattern.rule == Rule::default();
    loop {
        if pattern.population() > MOST_POPULATION.into() {
            return Ok(Examined::Unsettled(namer.name_explosion(&pattern, control)?));
        }
        let generations_left = MOST_GENERATIONS.saturating_sub(saturating_u64(&pattern.generation));
        let settings = IdentifyOptions {
            max_generations: if is_last_look { generations_left } else { FIRST_LOOK },
            max_population: MOST_POPULATION,
            wants_only_census: true,
            ..IdentifyOptions::new(&namer.engines.options)
        };
        let identity = identify(&pattern, &settings, control, &mut |_| {})?;
        let looked = match &identity.verdict {
            Verdict::Grows { looked, growth } => {
                match namer.name_sources(&pattern, growth.lag, growth.gain, control)? {
                    Some(codes) => return Ok(Examined::Unsettled(Some(codes))),
                    None => *looked,
                }
            }
            Verdict::Unknown { looked, reason: GaveUp::AtLimit | GaveUp::Outgrown } => *looked,
            Verdict::Unknown { reason: GaveUp::Cancelled, .. } => {
                return Err(Error::interrupted());
            }
            Verdict::Unknown { reason: GaveUp::OutOfMemory, .. } => return Ok(Examined::Unsettled(None)),
            Verdict::Periodic { .. } | Verdict::Settles { .. } if identity.census.is_none() => {
                return Ok(Examined::Unsettled(None));
            }
            Verdict::Periodic { .. } | Verdict::Settles { .. } | Verdict::Dies { .. } => {
                return Ok(Examined::Settled(Box::new(identity)));
            }
        };

        let mut run = namer.engines.start(&pattern, settings.engine)?;
        run.advance(looked.next_multiple_of(2), control)?;
        pattern = run.pattern()?;
        if let Verdict::Unknown { reason: GaveUp::Outgrown, .. } = identity.verdict {
            return Ok(Examined::Unsettled(namer.name_explosion(&pattern, control)?));
        }
        let codes = namer.name_parts(&pattern, control)?;
        if is_last_look || codes.as_deref().is_some_and(has_growth) {
            return Ok(Examined::Unsettled(codes));
        }
        is_last_look = true;
    }
}

fn has_growth(codes: &[String]) -> bool {
    codes.iter().any(|code| code != PATHOLOGICAL)
}
