//! What a PATTERN argument names: a file, standard input, a built-in pattern, an apgcode or a soup.

use std::path::Path;

use crate::base::error::{Error, ErrorKind, Result};
use crate::base::geometry::Rect;
use crate::base::number;
use crate::base::text::strip_prefix_ignoring_case;
use crate::format::{self, Loaded, ReadOptions, apgcode};
use crate::library;
use crate::pattern::{Cells, Pattern, Tree};

const DEFAULT_SEED: u64 = 1;

/// Whether the argument names a file, which wins over a built-in pattern of the same name.
pub(crate) fn is_file(argument: &Path) -> bool {
    !is_standard_input(argument) && argument.exists() && !argument.is_dir()
}

pub(crate) fn is_standard_input(argument: &Path) -> bool {
    argument.as_os_str() == "-"
}

/// The pattern that the argument names.
pub(crate) fn load_with(argument: &Path, reading: &ReadOptions<'_>) -> Result<Loaded> {
    if is_standard_input(argument) {
        return format::read(std::io::stdin().lock(), reading).map_err(|error| error.at("standard input"));
    }
    if is_file(argument) {
        return format::read_file(argument, reading);
    }
    let name = argument.to_string_lossy();
    let (pattern, frame) = if let Some(recipe) = strip_prefix_ignoring_case(&name, "soup:") {
        soup(recipe).map(|(pattern, frame)| (pattern, Some(frame)))?
    } else if let Some(pattern) = library::find(&name) {
        (pattern, None)
    } else if apgcode::is_apgcode(&name) && argument.extension().is_none() {
        let mut pattern = Pattern::from(apgcode::decode(&name)?);
        pattern.metadata.name = Some(name.to_ascii_lowercase());
        (pattern, None)
    } else if matches!(argument.try_exists(), Ok(false)) {
        return Err(not_found(argument));
    } else {
        // A folder, or a place that we may not look in: the attempt says which.
        return format::read_file(argument, reading);
    };
    let Some(rule) = reading.rule else { return Ok(Loaded { pattern, warnings: Vec::new() }) };
    let cells = format::centered_on_grid(&pattern.cells, frame, rule)?;
    Ok(Loaded { pattern: Pattern { cells, rule: rule.clone(), ..pattern }, warnings: Vec::new() })
}

/// A half-full soup from `WxH[:SEED]`, and the rectangle that it fills.
fn soup(recipe: &str) -> Result<(Pattern, Rect)> {
    let invalid =
        || Error::invalid(format!("'soup:{recipe}' is not a soup such as soup:64x64, or soup:64x64:7 with a seed"));
    let (size, seed) = match recipe.split_once(':') {
        Some((size, seed)) => (size, seed.parse().map_err(|_| invalid())?),
        None => (recipe, DEFAULT_SEED),
    };
    let (width, height) = number::parse_size(size).map_err(|_| invalid())?;
    let mut pattern = Pattern::from(Cells::from(Tree::soup(width, height, 0.5, seed)?));
    pattern.metadata.name = Some(format!("soup:{width}x{height}:{seed}"));
    Ok((pattern, Rect::new(0, 0, width, height)))
}

fn not_found(argument: &Path) -> Error {
    let name = argument.to_string_lossy();
    let mut with_ending = format::READ_ENDINGS.iter().map(|ending| format!("{name}.{ending}"));
    let file = with_ending.find(|file| Path::new(file).is_file());
    let typed = argument.file_stem().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    let distances = library::ENTRIES.iter().map(|entry| (edit_distance(&typed, entry.name), entry.name));
    let built_in = distances.filter(|&(distance, name)| distance <= name.len().div_ceil(4)).min();
    let hint = match (file, built_in) {
        (Some(file), _) => format!("did you mean {file}?"),
        (_, Some((_, name))) => format!("did you mean the built-in pattern {name}?"),
        _ => "`lifescope patterns` lists the built-in ones".to_owned(),
    };
    Error::new(ErrorKind::Io, format!("{name}: no such file or built-in pattern; {hint}"))
}

/// The fewest insertions, deletions and replacements that turn one text into the other.
fn edit_distance(a: &str, b: &str) -> usize {
    let mut row: Vec<usize> = (0..=b.len()).collect();
    for (done, from) in a.bytes().enumerate() {
        let mut diagonal = std::mem::replace(&mut row[0], done + 1);
        for (index, to) in b.bytes().enumerate() {
            let best = (diagonal + usize::from(from != to)).min(row[index].min(row[index + 1]) + 1);
            diagonal = std::mem::replace(&mut row[index + 1], best);
        }
    }
    row[b.len()]
}
