//! Copying to text and pasting from it. The system clipboard itself is the window's.

use std::hash::BuildHasher;
use std::path::PathBuf;

use super::document::Document;
use super::event::{Event, warn_of};
use super::labels;
use crate::base::error::{Error, ErrorKind, Result};
use crate::edit::Clip;
use crate::format::{self, Format, Loaded, ReadOptions};
use crate::pattern::{Cells, Metadata, Pattern};
use crate::platform::task::{Task, Tasks};
use crate::rule::{Family, Rule};
use crate::sim::Notice;
use crate::source::SourceFile;

/// Later actions wait for text this short to be read, but not for longer.
const QUICK_TEXT_BYTES: usize = 1 << 16;
/// Above this many occupied leaves, RLE would be too long for any clipboard.
const MOST_RLE_LEAVES: u64 = 1 << 21;

pub(super) struct Clipboard {
    tasks: Tasks,
    last_copy: Option<KeptCopy>,
    copying: Option<Task<WrittenCopy>>,
    reading: Option<Task<Loaded>>,
    is_text_short: bool,
    rule_folders: Vec<PathBuf>,
}

/// Unlike its text, the clip keeps its empty margins and needs no reading.
struct KeptCopy {
    clip: Clip,
    rule: Rule,
    text_hash: u64,
}

struct WrittenCopy {
    clip: Clip,
    rule: Rule,
    text: String,
    format: Format,
}

impl Clipboard {
    pub(super) fn new(rule_folders: Vec<PathBuf>, tasks: &Tasks) -> Self {
        Self { tasks: tasks.clone(), last_copy: None, copying: None, reading: None, is_text_short: false, rule_folders }
    }

    pub(super) fn is_copying(&self) -> bool {
        self.copying.is_some()
    }

    /// Whether a paste is about to float, which the next action may count on.
    pub(super) fn is_reading_short_text(&self) -> bool {
        self.reading.is_some() && self.is_text_short
    }

    /// Of the floating piece, or else of the selection.
    pub(super) fn copy(&mut self, document: &mut Document) -> Result<()> {
        self.copying = Some(document.spawn_with_selected(false, write_copy)?);
        Ok(())
    }

    pub(super) fn cut(&mut self, document: &mut Document) -> Result<()> {
        self.copying = Some(document.spawn_with_selected(true, write_copy)?);
        Ok(())
    }

    pub(super) fn copy_pattern(&mut self, pattern: Pattern) {
        self.copying = Some(self.tasks.spawn(move |_| {
            let clip = Clip::around(&pattern.cells).ok_or_else(|| Error::invalid("the pattern has no live cells"))?;
            write_text(clip, &pattern.rule, &pattern.metadata)
        }));
    }

    /// `text` is the system clipboard's. Without any it pastes the last copy made here, and says so.
    pub(super) fn paste(&mut self, text: Result<String>, document: &mut Document, events: &mut Vec<Event>) {
        let lack = match text {
            Ok(text) if !text.trim().is_empty() => return self.paste_text(text, document, events),
            Ok(_) => Error::invalid("the clipboard holds no text"),
            Err(error) => error,
        };
        match self.paste_last_copy(document, events) {
            Ok(()) => events.push(Notice::warning(format!("{lack}; this is the last copy made here")).into()),
            Err(_) => events.push(lack.at("cannot paste").into()),
        }
    }

    pub(super) fn paste_last_copy(&self, document: &mut Document, events: &mut Vec<Event>) -> Result<()> {
        let copy = self.last_copy.as_ref().ok_or_else(|| Error::invalid("cannot paste: nothing has been copied"))?;
        document.paste(&copy.clip, &copy.rule, events);
        Ok(())
    }

    pub(super) fn poll(&mut self, document: &mut Document, events: &mut Vec<Event>) {
        match Task::take_finished(&mut self.copying) {
            Some(Ok(WrittenCopy { clip, rule, text, format })) => {
                if format != Format::Rle {
                    events.push(Notice::info(format!("too large for RLE, so copied as {}", format.name())).into());
                }
                self.last_copy = Some(KeptCopy { clip, rule, text_hash: hash(&text) });
                events.push(Event::Copied(text));
            }
            Some(Err(error)) => events.push(error.at("cannot copy").into()),
            None => {}
        }
        if document.knows_piece()
            && let Some(loaded) = Task::take_finished(&mut self.reading)
        {
            float(loaded, document, events);
        }
    }

    fn paste_text(&mut self, text: String, document: &mut Document, events: &mut Vec<Event>) {
        match &self.last_copy {
            Some(copy) if hash(&text) == copy.text_hash => document.paste(&copy.clip, &copy.rule, events),
            _ => self.start_reading(text, document),
        }
    }

    /// Even short text is read in a task, since its rule may be in a file.
    fn start_reading(&mut self, text: String, document: &Document) {
        self.is_text_short = text.len() <= QUICK_TEXT_BYTES;
        let rule = document.status().rule.clone();
        let file = document.record().file.clone();
        let rule_folders = self.rule_folders.clone();
        self.reading = Some(self.tasks.spawn(move |context| {
            let given = ReadOptions { rule_folders: &rule_folders, ..ReadOptions::default() };
            let sources = given.rule_sources(file.as_ref().map(SourceFile::on_disk));
            let control = context.control.clone();
            let options = ReadOptions { rule_folders: &sources.folders, present_rule: Some(&rule), control, ..given };
            let mut loaded = format::read(text.as_bytes(), &options)?;
            let is_rule_unstated = loaded.pattern.rule == Rule::default() && !may_name_rule(&text);
            if is_rule_unstated || is_same_table(&loaded.pattern.rule, &rule) {
                loaded.pattern.rule = rule.clone();
            }
            Ok(loaded)
        }));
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

/// Bare cells are read as Life, but must not take an empty tab out of the rule that the user has chosen.
fn may_name_rule(text: &str) -> bool {
    let text = text.to_ascii_lowercase();
    text.contains("rule") || text.contains("#r ")
}

/// A table that has come through the clipboard is the same rule, wherever each copy of it was found.
fn is_same_table(first: &Rule, second: &Rule) -> bool {
    match (first.family(), second.family()) {
        (Family::Table(one), Family::Table(other)) => first.name() == second.name() && one.diagram == other.diagram,
        _ => false,
    }
}

/// `whole` is the pattern that the clip is from. If it is all of that, it keeps the name and the comments.
fn write_copy(clip: Clip, whole: Pattern) -> Result<WrittenCopy> {
    let is_whole = clip.cells.population() == whole.cells.population();
    let rule = whole.rule.clone();
    let metadata = if is_whole { labels::from_corner(whole).metadata } else { Metadata::default() };
    write_text(clip, &rule, &metadata)
}

/// As RLE with its corner at the origin, or as macrocell where that is too large.
fn write_text(clip: Clip, rule: &Rule, metadata: &Metadata) -> Result<WrittenCopy> {
    let to_text = |cells: Cells, format| {
        // A rule that runs only on a bounded grid keeps it, and the cells must then lie within it.
        let rule = rule.without_grid();
        let cells = format::centered_on_grid(&cells, None, &rule)?;
        format::to_self_contained_text(
            &Pattern { cells, rule, metadata: metadata.clone(), ..Pattern::default() },
            format,
        )
    };
    if clip.cells.tree.leaf_count() <= MOST_RLE_LEAVES {
        let at_origin = match clip.cells.bounds() {
            Some(bounds) => clip.cells.moved(&-&bounds.top_left()),
            None => Cells::default(),
        };
        match to_text(at_origin, Format::Rle) {
            Ok(text) => return Ok(WrittenCopy { clip, rule: rule.clone(), text, format: Format::Rle }),
            Err(error) if error.kind() == ErrorKind::Invalid => return Err(error),
            Err(_) => {}
        }
    }
    let text = to_text(clip.cells.tree.clone().into(), Format::Macrocell)?;
    Ok(WrittenCopy { clip, rule: rule.clone(), text, format: Format::Macrocell })
}

fn hash(text: &str) -> u64 {
    rustc_hash::FxBuildHasher.hash_one(text)
}
