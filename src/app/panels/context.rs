//! What a panel reads, and how it asks for changes.

use crate::app::command::Command;
use crate::render::ThemeColors;
use crate::session::Session;

pub(super) struct PanelContext<'a> {
    /// Mutable only so that a panel can start a task, and pause for it. Any other change is a command.
    pub session: &'a mut Session,
    pub colors: &'static ThemeColors,
    pub commands: &'a mut Vec<Command>,
}

impl PanelContext<'_> {
    pub(super) fn give(&mut self, command: impl Into<Command>) {
        self.commands.push(command.into());
    }
}
