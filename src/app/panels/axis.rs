//! What the panels' plots share.

/// The first of 1, 2, 5, 10, 20 and so on that reaches `least`, as the spacing of an axis's labels.
pub(super) fn round_step(least: f64) -> f64 {
    let decade = 10f64.powf(least.log10().floor());
    [1.0, 2.0, 5.0].into_iter().find(|digit| digit * decade >= least).unwrap_or(10.0) * decade
}
