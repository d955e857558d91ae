pub(crate) const KIND: crate::engine::EngineKind = crate::engine::EngineKind {
    name: "hash-map",
    key: Some('2'),
    summary: "",
    runs: |_| Ok(()),
    build: crate::engine::scaffold::build,
};
