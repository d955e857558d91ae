//! The colours of the canvas, the overlay and the controls.

use ecolor::Color32;
#[cfg(feature = "graphics")]
use egui::{CornerRadius, FontId, Shadow, Stroke, TextStyle, vec2};

use crate::view::MarkKind;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Theme {
    #[default]
    Dark,
    Light,
    HighContrast,
}

/// A theme's colours.
pub(crate) struct ThemeColors {
    pub canvas: Color32,
    pub cell: Color32,
    /// A texel with few live cells.
    pub sparse: Color32,
    /// With ages: a cell just born, one long alive, and the place of one that has just died.
    pub young: Color32,
    pub old: Color32,
    pub trail: Color32,
    /// A state's colour has at least this contrast with the canvas.
    pub least_state_contrast: f32,
    /// Each tenth grid line. The others are half as strong.
    pub line: Color32,
    pub panel: Color32,
    pub control: Color32,
    pub border: Color32,
    pub text: Color32,
    pub faint: Color32,
    pub accent: Color32,
    pub warning: Color32,
    pub error: Color32,
    /// Overlay marks are blue where work was saved and orange where it was done: a pair that people with any kind
    /// of colour blindness tell apart.
    pub saved: Color32,
    pub worked: Color32,
    /// The preview of a later generation.
    pub future: Color32,
    /// For plots, in the order of the engines.
    pub series: [Color32; 14],
}

pub(super) const fn rgb(hex: u32) -> Color32 {
    Color32::from_rgb((hex >> 16) as u8, (hex >> 8) as u8, hex as u8)
}

const fn series(hexes: [u32; 14]) -> [Color32; 14] {
    let mut colors = [Color32::BLACK; 14];
    let mut index = 0;
    while index < colors.len() {
        colors[index] = rgb(hexes[index]);
        index += 1;
    }
    colors
}

const DARK: ThemeColors = ThemeColors {
    canvas: rgb(0x0a0d14),
    cell: rgb(0xc9f6ff),
    sparse: rgb(0x2a74d6),
    young: rgb(0xfff1c2),
    old: rgb(0x4fb8f0),
    trail: rgb(0x7a2a72),
    least_state_contrast: 1.9,
    line: rgb(0x232b3b),
    panel: rgb(0x121722),
    control: rgb(0x202838),
    border: rgb(0x273042),
    text: rgb(0xdde4ef),
    faint: rgb(0x929eb3),
    accent: rgb(0x5cc8ff),
    warning: rgb(0xffc05c),
    error: rgb(0xff8a80),
    saved: rgb(0x4aa8ff),
    worked: rgb(0xff9f1c),
    future: rgb(0x3df59a),
    series: series([
        0xee6677, 0xe69f00, 0xf0e442, 0x2fbf95, 0x56b4e9, 0xcc79a7, 0xffffff, 0x8c8cff, 0xbbcc33, 0xd9772e, 0x9aa5b8,
        0x7fe0d8, 0xd9a5ff, 0xffb3a0,
    ]),
};

const LIGHT: ThemeColors = ThemeColors {
    canvas: rgb(0xfcfcfa),
    cell: rgb(0x14213d),
    sparse: rgb(0x4a7fc9),
    young: rgb(0xd1491b),
    old: rgb(0x1b3a78),
    trail: rgb(0xffd9a8),
    least_state_contrast: 1.7,
    line: rgb(0xcfd4dc),
    panel: rgb(0xeff1f5),
    control: rgb(0xdde2ea),
    border: rgb(0xcbd1db),
    text: rgb(0x161c28),
    faint: rgb(0x525d70),
    accent: rgb(0x0b66c3),
    warning: rgb(0x9a5b00),
    error: rgb(0xb3261e),
    saved: rgb(0x0072b2),
    worked: rgb(0xe07000),
    future: rgb(0x00875a),
    series: series([
        0xcc3311, 0x9a6700, 0x6b6b1f, 0x00805d, 0x1f6fb0, 0xaa4499, 0x000000, 0x332288, 0x117733, 0x882255, 0x777777,
        0x007c8a, 0x7a3fd1, 0x8a4a2b,
    ]),
};

const HIGH_CONTRAST: ThemeColors = ThemeColors {
    canvas: Color32::BLACK,
    cell: Color32::WHITE,
    sparse: rgb(0xc8c8c8),
    young: rgb(0xffff00),
    old: rgb(0x00e5ff),
    trail: rgb(0xa000a0),
    least_state_contrast: 3.0,
    line: rgb(0x808080),
    panel: Color32::BLACK,
    control: rgb(0x2a2a2a),
    border: rgb(0xd0d0d0),
    text: Color32::WHITE,
    faint: rgb(0xe0e0e0),
    accent: rgb(0xffe600),
    ..DARK
};

impl Theme {
    /// In the order of their discriminants.
    pub(crate) const ALL: [Self; 3] = [Self::Dark, Self::Light, Self::HighContrast];

    pub(crate) fn colors(self) -> &'static ThemeColors {
        match self {
            Self::Dark => &DARK,
            Self::Light => &LIGHT,
            Self::HighContrast => &HIGH_CONTRAST,
        }
    }

    /// Sets the style of egui's widgets.
    #[cfg(feature = "graphics")]
    pub(crate) fn apply(self, ctx: &egui::Context) {
        let base = if self == Self::Light { egui::Theme::Light } else { egui::Theme::Dark };
        let mut style = base.default_style();
        style.text_styles.extend([
            (TextStyle::Small, FontId::proportional(11.5)),
            (TextStyle::Body, FontId::proportional(13.5)),
            (TextStyle::Button, FontId::proportional(13.5)),
            (TextStyle::Heading, FontId::proportional(17.0)),
            (TextStyle::Monospace, FontId::monospace(12.0)),
        ]);
        style.spacing.item_spacing = vec2(6.0, 5.0);
        style.spacing.button_padding = vec2(7.0, 3.0);
        style.spacing.window_margin = 14.into();
        style.spacing.slider_rail_height = 4.0;
        style.spacing.scroll = egui::style::ScrollStyle {
            foreground_color: true,
            dormant_handle_opacity: 0.35,
            ..egui::style::ScrollStyle::thin()
        };
        style.interaction.selectable_labels = false;
        // Blinking would keep an untouched window awake.
        style.visuals.text_cursor.blink = false;

        self.set_visuals(&mut style.visuals);
        ctx.set_theme(base);
        ctx.set_style_of(base, style);
    }

    #[cfg(feature = "graphics")]
    fn set_visuals(self, visuals: &mut egui::Visuals) {
        let colors = self.colors();
        let border = Stroke::new(1.0, colors.border);
        visuals.panel_fill = colors.panel;
        visuals.window_fill = colors.panel;
        visuals.window_stroke = border;
        visuals.extreme_bg_color = colors.canvas;
        visuals.faint_bg_color = colors.panel.lerp_to_gamma(colors.control, 0.4);
        visuals.warn_fg_color = colors.warning;
        visuals.error_fg_color = colors.error;
        visuals.weak_text_color = Some(colors.faint);
        visuals.hyperlink_color = colors.accent;
        visuals.window_corner_radius = CornerRadius::same(8);
        visuals.menu_corner_radius = CornerRadius::same(6);
        visuals.popup_shadow = Shadow { offset: [0, 3], blur: 10, spread: 0, color: Color32::from_black_alpha(50) };
        visuals.window_shadow = visuals.popup_shadow;
        visuals.selection.bg_fill = colors.panel.lerp_to_gamma(colors.accent, 0.24);
        visuals.selection.stroke = Stroke::new(1.0, colors.accent);
        visuals.slider_trailing_fill = true;
        let widgets = &mut visuals.widgets;
        let outline = if self == Self::HighContrast { border } else { Stroke::NONE };
        let highlighted = |share| colors.control.lerp_to_gamma(colors.accent, share);
        for (widget, fill, stroke) in [
            (&mut widgets.noninteractive, colors.panel, border),
            (&mut widgets.inactive, colors.control, outline),
            (&mut widgets.hovered, highlighted(0.14), outline),
            (&mut widgets.active, highlighted(0.3), outline),
            (&mut widgets.open, highlighted(0.14), outline),
        ] {
            widget.bg_fill = fill;
            widget.weak_bg_fill = fill;
            widget.bg_stroke = stroke;
            widget.fg_stroke.color = colors.text;
            widget.corner_radius = CornerRadius::same(5);
            widget.expansion = 0.0;
        }
    }
}

impl ThemeColors {
    /// A mark's colour, and how strongly it tints what is under it. Work done is stronger, so hue is not the only cue.
    pub(crate) fn mark(&self, kind: MarkKind) -> (Color32, f32) {
        match kind {
            MarkKind::Chunk | MarkKind::Hit | MarkKind::Asleep | MarkKind::Ships => (self.saved, 0.13),
            MarkKind::Miss | MarkKind::Awake | MarkKind::Examined | MarkKind::Rest => (self.worked, 0.24),
            MarkKind::Count(count) => (self.worked, 0.045 * f32::from(count)),
            MarkKind::BoardEdge => (self.worked, 1.0),
            MarkKind::GridEdge => (self.faint, 1.0),
        }
    }
}
