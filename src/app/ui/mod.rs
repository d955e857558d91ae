//! The bars, menus and cards around the canvas. They read a [`UiContext`], and add commands to it.

pub(super) mod canvas;
mod caption;
mod context;
mod edit_bar;
mod guides;
mod icons;
pub(super) mod menus;
mod notices;
mod outliner;
mod preview_bar;
mod states;
pub(super) mod status;
pub(super) mod tab_bar;
pub(super) mod transport;
pub(super) mod widgets;

pub(super) use context::UiContext;
pub(super) use notices::Notices;
