//! What a PATTERN argument names: a file, standard input, a built-in pattern, an apgcode, a soup or a seed.

use std::io;
use std::path::{Path, PathBuf};

use crate::base::error::{Error, Result};
use crate::base::geometry::Rect;
use crate::base::text::strip_prefix_ignoring_case;
use crate::base::{budget, limits, number};
use crate::format::{self, BundledPath, Loaded, ReadOptions, apgcode};
use crate::library;
use crate::pattern::{Cells, Pattern, Tree};
use crate::platform::storage::{self, EntryKind};
use crate::search::SoupSymmetry;

const DEFAULT_SEED: u64 = 1;

/// The file that a pattern came from, and what a save must know about it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct SourceFile {
    /// It goes on into the archive, if there is one.
    pub path: PathBuf,
    /// The zip archive that holds the pattern.
    pub bundle: Option<PathBuf>,
    /// What the file holds that a save would not write back, as a phrase that can follow "saving would lose".
    pub dropped: Option<String>,
}

impl SourceFile {
    /// `None` if the argument that gave `loaded` names no file.
    pub(crate) fn of(argument: &Path, loaded: &Loaded) -> Option<Self> {
        let absolute = |path: &Path| std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
        let dropped = loaded.dropped.clone();
        match &loaded.bundled {
            Some(bundled) => {
                let bundle = absolute(&bundled.bundle);
                Some(Self { path: bundle.join(&bundled.name), bundle: Some(bundle), dropped })
            }
            None => is_file(argument).then(|| Self { path: absolute(argument), bundle: None, dropped }),
        }
    }

    /// The file as the system knows it.
    pub(crate) fn on_disk(&self) -> &Path {
        self.bundle.as_deref().unwrap_or(&self.path)
    }
}

/// A file that holds nothing but the pattern.
impl From<PathBuf> for SourceFile {
    fn from(path: PathBuf) -> Self {
        Self { path, bundle: None, dropped: None }
    }
}

/// Whether the argument names a file, which wins over a built-in pattern of the same name.
fn is_file(argument: &Path) -> bool {
    !is_standard_input(argument) && matches!(storage::kind_of(argument), EntryKind::File | EntryKind::Stream)
}

/// The file that the argument names, or the zip archive that it leads into.
pub(crate) fn containing_file(argument: &Path) -> Option<PathBuf> {
    if is_file(argument) { Some(argument.to_owned()) } else { Some(BundledPath::split(argument)?.bundle) }
}

pub(crate) fn is_standard_input(argument: &Path) -> bool {
    argument.as_os_str() == "-"
}

/// The pattern that the argument names.
pub(crate) fn load_with(argument: &Path, options: &ReadOptions<'_>) -> Result<Loaded> {
    if is_standard_input(argument) {
        return format::read(io::stdin().lock(), options).map_err(|error| error.at("standard input"));
    }
    if containing_file(argument).is_some() {
        return format::read_file(argument, options);
    }
    let name = argument.to_string_lossy();
    if let Some(parameters) = strip_prefix_ignoring_case(&name, "soup:") {
        let (pattern, frame) = soup(parameters, options.memory)?;
        return with_chosen_rule(pattern, Some(frame), options);
    }
    if let Some(parameters) = strip_prefix_ignoring_case(&name, "seed:") {
        return with_chosen_rule(search_soup(parameters)?, None, options);
    }
    if let Some(pattern) = library::find(&name) {
        return with_chosen_rule(pattern, None, options);
    }
    if name.contains('/')
        && let Some(code_and_rule) = apgcode::find_in_address(&name)
    {
        return format::read(code_and_rule.as_bytes(), options).map_err(|error| error.at(&name));
    }
    if apgcode::is_apgcode(&name) && argument.extension().is_none() {
        let rule = options.chosen_rule(None)?.unwrap_or_default();
        let mut pattern = Pattern { cells: apgcode::decode_in(&name, &rule)?, rule, ..Pattern::default() };
        pattern.metadata.name = Some(name.to_ascii_lowercase());
        return with_chosen_rule(pattern, None, options);
    }
    if storage::kind_of(argument) == EntryKind::Missing {
        return Err(not_found(argument));
    }
    // It is a folder, or is somewhere that may not be read. Trying to read it gives the right error.
    format::read_file(argument, options)
}

/// Applies the user's rule, if there is one. On a bounded grid, `frame` or else the bounds go in the middle.
fn with_chosen_rule(mut pattern: Pattern, frame: Option<Rect>, options: &ReadOptions<'_>) -> Result<Loaded> {
    if let Some(rule) = options.chosen_rule(None)? {
        pattern.cells = format::centered_on_grid(&pattern.cells, frame, &rule)?;
        pattern = pattern.with_rule(rule);
    }
    Ok(Loaded { pattern, warnings: Vec::new(), dropped: None, bundled: None })
}

/// A half-full soup from `WxH[:SEED]`, and the rectangle that it fills.
fn soup(parameters: &str, memory: Option<u64>) -> Result<(Pattern, Rect)> {
    let invalid =
        || Error::invalid(format!("'soup:{parameters}' is not a soup such as soup:64x64, or soup:64x64:7 with a seed"));
    let (size, seed) = match parameters.split_once(':') {
        Some((size, seed)) => (size, seed.parse().map_err(|_| invalid())?),
        None => (parameters, DEFAULT_SEED),
    };
    let (width, height) = number::parse_size(size).map_err(|_| invalid())?;
    // No engine holds a soup in less than a bit a cell, in whole blocks. Past the limit on cells, no budget would help.
    let least_bytes = width.div_ceil(16).saturating_mul(height.div_ceil(16)).saturating_mul(32);
    if let Some(memory) = memory
        && least_bytes > memory
        && width.saturating_mul(height) <= limits::SOUP_CELLS
    {
        return Err(budget::exceeded(format_args!("a {width}x{height} soup"), memory));
    }
    let mut pattern = Pattern::from(Cells::from(Tree::soup(width, height, 0.5, seed)?));
    pattern.metadata.name = Some(format!("soup:{width}x{height}:{seed}"));
    Ok((pattern, Rect::new(0, 0, width, height)))
}

/// The soup that a search makes from `SYMMETRY:TEXT`.
fn search_soup(parameters: &str) -> Result<Pattern> {
    let Some((symmetry, seed)) = parameters.split_once(':') else {
        return Err(Error::invalid(format!("'seed:{parameters}' needs a symmetry and a seed, as in seed:C1:k_abc17")));
    };
    // No search has a space in its seeds, so one at either end came with copying.
    Ok(symmetry.parse::<SoupSymmetry>()?.pattern(seed.trim()))
}

fn not_found(argument: &Path) -> Error {
    let name = argument.to_string_lossy();
    let hint = if let Some(file) = file_with_ending(&name) {
        format!("did you mean {file}?")
    } else if let Some(built_in) = similar_built_in(argument) {
        format!("did you mean the built-in pattern {built_in}?")
    } else {
        "`lifescope patterns` lists the built-in ones".to_owned()
    };
    io::Error::new(io::ErrorKind::NotFound, format!("{name}: no such file or built-in pattern; {hint}")).into()
}

/// A file whose name is `name` and one of the usual endings.
fn file_with_ending(name: &str) -> Option<String> {
    let mut candidates = format::READ_ENDINGS.iter().map(|ending| format!("{name}.{ending}"));
    candidates.find(|file| storage::is_file(Path::new(file)))
}

/// The nearest built-in name, among those that are wrong in at most about one letter in four.
fn similar_built_in(argument: &Path) -> Option<&'static str> {
    let typed = argument.file_stem().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    let mut candidates = Vec::new();
    for entry in library::ENTRIES {
        let distance = strsim::levenshtein(&typed, entry.name);
        if distance <= entry.name.len().div_ceil(4) {
            candidates.push((distance, entry.name));
        }
    }
    let (_, nearest) = candidates.into_iter().min()?;
    Some(nearest)
}
