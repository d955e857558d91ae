//! Taking off what forums, chats, mail and program source put around a pattern.

use crate::base::text::starts_with_ignoring_case;
use crate::format::input::lines::TextLine;
use crate::format::rle;

/// The tags of BBCode and HTML that enclose a block, that end a line, and that only style text.
const BLOCK_TAGS: &[&str] = &["code", "pre", "quote", "blockquote", "spoiler", "rle", "textarea", "syntaxhighlight"];
const BREAK_TAGS: &[&str] = &["br", "p", "div"];
const STYLE_TAGS: &[&str] = &["b", "i", "u", "tt", "em", "strong", "span", "font", "size", "color", "url", "nowiki"];
const MOST_TAG_BYTES: usize = 200;
/// A line is not cut into more pieces than this, which bounds the memory and time that one line can take.
const MOST_PIECES: usize = 1 << 17;

const ESCAPES: [(&str, &str); 8] = [
    ("&gt;", ">"),
    ("&nbsp;", " "),
    ("&quot;", "\""),
    ("&#36;", "$"),
    ("\\$", "$"),
    ("\\*", "*"),
    ("\\r", ""),
    ("\u{fe0f}", ""),
];

/// A line without its markup, or a part of one that markup had set apart.
pub(super) struct BareLine {
    /// With its indentation, which in a drawing may be dead cells.
    pub text: String,
    /// Of the line in the input.
    pub number: u64,
    /// Changes wherever a block of code or a quotation starts or ends. It is 0 before the first.
    pub section: usize,
}

impl BareLine {
    pub(super) fn as_line(&self) -> TextLine<'_> {
        TextLine::new(&self.text, self.number, false)
    }

    pub(super) fn is_blank(&self) -> bool {
        self.text.trim().is_empty()
    }

    pub(super) fn is_comment(&self) -> bool {
        self.text.trim_start().starts_with(['#', '!'])
    }
}

enum Markup {
    Block,
    /// Ends a line, even an empty one.
    Break,
    /// Sets text apart from the rest of its line.
    Inline,
    Style,
}

pub(super) fn strip(text: &str) -> Vec<BareLine> {
    let mut stripper = MarkupStripper::default();
    let is_drawing = is_drawn_on_dots(text);
    for line in text.lines() {
        stripper.number += 1;
        if is_drawing {
            stripper.push(line);
        } else {
            stripper.add_line(line);
        }
    }
    stripper.lines
}

/// Whether there is only one symbol besides dots. It is then a cell, even if it is `>` or a backtick.
fn is_drawn_on_dots(text: &str) -> bool {
    let mut symbols = text.chars().filter(|&c| c != '.' && c != '\n');
    let first = symbols.next();
    symbols.all(|symbol| Some(symbol) == first)
}

#[derive(Default)]
struct MarkupStripper {
    lines: Vec<BareLine>,
    number: u64,
    section: usize,
    quote_depth: usize,
}

impl MarkupStripper {
    fn add_line(&mut self, line: &str) {
        let mut line = line.to_owned();
        for (escape, meaning) in ESCAPES {
            if line.contains(escape) {
                line = line.replace(escape, meaning);
            }
        }
        let (depth, mut rest) = split_quoting(&line);
        if depth != self.quote_depth {
            self.quote_depth = depth;
            self.section += 1;
        }
        if rest.trim().is_empty() {
            return self.push("");
        }

        let mut piece = String::new();
        while let Some(symbol) = rest.chars().next() {
            let Some((markup, length)) = markup_at(rest).filter(|_| self.lines.len() < MOST_PIECES) else {
                piece.push(symbol);
                rest = &rest[symbol.len_utf8()..];
                continue;
            };
            let mark = &rest[..length];
            rest = &rest[length..];
            match markup {
                Markup::Style => continue,
                // Cut in two, a comment would lose its tag.
                Markup::Inline if is_tagged_comment(&piece) => {
                    piece.push_str(mark);
                    continue;
                }
                Markup::Break if piece.trim().is_empty() => self.push(""),
                Markup::Break | Markup::Inline => self.push_piece(&piece),
                Markup::Block => {
                    self.push_piece(&piece);
                    self.section += 1;
                }
            }
            piece.clear();
        }
        self.push_piece(&piece);
    }

    /// An RLE header starts a line of its own, whatever comes before it but a comment's tag. So does each row
    /// of a table on one line.
    fn push_piece(&mut self, piece: &str) {
        if let Some(row_end) = row_end_within(piece) {
            for row in piece.trim().splitn(MOST_PIECES.saturating_sub(self.lines.len()).max(1), row_end) {
                if !row.trim_end_matches('!').is_empty() {
                    self.push(row);
                }
            }
            return;
        }
        let is_comment = piece.trim_start().starts_with(['#', '!']);
        let start = if is_comment { 0 } else { rle::find_header(piece).unwrap_or(0) };
        for part in [&piece[..start], &piece[start..]] {
            if !part.trim().is_empty() {
                self.push(part);
            }
        }
    }

    fn push(&mut self, text: &str) {
        self.lines.push(BareLine { text: text.to_owned(), number: self.number, section: self.section });
    }
}

fn is_tagged_comment(text: &str) -> bool {
    matches!(text.trim_start().as_bytes(), [b'#' | b'!', b' ', ..] | [b'#', b'A'..=b'z', b' ', ..])
}

/// What parts the rows of `0110$1001$` or `[0 1 1; 1 0 0]`.
fn row_end_within(text: &str) -> Option<char> {
    let (first_row, _) = text.split_once(['$', ';'])?;
    let is_table = text.chars().all(|c| "01$;!,[] ".contains(c)) && first_row.matches(['0', '1']).count() > 1;
    is_table.then(|| if text.contains('$') { '$' } else { ';' })
}

/// How many `>` quote a line, and what follows them.
fn split_quoting(line: &str) -> (usize, &str) {
    let mut depth = 0;
    let mut rest = line;
    while let Some(quoted) = rest.trim_start().strip_prefix('>') {
        depth += 1;
        rest = quoted.strip_prefix(' ').unwrap_or(quoted);
    }
    (depth, rest)
}

/// The markup that `text` starts with, and its length.
fn markup_at(text: &str) -> Option<(Markup, usize)> {
    match text.as_bytes() {
        [b'`', b'`', b'`', ..] | [b'~', b'~', b'~'] => Some((Markup::Block, fence_length(text))),
        [b'`', ..] => Some((Markup::Inline, 1)),
        [b'\\', b'n', ..] => Some((Markup::Break, 2)),
        // The start of a nested list, such as [[0, 1], [1, 0]], and the end of a row in it.
        [b'[', b'[', b'0' | b'1', ..] | [b'{', b'{', b'0' | b'1', ..] => Some((Markup::Inline, 1)),
        [b']' | b'}', b',', ..] => Some((Markup::Inline, 2)),
        [b'[', ..] => tag_at(text, b']'),
        [b'<', ..] => tag_at(text, b'>'),
        [b'C' | b'c', ..] => {
            let label = "Code: Select all";
            starts_with_ignoring_case(text, label).then_some((Markup::Block, label.len()))
        }
        _ => None,
    }
}

/// Takes in the name of a language after the fence, unless that could be cells.
fn fence_length(text: &str) -> usize {
    let after = text.trim_start_matches(['`', '~']);
    let is_language = after.chars().all(|c| c.is_ascii_alphabetic()) && after.contains(|c| !"boxBOX".contains(c));
    if is_language { text.len() } else { text.len() - after.len() }
}

fn tag_at(text: &str, closer: u8) -> Option<(Markup, usize)> {
    let end = text.bytes().take(MOST_TAG_BYTES).position(|byte| byte == closer)?;
    let name = text[1..end].trim_start_matches('/').split([' ', '=', '/']).next()?;
    let is_among = |tags: &[&str]| tags.iter().any(|tag| tag.eq_ignore_ascii_case(name));
    let markup = if is_among(BLOCK_TAGS) {
        Markup::Block
    } else if is_among(BREAK_TAGS) {
        if name.eq_ignore_ascii_case("br") { Markup::Break } else { Markup::Inline }
    } else if is_among(STYLE_TAGS) {
        Markup::Style
    } else {
        return None;
    };
    Some((markup, end + 1))
}
