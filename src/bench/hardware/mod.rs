//! Measuring a machine in a bounded time, with nothing but the program itself.
//!
//! The parts run in order, each with a share of the time that is left: the `gpu` engine's [`exactness`], its [`speed`],
//! whether [`auto`] moves to it, and how the processor's engines gain from [`threads`]. Every figure comes from a run
//! whose cells were compared with another run's.

mod auto;
mod card;
mod exactness;
mod families;
mod report;
mod run;
mod speed;
#[cfg(test)]
mod tests;
mod threads;
mod time_share;

use std::time::Duration;

use self::card::GraphicsCard;
use self::families::FAMILIES;
pub(crate) use self::report::HardwareReport;
use self::time_share::TimeShare;
use crate::engine::Options;
use crate::platform::clock::Instant;
use crate::platform::control::Control;

/// It leaves room in ten minutes for a load or a comparison, which cannot be cut short.
pub(crate) const USUAL_TIME: Duration = Duration::from_secs(500);

/// `show` is given the report's text a part at a time, so that a run that is killed has still said what it found.
pub(crate) fn measure(
    time: Duration,
    options: &Options,
    control: &Control,
    mut show: impl FnMut(String),
) -> HardwareReport {
    let began = Instant::now();
    let time = TimeShare::new(control, time);
    let mut report = HardwareReport::new(options);
    match GraphicsCard::find(options) {
        Ok(card) => {
            report.set_adapter(&card.name, card.is_hardware);
            show(report.machine_text());
            exactness::check(&card, FAMILIES, &time.part(0.3), &mut report);
            show(report.exactness_text());
            speed::measure(&card, FAMILIES, speed::FULL_SIDE, &time.part(0.55), &mut report);
            show(report.speed_text());
            // A torus whose speed was measured is known to load in time.
            match report.speed.iter().map(|speed| speed.side).max() {
                Some(side) => auto::watch(&card, side, &time.part(0.7), &mut report),
                None => report.notes.push("auto was left out, since no speed was measured.".to_owned()),
            }
            show(report.auto_text());
        }
        Err(error) => {
            report.notes.push(format!("Nothing was measured on a graphics device: {error}."));
            show(report.machine_text());
        }
    }
    threads::measure(options, threads::WORKLOADS, &time, &mut report);
    show(report.threads_text());
    report.seconds = began.elapsed().as_secs_f64();
    if control.should_stop() {
        report.notes.push("It was interrupted, which is what cut its time short.".to_owned());
    }
    show(report.closing_text());
    report
}
