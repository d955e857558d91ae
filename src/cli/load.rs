//! Loading the PATTERN argument, as the shared flags ask.

use std::path::Path;

use super::console;
use super::options::CommonArgs;
use super::progress::ProgressDisplay;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::text::printable;
use crate::format::{self, Loaded, ReadOptions};
use crate::platform::control::Control;
use crate::rule::Rule;
use crate::source;

/// For `run`, `identify` and `bench`, which reduce History and Super unless `--keep-states` is given. Prints warnings.
pub(super) fn pattern(argument: &Path, common: &CommonArgs) -> Result<Loaded> {
    load_and_warn(argument, common, !common.keep_states)
}

/// For `render` and `script`. Prints warnings.
pub(super) fn pattern_with_all_states(argument: &Path, common: &CommonArgs) -> Result<Loaded> {
    load_and_warn(argument, common, false)
}

/// For the window, which shows the warnings itself, and deals with Ctrl+C once it is open.
#[cfg(feature = "graphics")]
pub(super) fn pattern_for_window(argument: &Path, common: &CommonArgs) -> Result<Loaded> {
    load(argument, common, false, Control::default())
}

/// The rule for an empty universe.
pub(super) fn rule(common: &CommonArgs) -> Rule {
    let options =
        ReadOptions { rule: common.rule.as_deref(), rule_folders: &common.rule_folders, ..Default::default() };
    match options.chosen_rule(None) {
        Ok(rule) => rule.unwrap_or_default(),
        Err(error) => exit_with_invalid_value(options.rule.unwrap_or_default(), "--rule <RULE>", &error),
    }
}

fn load_and_warn(argument: &Path, common: &CommonArgs, reduces_history: bool) -> Result<Loaded> {
    // A read from a terminal or a pipe can block, and there Ctrl+C has to end the program by itself.
    let control = if argument.is_file() { console::interrupt() } else { Control::default() };
    let outcome = load(argument, common, reduces_history, control.clone());
    if outcome.is_err()
        && let Some(choice) = format::choice_in(argument, &control)
    {
        for name in &choice.names {
            console::tell(choice.path_of(name).display());
        }
    }
    let loaded = outcome?;
    for warning in &loaded.warnings {
        console::warn(warning);
    }
    Ok(loaded)
}

/// Shows a progress bar if it takes a while.
fn load(argument: &Path, common: &CommonArgs, reduces_history: bool, control: Control) -> Result<Loaded> {
    for folder in &common.rule_folders {
        if !folder.is_dir() {
            exit_with_invalid_value(&folder.to_string_lossy(), "--rules <FOLDER>", &Error::invalid("no such folder"));
        }
    }
    let progress = ProgressDisplay::new();
    let on_progress = |share| progress.set(share, || "reading".into());
    let options = ReadOptions {
        rule: common.rule.as_deref(),
        rule_folders: &common.rule_folders,
        reduces_history,
        memory: Some(common.options().memory),
        control,
        on_progress: Some(&on_progress),
        present_rule: None,
    };
    let file = source::containing_file(argument).filter(|file| file.is_file());
    let Err(rule_error) = options.chosen_rule(file.as_deref()) else { return source::load_with(argument, &options) };

    // A name that is in no folder may yet be defined in the pattern's own file.
    if !matches!(rule_error.kind(), ErrorKind::Invalid | ErrorKind::Limit)
        && file.is_some()
        && let Ok(loaded) = source::load_with(argument, &options)
    {
        return Ok(loaded);
    }
    progress.clear();
    exit_with_invalid_value(options.rule.unwrap_or_default(), "--rule <RULE>", &rule_error)
}

/// In clap's words, for a value that can be judged only once all the flags are known.
fn exit_with_invalid_value(value: &str, flag: &str, cause: &Error) -> ! {
    let value = printable(value);
    console::exit_with_usage_error(&format!(
        "invalid value '{value}' for '{flag}': {cause}\n\nFor more information, try '--help'."
    ))
}
