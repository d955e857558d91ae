//! Asking for one line: a generation, a step, a cell or a label's text.

use egui::{TextEdit, Ui};
use num_bigint::{BigInt, BigUint};
use num_traits::CheckedSub;

use super::modal::{self, Choice, Decision};
use crate::app::appearance;
use crate::app::command::{Command, Prompt};
use crate::base::error::{Error, Result};
use crate::base::geometry::Point;
use crate::base::{limits, number};
use crate::session::{Action, Label, Session};
use crate::sim::Speed;

/// Steps a second, until the user asks for faster or slower.
const STROBE_RATE: u32 = 10;

#[derive(Default)]
pub(super) struct PromptDialog {
    text: String,
    /// For a label: its cell, and the width of a cell on the screen.
    place: (Point, f64),
}

pub(super) struct PromptWording {
    pub title: &'static str,
    example: &'static str,
    /// Shown while the field is empty.
    advice: &'static str,
    button: &'static str,
}

pub(super) fn wording(prompt: Prompt) -> PromptWording {
    let (title, example, advice, button) = match prompt {
        Prompt::GoTo => (
            "Go to generation",
            "1000, 1e6, 2^100, +500 or -20",
            "With + or -, it counts from the present generation.",
            "Go",
        ),
        Prompt::SetGeneration => ("Set the generation", "0, 1e6, +500 or -20", "The cells stay as they are.", "Set"),
        Prompt::StepSize => ("Step size", "30", "At a step of its period, a gun seems to stand still.", "Set"),
        Prompt::GoToCell => ("Go to a cell", "120, -45", "x grows to the right, and y downward.", "Go"),
        Prompt::Label => ("Label", "Its text", "With no text, there is no label.", "Set"),
    };
    PromptWording { title, example, advice, button }
}

impl PromptDialog {
    pub(super) fn for_label(label: Label, cell_pixels: f64) -> Self {
        Self { text: label.text.replace('\n', "\\n"), place: (label.cell, cell_pixels) }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, prompt: Prompt, session: &Session) -> Decision<Command> {
        let wording = wording(prompt);
        let field = TextEdit::singleline(&mut self.text).hint_text(wording.example);
        let field = ui.add(field.desired_width(f32::INFINITY).char_limit(1000));
        let reading = self.read(prompt, &session.status().generation);
        match &reading {
            _ if self.text.is_empty() => ui.weak(wording.advice),
            Ok((_, meaning)) => ui.weak(meaning),
            Err(error) => ui.colored_label(appearance::colors(session).error, error.to_string()),
        };
        match (modal::confirm_or_cancel(ui, wording.button), reading) {
            (Some(Choice::Confirm), Ok((command, _))) => Decision::Made(command),
            (Some(Choice::Cancel), _) => Decision::Cancelled,
            _ => {
                if !field.has_focus() {
                    field.request_focus();
                }
                Decision::Pending
            }
        }
    }

    /// What the text asks for, and that in words.
    fn read(&self, prompt: Prompt, present: &BigUint) -> Result<(Command, String)> {
        Ok(match prompt {
            Prompt::GoTo | Prompt::SetGeneration => {
                let target = parse_generation(&self.text, present)?;
                let meaning = format!("Generation {}", number::short(&target));
                let action = if prompt == Prompt::GoTo { Action::GoTo(target) } else { Action::SetGeneration(target) };
                (action.into(), meaning)
            }
            Prompt::StepSize => {
                let generations = parse_step(&self.text)?;
                let meaning = format!("Steps of {}, at {STROBE_RATE} a second", number::short(generations));
                (Action::SetSpeed(Speed::Strobe { generations, rate: STROBE_RATE }).into(), meaning)
            }
            Prompt::GoToCell => {
                let cell = parse_cell(&self.text)?;
                let meaning = format!("x {}, y {}", number::short(&cell.x), number::short(&cell.y));
                (Command::GoToCell(cell), meaning)
            }
            Prompt::Label => {
                let (cell, cell_pixels) = self.place.clone();
                let label = Label { cell, text: self.text.replace("\\n", "\n") };
                (Action::SetLabel { label, cell_pixels }.into(), "It is saved in the pattern's comments.".to_owned())
            }
        })
    }
}

/// Reads a generation, or with a sign a distance from the `present` one.
fn parse_generation(text: &str, present: &BigUint) -> Result<BigUint> {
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

fn parse_step(text: &str) -> Result<u64> {
    let step = u64::try_from(number::parse_count(text.trim())?).ok().filter(|&step| step > 0);
    step.ok_or_else(|| Error::invalid("a step is from 1 to 2^64 - 1; the + key gives larger powers of two"))
}

/// Reads `x, y` or `x y`, with or without brackets. A comma with no space after it may group digits instead.
fn parse_cell(text: &str) -> Result<Point> {
    let text = text.trim().trim_matches(['(', ')']).trim();
    let (x, y) = text
        .split_once(char::is_whitespace)
        .or_else(|| text.split_once(',').filter(|(_, rest)| !rest.contains(',')))
        .ok_or_else(|| Error::invalid("give x and y, such as 120, -45"))?;
    Ok(Point::new(parse_coordinate(x)?, parse_coordinate(y)?))
}

fn parse_coordinate(text: &str) -> Result<BigInt> {
    let text = text.trim_matches([' ', ',']);
    let distance = BigInt::from(number::parse_count(text.strip_prefix(['-', '+']).unwrap_or(text))?);
    if distance.bits() > limits::POSITION_LOG2.into() {
        return Err(Error::limit(format!("no cell lies beyond 2^{}", limits::POSITION_LOG2)));
    }
    Ok(if text.starts_with('-') { -distance } else { distance })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn generations_are_absolute_or_relative() {
        let parse = |text| parse_generation(text, &100u8.into()).ok();
        for (text, target) in [("2^10", 1024u32), (" +1e3", 1100), ("-100", 0)] {
            assert_eq!(parse(text), Some(target.into()));
        }
        for text in ["-101", "", "+", "2^2000"] {
            assert_eq!(parse(text), None);
        }
    }

    #[test]
    fn cells_are_read_as_people_write_them() {
        for text in ["1000,-4", "1000 -4", " (1e3, -2^2) ", "+1000 , -4"] {
            assert_eq!(parse_cell(text), Ok(Point::new(1000, -4)), "{text}");
        }
        for text in ["", "5", "1,2,3", "a, b", "1 2 3", "2^3000, 0"] {
            assert!(parse_cell(text).is_err(), "{text}");
        }
    }
}
