//! The command line: arguments, progress and exit status.

mod bench;
mod console;
mod destination;
mod haul_report;
mod identify;
mod list;
mod load;
mod merge;
mod options;
mod progress;
mod render;
mod run;
mod run_report;
mod script;
mod search;
mod window;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::error::{ContextKind, ErrorKind};
use clap::{CommandFactory, Parser, Subcommand};

use crate::base::error::Result;
use crate::base::text::printable;
use crate::engine::registry;
use crate::kernel::Simd;
use crate::platform::{signals, streams};
use crate::rule::PRESETS;
use crate::search::SoupSymmetry;

#[derive(Parser)]
#[command(name = "lifescope", version, about, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<CliCommand>,
    #[command(flatten)]
    window: window::Args,
}

#[derive(Subcommand)]
enum CliCommand {
    /// Advance, inspect or convert a pattern, without a window
    Run(run::Args),
    /// Draw a pattern as a PNG or a GIF, without a display
    Render(render::Args),
    /// Race the engines on a pattern, or measure this machine
    Bench(bench::Args),
    /// Say what a pattern is, or becomes
    Identify(identify::Args),
    /// Run random soups, and count the objects that they leave
    Search(search::Args),
    /// Add the hauls of several searches together
    Merge(merge::Args),
    /// Run a Golly script in Lua, without a window
    Script(script::Args),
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
    streams::note_inherited();
    signals::catch();
    let cli = Cli::try_parse().unwrap_or_else(|error| exit_with_parse_error(&error));
    let outcome = match cli.command {
        None => window::execute(cli.window),
        Some(CliCommand::Run(args)) => run::execute(args),
        Some(CliCommand::Render(args)) => render::execute(args),
        Some(CliCommand::Bench(args)) => bench::execute(args),
        Some(CliCommand::Identify(args)) => identify::execute(args),
        Some(CliCommand::Search(args)) => search::execute(args),
        Some(CliCommand::Merge(args)) => merge::execute(args),
        Some(CliCommand::Script(args)) => script::execute(args),
        Some(CliCommand::Engines) => list::engines(),
        Some(CliCommand::Patterns) => list::patterns(),
        Some(CliCommand::Completions { shell }) => completions(shell),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            console::report_error(&error);
            ExitCode::FAILURE
        }
    }
}

fn exit_with_parse_error(error: &clap::Error) -> ! {
    // A mistyped or misplaced command is taken for the window's PATTERN, and clap would blame the word after it.
    if error.kind() == ErrorKind::ArgumentConflict
        && let Some(word) = error.get(ContextKind::InvalidSubcommand)
    {
        console::exit_with_usage_error(&format!(
            "unexpected '{}': the window takes one PATTERN, and a command (run, render, bench, identify, search, \
             merge, script, engines or patterns) must be the first argument",
            printable(&word.to_string())
        ));
    }
    if error.use_stderr() {
        error.exit();
    }
    // This is the help or the version, and clap would overlook a failure to print it.
    if let Err(failure) = print_help(error)
        && failure.kind() != io::ErrorKind::BrokenPipe
    {
        console::report_error(&console::at_standard_output(failure.into()));
        std::process::exit(1);
    }
    std::process::exit(0)
}

fn print_help(help: &clap::Error) -> io::Result<()> {
    // Writing nothing shows whether standard output is open for writing, which clap's own handle would hide.
    let _ = streams::standard_output()?.write(&[])?;
    help.print()?;
    io::stdout().flush()
}

fn completions(shell: clap_complete::Shell) -> Result<()> {
    // Our own parsers accept more spellings than these, but a shell can only be given a list.
    let with_choices = |arg: clap::Arg| match arg.get_id().as_str() {
        "engine" | "engines" => arg.value_parser(Vec::from_iter(registry::ENGINES.iter().map(|kind| kind.name))),
        "rule" => arg.value_parser(Vec::from_iter(PRESETS.iter().map(|preset| preset.rule))),
        "symmetry" => arg.value_parser(Vec::from_iter(SoupSymmetry::all().map(SoupSymmetry::name))),
        "simd" => arg.value_parser(Simd::NAMES),
        _ => arg,
    };
    let mut command = Cli::command().mut_args(with_choices).mut_subcommands(|command| command.mut_args(with_choices));
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, "lifescope", &mut script);
    console::print(String::from_utf8_lossy(&script).trim_end())
}
