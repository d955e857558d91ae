//! The text of the overlay's legend.

use crate::base::number;
use crate::engine::{EngineKind, Stats, registry};
use crate::render::Legend;

/// Describes an engine, or the one that it has chosen if it makes a choice.
pub(crate) fn legend(kind: &EngineKind, stats: &Stats) -> Legend {
    let mut figures: Vec<_> = stats.figures.iter().map(|(label, figure)| (*label, figure.to_string())).collect();
    figures.push(("memory", number::bytes(stats.memory)));
    match stats.choice.and_then(|name| registry::find(name).ok()) {
        Some(chosen) => Legend { title: format!("{} ({})", kind.name, chosen.name), summary: chosen.summary, figures },
        None => Legend { title: kind.name.to_owned(), summary: kind.summary, figures },
    }
}
