//! Proving that ships never disturb anything.
//!
//! Each object stays inside a box that moves at a constant velocity, so the ages at which two boxes are near each
//! other follow by arithmetic, however far off. Only those ages are stepped, cell by cell.

use std::ops::Range;

use super::cell_rule::{CellRule, StateCell};
use super::motion::Motion;
use super::orbit::Object;
use crate::base::error::Result;
use crate::base::geometry::Area;
use crate::platform::control::Control;

/// No object leaves machine coordinates by this age, so it stands for all later ones.
const HORIZON: i64 = 1 << 60;
pub(super) const FOR_EVER: Range<i64> = 0..HORIZON;
/// A longer close pass in the future is not stepped here. The search runs the pattern through it instead.
const LONGEST_PASS: i64 = 1 << 12;

/// The ages at which an object is near the ship that is being checked.
struct Meeting<'a> {
    other: &'a Object,
    ages: Range<i64>,
}

/// One of `ages` at which the objects do not step as they would alone, or at which that cannot be shown.
pub(super) fn find_interaction(
    objects: &[Object],
    ages: Range<i64>,
    rule: &CellRule,
    control: &Control,
) -> Result<Option<i64>> {
    let (ships, stationary): (Vec<_>, Vec<_>) = objects.iter().partition(|object| object.orbit.motion.moves());
    let stationary_area = stationary.iter().map(|object| object.area()).reduce(Area::union);
    let stationary_box = stationary_area.map(|area| MovingBox { area, motion: Motion::STILL });
    for (index, ship) in ships.iter().enumerate() {
        control.check()?;
        let ship_box = MovingBox::of(ship);
        // Most ships have left all the stationary objects behind, which one test shows.
        let nearby_stationary = match &stationary_box {
            Some(all) if !ship_box.ages_near(all, &ages).is_empty() => &stationary[..],
            _ => &[],
        };
        let mut meetings = Vec::new();
        for &other in ships[..index].iter().chain(&ships[index + 1..]).chain(nearby_stationary) {
            let ages = ship_box.ages_near(&MovingBox::of(other), &ages);
            if !ages.is_empty() {
                meetings.push(Meeting { other, ages });
            }
        }
        if let Some(age) = check_meetings(ship, &meetings, &ages, rule, control)? {
            return Ok(Some(age));
        }
    }
    Ok(None)
}

/// [`find_interaction`] for one ship.
fn check_meetings(
    ship: &Object,
    meetings: &[Meeting<'_>],
    ages: &Range<i64>,
    rule: &CellRule,
    control: &Control,
) -> Result<Option<i64>> {
    let mut checked_until = ages.start;
    for pass in close_passes(ship.orbit.motion, meetings, ages) {
        if ages.end == HORIZON && (pass.end == HORIZON || pass.end - pass.start > LONGEST_PASS) {
            return Ok(Some(pass.start));
        }
        for age in pass.start.max(checked_until)..pass.end {
            control.check()?;
            // All at once, since three objects can cause a birth that no two of them would.
            let mut together = vec![ship];
            together.extend(meetings.iter().filter(|meeting| meeting.ages.contains(&age)).map(|meeting| meeting.other));
            if !step_independently(&together, age, rule) {
                return Ok(Some(age));
            }
        }
        checked_until = checked_until.max(pass.end);
    }
    Ok(None)
}

/// The ages that must be stepped for each meeting, earliest first.
///
/// Ships of the same velocity are near for ever, but one common period shows all that happens between them.
fn close_passes(motion: Motion, meetings: &[Meeting<'_>], ages: &Range<i64>) -> Vec<Range<i64>> {
    let has_same_velocity = |meeting: &Meeting<'_>| meeting.other.orbit.motion.has_velocity_of(motion);
    let mut common = Some(motion);
    for meeting in meetings {
        if has_same_velocity(meeting) {
            common = common.and_then(|common| common.joined(meeting.other.orbit.motion, HORIZON as u64));
        }
    }
    let common_period = common.map_or(HORIZON, |common| common.period as i64);
    let one_period = ages.start..ages.end.min(ages.start + common_period);

    let mut passes = Vec::new();
    for meeting in meetings {
        passes.push(if has_same_velocity(meeting) { one_period.clone() } else { meeting.ages.clone() });
    }
    passes.sort_unstable_by_key(|pass| pass.start);
    passes
}

/// Whether the objects together step from `age` to the next exactly as each would alone.
fn step_independently(objects: &[&Object], age: i64, rule: &CellRule) -> bool {
    let now = sorted_cells(objects, age);
    let overlaps = now.windows(2).any(|pair| pair[0].0 == pair[1].0);
    !overlaps && rule.step(&now, age % 2 != 0) == sorted_cells(objects, age + 1)
}

fn sorted_cells(objects: &[&Object], age: i64) -> Vec<StateCell> {
    let mut cells: Vec<_> = objects.iter().flat_map(|object| object.cells_at(age)).collect();
    cells.sort_unstable();
    cells
}

/// A box that holds an object at every age, as it moves evenly from `area` at age 0.
struct MovingBox {
    area: Area,
    motion: Motion,
}

impl MovingBox {
    fn of(object: &Object) -> Self {
        // The object's area moves once a period, so it lags the even movement by less than one period's distance.
        let motion = object.orbit.motion;
        Self { area: object.area().grown(motion.dx.abs().max(motion.dy.abs())), motion }
    }

    /// Those of `ages` at which the boxes may be near enough to share a neighbour.
    fn ages_near(&self, other: &Self, ages: &Range<i64>) -> Range<i64> {
        let own = self.area.grown(2);
        let theirs = other.area;
        let own_period = i128::from(self.motion.period);
        let their_period = i128::from(other.motion.period);
        let mut first = i128::from(ages.start);
        let mut last = if ages.end == HORIZON { i128::MAX } else { i128::from(ages.end) - 1 };
        for (own_step, their_step, least_gap, most_gap) in [
            (self.motion.dx, other.motion.dx, theirs.left - own.right, theirs.right - own.left),
            (self.motion.dy, other.motion.dy, theirs.top - own.bottom, theirs.bottom - own.top),
        ] {
            // They overlap on this axis while least <= speed * age <= most, all scaled by both periods.
            let speed = i128::from(own_step) * their_period - i128::from(their_step) * own_period;
            let least = i128::from(least_gap) * own_period * their_period;
            let most = i128::from(most_gap) * own_period * their_period;
            if speed > 0 {
                first = first.max(least.div_euclid(speed));
                last = last.min(most.div_euclid(speed));
            } else if speed < 0 {
                first = first.max((-most).div_euclid(-speed));
                last = last.min((-least).div_euclid(-speed));
            } else if least > 0 || most < 0 {
                return 0..0;
            }
        }
        // A meeting past the horizon becomes one that reaches it.
        let clamped = |age: i128| age.min(i128::from(HORIZON) - 1) as i64;
        if first <= last { clamped(first)..clamped(last) + 1 } else { 0..0 }
    }
}
