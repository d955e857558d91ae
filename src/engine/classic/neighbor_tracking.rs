pub(crate) const KIND: crate::engine::EngineKind = crate::engine::EngineKind {
    name: "neighbor-tracking",
    key: Some('5'),
    summary: "",
    runs: |_| Ok(()),
    build: crate::engine::scaffold::build,
};
