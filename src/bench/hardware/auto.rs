//! Whether `auto` finds the graphics device unaided.

use std::time::Duration;

use num_bigint::BigUint;

use super::card::GraphicsCard;
use super::report::{AutoChoice, HardwareReport};
use super::run;
use super::time_share::TimeShare;
use crate::base::error::Result;
use crate::base::number::saturating_u64;
use crate::engine::{Universe, registry};
use crate::platform::clock::Instant;

/// A Life soup could settle before `auto` had earned the time for a trial. This one never does.
const RULE: &str = "B34/S34";
const SLICE: Duration = Duration::from_millis(100);
/// Enough to see that `auto` passes over a software driver, which it decides after a second.
const SOFTWARE_TIME: Duration = Duration::from_secs(5);
/// Run on the device after the move, so that the comparison covers its work too.
const LAST_GENERATIONS: u64 = 64;

pub(super) fn watch(card: &GraphicsCard, side: u64, time: &TimeShare, report: &mut HardwareReport) {
    match watch_torus(card, side, time) {
        Ok(choice) => report.auto = Some(choice),
        Err(error) => report.add_error("auto", &error),
    }
}

fn watch_torus(card: &GraphicsCard, side: u64, time: &TimeShare) -> Result<AutoChoice> {
    time.control.check()?;
    let soup = run::torus_soup(side, RULE)?;
    let mut auto = Universe::start(&soup, registry::DEFAULT, &card.options)?;
    // The rest is for the device to repeat the run. `auto` moves only to an engine that is at least 1.5 times as fast.
    let mut patience = time.part(0.6).control;
    if !card.is_hardware {
        patience = patience.within(SOFTWARE_TIME);
    }
    let far_off = BigUint::from(u32::MAX);
    let has_moved = |auto: &Universe| auto.stats().choice == Some(card.engine.name);
    let began = Instant::now();
    while !has_moved(&auto) && !patience.should_stop() {
        auto.advance_toward(&far_off, &patience.within(SLICE))?;
    }
    let choice = AutoChoice {
        rule: RULE,
        side,
        engine: auto.stats().choice.unwrap_or_default(),
        seconds: began.elapsed().as_secs_f64(),
        generations: saturating_u64(auto.generation()),
    };
    if has_moved(&auto) {
        run::advance(&mut auto, LAST_GENERATIONS, time)?;
        let mut device = Universe::start(&soup, card.engine, &card.options)?;
        run::advance(&mut device, choice.generations + LAST_GENERATIONS, time)?;
        run::compare(&mut auto, &device.pattern()?)?;
    }
    Ok(choice)
}
