//! The `lifescope` program.

// Before `main`, Rust puts /dev/null in the place of a closed standard output. This notes it earlier still.
#[cfg(unix)]
uucore::init_startup_state_capture!();

fn main() -> std::process::ExitCode {
    lifescope::run_command_line()
}
