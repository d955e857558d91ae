//! Copying to text and pasting from it. The system clipboard itself is the window's.

use std::hash::BuildHasher;

use super::{Event, Snapshot, Workbench};
use crate::base::error::{Error, ErrorKind, Result};
use crate::edit::{Clip, Edit, PasteMode, nothing_selected};
use crate::format::{self, Format, Loaded};
use crate::pattern::{Cells, Pattern};
use crate::rule::Rule;
use crate::sim::{Command, Notice};

/// Longer text is read in the background. Shorter is there for the very next action.
const QUICK_TEXT_BYTES: usize = 1 << 16;
/// Above this many occupied leaves, RLE would be too long for any clipboard.
const MOST_RLE_LEAVES: u64 = 1 << 21;

#[derive(Default)]
pub(super) struct Clipboard {
    /// The paste that follows the pointer.
    pub floating: Option<Clip>,
    pub mode: PasteMode,
    /// The last copy with the hash of its text. Unlike the text it keeps its empty margins, and needs no reading.
    copied: Option<(Clip, u64)>,
    copies_begun: u64,
    copies_ended: u64,
}

impl Clipboard {
    pub(super) fn is_copying(&self) -> bool {
        self.copies_ended < self.copies_begun
    }
}

impl Workbench {
    /// `then` is done to the very generation that was copied.
    pub(super) fn copy(&mut self, then: Option<Edit>) {
        let is_reported = then.is_some();
        let (fetch, snapshot) = Snapshot::request();
        self.interject([fetch].into_iter().chain(then.map(Command::Edit)));
        self.clipboard.copies_begun += 1;
        let copy = self.clipboard.copies_begun;
        let work = move || {
            let (pattern, sheet) = snapshot.wait()?;
            let Some(rect) = sheet.selection else { return Ok(None) };
            let clip = Clip::cut(&pattern.cells, &rect);
            Ok(Some((as_text(&clip, &pattern.rule)?, clip)))
        };
        self.in_background(work, move |workbench, outcome| {
            let is_latest = copy > workbench.clipboard.copies_ended;
            workbench.clipboard.copies_ended = workbench.clipboard.copies_ended.max(copy);
            match outcome {
                Ok(Some(((text, format), clip))) if is_latest => {
                    if format != Format::Rle {
                        workbench.notify(Notice::info(format!("too large for RLE, so copied as {}", format.name())));
                    }
                    workbench.clipboard.copied = Some((clip, hash(&text)));
                    workbench.events.push(Event::Copied(text));
                }
                Ok(None) if !is_reported => workbench.notify(nothing_selected()),
                Ok(_) => {}
                Err(error) => workbench.notify(error.at("cannot copy")),
            }
        });
    }

    pub(super) fn paste(&mut self, text: Option<String>) {
        let text = text.filter(|text| !text.trim().is_empty());
        match (&self.clipboard.copied, text) {
            (Some((clip, copied)), text) if text.as_deref().is_none_or(|text| hash(text) == *copied) => {
                self.clipboard.floating = Some(clip.clone());
            }
            (_, Some(text)) if text.len() <= QUICK_TEXT_BYTES => self.float(format::read_text(&text)),
            (_, Some(text)) => self.in_background(move || format::read_text(&text), Self::float),
            (_, None) => self.notify(Error::invalid("cannot paste: the clipboard holds no text")),
        }
    }

    pub(super) fn stamp(&mut self, pattern: &Pattern) {
        self.clipboard.floating = Clip::around(&pattern.cells);
        let [theirs, ours] = [&pattern.rule, &self.status.rule].map(|rule| rule.with_grid(None));
        if !self.is_pasting() {
            self.notify(Error::invalid("cannot paste: the pattern has no live cells"));
        } else if theirs != ours {
            self.notify(Notice::info(format!("those cells are meant for {theirs}, and the rule here stays {ours}")));
        }
    }

    fn float(&mut self, loaded: Result<Loaded>) {
        match loaded {
            Ok(Loaded { pattern, warnings }) => {
                warnings.into_iter().for_each(|warning| self.notify(Notice::warning(warning)));
                self.stamp(&pattern);
            }
            Err(error) => self.notify(error.at("cannot paste")),
        }
    }
}

fn as_text(clip: &Clip, rule: &Rule) -> Result<(String, Format)> {
    let write = |cells: Cells, format| {
        Ok((format::to_text(&Pattern::from(cells).with_rule(rule.with_grid(None)), format)?, format))
    };
    let bounds = clip.cells.bounds().filter(|_| clip.cells.tree.leaf_count() <= MOST_RLE_LEAVES);
    let as_rle = match bounds {
        Some(bounds) => write(clip.cells.moved(&-&bounds.top_left()), Format::Rle),
        None if clip.cells.is_empty() => write(Cells::default(), Format::Rle),
        None => Err(Error::limit("too large for RLE")),
    };
    match as_rle {
        Err(error) if error.kind() != ErrorKind::Invalid => write(clip.cells.tree.clone().into(), Format::Macrocell),
        written => written,
    }
}

fn hash(text: &str) -> u64 {
    rustc_hash::FxBuildHasher.hash_one(text)
}
