pub(crate) const KIND: crate::engine::EngineKind = crate::engine::EngineKind {
    name: "auto",
    key: Some('0'),
    summary: "",
    runs: |_| Ok(()),
    build: crate::engine::scaffold::build,
};
