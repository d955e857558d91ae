//! Requests to end the program: Ctrl+C, SIGTERM and a hang-up.
//!
//! The first asks the work in hand to stop and save. A later one ends the program at once, but never leaves a
//! half-written file behind.

use std::io::{self, Write};
use std::sync::Once;
use std::time::Duration;

use parking_lot::Mutex;

use super::clock::Instant;
use super::storage;

/// Tools such as `timeout` send one request as two signals, which must not cut a save short.
const SAME_REQUEST: Duration = Duration::from_millis(500);

static LISTENERS: Mutex<Vec<Box<dyn Fn() + Send>>> = Mutex::new(Vec::new());

/// Takes the signals over. Until something listens, a request still ends the program.
///
/// From here on, a file that outgrows `ulimit -f` is an error like a full disk, and no longer fatal.
pub(crate) fn catch() {
    static CAUGHT: Once = Once::new();
    // On failure the signals end the program as they always did, which harms no saved file.
    CAUGHT.call_once(|| drop(system::install()));
}

/// Has each request call `listener`, on another thread, instead of ending the program.
pub(crate) fn on_stop_request(listener: impl Fn() + Send + 'static) {
    catch();
    LISTENERS.lock().push(Box::new(listener));
}

/// Returns whether anything was listening.
fn tell_listeners() -> bool {
    let listeners = LISTENERS.lock();
    for listener in listeners.iter() {
        listener();
    }
    !listeners.is_empty()
}

/// Ends the program if Ctrl+C or SIGTERM has come before, and otherwise notes when it did.
fn end_if_repeated(first_request: &mut Option<Instant>) {
    if first_request.get_or_insert_with(Instant::now).elapsed() > SAME_REQUEST {
        storage::abandon_writes();
        writeln!(io::stderr(), "error: interrupted again, so stopping at once").ok();
        std::process::exit(1);
    }
}

#[cfg(unix)]
mod system {
    use std::sync::mpsc;

    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGXFSZ};
    use signal_hook::iterator::Signals;

    use super::{end_if_repeated, tell_listeners};
    use crate::base::error::Result;
    use crate::platform::{storage, threads};

    pub(super) fn install() -> Result<()> {
        let mut wanted = vec![SIGINT, SIGTERM, SIGXFSZ];
        if !is_hang_up_ignored() {
            wanted.push(SIGHUP);
        }
        // The thread starts first, since a caught signal that no thread receives would be lost.
        let (sender, receiver) = mpsc::channel();
        threads::spawn("signals", move || {
            if let Ok(signals) = receiver.recv() {
                receive(signals);
            }
        })?;
        sender.send(Signals::new(wanted)?).ok();
        Ok(())
    }

    fn receive(mut signals: Signals) {
        let mut first_request = None;
        for signal in signals.forever() {
            // The write that caused it fails, and reports that itself.
            if signal == SIGXFSZ {
                continue;
            }
            if !tell_listeners() {
                storage::abandon_writes();
                signal_hook::low_level::emulate_default_handler(signal).ok();
            }
            // A terminal that closes may send several hang-ups, and none of them means that the user is impatient.
            if signal != SIGHUP {
                end_if_repeated(&mut first_request);
            }
        }
    }

    /// Whether the program was started by `nohup` or the like.
    #[cfg(target_os = "linux")]
    fn is_hang_up_ignored() -> bool {
        let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
        let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
        match mask.and_then(|digits| u128::from_str_radix(digits.trim(), 16).ok()) {
            Some(ignored) => ignored & (1 << (SIGHUP - 1)) != 0,
            // With no telling, the signal is left as it is.
            None => true,
        }
    }

    /// Only `unsafe` code could ask here, but `nohup` never leaves standard error on a terminal.
    #[cfg(not(target_os = "linux"))]
    fn is_hang_up_ignored() -> bool {
        !std::io::IsTerminal::is_terminal(&std::io::stderr())
    }
}

#[cfg(windows)]
mod system {
    use super::{end_if_repeated, tell_listeners};
    use crate::platform::storage;

    pub(super) fn install() -> Result<(), ctrlc::Error> {
        let mut first_request = None;
        ctrlc::set_handler(move || {
            if !tell_listeners() {
                storage::abandon_writes();
                std::process::exit(1);
            }
            end_if_repeated(&mut first_request);
        })
    }
}
