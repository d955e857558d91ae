//! How the session's pattern is to be shown, on the canvas and in exports.

use crate::base::geometry::Rect;
use crate::export;
use crate::render::{Appearance, Legend, Theme, ThemeColors};
use crate::rule::CellShape;
use crate::session::{Session, ThemeName};

pub(super) fn of(session: &Session) -> Appearance {
    let settings = session.settings();
    Appearance {
        theme: theme(session),
        grid: settings.grid,
        major_lines: true,
        ages: settings.age_colors,
        icons: settings.icons,
        overlay: session.document().overlay(),
    }
}

pub(super) fn theme(session: &Session) -> Theme {
    match session.settings().theme {
        ThemeName::Dark => Theme::Dark,
        ThemeName::Light => Theme::Light,
        ThemeName::HighContrast => Theme::HighContrast,
    }
}

pub(super) fn colors(session: &Session) -> &'static ThemeColors {
    theme(session).colors()
}

/// What the cells are drawn as.
pub(super) fn shape(session: &Session) -> CellShape {
    if session.settings().hexagons { session.status().rule.shape() } else { CellShape::Square }
}

/// The overlay's legend, if the overlay is on.
pub(super) fn legend(session: &Session) -> Option<Legend> {
    let status = session.status();
    session.document().overlay().then(|| export::legend(status.engine, &status.stats))
}

/// What "fit" shows.
pub(super) fn fit_target(session: &Session) -> Rect {
    let status = session.status();
    export::fit_target(status.bounds.clone(), &status.rule)
}
