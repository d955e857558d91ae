//! What the window waits for only on a page: a link to copy, a dropped file, and a write that storage has refused.

use std::path::PathBuf;

use super::clipboard::SystemClipboard;
use crate::base::error::Result;
use crate::platform::storage;
use crate::platform::task::Task;
use crate::platform::web::page;
use crate::session::{Action, Session};
use crate::sim::Notice;

#[derive(Default)]
pub(super) struct PageEvents {
    /// The fragment of a link that is being made.
    pub permalink: Option<Task<String>>,
    dropped_file: Option<Task<Option<PathBuf>>>,
    refused_write: Option<Task<String>>,
}

impl PageEvents {
    /// Acts on what has happened, and returns what the user should be told.
    pub(super) fn poll(&mut self, session: &mut Session, clipboard: &mut SystemClipboard) -> Vec<Notice> {
        let mut notices = Vec::new();
        match Task::take_finished(&mut self.permalink) {
            Some(Ok(fragment)) => {
                clipboard.write(format!("{}#{fragment}", page::address()));
                notices.push(Notice::info("copied a link to this pattern and view"));
            }
            Some(Err(error)) => notices.push(error.into()),
            None => {}
        }
        match Task::take_finished(&mut self.dropped_file) {
            Some(Ok(Some(path))) => session.act(Action::OpenFile(path)),
            Some(Err(error)) => notices.push(error.into()),
            Some(Ok(None)) | None => {}
        }
        if let Some(Ok(refusal)) = Task::take_finished(&mut self.refused_write) {
            notices.push(Notice::warning(refusal));
        }

        let tasks = session.tasks();
        self.dropped_file.get_or_insert_with(|| tasks.spawn_async(next_dropped_file()));
        self.refused_write.get_or_insert_with(|| tasks.spawn_async(async { Ok(storage::next_refusal().await) }));
        notices
    }
}

async fn next_dropped_file() -> Result<Option<PathBuf>> {
    Ok(storage::adopt(&page::next_drop().await?))
}
