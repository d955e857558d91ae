//! The command line: arguments, progress and exit status.

mod bench;
mod identify;
mod options;
mod render;
mod window;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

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
    Render(render::Args),
    Bench(bench::Args),
    Identify(identify::Args),
}

/// Runs the `lifescope` program on this process's arguments.
pub fn main() -> ExitCode {
    let cli = Cli::parse();
    let outcome = match cli.command {
        None => window::execute(cli.window),
        Some(Command::Render(args)) => render::execute(args),
        Some(Command::Bench(args)) => bench::execute(args),
        Some(Command::Identify(args)) => identify::execute(args),
    };
    outcome.map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
