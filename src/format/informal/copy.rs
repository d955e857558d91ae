//! A copy of the text that streams past, for as long as it is short enough to search.

use crate::base::limits;
use crate::format::input::lines::TextLine;

/// A file whose format has named itself, and which has been sound for this long, is no post or mail.
const MOST_SOUND_BYTES: usize = 1 << 18;

#[derive(Default)]
pub(crate) struct TextCopy {
    text: String,
    is_abandoned: bool,
}

impl TextCopy {
    /// `is_sound` says that the lines so far are in a format that has named itself.
    #[inline]
    pub(crate) fn push(&mut self, line: TextLine<'_>, is_sound: bool) {
        if self.is_abandoned {
            return;
        }
        let most_bytes = if is_sound { MOST_SOUND_BYTES } else { limits::SEARCHED_BYTES };
        if line.is_continuation || line.number > limits::SEARCHED_LINES || self.text.len() > most_bytes {
            *self = Self { text: String::new(), is_abandoned: true };
            return;
        }
        self.text.push_str(line.indentation);
        self.text.push_str(line.text);
        self.text.push('\n');
    }

    /// `None` once the text has proved too long.
    pub(crate) fn text(&self) -> Option<&str> {
        (!self.is_abandoned).then_some(&self.text)
    }
}
