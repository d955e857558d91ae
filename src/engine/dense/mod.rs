pub(crate) const KIND: crate::engine::EngineKind = crate::engine::EngineKind {
    name: "dense",
    key: None,
    summary: "",
    runs: |_| Ok(()),
    build: crate::engine::scaffold::build,
};
