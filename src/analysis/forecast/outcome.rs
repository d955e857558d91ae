//! What a scene comes to, in a few words.

use super::balance::{Balance, BalanceTaker, KindCount};
use super::isolated::{FrameSpan, RecordedRun};
use crate::analysis::cell_rule::CellRule;
use crate::analysis::identity::{GaveUp, Identity, Verdict};
use crate::analysis::marks::without_marks;
use crate::analysis::run::AnalysisRun;
use crate::analysis::search::{IdentifyOptions, identify};
use crate::analysis::wording::{MOST_NAMED, counted, joined, listed};
use crate::base::error::Result;
use crate::base::number::grouped;
use crate::engine::{Options, registry};
use crate::pattern::Pattern;
use crate::platform::control::Control;

/// A scene is followed at least this far: enough to prove a gun whose period is some hundreds.
const LEAST_GENERATIONS: u64 = 30_000;
/// More directions than this are only counted.
const MOST_HEADINGS: usize = 2;
/// For the objects that a rule without a census ends with.
const FINAL_SPAN: FrameSpan = FrameSpan { first: 0, reference: 32, last: 128 };

#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(browser, derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Outcome {
    /// In lower case, and without a full stop.
    pub text: String,
    /// Whether it leaves no debris, or makes one object and nothing else.
    pub is_clean: bool,
}

/// What `scene` comes to in the end. If that takes more than `generations`, the text says how long.
pub(crate) fn outcome(scene: &Pattern, generations: u64, options: &Options, control: &Control) -> Result<Outcome> {
    let live_cells = without_marks(scene)?;
    let scene = live_cells.as_ref().unwrap_or(scene);
    let max_generations = LEAST_GENERATIONS.max(generations.saturating_mul(2));
    let settings = IdentifyOptions { max_generations, ..IdentifyOptions::new(options) };
    let identity = identify(scene, &settings, control, &mut |_| {})?;
    control.check()?;

    let mut outcome = match balance(scene, &identity, options, control)? {
        Some(balance) => Outcome::of_balance(&balance, identity.verdict == Verdict::Settles { lifespan: 0 }),
        None => Outcome::of_identity(&identity),
    };
    if let Verdict::Dies { lifespan } | Verdict::Settles { lifespan } = identity.verdict
        && lifespan > generations
    {
        outcome.text += &format!(" (after {})", counted(lifespan, "generation"));
    }
    Ok(outcome)
}

/// `None` if the verdict is all that can be said.
fn balance(scene: &Pattern, identity: &Identity, options: &Options, control: &Control) -> Result<Option<Balance>> {
    if scene.rule.grid().is_some() || scene.rule.alternates() {
        return Ok(None);
    }
    let mut no_progress = |_| {};
    let mut run = AnalysisRun::start(scene, registry::DEFAULT, options, control, &mut no_progress)?;
    let Some(rule) = CellRule::of(&scene.rule) else {
        let Verdict::Unknown { looked, reason: GaveUp::AtLimit } = identity.verdict else { return Ok(None) };
        run.advance_to(looked)?;
        return balance_without_census(&mut run, options.memory);
    };
    let Some(taker) = BalanceTaker::new(run, scene, &rule, options.memory)? else { return Ok(None) };
    match (&identity.verdict, &identity.census, identity.emitter()) {
        (Verdict::Periodic { .. }, Some(census), _) => taker.of_settled(census, 0).map(Some),
        (Verdict::Settles { lifespan }, Some(census), _) => taker.of_settled(census, *lifespan).map(Some),
        (Verdict::Grows { looked, .. }, _, Some(gun)) if !gun.motion.moves() => taker.of_gun(gun, *looked),
        _ => Ok(None),
    }
}

/// The run's present objects by their motions, if every cell belongs to one. All that is at rest counts as debris.
fn balance_without_census(run: &mut AnalysisRun<'_>, memory: u64) -> Result<Option<Balance>> {
    let recorded = RecordedRun::take(run, FINAL_SPAN.last, memory)?;
    let objects = recorded.objects(FINAL_SPAN, run.control)?;
    let cells_in_objects = objects.iter().map(|object| object.phases[0].len()).sum();
    if recorded.population(FINAL_SPAN.reference) != Some(cells_in_objects) {
        return Ok(None);
    }
    let mut balance = Balance::default();
    for object in objects {
        let kinds = if object.motion.moves() { &mut balance.ships } else { &mut balance.debris };
        let label = object.motion.label();
        match kinds.iter_mut().find(|kind| kind.label == label) {
            Some(kind) => {
                kind.count += 1;
                kind.motions.push(object.motion);
            }
            None => kinds.push(KindCount { label, count: 1, motions: vec![object.motion] }),
        }
    }
    Ok(Some(balance))
}

impl Outcome {
    fn clean(text: &str) -> Self {
        Self { text: format!("clean: {text}"), is_clean: true }
    }

    fn unclean(text: String) -> Self {
        Self { text, is_clean: false }
    }

    /// `is_undisturbed` if its objects never meet.
    fn of_balance(balance: &Balance, is_undisturbed: bool) -> Self {
        let mut clauses = Vec::new();
        let debris: u64 = balance.debris.iter().map(|kind| kind.count).sum();
        let is_synthesis = debris == 1 && balance.ships.is_empty() && balance.destroyed.is_empty();
        if is_synthesis {
            clauses.push(list(&balance.debris));
        } else if debris > 0 {
            clauses.push(format!("leaves {}", list(&balance.debris)));
        }
        if !balance.ships.is_empty() {
            clauses.push(ships_clause(balance));
        }
        if clauses.is_empty() {
            clauses.push(match balance.period {
                Some(period @ 3..) => format!("repeats with period {}, and nothing escapes", grouped(period)),
                _ => "no debris, and nothing escapes".to_owned(),
            });
        }
        if !balance.destroyed.is_empty() {
            clauses.push(format!("destroys {}", list(&balance.destroyed)));
        }

        let text = clauses.join("; ");
        // One glider may be meant to use up an object. A stream that breaks through one is not.
        let is_breakthrough = balance.stream_period.is_some() && !balance.destroyed.is_empty();
        if is_undisturbed {
            Self { text: format!("no collision: {text}"), is_clean: true }
        } else if is_synthesis || (debris == 0 && !is_breakthrough) {
            Self::clean(&text)
        } else {
            Self::unclean(text)
        }
    }

    fn of_identity(identity: &Identity) -> Self {
        let motion = match identity.verdict {
            Verdict::Periodic { motion, .. } => Some(motion),
            _ => identity.final_motion,
        };
        match (&identity.verdict, motion, &identity.census) {
            (Verdict::Dies { .. }, ..) => Self::clean("nothing is left"),
            (_, Some(motion), _) if motion.moves() => {
                Self::clean(&format!("1 {}, going {}", motion.label(), motion.heading()))
            }
            (_, Some(motion), _) if motion.period == 1 => Self::clean("comes to rest"),
            (_, Some(motion), _) => Self::clean(&format!("repeats with period {}", grouped(motion.period))),
            (Verdict::Settles { .. }, _, Some(census)) => {
                let labels: Vec<_> = census.rows.iter().map(|row| (row.count() as u64, row.label())).collect();
                let kinds: Vec<_> = labels.iter().map(|(count, label)| (*count, label.as_str())).collect();
                Self::unclean(format!("leaves {}", listed(&kinds)))
            }
            (Verdict::Settles { .. }, ..) => Self::unclean("settles".to_owned()),
            (Verdict::Unknown { looked, reason }, ..) => {
                let state = match reason {
                    GaveUp::Outgrown | GaveUp::OutOfMemory => "too large to follow",
                    GaveUp::AtLimit | GaveUp::Cancelled => "not settled",
                };
                Self::unclean(format!("{state} after {}", counted(*looked, "generation")))
            }
            _ => {
                let mut summary = identity.summary();
                summary[..1].make_ascii_lowercase();
                Self::unclean(summary)
            }
        }
    }
}

fn list(kinds: &[KindCount]) -> String {
    listed(&kinds.iter().map(|kind| (kind.count, kind.label.as_str())).collect::<Vec<_>>())
}

/// `2 gliders every 30 generations, going north-west and south-east`.
fn ships_clause(balance: &Balance) -> String {
    let ships = if balance.ships.len() > MOST_NAMED {
        counted(balance.ships.iter().map(|kind| kind.count).sum(), "spaceship")
    } else {
        list(&balance.ships)
    };
    let rate = balance.stream_period.map(|period| format!(" every {}", counted(period, "generation")));
    let motions = balance.ships.iter().flat_map(|kind| &kind.motions);
    let mut headings: Vec<_> = motions.map(|motion| motion.heading().to_owned()).collect();
    headings.sort_unstable();
    headings.dedup();
    let going = if headings.len() > MOST_HEADINGS { format!("{} ways", headings.len()) } else { joined(&headings) };
    format!("{ships}{}, going {going}", rate.unwrap_or_default())
}
