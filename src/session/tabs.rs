//! The open documents, of which one is in front.
//!
//! They share one memory budget. Only the front one has an engine, and the shares for rewinding and undo are divided
//! evenly among them all.

use std::cell::RefCell;
use std::path::PathBuf;
use std::rc::Rc;

use super::action::DocumentId;
use super::autosave::Autosaver;
use super::document::Document;
use super::event::Event;
use super::labels;
use super::leases::LeaseQueue;
use super::link::SimulationLink;
use crate::base::budget::Budget;
use crate::base::error::{Error, Result};
use crate::engine::{EngineKind, Options, registry};
use crate::pattern::Pattern;
use crate::platform::task::Tasks;
use crate::source::SourceFile;

/// Each has a thread.
pub(super) const MOST_TABS: usize = 64;

pub(super) struct Tabs {
    /// Never empty.
    documents: Vec<Document>,
    front: usize,
    /// Closed ones are kept until their simulations are idle, since dropping one waits for that.
    closing: Vec<Document>,
    opened: u64,
    leases: Rc<RefCell<LeaseQueue>>,
    /// `None` if nothing is stored.
    autosave_folder: Option<PathBuf>,
    tasks: Tasks,
}

impl Tabs {
    /// Waits for the engine to load the pattern, and fails if it refuses.
    pub(super) fn start(
        pattern: Pattern,
        file: Option<SourceFile>,
        engine: &'static EngineKind,
        options: Options,
        autosave_folder: Option<PathBuf>,
        tasks: &Tasks,
    ) -> Result<Self> {
        let mut tabs = Self {
            documents: Vec::new(),
            front: 0,
            closing: Vec::new(),
            opened: 0,
            leases: Rc::new(RefCell::new(LeaseQueue::new(Budget::new(options.memory)))),
            autosave_folder,
            tasks: tasks.clone(),
        };
        tabs.push(labels::on_plane(pattern), file, engine, options)?;
        Ok(tabs)
    }

    pub(super) fn all(&self) -> &[Document] {
        &self.documents
    }

    pub(super) fn all_mut(&mut self) -> &mut [Document] {
        &mut self.documents
    }

    pub(super) fn front(&self) -> &Document {
        &self.documents[self.front]
    }

    pub(super) fn front_mut(&mut self) -> &mut Document {
        &mut self.documents[self.front]
    }

    pub(super) fn front_index(&self) -> usize {
        self.front
    }

    /// Those that are not in `order` go last.
    pub(super) fn put_in_order(&mut self, order: &[DocumentId]) {
        let front = self.front().id();
        self.documents.sort_by_key(|document| order.iter().position(|&id| id == document.id()).unwrap_or(usize::MAX));
        self.front = self.documents.iter().position(|document| document.id() == front).unwrap_or(0);
    }

    /// Adds an empty document, and brings it to the front. Loading it then makes no one wait.
    pub(super) fn add(&mut self) -> Result<&mut Document> {
        if self.documents.len() >= MOST_TABS {
            return Err(Error::limit(format!("{MOST_TABS} tabs are open; close one first")));
        }
        self.add_and_show()?;
        self.share_history_memory();
        Ok(self.front_mut())
    }

    /// One that has been closed is ignored.
    pub(super) fn show(&mut self, id: DocumentId) {
        if let Some(index) = self.documents.iter().position(|document| document.id() == id) {
            self.bring_to_front(index);
        }
    }

    /// Goes round, by that many places to the right.
    pub(super) fn step(&mut self, places: isize) {
        self.bring_to_front((self.front as isize + places).rem_euclid(self.documents.len() as isize) as usize);
    }

    /// Gives up any unsaved edits. The last tab is replaced with an empty one.
    pub(super) fn close_front(&mut self) -> Result<()> {
        let index = self.front;
        if self.documents.len() == 1 {
            self.add_and_show()?;
        } else {
            self.bring_to_front(if index + 1 < self.documents.len() { index + 1 } else { index - 1 });
        }
        let mut closed = self.documents.remove(index);
        self.front = index.min(self.documents.len() - 1);
        closed.close();
        self.closing.push(closed);
        self.share_history_memory();
        Ok(())
    }

    pub(super) fn poll(&mut self, events: &mut Vec<Event>) {
        for document in &mut self.documents {
            document.poll(events);
        }
        for document in &mut self.closing {
            document.poll(&mut Vec::new());
        }
    }

    pub(super) fn autosave(&mut self, events: &mut Vec<Event>) {
        for document in self.documents.iter_mut().chain(&mut self.closing) {
            document.autosave(events);
        }
        self.closing.retain(|document| !document.is_up_to_date());
    }

    fn add_and_show(&mut self) -> Result<()> {
        self.push(Pattern::default(), None, registry::DEFAULT, self.front().options().clone())?;
        self.bring_to_front(self.documents.len() - 1);
        Ok(())
    }

    fn push(
        &mut self,
        pattern: Pattern,
        file: Option<SourceFile>,
        engine: &'static EngineKind,
        options: Options,
    ) -> Result<()> {
        let link = SimulationLink::start(pattern, engine, options, Rc::clone(&self.leases), self.tasks.clone())?;
        let autosaver = self.autosave_folder.clone().map(|folder| Autosaver::new(folder, &self.tasks));
        self.documents.push(Document::new(DocumentId(self.opened), link, file, autosaver));
        self.opened += 1;
        Ok(())
    }

    fn bring_to_front(&mut self, index: usize) {
        if index != self.front {
            self.front_mut().go_behind();
            self.front = index;
            self.front_mut().come_to_front();
        }
    }

    fn share_history_memory(&mut self) {
        let budget = self.leases.borrow().history_budget(self.documents.len());
        for document in &mut self.documents {
            document.set_history_budget(budget);
        }
    }
}
