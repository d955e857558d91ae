pub(crate) const KIND: crate::engine::EngineKind = crate::engine::EngineKind {
    name: "chunk-memo",
    key: Some('6'),
    summary: "",
    runs: |_| Ok(()),
    build: crate::engine::scaffold::build,
};
