//! A document's nodes as elements.

use std::fmt::Write;

use super::escape::Escaped;
use super::graphics;
use super::marks::Marks;
use super::sheet::Sheet;
use super::style::{Appearance, Flow, NodeStyle};
use crate::document::{Document, Format};
use crate::tree::{NodeRecord, Scalar};

pub(super) struct Drawing<'a> {
    document: &'a Document,
    marks: Option<&'a Marks>,
    /// How many more nodes may be drawn, or `None` once one was left out.
    room: Option<usize>,
    html: String,
}

impl<'a> Drawing<'a> {
    pub fn new(document: &'a Document, marks: Option<&'a Marks>, room: usize) -> Self {
        Self { document, marks, room: Some(room), html: String::new() }
    }

    pub fn is_cut(&self) -> bool {
        self.room.is_none()
    }

    /// A board under its name, or nothing if it is no board of this document.
    pub fn board(&mut self, id: &str, sheet: &mut Sheet) -> String {
        let is_board =
            |node: &NodeRecord| node.parent.as_ref().is_none_or(|parent| parent == self.document.root());
        let Some(node) = self.document.node(id).filter(is_board).filter(|_| !self.is_cut()) else {
            return String::new();
        };
        let width =
            node.props.get("width").and_then(|width| Scalar::from(sheet.literal(&width.to_string())).as_px());
        let _ = write!(
            self.html,
            "<figure><figcaption>{}</figcaption><div class=\"board s0\"{}>",
            Escaped(node.props.text("name").unwrap_or(id)),
            width.map(|px| format!(" style=\"--width:{}px\"", px.max(1.0))).unwrap_or_default(),
        );
        self.node(id, Flow::Board, 0, sheet);
        std::mem::take(&mut self.html) + "</div></figure>\n"
    }

    fn node(&mut self, id: &str, parent: Flow, outer_scope: usize, sheet: &mut Sheet) {
        self.room = self.room.and_then(|room| room.checked_sub(1));
        let Some(node) = self.room.and_then(|_| self.document.node(id)) else { return };
        let shape = self.document.shape(id);
        let appearance = if shape.is_some() { Appearance::Outline } else { self.appearance(&node) };
        let is_canvas = self.document.format() == Format::Pen;
        let mut style = NodeStyle {
            node: &node,
            appearance,
            is_canvas,
            sheet,
            css: String::new(),
            overlay: String::new(),
        };
        style.write(parent);
        let (flow, NodeStyle { css, overlay, .. }) = (style.flow(), style);

        let html = &mut self.html;
        let _ = write!(html, "<div class=\"c{}", sheet.class(css, overlay));
        let scope = sheet.themes.scope(outer_scope, self.document.own_theme(id));
        if scope != outer_scope {
            let _ = write!(html, " s{scope}");
        }
        html.extend(self.marks.and_then(|marks| marks.of(id)).into_iter().flat_map(|mark| [" ", mark]));
        let name = node.props.text("name").unwrap_or(&node.kind);
        let _ = write!(html, "\" data-id=\"{0}\" title=\"{1} ({0})\">", Escaped(id), Escaped(name));

        html.extend(shape.as_ref().and_then(graphics::outline));
        if appearance == Appearance::Icon {
            *html += &graphics::icon(node.props.text("icon").unwrap_or_default());
        }
        if let Some(src) = node.props.text("src").or((node.kind == "image").then_some("")) {
            *html += &graphics::image(src, node.props.text("objectFit"));
        }
        if let Some(text) = node.props.get("text") {
            let _ = write!(html, "{}", Escaped(&text.to_string()));
        }
        for child in &node.children {
            self.node(child, flow, scope, sheet);
        }
        self.html += "</div>";
    }

    /// An instance looks as its component does.
    fn appearance(&self, node: &NodeRecord) -> Appearance {
        let component = node.props.text("component").filter(|_| node.kind == "instance");
        match component.and_then(|component| self.document.node(component)) {
            Some(component) => self.appearance(&component),
            None => match node.kind.as_str() {
                "text" | "note" | "prompt" | "context" => Appearance::Text,
                "icon" => Appearance::Icon,
                "ellipse" => Appearance::Ellipse,
                _ => Appearance::Box,
            },
        }
    }
}
