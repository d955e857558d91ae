//! Cell updates a second on a hot torus, on the device and on the processor.

use super::card::GraphicsCard;
use super::families::RuleFamily;
use super::report::{HardwareReport, TorusSpeed};
use super::run::{self, LargestRun};
use super::time_share::TimeShare;
use crate::base::error::Result;
use crate::engine::{Figure, Universe};

pub(super) const FULL_SIDE: u64 = 32_768;
const LEAST_SIDE: u64 = 512;
/// Not timed. In these the driver finishes compiling, and the engine learns how much to submit at once.
const WARM_UP: u64 = 32;

pub(super) fn measure(
    card: &GraphicsCard,
    families: &[RuleFamily],
    side: u64,
    time: &TimeShare,
    report: &mut HardwareReport,
) {
    let timed: Vec<_> = families.iter().filter_map(|family| Some((family, family.timed_generations?))).collect();
    for (index, &(family, generations)) in timed.iter().enumerate() {
        let parts = timed.len() - index;
        // The first family matters most, and gets at least a third of the time.
        let time = time.one_of(if index == 0 { parts.min(3) } else { parts });
        let measure_at = |side| measure_torus(card, family, side, generations, &time);
        let subject = format!("The speed in {}", family.name);
        match run::at_largest_side(LEAST_SIDE..=side, &time, measure_at) {
            Ok(LargestRun { result, shortage }) => {
                if let Some(cause) = shortage {
                    report.add_scaling_down(subject, side, result.side, &cause);
                }
                report.speed.push(result);
            }
            Err(error) => report.add_error(subject, &error),
        }
    }
}

/// One engine is dropped before the other starts, so each has the whole budget.
fn measure_torus(
    card: &GraphicsCard,
    family: &RuleFamily,
    side: u64,
    generations: u64,
    time: &TimeShare,
) -> Result<TorusSpeed> {
    let soup = run::torus_soup(side, family.rule)?;
    let updates_a_second = |universe: &mut Universe| -> Result<f64> {
        run::advance(universe, WARM_UP, time)?;
        Ok((side * side * generations) as f64 / run::advance(universe, generations, time)?)
    };

    let mut processor = run::on_processor(&soup, &card.options)?;
    let cpu_rate = updates_a_second(&mut processor)?;
    let expected = processor.pattern()?;
    drop(processor);

    let mut device = Universe::start(&soup, card.engine, &card.options)?;
    let gpu_rate = updates_a_second(&mut device)?;
    let awake = match run::figure(&device, "awake") {
        Some(Figure::Share(share)) => share,
        _ => 0.0,
    };
    run::compare(&mut device, &expected)?;
    Ok(TorusSpeed { family: family.name, rule: family.rule, side, generations, gpu_rate, cpu_rate, awake })
}
