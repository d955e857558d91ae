pub(crate) const KIND: crate::engine::EngineKind = crate::engine::EngineKind {
    name: "gpu",
    key: Some('9'),
    summary: "",
    runs: |_| Ok(()),
    build: crate::engine::scaffold::build,
};

/// Whether the engine would run on a real graphics card, rather than on a software driver or on none.
pub(crate) fn has_hardware(options: &crate::engine::Options) -> bool {
    use crate::device::Gpu;
    static WINDOWLESS: std::sync::LazyLock<bool> =
        std::sync::LazyLock::new(|| Gpu::windowless().is_ok_and(|gpu| gpu.is_hardware()));
    options.gpu.as_ref().map_or_else(|| *WINDOWLESS, |gpu| gpu.is_hardware() && !gpu.is_lost())
}
