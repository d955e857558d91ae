//! Holding the `gpu` engine to the processor in each family, on each kind of grid and down each shader path.

use std::collections::BTreeMap;

use super::card::GraphicsCard;
use super::families::RuleFamily;
use super::report::{ExactnessCheck, HardwareReport};
use super::run;
use super::time_share::TimeShare;
use crate::base::error::{ErrorKind, Result};
use crate::base::geometry::Point;
use crate::engine::{Options, Universe};
use crate::pattern::Pattern;
use crate::view::{Frame, StateMix, TILE_SIDE, ViewRequest};

/// Several tiles each way, with a sliver of one at the left and right.
const WIDTH: u64 = 901;
const HEIGHT: u64 = 500;
/// Whole and partial rounds, from even and odd generations.
const STEPS: [u64; 4] = [1, 16, 7, 40];

/// Every family is checked once before any is checked again, in case the time runs out.
pub(super) fn check(card: &GraphicsCard, families: &[RuleFamily], time: &TimeShare, report: &mut HardwareReport) {
    let grids = [format!(":T{WIDTH},{HEIGHT}"), String::new(), format!(":P{WIDTH},{HEIGHT}")];
    let mut left_out = 0;
    for options in [&card.options].into_iter().chain(&card.without_subgroups) {
        for grid in &grids {
            for family in families {
                let rule = format!("{}{grid}", family.rule);
                let mut shader = String::new();
                let outcome = check_rule(card, &rule, options, time, &mut shader);
                if outcome.as_ref().is_err_and(|error| error.kind() == ErrorKind::Interrupted) {
                    left_out += 1;
                    continue;
                }
                if let Err(error) = &outcome {
                    let subject = if shader.is_empty() { rule.clone() } else { format!("{rule} by {shader}") };
                    report.add_error(subject, error);
                }
                if !outcome.as_ref().is_err_and(run::is_shortage) {
                    report.exactness.push(ExactnessCheck { family: family.name, rule, shader, exact: outcome.is_ok() });
                }
            }
        }
    }
    if left_out > 0 {
        report.notes.push(format!("{left_out} checks of exactness were left out, for want of time."));
    }
}

/// Sets `shader` to the path that the engine takes, once it has started.
fn check_rule(card: &GraphicsCard, rule: &str, options: &Options, time: &TimeShare, shader: &mut String) -> Result<()> {
    time.control.check()?;
    let soup = run::soup(WIDTH, HEIGHT, rule)?;
    let mut processor = run::on_processor(&soup, options)?;
    let mut device = Universe::start(&soup, card.engine, options)?;
    *shader = run::figure(&device, "shader").map_or(String::new(), |figure| figure.to_string());
    for generations in STEPS {
        run::advance(&mut processor, generations, time)?;
        run::advance(&mut device, generations, time)?;
        let expected = processor.pattern()?;
        run::compare(&mut device, &expected)?;
        compare_views(&mut device, &expected)?;
        // Later generations have states and a parity that the soup lacks.
        device.load(&expected)?;
    }
    Ok(())
}

/// A close view is read as cells, and a distant one is counted on the device.
fn compare_views(device: &mut Universe, expected: &Pattern) -> Result<()> {
    for level in [1, 3] {
        let corner = Point::new(-300, -200);
        let request = ViewRequest { corner, level, width: 256, height: 256, texel_pixels: 1.0, overlay: false };
        if by_tile(&device.view(&request)?) != by_tile(&Frame::of_cells(&expected.cells, None, &request)) {
            return Err(run::wrong(device, "picture"));
        }
    }
    Ok(())
}

/// A frame's tones and its states above 1, whatever order its tiles were painted in.
fn by_tile(frame: &Frame) -> BTreeMap<[u32; 2], (&[u32], Vec<StateMix>)> {
    let mut tiles = BTreeMap::new();
    let mut mixes = frame.mixes.iter().copied();
    for (&place, words) in frame.tiles.iter().zip(frame.words.chunks(frame.words_per_tile())) {
        let mut states = Vec::new();
        for _ in 0..TILE_SIDE * TILE_SIDE {
            states.push(mixes.next().unwrap_or_default().with(StateMix::of(1)));
        }
        tiles.insert(place, (words, states));
    }
    tiles
}
