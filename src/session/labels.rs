//! Text labels, which live in a pattern's comments as LifeViewer's `[[ LABEL x y zoom "text" ]]`.
//!
//! In a file, x and y count from the pattern's top left corner, which moves as the pattern is edited or run. So in a
//! document they count from the origin of the plane, and they are rewritten on the way in and out.

use std::ops::Range;

use num_bigint::BigInt;

use crate::base::geometry::Point;
use crate::base::text::printable;
use crate::pattern::Pattern;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Label {
    pub cell: Point,
    pub text: String,
}

/// A label as it stands in a comment. The ranges are of that line's bytes.
struct WrittenLabel {
    label: Label,
    line: usize,
    start: usize,
    coordinates: [Range<usize>; 2],
    quoted: Range<usize>,
}

/// A document's labels, which are read again only when its comments change.
#[derive(Default)]
pub(super) struct LabelCache {
    labels: Vec<Label>,
    comments: Vec<String>,
}

impl LabelCache {
    pub(super) fn labels(&self) -> &[Label] {
        &self.labels
    }

    pub(super) fn note_comments(&mut self, comments: &[String]) {
        if comments != self.comments {
            *self = Self { labels: read(comments), comments: comments.to_vec() };
        }
    }
}

fn read(comments: &[String]) -> Vec<Label> {
    find(comments).into_iter().map(|written| written.label).collect()
}

/// Adds a label, or rewords the one that is at its cell. Empty text removes it. A cell is `cell_pixels` across.
pub(super) fn set(comments: &mut Vec<String>, label: &Label, cell_pixels: f64) {
    let text = label.text.trim();
    match find(comments).into_iter().find(|written| written.label.cell == label.cell) {
        Some(old) if text.is_empty() => {
            comments[old.line].replace_range(old.start..old.quoted.end, "");
            if comments[old.line].split_whitespace().eq(["[[", "]]"]) {
                comments.remove(old.line);
            }
        }
        Some(old) => comments[old.line].replace_range(old.quoted, &quote(text)),
        None if text.is_empty() => {}
        None => {
            let Point { x, y } = &label.cell;
            let zoom = cell_pixels.clamp(1.0, 64.0);
            comments.push(format!("[[ LABEL {x} {y} {zoom:.0} {} ]]", quote(text)));
        }
    }
}

/// A pattern from a file, as a document holds it.
pub(super) fn on_plane(pattern: Pattern) -> Pattern {
    shifted(pattern, Point::clone)
}

/// A document's pattern, as a file holds it.
pub(super) fn from_corner(pattern: Pattern) -> Pattern {
    shifted(pattern, |corner| -corner)
}

fn shifted(mut pattern: Pattern, offset_for: impl FnOnce(&Point) -> Point) -> Pattern {
    let labels = find(&pattern.metadata.comments);
    if labels.is_empty() {
        return pattern;
    }
    let Some(bounds) = pattern.bounds() else { return pattern };
    let offset = offset_for(&bounds.top_left());
    // From the end, so that the ranges still to be used stay true.
    for WrittenLabel { line, coordinates: [x, y], .. } in labels.into_iter().rev() {
        let line = &mut pattern.metadata.comments[line];
        for (range, by) in [(y, &offset.y), (x, &offset.x)] {
            if let Some(moved) = plus(&line[range.clone()], by) {
                line.replace_range(range, &moved);
            }
        }
    }
    pattern
}

/// A number with as many decimals as it had, moved by a whole one.
fn plus(number: &str, by: &BigInt) -> Option<String> {
    let (scaled, decimals) = parse_decimal(number)?;
    let sum = scaled + by * BigInt::from(10).pow(decimals);
    let decimals = decimals as usize;
    let mut digits = format!("{:0width$}", sum.magnitude(), width = decimals + 1);
    if decimals > 0 {
        digits.insert(digits.len() - decimals, '.');
    }
    Some(if sum < BigInt::ZERO { format!("-{digits}") } else { digits })
}

/// Its digits as a whole number, and how many of them follow the point.
fn parse_decimal(number: &str) -> Option<(BigInt, u32)> {
    /// Enough for any position.
    const MOST_CHARS: usize = 700;
    if number.len() > MOST_CHARS {
        return None;
    }
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    Some((format!("{whole}{fraction}").parse().ok()?, fraction.len() as u32))
}

fn find(comments: &[String]) -> Vec<WrittenLabel> {
    let mut labels = Vec::new();
    // A script may run over several lines.
    let mut is_in_script = false;
    for (number, line) in comments.iter().enumerate() {
        if !is_in_script && !line.contains("[[") {
            continue;
        }
        let words = words(line);
        for (index, word) in words.iter().enumerate() {
            match &line[word.clone()] {
                "[[" => is_in_script = true,
                "]]" => is_in_script = false,
                "LABEL" if is_in_script => labels.extend(parse_label(line, number, &words[index..])),
                _ => {}
            }
        }
    }
    labels
}

/// `words` start with `LABEL`.
fn parse_label(line: &str, number: usize, words: &[Range<usize>]) -> Option<WrittenLabel> {
    let [keyword, x, y, _zoom, rest @ ..] = words else { return None };
    let coordinate = |word: &Range<usize>| {
        let (scaled, decimals) = parse_decimal(&line[word.clone()])?;
        Some(scaled / BigInt::from(10).pow(decimals))
    };
    // The word FIXED may come first.
    let quoted = rest.iter().take(2).find(|word| line[word.start..].starts_with('"'))?.clone();
    let label = Label { cell: Point::new(coordinate(x)?, coordinate(y)?), text: unquote(&line[quoted.clone()]) };
    Some(WrittenLabel { label, line: number, start: keyword.start, coordinates: [x.clone(), y.clone()], quoted })
}

/// Spaces part words, except within quotes.
fn words(line: &str) -> Vec<Range<usize>> {
    let mut words = Vec::new();
    let mut start = None;
    let mut is_quoted = false;
    let mut is_escaped = false;
    for (index, character) in line.char_indices() {
        if character.is_whitespace() && !is_quoted {
            if let Some(start) = start.take() {
                words.push(start..index);
            }
        } else if start.is_none() {
            start = Some(index);
            is_quoted = character == '"';
        } else if character == '"' && !is_escaped {
            is_quoted = false;
        }
        is_escaped = character == '\\' && !is_escaped;
    }
    if let Some(start) = start {
        words.push(start..line.len());
    }
    words
}

fn quote(text: &str) -> String {
    let escaped = text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n");
    format!("\"{}\"", printable(&escaped))
}

fn unquote(quoted: &str) -> String {
    let mut text = String::new();
    let mut characters = quoted.chars().skip(1);
    while let Some(character) = characters.next() {
        match character {
            '"' => break,
            '\\' => text.push(characters.next().map_or('\\', |next| if next == 'n' { '\n' } else { next })),
            _ => text.push(character),
        }
    }
    text
}
