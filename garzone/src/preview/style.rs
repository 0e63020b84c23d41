//! From a node's props to CSS.

use super::sheet::{Sheet, Unit};
use crate::tree::vocabulary::{PropKind, prop_kind};
use crate::tree::{NodeRecord, Scalar};

/// How a parent places its children.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Flow {
    /// The node is a board, and has no parent on the page.
    Board,
    Row,
    Column,
    /// One below the other, unless they have a position.
    Stack,
    /// Each at its `left` and `top`.
    Free,
    /// Likewise, in a parent that is as large as they need.
    Hugged,
}

/// What a node is drawn as.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Appearance {
    Box,
    Ellipse,
    Text,
    Icon,
    /// An SVG outline.
    Outline,
}

pub(super) struct NodeStyle<'a, 'b> {
    pub node: &'a NodeRecord,
    pub appearance: Appearance,
    /// Whether layout is a design tool's: nothing stretches or wraps unasked, and strokes take no room.
    pub is_canvas: bool,
    pub sheet: &'a mut Sheet<'b>,
    pub css: String,
    /// The declarations of a layer over the node.
    pub overlay: String,
}

fn is_stroke(key: &str) -> bool {
    key.starts_with("border") && !key.ends_with("Radius")
}

impl NodeStyle<'_, '_> {
    fn has(&self, key: &str) -> bool {
        self.node.props.get(key).is_some()
    }

    fn is(&self, key: &str, word: &str) -> bool {
        self.node.props.text(key) == Some(word)
    }

    fn value(&mut self, key: &str) -> Option<String> {
        let unit = if matches!(prop_kind(key), Some(PropKind::Length | PropKind::Size)) {
            Unit::Px
        } else {
            Unit::None
        };
        self.sheet.value(self.node.props.get(key)?, unit)
    }

    fn add(&mut self, property: &str, value: Option<String>) {
        self.css.extend(value.iter().flat_map(|value| [property, ":", value, ";"]));
    }

    /// How it places its own children.
    pub fn flow(&self) -> Flow {
        let asks_for_flex =
            ["flexDirection", "gap", "justifyContent", "alignItems"].iter().any(|key| self.has(key));
        let is_sized = |key| self.has(key) && !self.is(key, "hug");
        if self.is("display", "flex")
            || self.is("display", "inline-flex")
            || asks_for_flex && !self.is("display", "block")
        {
            let direction = self.node.props.text("flexDirection");
            if matches!(direction, Some("column" | "column-reverse")) { Flow::Column } else { Flow::Row }
        } else if !self.is_canvas {
            Flow::Stack
        } else if is_sized("width") && is_sized("height") {
            Flow::Free
        } else {
            Flow::Hugged
        }
    }

    pub fn write(&mut self, parent: Flow) {
        self.arrange();
        self.place(parent);
        self.paint();
        // Shorthands first, so that a longhand beside one counts.
        let mut keys: Vec<_> =
            self.node.props.iter().map(|(key, _)| key).filter(|key| self.is_plain_css(key)).collect();
        keys.sort_by_key(|key| (key.bytes().filter(u8::is_ascii_uppercase).count(), *key));
        for key in keys {
            let Some(mut value) = self.value(key) else { continue };
            if self.is_canvas && key == "backgroundImage" {
                // There a radial gradient ends at the box's sides, not at its corners.
                value = value.replace("radial-gradient(", "radial-gradient(closest-side,");
            }
            let css = if is_stroke(key) && self.is_canvas { &mut self.overlay } else { &mut self.css };
            css.extend(key.chars().flat_map(|c| {
                c.is_ascii_uppercase().then_some('-').into_iter().chain([c.to_ascii_lowercase()])
            }));
            css.extend([":", &value, ";"]);
        }
    }

    /// Whether the prop means on this node what the CSS property of its name does.
    fn is_plain_css(&self, key: &str) -> bool {
        match key {
            "display" | "position" | "left" | "top" | "right" | "bottom" | "width" | "height" => false,
            "rotate" | "verticalAlign" | "objectFit" => false,
            _ if key.starts_with("padding") && self.is_canvas => {
                matches!(self.flow(), Flow::Row | Flow::Column)
            }
            _ if is_stroke(key) => {
                prop_kind(key).is_some()
                    && self.appearance != Appearance::Outline
                    && (!self.is_canvas || self.has("borderStyle") && self.has("borderColor"))
            }
            "backgroundColor" | "backgroundImage" | "boxShadow" => self.appearance != Appearance::Outline,
            _ => prop_kind(key).is_some_and(|kind| kind != PropKind::Content),
        }
    }

    fn arrange(&mut self) {
        let flow = self.flow();
        self.css += match (self.appearance, flow) {
            _ if self.is("display", "none") => "display:none;",
            (Appearance::Text, _) if self.is_canvas && !self.has("width") => "white-space:pre;",
            (Appearance::Text, _) => "white-space:pre-wrap;overflow-wrap:break-word;",
            (_, Flow::Row | Flow::Column) if self.is_canvas => "display:flex;align-items:flex-start;",
            (_, Flow::Row | Flow::Column) => "display:flex;",
            (Appearance::Box, Flow::Hugged) if !self.node.children.is_empty() => {
                "display:grid;place-items:start;"
            }
            _ => "",
        };
        self.css += match self.node.props.text("verticalAlign") {
            Some("middle") => "align-content:center;",
            Some("bottom") => "align-content:end;",
            _ => "",
        };
        let fonts = self.node.props.text("fontFamily").map(|fonts| self.sheet.fonts(fonts));
        self.add("font-family", fonts);
    }

    fn place(&mut self, parent: Flow) {
        const EDGES: [&str; 4] = ["left", "top", "right", "bottom"];
        let is_absolute = match parent {
            Flow::Board | Flow::Hugged => false,
            Flow::Free => true,
            Flow::Stack if !self.has("position") => EDGES.iter().any(|edge| self.has(edge)),
            _ => self.is("position", "absolute"),
        };
        if is_absolute {
            self.css += if self.is_canvas {
                "position:absolute;left:0;top:0;width:max-content;"
            } else {
                "position:absolute;"
            };
        }
        if parent == Flow::Hugged {
            self.css += "grid-area:1/1;";
            for edge in ["left", "top"] {
                let offset = self.value(edge);
                self.add(&format!("margin-{edge}"), offset);
            }
        } else if is_absolute || self.is("position", "relative") {
            for edge in EDGES {
                let offset = self.value(edge);
                self.add(edge, offset);
            }
        }
        for (key, along) in [("width", Flow::Row), ("height", Flow::Column)] {
            let size = match self.node.props.text(key) {
                Some("fill") if parent == Flow::Board => None,
                Some("fill") if is_absolute || !matches!(parent, Flow::Row | Flow::Column) => {
                    Some("100%".into())
                }
                Some("fill") => {
                    self.css += &if parent == along {
                        format!("flex:1;min-{key}:0;")
                    } else {
                        "align-self:stretch;".into()
                    };
                    None
                }
                Some("hug") => Some("fit-content".into()),
                None if !self.has(key) && self.appearance == Appearance::Icon => Some("1.25em".into()),
                None if !self.has(key) && self.node.kind == "image" && !self.is_canvas => {
                    self.css += &format!("min-{key}:64px;");
                    None
                }
                _ => self.value(key),
            };
            self.add(key, size);
        }
        if !self.is_canvas && parent == Flow::Row && self.appearance == Appearance::Text {
            self.css += "flex-shrink:1;";
        }
        let degrees = self
            .node
            .props
            .get("rotate")
            .and_then(|turn| Scalar::from(turn.to_string().trim_end_matches("deg")).as_px());
        self.add(
            "rotate",
            degrees.map(|degrees| {
                format!("{degrees}deg{}", if self.is_canvas { ";transform-origin:0 0" } else { "" })
            }),
        );
    }

    fn paint(&mut self) {
        let is_width = |key| is_stroke(key) && !matches!(key, "borderColor" | "borderStyle");
        let has_width = self.node.props.iter().any(|(key, _)| is_width(key));
        match self.appearance {
            Appearance::Outline => {
                self.css += "fill:none;stroke:none;";
                for (property, key) in [
                    ("fill", "backgroundColor"),
                    ("stroke", "borderColor"),
                    ("stroke-width", "borderTopWidth"),
                ] {
                    let value = self.value(key);
                    self.add(property, value);
                }
            }
            // A rule's colour is its fill.
            _ if self.is_canvas && !self.has("borderStyle") => {
                let color = self.value("borderColor");
                self.add("background-color", color);
            }
            _ if self.has("borderColor") && !has_width => {
                *(if self.is_canvas { &mut self.overlay } else { &mut self.css }) += "border-width:1px;";
            }
            _ => {}
        }
        match self.appearance {
            Appearance::Ellipse => self.css += "border-radius:50%;",
            Appearance::Text if self.has("backgroundImage") && !self.has("color") => {
                self.css += "background-clip:text;color:transparent;"
            }
            Appearance::Icon if !self.has("color") => {
                let color = self.value("fill").or_else(|| self.value("stroke"));
                self.add("color", color);
            }
            _ => {}
        }
        if self.has("src") || self.node.kind == "image" {
            self.css += "background-color:#dcdee5;";
        }
    }
}
