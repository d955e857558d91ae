//! Asking for a generation to go to.

use egui::{TextEdit, Ui};
use num_bigint::BigUint;
use num_traits::CheckedSub;

use super::modal::{self, Choice, Decision};
use crate::app::appearance;
use crate::app::command::Command;
use crate::base::error::{Error, Result};
use crate::base::{limits, number};
use crate::session::{Action, Session};

#[derive(Default)]
pub(super) struct GoToDialog {
    text: String,
}

impl GoToDialog {
    pub(super) fn show(&mut self, ui: &mut Ui, session: &Session) -> Decision<Command> {
        let field = TextEdit::singleline(&mut self.text).hint_text("1000, 1e6, 2^100, +500 or -20");
        let field = ui.add(field.desired_width(f32::INFINITY).char_limit(500));
        let target = parse_target(&self.text, &session.status().generation);
        match &target {
            _ if self.text.is_empty() => ui.weak("With + or -, it counts from the present generation."),
            Ok(target) => ui.weak(format!("Generation {}", number::short(target))),
            Err(error) => ui.colored_label(appearance::colors(session).error, error.to_string()),
        };
        match (modal::confirm_or_cancel(ui, "Go"), target) {
            (Some(Choice::Confirm), Ok(target)) => Decision::Made(Action::GoTo(target).into()),
            (Some(Choice::Cancel), _) => Decision::Cancelled,
            _ => {
                if !field.has_focus() {
                    field.request_focus();
                }
                Decision::Pending
            }
        }
    }
}

/// Reads a generation, or with a sign a distance from the `present` one.
fn parse_target(text: &str, present: &BigUint) -> Result<BigUint> {
    let text = text.trim();
    let target = if let Some(ahead) = text.strip_prefix('+') {
        present + number::parse_count(ahead)?
    } else if let Some(back) = text.strip_prefix('-') {
        present.checked_sub(&number::parse_count(back)?).ok_or_else(|| Error::invalid("that is before generation 0"))?
    } else {
        number::parse_count(text)?
    };
    limits::check_generation(&target)?;
    Ok(target)
}

#[cfg(test)]
mod tests {
    #[test]
    fn targets_are_absolute_or_relative() {
        let parse = |text| super::parse_target(text, &100u8.into()).ok();
        for (text, target) in [("2^10", 1024u32), (" +1e3", 1100), ("-100", 0)] {
            assert_eq!(parse(text), Some(target.into()));
        }
        for text in ["-101", "", "+", "2^2000"] {
            assert_eq!(parse(text), None);
        }
    }
}
