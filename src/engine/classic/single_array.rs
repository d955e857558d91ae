pub(crate) const KIND: crate::engine::EngineKind = crate::engine::EngineKind {
    name: "single-array",
    key: Some('3'),
    summary: "",
    runs: |_| Ok(()),
    build: crate::engine::scaffold::build,
};
