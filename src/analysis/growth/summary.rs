//! What is known of a pattern that grows for ever, and how to say it.

use crate::analysis::motion::Motion;
use crate::analysis::wording::{counted, listed};
use crate::base::number::grouped;

/// Proved: from some generation on, the pattern gains `gain` cells in every `lag` generations.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(browser, derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Growth {
    pub lag: u64,
    pub gain: u64,
    /// `None` if it was not shown to be one source of separate objects.
    pub emitter: Option<Emitter>,
}

/// A gun, a puffer or a rake.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(browser, derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Emitter {
    /// Of the source, and of all else that keeps pace with it.
    pub motion: Motion,
    /// How often the output repeats. It divides the period, and is `None` in a rule without objects.
    pub stream_period: Option<u64>,
    /// What each period adds, the commonest first. `None` in a rule without objects.
    pub emits: Option<Vec<Emitted>>,
    pub emits_only_ships: bool,
    /// Whether every cell of the given pattern comes back in each period.
    pub is_running_at_start: bool,
}

/// The objects of one kind that each period adds.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(browser, derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Emitted {
    pub apgcode: String,
    /// Its name, or failing that its kind.
    pub label: String,
    pub count: u64,
    /// The motion of each stream that they are in.
    pub streams: Vec<Motion>,
}

impl Growth {
    /// One sentence, without its full stop.
    pub(crate) fn summary(&self) -> String {
        match &self.emitter {
            Some(emitter) => emitter.summary(),
            None => {
                format!("Grows for ever, by {} every {} generations", counted(self.gain, "cell"), grouped(self.lag))
            }
        }
    }
}

impl Emitter {
    pub(crate) fn kind(&self) -> &'static str {
        match (self.motion.moves(), self.emits_only_ships) {
            (false, _) => "gun",
            (true, true) => "rake",
            (true, false) => "puffer",
        }
    }

    /// The period of the output, where it is not the true one.
    pub(crate) fn shorter_stream_period(&self) -> Option<u64> {
        self.stream_period.filter(|&period| period < self.motion.period)
    }

    fn summary(&self) -> String {
        let opening = if self.is_running_at_start { "A" } else { "Becomes a" };
        let mut sentence = format!("{opening} {} of period {}", self.kind(), grouped(self.motion.period));
        if self.motion.moves() {
            sentence += &format!(", moving at {}", self.motion.velocity());
        }
        if let Some(emits) = &self.emits {
            let comma = if self.motion.moves() { "," } else { "" };
            let verb = if self.emits_only_ships { "emits" } else { "leaves" };
            let kinds: Vec<_> = emits.iter().map(|emitted| (emitted.count, emitted.label.as_str())).collect();
            sentence += &format!("{comma} that {verb} {} each period", listed(&kinds));
        }
        sentence
    }
}
