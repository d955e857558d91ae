//! `lifescope script`: a Golly script, without a window.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::path::PathBuf;
use std::rc::Rc;

use super::destination::{Destination, OutputArgs, output_help};
use super::options::{CommonArgs, EngineArg, PATTERN_HELP};
use super::run_report::RunReport;
use super::{console, load};
use crate::base::error::Result;
use crate::base::geometry::Point;
use crate::engine::Universe;
use crate::format::Format;
use crate::pattern::Pattern;
use crate::platform::clock::Instant;
use crate::platform::folders::Folders;
use crate::platform::{storage, threads};
use crate::script::{self, CanvasState, ScriptHost, ScriptPrompt, ScriptScene, ScriptSetup, StartingLayer};
use crate::source::SourceFile;

/// As in Golly.
const MOST_LAYERS: usize = 10;
/// A script that has found no event this often is told that none will come.
const POLLS_BEFORE_HINT: u64 = 200_000;

#[derive(clap::Args)]
#[command(mut_arg("output", |output| output.help(output_help("the current layer"))))]
pub(super) struct Args {
    /// The script, which can read and write your files as any program can
    #[arg(value_name = "FILE.lua")]
    script: PathBuf,
    #[arg(help = format!("{PATTERN_HELP} [default: an empty universe]"))]
    pattern: Option<PathBuf>,
    /// Give this to the script's next prompt; may be repeated. Further prompts take their defaults
    #[arg(long = "answer", value_name = "TEXT", allow_hyphen_values = true)]
    answers: Vec<String>,
    /// Give the script a key or a click, such as 'click 10 -4 left none'; may be repeated
    #[arg(long = "event", value_name = "TEXT")]
    events: Vec<String>,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    engine: EngineArg,
    #[command(flatten)]
    common: CommonArgs,
}

/// What a script leaves.
struct ScriptResult {
    pattern: Pattern,
    /// The last in the status bar.
    message: String,
}

pub(super) fn execute(args: Args) -> Result<()> {
    let started = Instant::now();
    let prints_pattern = args.output.prints_pattern();
    let destination = args.output.checked_path()?;
    storage::open(&args.script).map_err(|error| error.at(args.script.display()))?;
    let (layer, dropped) = match &args.pattern {
        Some(argument) => {
            let loaded = load::pattern_with_all_states(argument, &args.common)?;
            let file = SourceFile::of(argument, &loaded);
            (StartingLayer::new(loaded.pattern, file), loaded.dropped)
        }
        None => (StartingLayer::new(Pattern::default().with_rule(load::rule(&args.common)), None), None),
    };
    let load_time = started.elapsed();

    let (result, outcome) = run(&args, layer, args.output.json || prints_pattern);
    let ScriptResult { pattern, message } = result;
    let step_time = started.elapsed() - load_time;

    let saved = destination.map_or(Ok(()), |path| {
        let is_input = args.pattern.as_deref().is_some_and(|input| console::is_input(path, input));
        let at_risk = Destination::losses(path, dropped, !pattern.cells.tree.is_two_state()).filter(|_| is_input);
        Destination { path, at_risk, is_finished: outcome.is_ok(), has_run: true }.save(&pattern)
    });
    if prints_pattern {
        let printed = console::stream(|out| Format::Rle.write(&pattern, out).map(drop));
        return console::last_failure([outcome, saved, printed]);
    }
    let printed = Universe::start(&pattern, args.engine.kind(), &args.common.options()).and_then(|universe| {
        let (population, state_counts, bounds) = (pattern.population(), pattern.state_counts(), pattern.bounds());
        let report = RunReport { population, state_counts, bounds, is_settled: None, load_time, step_time };
        if !args.output.json {
            return console::print(report.text(&universe));
        }
        let mut json = report.json(&universe, &outcome);
        json["message"] = message.into();
        console::print(json)
    });
    console::last_failure([outcome, saved, printed])
}

fn run(args: &Args, layer: StartingLayer, is_output_taken: bool) -> (ScriptResult, Result<()>) {
    let start = layer.present.clone();
    let mut layers = vec![layer];
    // Lua's own recursion comes on top of the trees'.
    threads::on_deep_stack(|| {
        let result = Rc::new(RefCell::new(ScriptResult { pattern: start.clone(), message: String::new() }));
        let host = ConsoleHost {
            result: Rc::clone(&result),
            answers: args.answers.iter().cloned().collect(),
            events: args.events.iter().cloned().collect(),
            vain_polls: 0,
            pointer: None,
            clipboard: String::new(),
        };
        let setup = ScriptSetup {
            script: args.script.clone(),
            layers: std::mem::take(&mut layers),
            current: 0,
            most_layers: MOST_LAYERS,
            window: Default::default(),
            engine: args.engine.kind(),
            options: args.common.options(),
            rule_folders: args.common.rule_folders.clone(),
            folders: Folders::of_user(),
            control: console::interrupt(),
            prints_to_standard_error: is_output_taken,
        };
        let outcome = script::run(setup, Box::new(host));
        let ScriptResult { pattern, message } = &*result.borrow();
        (ScriptResult { pattern: pattern.clone(), message: message.clone() }, outcome)
    })
}

struct ConsoleHost {
    result: Rc<RefCell<ScriptResult>>,
    answers: VecDeque<String>,
    events: VecDeque<String>,
    vain_polls: u64,
    /// Where the last click was.
    pointer: Option<Point>,
    clipboard: String,
}

impl ScriptHost for ConsoleHost {
    fn is_watching(&self) -> bool {
        false
    }

    fn show(&mut self, mut scene: ScriptScene) {
        if let Some(changed) = scene.layers.swap_remove(scene.current).pattern {
            self.result.borrow_mut().pattern = changed.present;
        }
    }

    fn canvas(&mut self) -> Option<CanvasState> {
        None
    }

    fn pointer(&mut self) -> Option<Point> {
        self.pointer.clone()
    }

    fn set_message(&mut self, text: &str, _is_error: bool) {
        let message = &mut self.result.borrow_mut().message;
        if text.trim() != message {
            text.trim().clone_into(message);
            tell_lines(message);
        }
    }

    fn warn(&mut self, text: &str) {
        console::warn(text);
    }

    fn ask(&mut self, prompt: ScriptPrompt) -> Option<String> {
        let (question, usual) = match &prompt {
            ScriptPrompt::Note { text, .. } => {
                tell_lines(text);
                return Some(String::new());
            }
            ScriptPrompt::Text { prompt, initial, .. } => (prompt, Some(initial.clone())),
            ScriptPrompt::SaveChanges { query, .. } => (query, Some("yes".to_owned())),
            ScriptPrompt::Folder { title, folder } => (title, Some(folder.to_string_lossy().into_owned())),
            ScriptPrompt::OpenFile { title, folder, name } => {
                (title, (!name.is_empty()).then(|| folder.join(name).to_string_lossy().into_owned()))
            }
            // Nobody is there to agree to a folder of the script's choosing, or to writing over a file.
            ScriptPrompt::SaveFile { title, name, .. } => {
                (title, Some(name.clone()).filter(|name| !name.is_empty() && !storage::exists(name.as_ref())))
            }
        };
        let mut answer = self.answers.pop_front().or(usual);
        if !matches!(prompt, ScriptPrompt::Text { .. } | ScriptPrompt::SaveChanges { .. }) {
            // The script would take a relative path to start at its own folder.
            answer = answer.and_then(|path| Some(std::path::absolute(path).ok()?.to_string_lossy().into_owned()));
        }
        tell_lines(question);
        console::tell(format_args!("> {}", answer.as_deref().unwrap_or("(cancelled)")));
        answer
    }

    fn clipboard(&mut self) -> Result<String> {
        Ok(self.clipboard.clone())
    }

    fn set_clipboard(&mut self, text: String) {
        self.clipboard = text;
    }

    fn next_event(&mut self) -> Option<String> {
        let Some(event) = self.events.pop_front() else {
            self.vain_polls += 1;
            if self.vain_polls == POLLS_BEFORE_HINT {
                console::warn("the script is asking for keys or clicks, which only --event gives it; Ctrl+C stops it");
            }
            return None;
        };
        if let ["click", x, y, ..] = Vec::from_iter(event.split(' '))[..]
            && let (Ok(x), Ok(y)) = (x.parse::<i64>(), y.parse::<i64>())
        {
            self.pointer = Some(Point::new(x, y));
        }
        Some(event)
    }

    fn release_events(&mut self) {}

    fn do_event(&mut self, _event: &str) {}
}

fn tell_lines(text: &str) {
    for line in text.lines() {
        console::tell(line);
    }
}
