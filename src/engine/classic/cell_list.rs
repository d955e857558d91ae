pub(crate) const KIND: crate::engine::EngineKind = crate::engine::EngineKind {
    name: "cell-list",
    key: Some('1'),
    summary: "",
    runs: |_| Ok(()),
    build: crate::engine::scaffold::build,
};
