//! Props that have one plain meaning, though the vocabulary or the host has them in another form.
//!
//! They are rewritten before the guard sees them, and no value that it guards is altered.

use crate::error::Result;
use crate::layout::TextStyle;
use crate::tools::context::ToolContext;
use crate::tools::geometry::{Axis, Placing, PlacingRules, px};
use crate::tools::raw_props::RawProps;
use crate::tools::working_copy::Slot;
use crate::tree::vocabulary::{LARGEST_LINE_HEIGHT, prop_kind};
use crate::tree::{NodeRecord, Props, Scalar, Text};

/// The node that props are meant for.
#[derive(Clone, Copy)]
pub(super) struct Target<'a> {
    pub kind: &'a str,
    pub held: &'a Props,
    /// The axis that its parent lays it out along, if it does.
    pub flow: Option<Axis>,
}

/// The axis along which `parent` lays out a node with these props.
pub(super) fn flow_in(
    tools: &mut ToolContext<'_>,
    parent: Option<Slot>,
    node: &NodeRecord,
) -> Result<Option<Axis>> {
    let Some(parent) = parent else { return Ok(None) };
    let outer = tools.copy.effective(parent)?;
    Ok((PlacingRules::of(tools).placing(node, &outer) == Placing::Flex).then(|| Axis::main(&outer.props)))
}

/// Whether [`plain_props`] may change any of these. Most calls have none, and need no look at their nodes.
pub(super) fn may_rewrite(tools: &ToolContext<'_>, props: &RawProps) -> bool {
    props.0.iter().any(|(key, value)| match key.as_str() {
        "width" | "height" => value.as_ref().is_some_and(|size| size_keyword(tools, size).is_some()),
        "fontWeight" => value.as_ref().is_some_and(|weight| weight_number(tools, weight).is_some()),
        "lineHeight" | "letterSpacing" | "fontSize" | "fill" => true,
        key => prop_kind(key).is_none() || !tools.host.supports(key),
    })
}

/// The props as the host can hold them on `target`. What has no plain meaning stays, to be reported.
pub(super) fn plain_props(tools: &mut ToolContext<'_>, props: RawProps, target: Target<'_>) -> RawProps {
    if props.0.len() > Props::MAX || !may_rewrite(tools, &props) {
        return props;
    }
    let is_pencil = PlacingRules::of(tools).is_pencil();
    let reader = Reader { tools, props: &props, target, is_pencil };
    let (mut plain, mut shares) = (RawProps::default(), RawProps::default());
    for (key, value) in &props.0 {
        let (name, is_hosts_own) = (letters(key), tools.catalog.options().props.contains_key(key.as_str()));
        match reader.meaning(&name, value.as_ref()).filter(|_| !is_hosts_own || prop_kind(key).is_some()) {
            Some(meant) if name.starts_with("flex") => shares.0.extend(meant),
            Some(meant) => plain.0.extend(meant),
            None => plain.0.push((key.clone(), value.clone())),
        }
    }
    // As in CSS, a share of the parent counts for more than a size.
    plain.overlay(shares);
    plain
}

/// A key in any spelling of it.
pub(super) fn letters(key: &str) -> Text {
    let start = key.len() - key.trim_start_matches('-').len();
    key[..start]
        .chars()
        .chain(key.chars().filter(|c| !matches!(c, '-' | '_' | ' ')))
        .map(|c| c.to_ascii_lowercase())
        .collect()
}

type Meant = Vec<(Text, Option<Scalar>)>;

struct Reader<'a, 'p> {
    tools: &'a ToolContext<'p>,
    props: &'a RawProps,
    target: Target<'a>,
    is_pencil: bool,
}

impl Reader<'_, '_> {
    fn lacks(&self, key: &str) -> bool {
        !self.tools.host.supports(key)
    }

    /// The value that the node will have.
    fn value_of(&self, key: &str) -> Option<&Scalar> {
        let name = letters(key);
        let given = self.props.0.iter().find(|(written, _)| letters(written) == name);
        given.map_or(self.target.held.get(key), |(_, value)| value.as_ref())
    }

    fn meaning(&self, name: &str, value: Option<&Scalar>) -> Option<Meant> {
        let under = |keys: &[&str]| Some(keys.iter().map(|key| ((*key).into(), value.cloned())).collect());
        let one = |key: &str, value: Scalar| Some(vec![(key.into(), Some(value))]);
        let word = value.and_then(Scalar::as_str).unwrap_or_default();
        match (name, self.target.kind) {
            ("content" | "textcontent" | "innertext", _) => under(&["text"]),
            ("colour" | "textcolor" | "textcolour" | "fontcolor", _) => under(&["color"]),
            ("bg" | "bgcolor" | "backgroundcolour", _) => under(&["backgroundColor"]),
            ("radius" | "cornerradius", _) => under(&["borderRadius"]),
            ("itemspacing", _) => under(&["gap"]),
            ("x", _) => under(&["left"]),
            ("y", _) => under(&["top"]),
            ("paddinginline" | "paddingx" | "paddinghorizontal", _) => {
                under(&["paddingLeft", "paddingRight"])
            }
            ("paddingblock" | "paddingy" | "paddingvertical", _) => under(&["paddingTop", "paddingBottom"]),
            ("margininline" | "marginx" | "marginhorizontal", _) => under(&["marginLeft", "marginRight"]),
            ("marginblock" | "marginy" | "marginvertical", _) => under(&["marginTop", "marginBottom"]),
            ("layout", _) if word == "vertical" => one("flexDirection", "column".into()),
            ("layout", _) if word == "horizontal" => one("flexDirection", "row".into()),
            ("fill", "frame" | "rectangle") if self.is_pencil => under(&["backgroundColor"]),
            ("fill", "text" | "icon") if self.is_pencil => under(&["color"]),
            ("fontsize", "icon") if self.is_pencil => under(&["width", "height"]),
            ("size", "icon") => under(&["width", "height"]),
            ("letterspacing", _) if self.is_pencil => {
                let ems: f64 = word.strip_suffix("em")?.parse().ok().filter(|ems: &f64| ems.is_finite())?;
                one("letterSpacing", Scalar::px((ems * self.font_size()? * 1e4).round() / 1e4))
            }
            ("width" | "height", _) => one(name, size_keyword(self.tools, value?)?.into()),
            ("fontweight", _) => one("fontWeight", weight_number(self.tools, value?)?.into()),
            ("lineheight", _) => one("lineHeight", self.line_height(value?)?),
            ("flex", _) => self.share(growth(value?)?),
            ("flexgrow", _) if self.lacks("flexGrow") => self.share(value?.as_px()?),
            ("alignself", _) if word == "stretch" && self.lacks("alignSelf") => {
                one(self.target.flow?.other().size_key(), "fill".into())
            }
            ("rowgap" | "columngap", _) if self.lacks("rowGap") && !self.lacks("gap") => {
                let is_column =
                    self.value_of("flexDirection").is_some_and(|way| way.to_string().starts_with("column"));
                under(&["gap"]).filter(|_| is_column == (name == "rowgap"))
            }
            _ => (self.is_pencil && holds_anyway(name, value?)).then(Vec::new),
        }
    }

    /// What it takes for the node to grow by this share of the room that its parent has left.
    fn share(&self, growth: f64) -> Option<Meant> {
        let size = self.target.flow.map(Axis::size_key);
        let (key, value): (&str, Scalar) = match size {
            Some(size) if growth == 1.0 => (size, "fill".into()),
            Some(size) if growth == 0.0 && self.value_of(size) == Some(&"fill".into()) => {
                (size, "hug".into())
            }
            _ if !self.lacks("flexGrow") => ("flexGrow", growth.into()),
            _ => return (growth == 0.0).then(Vec::new),
        };
        Some(vec![(key.into(), Some(value))])
    }

    /// A .pen file holds only a multiple of the font size. A bare number that is too large for one counts px.
    fn line_height(&self, value: &Scalar) -> Option<Scalar> {
        let has_unit = value.as_str().is_some_and(|text| text.ends_with("px"));
        let height = value.as_px().filter(|height| has_unit || *height > LARGEST_LINE_HEIGHT)?;
        let size = self.font_size();
        // A line of half the size or less is no height that anyone means.
        if !has_unit && size.is_some_and(|size| height <= size / 2.0) {
            return None;
        }
        if !self.is_pencil {
            return Some(Scalar::px(height));
        }
        Some(((height / size.filter(|size| *size > 0.0)? * 1e4).round() / 1e4).into())
    }

    fn font_size(&self) -> Option<f64> {
        let Some(size) = self.value_of("fontSize") else { return Some(TextStyle::default().size.into()) };
        let catalog = &self.tools.catalog;
        px(&Props::from_iter([("fontSize", size.clone())]), "fontSize", catalog)
            .or_else(|| catalog.resolve(size.as_str()?)?.px)
    }
}

/// The share that a value of `flex` asks for, unless it also sets a size.
fn growth(flex: &Scalar) -> Option<f64> {
    let text = flex.to_string();
    match text.split_whitespace().collect::<Vec<_>>()[..] {
        ["none" | "initial"] => Some(0.0),
        ["auto"] => Some(1.0),
        [grow]
        | [grow, "0" | "1" | "0%" | "0px" | "auto"]
        | [grow, "0" | "1", "0" | "0%" | "0px" | "auto"] => {
            grow.parse().ok().filter(|share: &f64| share.is_finite() && *share >= 0.0)
        }
        _ => None,
    }
}

/// `fill` or `hug`, for another name of it. A host that takes CSS keeps CSS's own.
fn size_keyword(tools: &ToolContext<'_>, size: &Scalar) -> Option<&'static str> {
    let takes_css = tools.host.props.is_none();
    match size.as_str()? {
        "fill_container" | "fill-container" | "stretch" | "full" => Some("fill"),
        "fit_content" => Some("hug"),
        "100%" if !takes_css => Some("fill"),
        "max-content" if !takes_css => Some("hug"),
        _ => None,
    }
}

/// The number of a weight's usual name, unless the design has a token of that name.
fn weight_number(tools: &ToolContext<'_>, weight: &Scalar) -> Option<i32> {
    let name = weight.as_str().filter(|name| name.starts_with(char::is_alphabetic) && name.len() < 12)?;
    let number = match letters(name).as_str() {
        "thin" => 100,
        "extralight" => 200,
        "light" => 300,
        "regular" => 400,
        "medium" => 500,
        "semibold" => 600,
        "extrabold" => 800,
        _ => return None,
    };
    tools.catalog.resolve(name).is_none().then_some(number)
}

/// Whether a .pen file, which has no such prop, behaves as this value says.
fn holds_anyway(name: &str, value: &Scalar) -> bool {
    match name {
        "margin" | "margintop" | "marginright" | "marginbottom" | "marginleft" | "minwidth" | "minheight"
        | "flexshrink" => value.as_px() == Some(0.0),
        "maxwidth" | "maxheight" | "texttransform" => value.as_str() == Some("none"),
        "flexwrap" => value.as_str() == Some("nowrap"),
        "boxsizing" => value.as_str() == Some("border-box"),
        _ => false,
    }
}
