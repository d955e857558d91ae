//! Proving that ships never disturb anything.
//!
//! Each object stays inside a box that glides at a constant velocity, so the ages at which two boxes are near each
//! other follow by arithmetic, however far off. Only those ages are stepped, cell by cell.

use std::ops::Range;

use super::Motion;
use super::orbit::{Object, Physics};
use super::run::poll;
use crate::base::error::Result;
use crate::base::geometry::Area;
use crate::platform::control::Control;

/// No object leaves machine coordinates by this age, so it stands for all later ones.
const HORIZON: i64 = 1 << 60;
pub(super) const FOR_EVER: Range<i64> = 0..HORIZON;
/// The longest close pass that is stepped before it happens. The search lives through a longer one instead.
const LONGEST_PASS: i64 = 1 << 12;

/// One of `ages` at which the objects do not step as they would alone, or at which that cannot be shown.
pub(super) fn clash(objects: &[Object], ages: Range<i64>, physics: &Physics, control: &Control) -> Result<Option<i64>> {
    let (ships, fixed): (Vec<_>, Vec<_>) = objects.iter().partition(|object| object.orbit.motion.moves());
    let debris = fixed.iter().map(|object| object.area()).reduce(Area::union);
    let debris = debris.map(|area| Course { area, motion: Motion::STILL });
    for (index, ship) in ships.iter().enumerate() {
        poll(control)?;
        let course = Course::of(ship);
        let near_debris = debris.as_ref().is_some_and(|debris| !course.meeting(debris, &ages).is_empty());
        let others = ships[..index].iter().chain(&ships[index + 1..]).chain(if near_debris { &fixed[..] } else { &[] });
        let meetings = others.map(|&other| (other, course.meeting(&Course::of(other), &ages)));
        let meetings: Vec<_> = meetings.filter(|(_, ages)| !ages.is_empty()).collect();

        // Ships that keep pace are near for ever, but soon repeat themselves.
        let keeps_pace = |other: &Object| other.orbit.motion.joined(course.motion, u64::MAX).is_some();
        let mut convoy = meetings.iter().filter(|(other, _)| keeps_pace(other));
        let lap = convoy.try_fold(course.motion, |joint, (other, _)| joint.joined(other.orbit.motion, HORIZON as u64));
        let lap_end = ages.end.min(ages.start + lap.map_or(HORIZON, |lap| lap.period as i64));
        let passes =
            meetings.iter().map(|(other, pass)| if keeps_pace(other) { ages.start..lap_end } else { pass.clone() });
        let mut passes: Vec<_> = passes.collect();
        passes.sort_unstable_by_key(|pass| pass.start);

        let mut checked_until = ages.start;
        for pass in passes {
            if ages.end == HORIZON && (pass.end == HORIZON || pass.end - pass.start > LONGEST_PASS) {
                return Ok(Some(pass.start));
            }
            for age in pass.start.max(checked_until)..pass.end {
                poll(control)?;
                // All at once, since three objects can cause a birth that no two of them would.
                let near = meetings.iter().filter(|(_, ages)| ages.contains(&age)).map(|&(other, _)| other);
                if !steps_alone(&near.chain([*ship]).collect::<Vec<_>>(), age, physics) {
                    return Ok(Some(age));
                }
            }
            checked_until = checked_until.max(pass.end);
        }
    }
    Ok(None)
}

fn steps_alone(objects: &[&Object], age: i64, physics: &Physics) -> bool {
    let [now, next] = [age, age + 1].map(|age| {
        let mut cells: Vec<_> = objects.iter().flat_map(|object| object.cells_at(age)).collect();
        cells.sort_unstable();
        cells
    });
    now.windows(2).all(|pair| pair[0] != pair[1]) && physics.step(&now, age % 2 != 0) == next
}

/// A box that holds an object at every age, as it glides from `area` at age 0.
struct Course {
    area: Area,
    motion: Motion,
}

impl Course {
    fn of(object: &Object) -> Self {
        // The object jumps a lap at a time, so it lags the smooth glide by less than one.
        let motion = object.orbit.motion;
        Self { area: object.area().grown(motion.dx.abs().max(motion.dy.abs())), motion }
    }

    /// Those of `ages` at which the boxes may be near enough to share a neighbour.
    fn meeting(&self, other: &Self, ages: &Range<i64>) -> Range<i64> {
        let (own, theirs) = (self.area.grown(2), other.area);
        let [p, q] = [self.motion.period, other.motion.period].map(i128::from);
        let (mut first, mut last) =
            (i128::from(ages.start), if ages.end == HORIZON { i128::MAX } else { i128::from(ages.end) - 1 });
        for (own_step, their_step, least, most) in [
            (self.motion.dx, other.motion.dx, theirs.left - own.right, theirs.right - own.left),
            (self.motion.dy, other.motion.dy, theirs.top - own.bottom, theirs.bottom - own.top),
        ] {
            // They overlap on this axis while least <= speed * age <= most, all scaled by both periods.
            let speed = i128::from(own_step) * q - i128::from(their_step) * p;
            let [least, most] = [least, most].map(|gap| i128::from(gap) * p * q);
            let (speed, least, most) = if speed < 0 { (-speed, -most, -least) } else { (speed, least, most) };
            if speed > 0 {
                (first, last) = (first.max(least.div_euclid(speed)), last.min(most.div_euclid(speed)));
            } else if least > 0 || most < 0 {
                return 0..0;
            }
        }
        // A meeting past the horizon becomes one that reaches it.
        let within = |age: i128| age.min(i128::from(HORIZON) - 1) as i64;
        if first <= last { within(first)..within(last) + 1 } else { 0..0 }
    }
}
