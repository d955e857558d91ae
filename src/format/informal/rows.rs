//! Which lines are the rows of a drawing or a table, and in which symbols.

use rustc_hash::FxHashMap;

use super::markup::BareLine;

/// What may stand before a row and after it, in program source or a frame.
const OPENERS: &[char] = &['[', '{', '(', '"', '\'', '|'];
const CLOSERS: &[char] = &[']', '}', ')', '"', '\'', '|', ',', ';', '$', '!', '\\'];

/// How a line is cut into cells.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum RowLayout {
    /// Fields with this between them. An empty one is a dead cell.
    Delimited(char),
    /// Fields with white space between them.
    Spaced,
    /// A character to a cell, inside brackets or quotes, or before a mark such as `$`.
    Wrapped,
    /// A character to a cell.
    Plain,
}

impl RowLayout {
    /// Of two that fit equally many lines, the earlier is taken.
    const ALL: [Self; 7] = [
        Self::Delimited(','),
        Self::Delimited(';'),
        Self::Delimited('\t'),
        Self::Delimited('|'),
        Self::Spaced,
        Self::Wrapped,
        Self::Plain,
    ];

    pub(super) fn is_table(self) -> bool {
        matches!(self, Self::Delimited(_) | Self::Spaced)
    }

    /// A character for each cell, with a space for a blank one.
    fn cells(self, line: &str) -> Option<String> {
        let cells = match self {
            Self::Delimited(delimiter) if line.contains(delimiter) => {
                let fields = line.trim_start_matches(['[', '{', '(', ' ']).split(delimiter);
                fields.map(symbol_of_field).collect::<Option<String>>()?
            }
            Self::Delimited(_) => return None,
            Self::Spaced => {
                let cells = unwrapped(line).split_whitespace().map(symbol_of_field).collect::<Option<String>>()?;
                cells.chars().nth(1)?;
                cells
            }
            Self::Wrapped => {
                let inner = unwrapped(line);
                if inner.contains(OPENERS) || inner.contains(CLOSERS) {
                    return None;
                }
                inner.to_owned()
            }
            Self::Plain => line.to_owned(),
        };
        Some(cells.trim_end().to_owned())
    }
}

fn unwrapped(line: &str) -> &str {
    let inner = if line.trim_start().starts_with(OPENERS) { line.trim_start() } else { line };
    inner.trim_start_matches(OPENERS).trim_end_matches(|c| CLOSERS.contains(&c) || c == ' ')
}

/// Programs also write 0 and 1 as `1.0`, `0.000e+00` or `True`.
fn symbol_of_field(field: &str) -> Option<char> {
    let field = field.trim_matches(|c: char| c.is_whitespace() || "\"'[]{}();".contains(c));
    let mut symbols = field.chars();
    let first = symbols.next().unwrap_or(' ');
    if symbols.next().is_none() {
        Some(first)
    } else if field.eq_ignore_ascii_case("false") || field.contains(['.', 'e', 'E']) && field.parse() == Ok(0.0) {
        Some('0')
    } else if field.eq_ignore_ascii_case("true") || field.contains(['.', 'e', 'E']) && field.parse() == Ok(1.0) {
        Some('1')
    } else {
        None
    }
}

/// Two symbols in order. With a space for the first, the dead cells are blank.
pub(super) type SymbolPair = [char; 2];

/// The symbols of a row, unless it is blank or has more than two. A space between two cells counts as one.
fn symbols_of(row: &str) -> Option<SymbolPair> {
    let row = row.trim_start();
    let first = row.chars().next()?;
    let second = row.chars().find(|&symbol| symbol != first).unwrap_or(' ');
    let has_only_these = row.chars().all(|symbol| symbol == first || symbol == second);
    has_only_these.then_some([first.min(second), first.max(second)])
}

/// The lines as rows, in the layout and the symbols that fit the most of them.
pub(super) struct FittedRows {
    pub layout: RowLayout,
    pub symbols: SymbolPair,
    /// For each line, its cells if it is a row.
    pub rows: Vec<Option<String>>,
    count: usize,
}

impl FittedRows {
    pub(super) fn of(lines: &[BareLine]) -> Option<Self> {
        let mut best: Option<Self> = None;
        for layout in RowLayout::ALL {
            if let Some(fitted) = Self::in_layout(lines, layout)
                && best.as_ref().is_none_or(|best| fitted.count > best.count)
            {
                best = Some(fitted);
            }
        }
        best
    }

    fn in_layout(lines: &[BareLine], layout: RowLayout) -> Option<Self> {
        let mut rows: Vec<Option<String>> = lines.iter().map(|line| layout.cells(&line.text)).collect();
        for (index, row) in rows.iter_mut().enumerate() {
            if is_empty_comment(lines, index) {
                *row = None;
            }
        }
        let symbols = commonest_symbols(&rows)?;
        // In "# #" the space is a dead cell, and does not part two live ones.
        if layout == RowLayout::Spaced && symbols[0] == ' ' {
            return None;
        }
        for row in &mut rows {
            if row.as_ref().is_some_and(|cells| cells.trim_start().chars().any(|symbol| !symbols.contains(&symbol))) {
                *row = None;
            }
        }
        let count = rows.iter().flatten().filter(|row| !row.is_empty()).count();
        Some(Self { layout, symbols, rows, count })
    }
}

/// Whether a line is a lone `#` or `!` beside a comment in words.
fn is_empty_comment(lines: &[BareLine], index: usize) -> bool {
    let is_in_words = |line: &BareLine| line.is_comment() && symbols_of(&line.text).is_none();
    matches!(lines[index].text.as_str(), "#" | "!") && lines[index.saturating_sub(1)..].iter().take(3).any(is_in_words)
}

fn commonest_symbols(rows: &[Option<String>]) -> Option<SymbolPair> {
    let mut counts: FxHashMap<SymbolPair, usize> = FxHashMap::default();
    for symbols in rows.iter().flatten().filter_map(|row| symbols_of(row)) {
        *counts.entry(symbols).or_default() += 1;
    }
    // No row need have both symbols, as in a line between two empty rows.
    for pair in rows.windows(2) {
        if let [Some(upper), Some(lower)] = pair
            && upper.chars().count() == lower.chars().count()
            && !upper.trim_start().contains(' ')
            && !lower.trim_start().contains(' ')
            && let Some(symbols) = symbols_of(&format!("{}{}", upper.trim_start(), lower.trim_start()))
        {
            counts.entry(symbols).or_default();
        }
    }
    let rows_that_fit = |symbols: &SymbolPair| {
        let only = |symbol: char| counts.get(&[' ', symbol]).copied().unwrap_or(0);
        match *symbols {
            [' ', symbol] => only(symbol),
            [first, second] => counts[symbols] + only(first) + only(second),
        }
    };
    counts.keys().copied().max_by_key(|symbols| (rows_that_fit(symbols), *symbols))
}
