//! Following a spaceship with the camera.

use super::event::Event;
use super::link::{PatternSource, SimulationLink};
use crate::analysis::{self, Motion};
use crate::base::budget::Purpose;
use crate::base::error::{Error, Result};
use crate::base::number;
use crate::edit::Region;
use crate::engine::Options;
use crate::pattern::Pattern;
use crate::platform::control::Control;
use crate::platform::task::Task;
use crate::sim::{Notice, Request};

/// The longest period that is looked for.
const LONGEST_PERIOD: u64 = 10_000;

#[derive(Default)]
pub(crate) struct Follower {
    motion: Option<Motion>,
    finding: Option<Task<Motion>>,
}

impl Follower {
    pub(crate) fn motion(&self) -> Option<Motion> {
        self.motion
    }

    /// Also while the motion is still being found.
    pub(crate) fn is_on(&self) -> bool {
        self.motion.is_some() || self.finding.is_some()
    }

    /// The spaceship is the selection, or else the whole pattern.
    pub(super) fn toggle(&mut self, selection: Option<Region>, link: &mut SimulationLink) {
        if self.is_on() {
            self.stop(link);
            return;
        }
        let task = link.spawn_job(
            Purpose::Lookahead,
            PatternSource::Present,
            selection,
            |(pattern, options, selection), context| find_spaceship(pattern, selection, &options, &context.control),
        );
        self.finding = Some(task);
    }

    pub(super) fn stop(&mut self, link: &mut SimulationLink) {
        if self.motion.is_some() {
            link.send(Request::Follow(None));
        }
        *self = Self::default();
    }

    pub(super) fn poll(&mut self, link: &mut SimulationLink, events: &mut Vec<Event>) {
        match Task::take_finished(&mut self.finding) {
            Some(Ok(motion)) => {
                self.motion = Some(motion);
                link.send(Request::Follow(Some(motion)));
                events.push(Notice::info(format!("following at {}", motion.velocity())).into());
            }
            Some(Err(error)) => events.push(error.into()),
            None => {}
        }
    }
}

fn find_spaceship(
    mut pattern: Pattern,
    selection: Option<Region>,
    options: &Options,
    control: &Control,
) -> Result<Motion> {
    if let Some(region) = &selection {
        pattern.cells = region.inside(&pattern.cells);
    }
    match analysis::motion(&pattern, LONGEST_PERIOD, options, control)? {
        Some(motion) if motion.moves() => Ok(motion),
        _ => {
            let subject = if selection.is_some() { "the selection" } else { "the pattern" };
            let longest = number::grouped(LONGEST_PERIOD);
            Err(Error::invalid(format!("{subject} is no spaceship of period {longest} or less; select one to follow")))
        }
    }
}
