//! One measurement from inside the session, as JSON. `benches/window.py` runs this.

use std::process::ExitCode;

fn main() -> ExitCode {
    // Cargo adds `--bench`.
    let arguments: Vec<_> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let [what, pattern, engine, seconds] = &arguments[..] else {
        eprintln!("run benches/window.py for the window's figures");
        return ExitCode::SUCCESS;
    };
    let seconds = seconds.parse().expect("the last argument is a number of seconds");
    match lifescope::measure_window(what, pattern.as_ref(), engine, seconds) {
        Ok(figures) => println!("{figures}"),
        Err(error) => {
            eprintln!("error: {error}");
            return ExitCode::FAILURE;
        }
    }
    ExitCode::SUCCESS
}
