//! What each command does.

use std::time::Duration;

use num_bigint::BigUint;

use super::Worker;
use crate::base::error::Result;
use crate::base::{limits, number};
use crate::engine::EngineKind;
use crate::platform::control::Control;
use crate::sim::document::Document;
use crate::sim::goal::Goal;
use crate::sim::pace::Pace;
use crate::sim::undo::Direction;
use crate::sim::{Command, Notice};

/// A command that needs the cells waits this long for a step or a rewind that was asked for just before it.
const ORDER_WAIT: Duration = Duration::from_millis(50);

impl Worker {
    pub(super) fn obey(&mut self, command: Command) -> Result<()> {
        if matches!(command, Command::Edit(_) | Command::Fetch(_) | Command::Undo | Command::Redo | Command::Reset)
            && let Some(wait) = self.goal.as_ref().and_then(|goal| ORDER_WAIT.checked_sub(goal.began.elapsed()))
        {
            self.pursue(&Control::default().within(wait))?;
            self.document.after_work()?;
        }
        match command {
            Command::ToggleRunning => self.set_running(!self.is_running && self.goal.is_none()),
            Command::Pause => self.set_running(false),
            Command::SetSpeed(speed) => self.change_pace(|pace| pace.set_speed(speed)),
            Command::Faster => self.change_pace(Pace::faster),
            Command::Slower => self.change_pace(Pace::slower),
            Command::OneGeneration => self.step_by(1u8.into())?,
            Command::OneStep => self.step_by(self.pace.step_size())?,
            Command::Back => self.go_back()?,
            Command::Scrub(generation) => {
                let (first, last) = self.document.timeline.range().into_inner();
                self.set_goal(Goal::replay(generation.clamp(first, last)));
            }
            Command::GoTo(generation) => self.go_to(generation)?,
            Command::CancelGoTo => self.goal = None,
            Command::SetStop(stop) => self.stop = stop,
            Command::Switch(kind) if kind == self.document.host.kind() => {}
            Command::Switch(kind) => self.switch(kind),
            Command::SetOverlay(is_on) => self.document.host.set_overlay(is_on),
            Command::SetOptions(options) => self.document.set_options(&options)?,
            Command::Follow(motion) => self.follow = motion,
            Command::Hold(is_held) => {
                self.is_held = is_held;
                self.document.close_change();
                self.change_pace(Pace::restart);
            }
            Command::Edit(edit) => {
                if self.document.edit(&edit)? {
                    self.interrupt();
                    if !self.is_held {
                        self.document.close_change();
                    }
                }
            }
            Command::SetMetadata(metadata) => self.document.set_metadata(metadata)?,
            Command::Load { pattern, document } => self.paused().load(pattern, document)?,
            Command::Reset => self.paused().reset()?,
            Command::Undo => self.paused().travel(Direction::Undo)?,
            Command::Redo => self.paused().travel(Direction::Redo)?,
            Command::ForgetUndo => self.document.undo.clear(),
            Command::Fetch(reply) => reply(self.document.pattern().map(|cells| (cells, self.document.sheet.clone()))),
        }
        Ok(())
    }

    /// A refusal, even for want of a device, is no failure of the engine that carries on.
    fn switch(&mut self, kind: &'static EngineKind) {
        if let Err(refusal) = self.document.switch(kind) {
            self.document.complain(refusal);
        }
        self.goal = self.goal.take().map(|goal| if goal.is_replay() { Goal::replay(goal.target) } else { goal });
        self.meter.clear();
    }

    fn paused(&mut self) -> &mut Document {
        self.set_running(false);
        &mut self.document
    }

    /// The generation that the user has asked for, so that keys pressed in a burst add up.
    fn heading(&self) -> BigUint {
        self.goal.as_ref().map_or(self.document.host.generation(), |goal| &goal.target).clone()
    }

    fn step_by(&mut self, generations: BigUint) -> Result<()> {
        self.go_to(self.heading() + generations)
    }

    fn go_back(&mut self) -> Result<()> {
        let (first, last) = self.document.timeline.range().into_inner();
        match self.heading() {
            heading if heading <= first => self.document.notify(self.before_timeline()),
            heading if heading > &last + 1u8 => self.go_to(heading - 1u8)?,
            heading => self.set_goal(Goal::one_back(heading - 1u8)),
        }
        Ok(())
    }

    fn go_to(&mut self, target: BigUint) -> Result<()> {
        limits::check_generation(&target)?;
        let (present, timeline) = (self.document.host.generation().clone(), self.document.timeline.range());
        if target < *timeline.start() {
            self.document.notify(self.before_timeline());
        } else if target <= present || (self.goal.as_ref().is_some_and(Goal::is_replay) && timeline.contains(&target)) {
            self.set_goal(Goal::replay(target));
        } else {
            self.document.close_change();
            self.set_goal(Goal::onward(present, target));
        }
        Ok(())
    }

    fn before_timeline(&self) -> Notice {
        let first = number::short(&self.document.timeline.first().generation);
        Notice::info(format!("rewinding stops at generation {first}, where the pattern was last opened or edited"))
    }
}
