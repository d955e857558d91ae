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

use clap::{CommandFactory, Parser, Subcommand};

use crate::error::{Error, Result};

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
    let cli = Cli::parse();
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
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "lifescope", &mut script);
    console::print(String::from_utf8_lossy(&script).trim_end())
}

fn report_error(error: &Error) {
    console::tell(format_args!("error: {error}"));
}

/// Ends the program as clap does, with status 2, for wrong usage that clap cannot be told about.
fn exit_with_usage_error(message: &str) -> ! {
    clap::Error::raw(clap::error::ErrorKind::ArgumentConflict, format!("{message}\n")).exit()
}
