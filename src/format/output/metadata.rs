//! Writing a pattern's name, author and comments.

use std::io::Write;

use crate::base::error::Result;
use crate::base::text::printable;
use crate::pattern::Metadata;

/// Golly reads what passes this many bytes of a line as a new line.
pub(crate) const GOLLY_LINE_BYTES: usize = 20_000;

/// Golly refuses a macrocell with a line of over 10,000 bytes. This leaves room for a tag.
pub(crate) const MOST_TEXT_BYTES: usize = 9_900;

/// What starts each kind of line.
pub(crate) struct MetadataTags {
    pub name: &'static str,
    pub author: &'static str,
    pub comment: &'static str,
}

/// The tags of RLE and macrocell.
pub(crate) const HASH_TAGS: MetadataTags = MetadataTags { name: "#N ", author: "#O ", comment: "#C " };

pub(crate) fn write_metadata(metadata: &Metadata, tags: &MetadataTags, out: &mut dyn Write) -> Result<()> {
    if let Some(name) = &metadata.name {
        write_tagged(tags.name, name, out)?;
    }
    if let Some(author) = &metadata.author {
        write_tagged(tags.author, author, out)?;
    }
    for comment in &metadata.comments {
        write_tagged(tags.comment, comment, out)?;
    }
    Ok(())
}

/// Long text is split into several lines, each with the tag, so that none of it can be taken for data.
fn write_tagged(tag: &str, text: &str, out: &mut dyn Write) -> Result<()> {
    let text = printable(text);
    let mut rest = text.as_str();
    loop {
        let end = rest.floor_char_boundary(MOST_TEXT_BYTES);
        let line = format!("{tag}{}", &rest[..end]);
        writeln!(out, "{}", line.trim_end())?;
        rest = &rest[end..];
        if rest.is_empty() {
            return Ok(());
        }
    }
}
