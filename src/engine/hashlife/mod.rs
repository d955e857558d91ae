pub(crate) const KIND: crate::engine::EngineKind = crate::engine::EngineKind {
    name: "hashlife",
    key: Some('8'),
    summary: "",
    runs: |_| Ok(()),
    build: crate::engine::scaffold::build,
};
