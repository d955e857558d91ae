//! How a rule asks for its states to be shown.

/// What is not given is left to the theme.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(browser, derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct StateStyle {
    /// sRGB.
    pub color: Option<[u8; 3]>,
    pub name: Option<String>,
    pub icon: Option<StateIcon>,
}

/// A square picture for cells that are seen close up.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(browser, derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct StateIcon {
    /// At most [`Self::LARGEST_SIDE`].
    pub side: usize,
    /// sRGB, in reading order. Black is the background.
    pub pixels: Vec<[u8; 3]>,
    /// Whether the pixels are greys that say how much of the state's colour to show.
    pub is_tinted: bool,
}

impl StateIcon {
    pub(crate) const LARGEST_SIDE: usize = 31;
}
