//! Keeps the tabs in step with a script's layers.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use super::action::DocumentId;
use super::document::Document;
use super::event::Event;
use super::script_changes::ScriptedChanges;
use super::tabs::Tabs;
use crate::base::error::Result;
use crate::script::LayerScene;
use crate::sim::Notice;

pub(super) struct ScriptTabs {
    /// By the ids of their layers.
    tabs: BTreeMap<usize, ScriptedTab>,
}

struct ScriptedTab {
    document: DocumentId,
    /// Whether the user had work in it, which closing it would lose beyond undoing.
    must_stay: bool,
    changes: ScriptedChanges,
}

impl ScriptedTab {
    fn of(document: &Document) -> Self {
        let must_stay = document.has_unsaved_edits() || document.status().undo.is_some();
        let changes = ScriptedChanges::none(&document.editor, document.has_unsaved_edits());
        Self { document: document.id(), must_stay, changes }
    }
}

impl ScriptTabs {
    pub(super) fn new(tabs: &Tabs) -> Self {
        Self { tabs: tabs.all().iter().map(ScriptedTab::of).enumerate().collect() }
    }

    pub(super) fn show(&mut self, layers: Vec<LayerScene>, current: usize, tabs: &mut Tabs, events: &mut Vec<Event>) {
        let ids = Vec::from_iter(layers.iter().map(|layer| layer.id));
        let mut outcomes = Vec::from_iter(layers.into_iter().map(|layer| self.show_layer(layer, tabs)));
        for (_, deleted) in self.tabs.extract_if(.., |id, _| !ids.contains(id)) {
            tabs.show(deleted.document);
            if deleted.must_stay {
                let name = tabs.front().name();
                events.push(
                    Notice::info(format!("the script is done with {name}, whose tab stays since it has your work"))
                        .into(),
                );
            } else {
                outcomes.push(tabs.close_front());
            }
        }
        events.extend(outcomes.into_iter().filter_map(Result::err).map(Event::from));

        let document_of = |id| self.tabs.get(id).map(|tab| tab.document);
        tabs.put_in_order(&Vec::from_iter(ids.iter().filter_map(document_of)));
        if let Some(front) = document_of(&ids[current]) {
            tabs.show(front);
        }
        tabs.front_mut().hold();
    }

    fn show_layer(&mut self, layer: LayerScene, tabs: &mut Tabs) -> Result<()> {
        let tab = match self.tabs.entry(layer.id) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(ScriptedTab::of(tabs.add()?)),
        };
        if let Some(document) = tabs.all_mut().iter_mut().find(|document| document.id() == tab.document) {
            document.show_scripted(layer, &mut tab.changes);
        }
        Ok(())
    }
}
