//! What one run of a script has done to a document so far. All its scenes make one undo step.

use std::mem::replace;

use super::editor::Editor;
use super::link::SimulationLink;
use super::records::FileRecord;
use crate::edit::Region;
use crate::script::PatternScene;
use crate::sim::{Request, ScriptedPattern, Version};

pub(super) struct ScriptedChanges {
    /// The user's, for undo to bring back.
    first_selection: Option<Region>,
    /// They still want saving after the script has replaced the pattern, since only undo has them then.
    had_unsaved_edits: bool,
    has_undo_step: bool,
    /// However often the script replaces the pattern, it counts as one load.
    load: Option<usize>,
}

impl ScriptedChanges {
    pub(super) fn none(editor: &Editor, had_unsaved_edits: bool) -> Self {
        Self { first_selection: editor.region().cloned(), had_unsaved_edits, has_undo_step: false, load: None }
    }

    /// The [`Version::load`] of the pattern that the script has put in place of the user's, if it has.
    pub(super) fn load(&self) -> Option<usize> {
        self.load
    }

    pub(super) fn show(
        &mut self,
        scene: PatternScene,
        records: &mut Vec<FileRecord>,
        editor: &Editor,
        link: &mut SimulationLink,
    ) {
        let PatternScene { present, start, is_edited, is_replaced, file } = scene;
        if is_replaced {
            let load = *self.load.get_or_insert(records.len());
            records.truncate(load);
            let saved = (!self.had_unsaved_edits).then(|| Version::unedited(&present, load));
            records.push(FileRecord { file, is_chosen: false, saved });
        }
        let is_continued = replace(&mut self.has_undo_step, true);
        let scripted = ScriptedPattern { present, start, is_edited, load: self.load, is_continued };
        link.send_together(vec![
            Request::RecordSelection(self.first_selection.clone()),
            Request::Script(Box::new(scripted)),
            Request::RecordSelection(editor.region().cloned()),
        ]);
    }
}
