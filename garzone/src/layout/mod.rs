//! From records to boxes: one layout for bounds, alignment, problems, pictures and the preview.
//!
//! A [`Scene`] is one board with a resolved [`Style`] for each node, read from a [`Source`]. A [`Layout`] adds a box
//! to each. Working those out takes the feature `layout`.

mod boxes;
#[cfg(feature = "layout")]
mod css_rules;
#[cfg(feature = "layout")]
pub(crate) mod embedded;
#[cfg(feature = "layout")]
mod engine;
#[cfg(feature = "layout")]
mod fonts;
mod length;
mod paint;
#[cfg(feature = "layout")]
mod pencil_rules;
pub mod problems;
mod props;
mod scene;
#[cfg(feature = "layout")]
mod solver;
mod source;
mod style;
#[cfg(feature = "layout")]
mod taffy_style;
#[cfg(feature = "layout")]
mod text;
#[cfg(feature = "layout")]
mod text_cache;
mod typography;
mod values;

pub use boxes::{Layout, NodeBox, TextBox};
#[cfg(feature = "layout")]
pub use engine::Layouter;
#[cfg(feature = "layout")]
pub use fonts::{Fonts, MissingFonts};
pub(crate) use length::bounded;
pub use length::{Length, MAX_LENGTH};
pub use paint::{
    Blend, Color, DEFAULT_TEXT_COLOR, Fill, Gradient, GradientGeometry, GradientKind, ImageFit, Paint,
    Shadow, Stroke, StrokeAlign,
};
pub use scene::{Scene, SceneNode};
pub(crate) use source::Version;
pub use source::{Source, StyledNode, Theme, board_of};
pub use style::{
    Align, Arrangement, Content, Flow, Icon, Justify, Margin, Outline, Placement, Positioning, Rules, Sizing,
    Style, rounded_rectangle,
};
#[cfg(feature = "layout")]
pub(crate) use text::GlyphRun;
#[cfg(feature = "layout")]
pub use text::{ShapedText, TextLines};
pub(crate) use typography::font_weight;
pub use typography::{TextAlign, TextBlock, TextStyle};
