//! The command line: arguments, progress and exit status.

mod bench;
mod console;
mod identify;
mod list;
mod options;
mod render;
mod run;
mod window;

use std::process::ExitCode;

use clap::error::{ContextKind, ErrorKind};
use clap::{CommandFactory, Parser, Subcommand};

use crate::base::error::{Error, Result};
use crate::base::text::printable;
use crate::engine::registry;
use crate::rule::PRESETS;

const PATTERN_HELP: &str = "A file, - for standard input, a built-in name, an apgcode, or soup:WxH[:SEED]";

#[derive(Parser)]
#[command(name = "lifescope", version, about, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    window: window::Args,
}

#[derive(Subcommand)]
enum Command {
    /// Advance, inspect or convert a pattern, without a window
    Run(run::Args),
    /// Draw a pattern as a PNG or a GIF, without a display
    Render(render::Args),
    /// Race the engines on a pattern
    Bench(bench::Args),
    /// Say what a pattern is, or becomes
    Identify(identify::Args),
    /// List the engines
    Engines,
    /// List the built-in patterns
    Patterns,
    /// Print a script that completes commands in your shell
    Completions {
        /// The shell to write it for
        shell: clap_complete::Shell,
    },
}

/// Runs the `lifescope` program on this process's arguments.
pub fn main() -> ExitCode {
    let cli = Cli::try_parse().unwrap_or_else(|error| match error.get(ContextKind::InvalidSubcommand) {
        // A mistyped or misplaced command is taken for the window's PATTERN, and clap would blame the word after it.
        Some(word) if error.kind() == ErrorKind::ArgumentConflict => exit_with_usage_error(&format!(
            "unexpected '{}': the window takes one PATTERN, and a command (run, render, bench, identify, engines or \
             patterns) must be the first argument",
            printable(&word.to_string())
        )),
        _ => error.exit(),
    });
    let outcome = match cli.command {
        None => window::execute(cli.window),
        Some(Command::Run(args)) => run::execute(args),
        Some(Command::Render(args)) => render::execute(args),
        Some(Command::Bench(args)) => bench::execute(args),
        Some(Command::Identify(args)) => identify::execute(args),
        Some(Command::Engines) => list::engines(),
        Some(Command::Patterns) => list::patterns(),
        Some(Command::Completions { shell }) => completions(shell),
    };
    outcome.inspect_err(report_error).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn completions(shell: clap_complete::Shell) -> Result<()> {
    // Our own parsers accept more spellings than these, but a shell can only be given a list.
    let with_choices = |arg: clap::Arg| match arg.get_id().as_str() {
        "engine" | "engines" => arg.value_parser(Vec::from_iter(registry::ENGINES.iter().map(|kind| kind.name))),
        "rule" => arg.value_parser(Vec::from_iter(PRESETS.iter().map(|preset| preset.rule))),
        "simd" => arg.value_parser(["scalar", "avx2", "avx512"]),
        _ => arg,
    };
    let mut command = Cli::command().mut_args(with_choices).mut_subcommands(|command| command.mut_args(with_choices));
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, "lifescope", &mut script);
    console::print(String::from_utf8_lossy(&script).trim_end())
}

/// Fails if any of several attempts did, so that each failure is reported once and in order.
fn conclude(outcomes: impl IntoIterator<Item = Result<()>>) -> Result<()> {
    let mut failures: Vec<Error> = outcomes.into_iter().filter_map(Result::err).collect();
    let last = failures.pop();
    failures.iter().for_each(report_error);
    last.map_or(Ok(()), Err)
}

fn report_error(error: &Error) {
    console::tell(format_args!("error: {error}"));
}

/// Ends the program as clap does, with status 2, for wrong usage that clap cannot be told about.
fn exit_with_usage_error(message: &str) -> ! {
    clap::Error::raw(ErrorKind::ArgumentConflict, format!("{message}\n")).exit()
}
