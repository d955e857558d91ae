//! Counts of objects, in words.

use crate::base::number::grouped;

/// A sentence names this many kinds of object at most.
pub(super) const MOST_NAMED: usize = 3;

/// `2 blocks and 1 glider`, from each kind's count and name. Too many kinds are summed up.
pub(super) fn listed(kinds: &[(u64, &str)]) -> String {
    // Kinds that have no name of their own may share one, such as "still life".
    let mut named = Vec::<(u64, &str)>::new();
    for &(count, name) in kinds {
        match named.iter_mut().find(|(_, earlier)| *earlier == name) {
            Some((sum, _)) => *sum += count,
            None => named.push((count, name)),
        }
    }
    if named.len() > MOST_NAMED {
        let total = kinds.iter().map(|&(count, _)| count).sum();
        return format!("{} of {} kinds", counted(total, "object"), kinds.len());
    }
    let items: Vec<_> = named.iter().map(|&(count, name)| counted(count, name)).collect();
    joined(&items)
}

/// `a, b and c`.
pub(super) fn joined(items: &[String]) -> String {
    match items.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => items.concat(),
    }
}

/// `1 loaf`, `2 loaves`, or `2 of block on table` for a name that has no plain plural.
pub(super) fn counted(count: u64, name: &str) -> String {
    let number = grouped(count);
    // The common eater's number would read as a second count.
    let name = if name == "eater 1" { "eater" } else { name };
    let is_phrase = [" on ", " with ", " and "].iter().any(|word| name.contains(word));
    let takes_s = name.ends_with(|last: char| last.is_ascii_lowercase() && !"sxhy".contains(last));
    match name.strip_suffix("loaf") {
        _ if count == 1 => format!("1 {name}"),
        _ if is_phrase || !takes_s => format!("{number} of {name}"),
        Some(stem) => format!("{number} {stem}loaves"),
        None => format!("{number} {name}s"),
    }
}
