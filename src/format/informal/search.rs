//! Looking through text for the one pattern in it, the surest signs first.

use std::ops::Range;

use super::markup::{self, BareLine};
use super::{drawing, rule_blocks};
use crate::base::error::{Error, Result};
use crate::base::text::{starts_with_ignoring_case, strip_prefix_ignoring_case};
use crate::format::input::detect::{is_binary, is_document, is_signature};
use crate::format::input::reader::FormatReader;
use crate::format::parsing::info::FileInfo;
use crate::format::{apgcode, plaintext, rle};
use crate::pattern::Cells;
use crate::rule::Rule;

/// What may stand around a word in a sentence.
const PUNCTUATION: &[char] = &['"', '\'', '(', ')', '<', '>', '[', ']', ',', '.', ';', ':', '*', '_', '|', '“', '”'];

/// A pattern among the lines.
struct FoundPattern {
    lines: Range<usize>,
    content: FoundContent,
}

enum FoundContent {
    /// The lines are in one of the formats.
    Lines,
    /// The lines hold this, which is in one of the formats, and perhaps prose too.
    Words(String),
    Cells(Cells),
}

/// The cells, or `None` if nothing looks like a pattern. All else goes into `info`.
pub(crate) fn find_pattern(text: &str, info: &mut FileInfo) -> Result<Option<Cells>> {
    if is_binary(text) || is_document(text.trim_start()) {
        return Ok(None);
    }
    let lines = rule_blocks::take_rules(markup::strip(text), info)?;
    // What is left of a rule file is no drawing.
    if text.trim_start().starts_with("@RULE") && find_by_signature(&lines).is_none() {
        return Ok(None);
    }
    let Some(found) = search(&lines, info)? else { return Ok(None) };
    let own_lines = &lines[found.lines.clone()];
    let first_number = own_lines[0].number;

    let mut has_prose = read_surroundings(&lines[..found.lines.start], info)?;
    if let FoundContent::Words(words) = &found.content {
        let own_text: String = own_lines.iter().flat_map(|line| line.text.split_whitespace()).collect();
        if own_text != *words {
            // A lone address is kept too, as the source, but is no prose.
            read_surroundings(own_lines, info)?;
            has_prose |= own_lines.iter().any(|line| line.text.trim().contains(' '));
        }
    }
    has_prose |= read_surroundings(&lines[found.lines.end..], info)?;
    if has_prose {
        info.warn(format!("the text around the pattern on line {first_number} was taken as a comment"));
    }
    let cells = match found.content {
        FoundContent::Lines => read_lines(own_lines, info)?,
        FoundContent::Words(text) => read_lines(&[BareLine { text, number: first_number, section: 0 }], info)?,
        FoundContent::Cells(cells) => cells,
    };
    Ok(Some(cells))
}

/// Whether a text has lines that a format's parser would wrongly pass over, and still find cells: rows of a drawing
/// that start with `#`, or a `#` line behind markup.
pub(crate) fn has_hidden_lines(text: &str) -> bool {
    let mut others = text.chars().filter(|&c| c != '#' && c != '\n');
    let other = others.next();
    let is_drawing = others.all(|symbol| Some(symbol) == other);
    let is_row = |line: &str| line.starts_with('#') && line.contains(|c| c != '#');
    let is_behind_markup =
        |line: &str| ["[code]#", "```#", "<pre>#"].iter().any(|s| starts_with_ignoring_case(line, s));
    text.lines().any(|line| is_drawing && is_row(line) || is_behind_markup(line))
}

/// Whether a text that was read as empty has more in it than comments, a header and dead cells.
pub(crate) fn has_cell_like_content(text: &str) -> bool {
    text.lines().map(str::trim).any(|line| match line.strip_prefix(['#', '!']) {
        Some(comment) => !comment.is_empty() && !comment.starts_with(|c: char| c == ' ' || c.is_alphabetic()),
        None => !is_signature(line) && line.contains(|c| !".b$! ".contains(c)),
    })
}

fn search(lines: &[BareLine], info: &mut FileInfo) -> Result<Option<FoundPattern>> {
    if let Some(found) = find_by_signature(lines) {
        return Ok(Some(found));
    }
    for find in [find_sections, find_runs] {
        if let Some(found) = only_one(find(lines), lines)? {
            return Ok(Some(found));
        }
    }
    if let Some((lines, cells)) = drawing::find(lines, info)? {
        return Ok(Some(FoundPattern { lines, content: FoundContent::Cells(cells) }));
    }
    only_one(find_apgcodes(lines), lines)
}

fn only_one(mut found: Vec<FoundPattern>, lines: &[BareLine]) -> Result<Option<FoundPattern>> {
    if let [first, second, ..] = &found[..] {
        let [first, second] = [first, second].map(|found| lines[found.lines.start].number);
        let message = format!("there is a pattern on line {first} and another on line {second}; keep only one");
        return Err(Error::invalid(message));
    }
    Ok(found.pop())
}

fn read_lines(lines: &[BareLine], info: &mut FileInfo) -> Result<Cells> {
    let mut reader = FormatReader::default();
    for line in lines {
        reader.read_line(line.as_line(), info)?;
    }
    reader.finish(info)
}

/// Takes in lines that hold no cells, and says whether any was prose rather than a tagged comment.
fn read_surroundings(lines: &[BareLine], info: &mut FileInfo) -> Result<bool> {
    let mut has_prose = false;
    for line in lines.iter().map(BareLine::as_line) {
        if line.text.starts_with('#') {
            info.read_hash_line(line)?;
        } else if let Some(comment) = line.text.strip_prefix('!') {
            plaintext::read_comment(comment, info);
        } else if !line.text.chars().all(|c| PUNCTUATION.contains(&c) || "{}".contains(c)) {
            if let Some(rule) = stated_rule(line.text) {
                info.set_rule(rule, line.number);
            }
            info.add_comment(line.text);
            has_prose = true;
        }
    }
    Ok(has_prose)
}

/// The word after `rule =`, or after `rule:` if that is a rule. In prose, a colon may bring anything.
fn stated_rule(text: &str) -> Option<&str> {
    let start = text.to_ascii_lowercase().find("rule")?;
    let rest = text[start + "rule".len()..].trim_start();
    let word = rest.strip_prefix(['=', ':'])?.split_whitespace().next()?.trim_matches(PUNCTUATION);
    (rest.starts_with('=') || is_spelled_rule(word) || text.ends_with(word) && Rule::parse_built_in(word).is_ok())
        .then_some(word)
}

/// Whether a word is a rule such as `B36/S23`, which unlike a name cannot be there by chance.
fn is_spelled_rule(word: &str) -> bool {
    let counts = strip_prefix_ignoring_case(word, "b").unwrap_or_default();
    counts.starts_with(|c: char| c.is_ascii_digit())
        && counts.contains(['s', 'S'])
        && Rule::parse_built_in(word).is_ok()
}

/// A format that names itself runs to the end of its section, but RLE knows its own end.
fn find_by_signature(lines: &[BareLine]) -> Option<FoundPattern> {
    let start = lines.iter().position(|line| is_signature(line.text.trim()))?;
    let first = &lines[start];
    let length = if rle::is_header(first.text.trim()) {
        lines.len() - start
    } else {
        lines[start..].iter().take_while(|line| line.section == first.section).count()
    };
    Some(FoundPattern { lines: start..start + length, content: FoundContent::Lines })
}

/// Blocks of code and quotations that are patterns as they stand.
fn find_sections(lines: &[BareLine]) -> Vec<FoundPattern> {
    let mut found = Vec::new();
    let mut start = 0;
    for section in lines.chunk_by(|a, b| a.section == b.section) {
        let end = start + section.len();
        // A word such as "boo" is valid RLE, and "3 4" a valid cell.
        let is_slight = section.iter().filter(|line| !line.is_blank()).count() < 2
            && !section.iter().any(|line| line.text.contains(['$', '!', '*', 'O']));
        if section[0].section > 0
            && !is_slight
            && read_lines(section, &mut FileInfo::default()).is_ok_and(|cells| !cells.is_empty())
        {
            found.push(FoundPattern { lines: start..end, content: FoundContent::Lines });
        }
        start = end;
    }
    found
}

/// RLE with no header: words of runs, with a `$` among them and a `!` at the end.
fn find_runs(lines: &[BareLine]) -> Vec<FoundPattern> {
    let mut found = Vec::new();
    let mut runs = String::new();
    let mut start = 0;
    // After a word that has a '$' but is not runs, what follows is the rest of something damaged.
    let mut is_damaged = false;
    for (index, line) in lines.iter().enumerate() {
        if line.is_comment() && line.text.trim() != "!" {
            continue;
        }
        for word in line.text.split_whitespace() {
            let bare = word.trim_matches(PUNCTUATION);
            let (data, is_last) = bare.split_once('!').map_or((bare, false), |(data, _)| (data, true));
            let has_counts_and_cells = data.contains(|c: char| c.is_ascii_digit()) && data.contains(['b', 'o']);
            let is_unlike_prose = data.contains('$') || has_counts_and_cells || word == line.text.trim();
            let continues_runs = !runs.is_empty();
            let is_runs = data.chars().all(|c| c.is_ascii_digit() || "bo$xyz".contains(c));
            if !is_runs || !(is_unlike_prose || continues_runs) {
                is_damaged = word.contains('$') || runs.contains('$');
                runs.clear();
                continue;
            }
            if runs.is_empty() {
                start = index;
            }
            runs.push_str(data);
            if is_last {
                if runs.contains('$') && runs.contains('o') && !is_damaged {
                    found.push(FoundPattern {
                        lines: start..index + 1,
                        content: FoundContent::Words(format!("{runs}!")),
                    });
                }
                runs.clear();
            }
        }
    }
    found
}

/// Apgcodes, alone or in an address. A rule later in the line belongs to the code.
fn find_apgcodes(lines: &[BareLine]) -> Vec<FoundPattern> {
    let mut found = Vec::new();
    let mut first_code = None;
    for (index, line) in lines.iter().enumerate().filter(|(_, line)| !line.is_comment()) {
        let words: Vec<&str> = line.text.split_whitespace().map(|word| word.trim_matches(PUNCTUATION)).collect();
        let rule = words.iter().find(|word| is_spelled_rule(word));
        for word in &words {
            let Some(address) = apgcode::find_in_address(word) else { continue };
            let code = address.split('/').next();
            if !starts_with_ignoring_case(address, "x") && words.len() > 1 {
                continue;
            }
            let text = match rule {
                Some(rule) if !address.contains('/') => format!("{address}/{rule}"),
                _ => address.to_owned(),
            };
            let pattern = FoundPattern { lines: index..index + 1, content: FoundContent::Words(text) };
            if found.is_empty() || code != first_code {
                first_code = first_code.or(code);
                found.push(pattern);
            } else if address.contains('/') {
                // The same object again, now with its rule.
                found[0] = pattern;
            }
        }
    }
    found
}
