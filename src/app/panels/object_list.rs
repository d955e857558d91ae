//! The kinds of object in a census or in a gun's output, as rows that can be copied or opened.

use egui::{RichText, TextureHandle, Ui};
use rustc_hash::FxHashMap;

use super::card::{self, Card};
use super::context::PanelContext;
use super::thumbnail::thumbnail;
use crate::analysis::Identity;
use crate::app::ui::widgets::{from_left, from_right};
use crate::base::number::grouped;
use crate::format::apgcode;
use crate::pattern::{Cells, Pattern};
use crate::rule::Rule;
use crate::session::Action;

const ROW_HEIGHT: f32 = 48.0;

pub(super) struct ObjectList {
    /// In the order of the census.
    kinds: Vec<ObjectRow>,
    /// By row.
    thumbnails: FxHashMap<usize, TextureHandle>,
}

struct ObjectRow {
    title: String,
    apgcode: String,
    count: u64,
    /// `None` for one that is too large to have a real code, if there is no census to take it from.
    sample: Option<Pattern>,
}

impl ObjectList {
    /// `rule` is the one that the objects run in by themselves.
    pub(super) fn new(identity: &Identity, rule: &Rule) -> Self {
        let row = |label: &str, code: &str, count, cells: Option<Cells>| {
            let mut sample = cells.map(|cells| Pattern { rule: rule.clone(), ..cells.into() });
            if let Some(sample) = &mut sample {
                sample.metadata.name = Some(capitalized(label));
                sample.metadata.comments = vec![code.to_owned()];
            }
            ObjectRow { title: capitalized(label), apgcode: code.to_owned(), count, sample }
        };
        let mut kinds = Vec::new();
        // A code gives a phase that is right for generation 0, which matters where the background flashes.
        for kind in identity.parts().iter().flat_map(|census| &census.rows) {
            let cells = apgcode::decode_in(&kind.apgcode, rule).unwrap_or_else(|_| kind.sample());
            kinds.push(row(&kind.label(), &kind.apgcode, kind.count() as u64, Some(cells)));
        }
        for kind in identity.emitter().iter().flat_map(|emitter| emitter.emits.iter().flatten()) {
            kinds.push(row(&kind.label, &kind.apgcode, kind.count, apgcode::decode_in(&kind.apgcode, rule).ok()));
        }
        Self { kinds, thumbnails: FxHashMap::default() }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.kinds.is_empty()
    }

    /// Returns the row that was clicked.
    pub(super) fn show(&mut self, ui: &mut Ui, context: &mut PanelContext<'_>, chosen: Option<usize>) -> Option<usize> {
        let colors = context.colors;
        let mut clicked = None;
        card::list(ui, "objects", ROW_HEIGHT, self.kinds.len(), |ui, visible| {
            self.thumbnails.retain(|index, _| visible.contains(index));
            for index in visible {
                let kind = &self.kinds[index];
                let side = card::picture_pixels(ui, ROW_HEIGHT);
                let picture = match &kind.sample {
                    Some(sample) => {
                        Some(&*self.thumbnails.entry(index).or_insert_with(|| thumbnail(ui.ctx(), &sample.cells, side)))
                    }
                    None => None,
                };
                let card = Card { height: ROW_HEIGHT, picture, title: &kind.title, is_chosen: chosen == Some(index) };
                let count = |ui: &mut Ui| {
                    ui.label(RichText::new(grouped(kind.count)).color(colors.accent));
                };
                if card.show(ui, colors, count, |ui| kind.code_and_buttons(ui, context)).clicked() {
                    clicked = Some(index);
                }
            }
        });
        clicked
    }
}

impl ObjectRow {
    fn code_and_buttons(&self, ui: &mut Ui, context: &mut PanelContext<'_>) {
        ui.horizontal(|ui| {
            from_right(ui, |ui| {
                if let Some(sample) = &self.sample {
                    let button = |ui: &mut Ui, label| ui.button(RichText::new(label).small());
                    if button(ui, "Open").on_hover_text("Open one in a new tab").clicked() {
                        context.give(Action::OpenInTab(sample.clone()));
                    }
                    if button(ui, "Copy").on_hover_text("Copy one as RLE, with its apgcode").clicked() {
                        context.give(Action::CopyPattern(sample.clone()));
                    }
                }
                let code = RichText::new(&self.apgcode).monospace().small().color(context.colors.faint);
                from_left(ui, |ui| card::text(ui, code, 1));
            });
        });
    }
}

/// Leaves `x66` and `c/4` as they are.
pub(super) fn capitalized(name: &str) -> String {
    let is_word = name.chars().take(2).all(|c| c.is_ascii_lowercase());
    if is_word { name[..1].to_ascii_uppercase() + &name[1..] } else { name.to_owned() }
}
