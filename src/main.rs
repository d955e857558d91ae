//! The `lifescope` program.

fn main() -> std::process::ExitCode {
    lifescope::run_command_line()
}
