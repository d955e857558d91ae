//! Stephen Silver's Life Lexicon, read from the HTML pages that come with Golly.
//!
//! Each term starts `<p><a name=…>:</a><b>TERM</b>`, and each of its patterns is the text of a link to `lexpatt:`.

use std::path::Path;

use crate::base::error::Result;
use crate::base::text::printable;
use crate::format;
use crate::pattern::{Metadata, Pattern};
use crate::platform::storage;

const TERM_START: &str = "<p><a name=";
const DRAWING_START: &str = "<a href=\"lexpatt:\">";
/// The pages are named for the first character of their terms, and `1` has all the digits.
const PAGES: &str = "1abcdefghijklmnopqrstuvwxyz";
const CREDIT: &str = "From the Life Lexicon, by Stephen A. Silver and others (CC BY-SA 3.0).";
/// The entities that the pages use. `&amp;` comes last, so that nothing is decoded twice.
const ENTITIES: [(&str, &str); 7] = [
    ("&lt;", "<"),
    ("&gt;", ">"),
    ("&quot;", "\""),
    ("&#34;", "\""),
    ("&ouml;", "ö"),
    ("&ccedil;", "ç"),
    ("&amp;", "&"),
];

#[derive(Debug, PartialEq, Eq, Hash)]
pub(crate) struct LexiconTerm {
    pub name: String,
    /// In the page's own lines. Those of a table are indented.
    pub definition: Vec<String>,
    /// The text of each of its patterns.
    pub drawings: Vec<String>,
}

/// The terms of each page in `folder`, after the page's character. A page that cannot be read is left out.
pub(super) fn read(folder: &Path) -> Vec<(char, Vec<LexiconTerm>)> {
    let mut pages = Vec::new();
    for initial in PAGES.chars() {
        let path = folder.join(format!("lex_{initial}.htm"));
        if storage::is_file(&path)
            && let Ok(Some(bytes)) = storage::read(&path)
        {
            pages.push((initial, terms_of(&String::from_utf8_lossy(&bytes))));
        }
    }
    pages
}

fn terms_of(page: &str) -> Vec<LexiconTerm> {
    page.split(TERM_START).skip(1).filter_map(LexiconTerm::parse).collect()
}

impl LexiconTerm {
    fn parse(html: &str) -> Option<Self> {
        let (_, from_name) = html.split_once("<b>")?;
        let (name, body) = from_name.split_once("</b>")?;
        // A rule ends a page's last term.
        let body = body.split("<hr>").next()?;
        let mut parts = body.split(DRAWING_START);
        let mut prose = parts.next()?.to_owned();
        let mut drawings = Vec::new();
        for part in parts {
            let (drawing, rest) = part.split_once("</a>")?;
            drawings.push(readable(drawing));
            prose += rest;
        }
        let text = plain_text(&prose);
        let mut definition: Vec<_> = text.trim().lines().map(|line| printable(line.trim_end())).collect();
        definition.dedup_by(|line, above| line.is_empty() && above.is_empty());
        Some(Self { name: printable(&plain_text(name)), definition, drawings })
    }

    /// The definition with its paragraphs unbroken, to be wrapped to any width.
    pub(crate) fn paragraphs(&self) -> String {
        let mut text = String::new();
        let mut is_in_paragraph = false;
        for line in &self.definition {
            let is_prose = !line.is_empty() && !line.starts_with(' ');
            if !text.is_empty() {
                text.push(if is_prose && is_in_paragraph { ' ' } else { '\n' });
            }
            text += line;
            is_in_paragraph = is_prose;
        }
        text
    }

    /// One of its drawings, with the definition and the credit as comments.
    pub(super) fn pattern(&self, index: usize) -> Result<Pattern> {
        let mut comments = self.definition.clone();
        comments.extend([String::new(), CREDIT.to_owned()]);
        let metadata = Metadata { name: Some(self.name.clone()), author: None, comments };
        Ok(Pattern { metadata, ..format::read_text(&self.drawings[index])?.pattern })
    }
}

/// A drawing as the readers take it. In a grid of dots, a small letter is a live cell that the definition refers to.
fn readable(drawing: &str) -> String {
    let text = drawing.trim().lines().map(str::trim).collect::<Vec<_>>().join("\n");
    let is_grid = text.chars().all(|c| matches!(c, '.' | 'O' | '\n' | 'a'..='z'));
    if is_grid { text.replace(|c: char| c.is_ascii_lowercase(), "O") } else { text }
}

fn plain_text(html: &str) -> String {
    let mut pieces = html.split('<');
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (tag, after) = piece.split_once('>').unwrap_or(("", piece));
        match tag {
            "sup" => text.push('^'),
            "p" => text.push('\n'),
            _ => {}
        }
        text += after;
    }
    for (entity, character) in ENTITIES {
        text = text.replace(entity, character);
    }
    text
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;

    pub(in crate::library) const PAGE: &str = r##"<html><body><b>Index</b><hr>
<p><a name=row>:</a><b>row</b> (p2) Three <a href="lex_c.htm#cell">cells</a>, so
2<sup>1</sup> &lt; n &amp;lt; 4.
<center><table><tr><td><pre><a href="lexpatt:">
OaO
</a></pre></td></tr></table></center>
Or, beside a square:
<center><table><tr><td><pre><a href="lexpatt:">
x = 7, y = 2, rule = B3/S23
3o2b2o$5b2o!
</a></pre></td></tr></table></center>
<p><a name=rowtable>:</a><b>row table</b> Counts:
<pre>
  one    1
  three  3
</pre>
<hr><b>Index</b></body>"##;

    #[test]
    fn a_page_gives_its_terms_with_any_line_ending() {
        let terms = terms_of(PAGE);
        assert_eq!(terms_of(&PAGE.replace('\n', "\r\n")), terms);
        let [row, table] = &terms[..] else { panic!("{terms:?}") };
        assert_eq!(row.paragraphs(), "(p2) Three cells, so 2^1 < n &lt; 4.\n\nOr, beside a square:");
        assert_eq!(table.paragraphs(), "Counts:\n\n  one    1\n  three  3");
        assert_eq!((table.name.as_str(), table.drawings.len()), ("row table", 0));

        let patterns = [0, 1].map(|index| row.pattern(index).unwrap());
        assert_eq!(patterns.each_ref().map(Pattern::population), [3u8.into(), 7u8.into()]);
        assert_eq!(patterns[0].name(), Some("row"));
        assert_eq!(patterns[0].metadata.comments.last().unwrap(), CREDIT);
    }

    #[test]
    fn a_page_that_is_cut_off_anywhere_loses_only_its_last_term() {
        for length in 0..PAGE.len() {
            let terms = terms_of(&PAGE[..length]);
            assert!(length < PAGE.find("rowtable").unwrap() || terms[0].drawings.len() == 2);
        }
    }
}
