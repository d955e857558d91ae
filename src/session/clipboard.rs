//! Copying to text and pasting from it. The system clipboard itself is the window's.

use std::hash::BuildHasher;

use super::document::Document;
use super::event::{Event, warn_of};
use crate::base::error::{Error, ErrorKind, Result};
use crate::edit::{Clip, Edit};
use crate::format::{self, Format, Loaded};
use crate::pattern::{Cells, Pattern};
use crate::platform::task::{Task, Tasks};
use crate::rule::Rule;
use crate::sim::{Notice, Request};

/// Longer text is read in the background. Shorter is there for the very next action.
const QUICK_TEXT_BYTES: usize = 1 << 16;
/// Above this many occupied leaves, RLE would be too long for any clipboard.
const MOST_RLE_LEAVES: u64 = 1 << 21;

pub(super) struct Clipboard {
    tasks: Tasks,
    last_copy: Option<KeptCopy>,
    copying: Option<Task<WrittenCopy>>,
    reading: Option<Task<Loaded>>,
}

/// Unlike its text, the clip keeps its empty margins and needs no reading.
struct KeptCopy {
    clip: Clip,
    text_hash: u64,
}

struct WrittenCopy {
    clip: Clip,
    text: String,
    format: Format,
}

impl Clipboard {
    pub(super) fn new(tasks: &Tasks) -> Self {
        Self { tasks: tasks.clone(), last_copy: None, copying: None, reading: None }
    }

    pub(super) fn is_copying(&self) -> bool {
        self.copying.is_some()
    }

    pub(super) fn copy(&mut self, document: &mut Document) -> Result<()> {
        self.start_copying(document, false)
    }

    pub(super) fn cut(&mut self, document: &mut Document) -> Result<()> {
        self.start_copying(document, true)
    }

    /// `text` is the system clipboard's. Without any it pastes the last copy made here, and says so.
    pub(super) fn paste(&mut self, text: Result<String>, document: &mut Document, events: &mut Vec<Event>) {
        let lack = match text {
            Ok(text) if !text.trim().is_empty() => return self.paste_text(text, document, events),
            Ok(_) => Error::invalid("the clipboard holds no text"),
            Err(error) => error,
        };
        match self.paste_last_copy(document) {
            Ok(()) => events.push(Notice::warning(format!("{lack}; this is the last copy made here")).into()),
            Err(_) => events.push(lack.at("cannot paste").into()),
        }
    }

    pub(super) fn paste_last_copy(&self, document: &mut Document) -> Result<()> {
        let copy = self.last_copy.as_ref().ok_or_else(|| Error::invalid("cannot paste: nothing has been copied"))?;
        document.editor.float(Some(copy.clip.clone()));
        Ok(())
    }

    pub(super) fn poll(&mut self, document: &mut Document, events: &mut Vec<Event>) {
        match Task::take_finished(&mut self.copying) {
            Some(Ok(WrittenCopy { clip, text, format })) => {
                if format != Format::Rle {
                    events.push(Notice::info(format!("too large for RLE, so copied as {}", format.name())).into());
                }
                self.last_copy = Some(KeptCopy { clip, text_hash: hash(&text) });
                events.push(Event::Copied(text));
            }
            Some(Err(error)) => events.push(error.at("cannot copy").into()),
            None => {}
        }
        if let Some(loaded) = Task::take_finished(&mut self.reading) {
            float(loaded, document, events);
        }
    }

    fn paste_text(&mut self, text: String, document: &mut Document, events: &mut Vec<Event>) {
        match &self.last_copy {
            Some(copy) if hash(&text) == copy.text_hash => document.editor.float(Some(copy.clip.clone())),
            _ if text.len() <= QUICK_TEXT_BYTES => float(format::read_text(&text), document, events),
            _ => self.reading = Some(self.tasks.spawn(move |_| format::read_text(&text))),
        }
    }

    fn start_copying(&mut self, document: &mut Document, clears: bool) -> Result<()> {
        let rect = document.editor.selected(&mut document.link)?;
        let then = if clears { vec![Request::Edit(Edit::ClearInside(rect.clone()))] } else { Vec::new() };
        self.copying = Some(document.link.spawn_with_snapshot(then, move |snapshot| {
            write_copy(Clip::cut(&snapshot.pattern.cells, &rect), &snapshot.pattern.rule)
        }));
        Ok(())
    }
}

fn float(loaded: Result<Loaded>, document: &mut Document, events: &mut Vec<Event>) {
    match loaded {
        Ok(Loaded { pattern, warnings, .. }) => {
            warn_of(warnings, events);
            document.stamp(&pattern, events);
        }
        Err(error) => events.push(error.at("cannot paste").into()),
    }
}

/// As RLE with its corner at the origin, or as macrocell where that is too large.
fn write_copy(clip: Clip, rule: &Rule) -> Result<WrittenCopy> {
    let to_text = |cells: Cells, format| format::to_text(&Pattern::from(cells).with_rule(rule.without_grid()), format);
    if clip.cells.tree.leaf_count() <= MOST_RLE_LEAVES {
        let at_origin = match clip.cells.bounds() {
            Some(bounds) => clip.cells.moved(&-&bounds.top_left()),
            None => Cells::default(),
        };
        match to_text(at_origin, Format::Rle) {
            Ok(text) => return Ok(WrittenCopy { clip, text, format: Format::Rle }),
            Err(error) if error.kind() == ErrorKind::Invalid => return Err(error),
            Err(_) => {}
        }
    }
    let text = to_text(clip.cells.tree.clone().into(), Format::Macrocell)?;
    Ok(WrittenCopy { clip, text, format: Format::Macrocell })
}

fn hash(text: &str) -> u64 {
    rustc_hash::FxBuildHasher.hash_one(text)
}
