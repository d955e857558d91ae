//! Finding a pattern in text that is in no format as it stands: a post, a quoted mail, a drawing or a table.
//!
//! This is tried only when the formats' own parsers refuse a text, find it empty or would pass over part of it, so it
//! never changes how a well-formed file reads. Unlike them it needs the whole text at once.
//!
//! ```text
//! copy -> markup -> rule_blocks -> search -> a format's parser, or rows -> drawing
//! ```

mod copy;
mod drawing;
mod markup;
mod rows;
mod rule_blocks;
mod search;

pub(super) use copy::TextCopy;
pub(super) use search::{find_pattern, has_cell_like_content, has_hidden_lines};
