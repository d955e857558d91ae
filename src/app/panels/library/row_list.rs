//! The library's rows, which are of two heights, and the cursor among them.

use std::ops::Range;

use crate::library::{LibraryNode, LibraryRow};

pub(super) const FOLDER_HEIGHT: f32 = 26.0;
pub(super) const ITEM_HEIGHT: f32 = 72.0;

#[derive(Default)]
pub(super) struct RowList {
    rows: Vec<LibraryRow>,
    /// Where each row ends, from the top of the list.
    bottoms: Vec<f32>,
    pub cursor: Option<usize>,
}

impl RowList {
    /// The cursor stays on its row, if that is still there.
    pub(super) fn replace(&mut self, rows: Vec<LibraryRow>) {
        self.cursor = self.at_cursor().and_then(|old| rows.iter().position(|row| is_same(&row.node, old)));
        let mut bottom = 0.0;
        self.bottoms.clear();
        for row in &rows {
            bottom += if matches!(row.node, LibraryNode::Folder(_)) { FOLDER_HEIGHT } else { ITEM_HEIGHT };
            self.bottoms.push(bottom);
        }
        self.rows = rows;
    }

    pub(super) fn rows(&self) -> &[LibraryRow] {
        &self.rows
    }

    pub(super) fn at_cursor(&self) -> Option<&LibraryNode> {
        Some(&self.rows[self.cursor?].node)
    }

    pub(super) fn height(&self) -> f32 {
        self.bottoms.last().copied().unwrap_or(0.0)
    }

    /// A row's top and bottom.
    pub(super) fn span(&self, index: usize) -> Range<f32> {
        let top = if index == 0 { 0.0 } else { self.bottoms[index - 1] };
        top..self.bottoms[index]
    }

    /// The rows that reach between two heights.
    pub(super) fn between(&self, top: f32, bottom: f32) -> Range<usize> {
        let first = self.bottoms.partition_point(|&end| end <= top);
        let last = self.bottoms.partition_point(|&end| end < bottom);
        first..(last + 1).min(self.rows.len())
    }

    /// Without a cursor, either direction starts at the top.
    pub(super) fn move_cursor(&mut self, rows_down: isize) {
        let Some(last) = self.rows.len().checked_sub(1) else { return };
        self.cursor = Some(self.cursor.map_or(0, |cursor| cursor.saturating_add_signed(rows_down).min(last)));
    }

    pub(super) fn move_cursor_to_parent(&mut self) {
        let Some(cursor) = self.cursor else { return };
        let parent = self.rows[..cursor].iter().rposition(|row| row.depth < self.rows[cursor].depth);
        self.cursor = parent.or(self.cursor);
    }

    pub(super) fn move_cursor_to_folder(&mut self, key: &str) {
        let is_wanted = |row: &LibraryRow| matches!(&row.node, LibraryNode::Folder(folder) if folder.key == key);
        self.cursor = self.rows.iter().position(is_wanted);
    }
}

fn is_same(first: &LibraryNode, second: &LibraryNode) -> bool {
    match (first, second) {
        (LibraryNode::Folder(first), LibraryNode::Folder(second)) => first.key == second.key,
        (LibraryNode::Item(first), LibraryNode::Item(second)) => first.source == second.source,
        _ => false,
    }
}
