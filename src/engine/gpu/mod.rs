pub(crate) const KIND: crate::engine::EngineKind = crate::engine::EngineKind {
    name: "gpu",
    key: Some('9'),
    summary: "",
    runs: |_| Ok(()),
    build: crate::engine::scaffold::build,
};
