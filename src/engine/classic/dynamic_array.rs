pub(crate) const KIND: crate::engine::EngineKind = crate::engine::EngineKind {
    name: "dynamic-array",
    key: Some('4'),
    summary: "",
    runs: |_| Ok(()),
    build: crate::engine::scaffold::build,
};
