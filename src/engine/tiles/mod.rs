pub(crate) const KIND: crate::engine::EngineKind = crate::engine::EngineKind {
    name: "tiles",
    key: Some('7'),
    summary: "",
    runs: |_| Ok(()),
    build: crate::engine::scaffold::build,
};
