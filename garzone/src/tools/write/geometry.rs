//! Where a node lies, as far as its props and the host's bounds tell.

use serde::Deserialize;

use crate::tokens::Catalog;
use crate::tree::{NodeRecord, Props, Scalar};

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Axis {
    X,
    Y,
}

impl Axis {
    /// The props that hold a node's offset and size along this axis.
    pub fn keys(self) -> (&'static str, &'static str) {
        if self == Self::X { ("left", "width") } else { ("top", "height") }
    }

    /// In px. A node that states neither edge is at zero.
    pub fn offset(self, node: &NodeRecord, catalog: &Catalog) -> Option<f64> {
        let (near, far) = (self.keys().0, if self == Self::X { "right" } else { "bottom" });
        let measured = node.bounds.map(|bounds| if self == Self::X { bounds.x } else { bounds.y });
        let is_unstated = node.props.get(near).or(node.props.get(far)).is_none();
        px(node, near, catalog).or(measured).or(is_unstated.then_some(0.0))
    }

    /// In px.
    pub fn size(self, node: &NodeRecord, catalog: &Catalog) -> Option<f64> {
        let measured = node.bounds.map(|bounds| if self == Self::X { bounds.width } else { bounds.height });
        px(node, self.keys().1, catalog).or(measured)
    }
}

fn px(node: &NodeRecord, key: &str, catalog: &Catalog) -> Option<f64> {
    let value = node.props.get(key)?;
    value.as_px().or_else(|| catalog.resolve(value.as_str().filter(|text| text.starts_with("var("))?)?.px)
}

/// A length that was worked out, without the noise of floats.
pub(super) fn rounded(px: f64) -> Scalar {
    Scalar::px((px * 100.0).round() / 100.0)
}

pub(super) fn is_flex(props: &Props) -> bool {
    props.text("display").is_some_and(|display| display.ends_with("flex"))
}

/// Whether a parent with the props `outer` lays the node out.
pub(super) fn flows(node: &NodeRecord, outer: &Props) -> bool {
    is_flex(outer) && node.props.text("position") != Some("absolute")
}
