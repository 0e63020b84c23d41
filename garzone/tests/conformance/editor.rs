//! An editor written from docs/port.md. Its instances hold parts with ids of their own, and it rejects whatever its
//! description does not declare.

use std::collections::BTreeMap;

use garzone::port::PropSpec;
use garzone::tokens::{Lengths, Options};
use garzone::tree::Bounds;
use garzone::tree::vocabulary::{PropKind, prop_kind};
use garzone::{
    Catalog, Change, Description, Edit, Error, Node, NodeId, NodeRecord, Props, Result, Scalar, Selection,
    ToolPort,
};
use serde_json::{Value, json};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Flaw {
    RejectsHug,
    RoundsLengths,
    /// The one that the check lets pass.
    HasSinglePrecision,
    MeasuresWithoutChange,
    MeasuresFromPage,
    RendersWithoutChange,
    RendersText,
    IgnoresTokenEdits,
    LacksSources,
    LacksPaths,
    KeepsPartsOnSwap,
}

#[derive(Clone)]
pub struct Editor {
    pub described: Value,
    pub catalog: Catalog,
    pub selected: Vec<NodeId>,
    pub has_canvas: bool,
    pub flaw: Option<Flaw>,
    pub commits: Vec<Change>,
    /// Each with only its own props.
    nodes: BTreeMap<NodeId, NodeRecord>,
    last_id: u32,
}

fn fail<T>(why: String) -> Result<T> {
    Err(Error::port(why))
}

impl Editor {
    /// The first tree is the page being worked on.
    pub fn new(mut described: Value, pages: &[Value]) -> Self {
        described["ownPartIds"] = true.into();
        let css = ":root { --text-ink: #111; --surface-card: #fff; --border-line: #ddd; --space-1: 4px; --space-2: 8px;
            --radius-1: 6px; --font-size-s: 12px; --font-size-m: 16px; --font-weight-bold: 700; --font-family-ui: 'A B', serif }";
        let catalog = Catalog::from_sources([("app.css", css)], Default::default()).unwrap();
        let (selected, commits, nodes) = Default::default();
        let mut editor =
            Self { described, catalog, selected, has_canvas: false, flaw: None, commits, nodes, last_id: 0 };
        pages.iter().for_each(|page| editor.add(&serde_json::from_value(page.clone()).unwrap(), None));
        editor.follow_components();
        editor
    }

    pub fn bind_lengths(&mut self) {
        self.catalog = self.catalog.with_options(Options { lengths: Lengths::Var, ..Options::default() });
    }

    pub fn props(&self, path: &str) -> Value {
        json!(self.read(&self.resolve(path).unwrap()).unwrap().props)
    }

    /// The node that an id names, or that `instance/child` does.
    pub fn resolve(&self, path: &str) -> Result<NodeId> {
        let mut steps = path.split('/');
        let mut found = self.nodes.get(steps.next().unwrap());
        for step in steps {
            let source = |node: &&NodeRecord| self.nodes.get(node.source.as_ref()?);
            let stands_for =
                |node: &&NodeRecord| std::iter::successors(source(node), source).any(|node| node.id == step);
            found = found
                .filter(|_| self.flaw != Some(Flaw::LacksPaths))
                .and_then(|top| self.parts(&top.id).into_iter().find(stands_for));
        }
        found.map_or_else(|| fail(format!("no node {path}")), |node| Ok(node.id.clone()))
    }

    fn parts(&self, id: &str) -> Vec<&NodeRecord> {
        let own = self.nodes[id]
            .children
            .iter()
            .map(|child| &self.nodes[child])
            .filter(|child| child.source.is_some());
        own.flat_map(|part| [part].into_iter().chain(self.parts(&part.id))).collect()
    }

    fn model_of(&self, node: &NodeRecord) -> Option<NodeId> {
        node.props
            .text("component")
            .map(Into::into)
            .or(node.source.clone())
            .filter(|id| self.nodes.contains_key(id))
    }

    fn read(&self, id: &str) -> Option<NodeRecord> {
        let mut node = self.nodes.get(id)?.clone();
        let model = self.model_of(&node).and_then(|model| self.read(&model)).unwrap_or_default();
        for (key, value) in model.props.iter().filter(|(key, _)| *key != "reusable") {
            let is_place = matches!(key, "position" | "left" | "top" | "right" | "bottom");
            if node.props.get(key).is_none() && !(is_place && node.source.is_none()) {
                node.props.set(key, Some(value.clone()));
                node.inherited.push(key.into());
            }
        }
        node.source.take_if(|_| self.flaw == Some(Flaw::LacksSources));
        Some(node)
    }

    fn fresh_id(&mut self) -> NodeId {
        self.last_id += 1;
        self.last_id.to_string().into()
    }

    fn add(&mut self, node: &Node, parent: Option<&NodeId>) {
        let Node { id, kind, props, .. } = node.clone();
        let children = node.children.iter().map(|child| child.id.clone()).collect();
        let record = NodeRecord {
            id: id.clone(),
            kind,
            props,
            parent: parent.cloned(),
            children,
            ..Default::default()
        };
        self.nodes.insert(id.clone(), record);
        node.children.iter().for_each(|child| self.add(child, Some(&id)));
        if let Some(original) = node.copy_of.as_ref().filter(|_| node.kind == "instance") {
            let inherited = self.read(original).unwrap().inherited;
            inherited.iter().for_each(|key| _ = self.node(&id).props.set(key, None));
            self.clone_children(original, &id);
        }
    }

    fn clone_children(&mut self, original: &str, copy: &NodeId) {
        for child in self.nodes[original].children.clone() {
            let (id, parent) = (self.fresh_id(), Some(copy.clone()));
            let record =
                NodeRecord { id: id.clone(), parent, children: Vec::new(), ..self.nodes[&child].clone() };
            self.nodes.insert(id.clone(), record);
            self.node(copy).children.push(id.clone());
            self.clone_children(&child, &id);
        }
    }

    fn node(&mut self, id: &str) -> &mut NodeRecord {
        self.nodes.get_mut(id).unwrap()
    }

    fn erase(&mut self, id: &str) {
        self.nodes.remove(id).unwrap().children.iter().for_each(|child| self.erase(child));
    }

    fn follow_components(&mut self) {
        for id in self.nodes.keys().cloned().collect::<Vec<_>>() {
            self.follow(&id);
        }
    }

    /// Gives a node one part for each child of what it stands for, unless it holds nodes of its own.
    fn follow(&mut self, id: &NodeId) {
        let Some(model) = self.nodes.get(id).and_then(|node| self.model_of(node)) else { return };
        self.follow(&model);
        let old = self.nodes[id].children.clone();
        if old.iter().any(|child| self.nodes[child].source.is_none()) {
            return;
        }
        let mut parts = Vec::new();
        for source in self.nodes[&model].children.clone() {
            let kept = old.iter().find(|part| self.nodes[*part].source.as_ref() == Some(&source)).cloned();
            let (part, kind) = (kept.unwrap_or_else(|| self.fresh_id()), self.nodes[&source].kind.clone());
            let (parent, source) = (Some(id.clone()), Some(source));
            self.nodes.entry(part.clone()).or_insert(NodeRecord {
                id: part.clone(),
                kind,
                parent,
                source,
                ..Default::default()
            });
            self.follow(&part);
            parts.push(part);
        }
        old.iter().filter(|part| !parts.contains(part)).for_each(|part| self.erase(part));
        self.node(id).children = parts;
    }

    fn detach(&mut self, id: &NodeId) {
        let parent = self.nodes[id].parent.clone().unwrap();
        self.node(&parent).children.retain(|child| child != id);
    }

    fn attach(&mut self, id: &NodeId, parent: &str, index: usize) -> Result<()> {
        let parent = self.resolve(parent)?;
        if self.nodes[&parent].parent.is_some() {
            self.require_holder(&self.nodes[&parent].kind)?;
        }
        self.node(&parent).children.insert(index, id.clone());
        self.node(id).parent = Some(parent);
        Ok(())
    }

    fn apply(&mut self, edit: &Edit) -> Result<()> {
        match edit {
            Edit::Set { id, key, value, .. } => {
                let id = self.resolve(id)?;
                let node = self.read(&id).unwrap();
                self.require_prop(&node.kind, &node.props, key, value.as_ref())?;
                let value = match (self.flaw, value.as_ref().and_then(Scalar::as_px)) {
                    (Some(Flaw::RoundsLengths), Some(12.5)) => Some("13px".into()),
                    (Some(Flaw::HasSinglePrecision), Some(px)) => Some(f64::from(px as f32).into()),
                    _ => value.clone(),
                };
                if key != "component" || self.flaw != Some(Flaw::KeepsPartsOnSwap) {
                    self.node(&id).props.set(key, value);
                }
            }
            Edit::Insert { parent, index, node } => {
                node.walk().try_for_each(|node| self.require_node(node))?;
                self.add(node, None);
                self.attach(&node.id, parent, *index)?;
            }
            Edit::Move { id, parent, index } => {
                self.detach(&self.resolve(id)?);
                self.attach(id, parent, *index)?;
            }
            Edit::Remove { id } => {
                self.detach(&self.resolve(id)?);
                self.erase(id);
            }
        }
        self.follow_components();
        Ok(())
    }

    fn after(&self, change: &Change) -> Result<Self> {
        let mut next = Self {
            commits: Vec::new(),
            nodes: self.nodes.clone(),
            described: self.described.clone(),
            catalog: self.catalog.clone(),
            selected: self.selected.clone(),
            ..*self
        };
        if !change.token_edits.is_empty() && self.flaw != Some(Flaw::IgnoresTokenEdits) {
            next.catalog = self.catalog.with_edits(&change.token_edits);
        }
        change.edits.iter().try_for_each(|edit| next.apply(edit))?;
        Ok(next)
    }

    /// The type's spec, or null. In a list of types, each takes all.
    fn type_spec(&self, kind: &str) -> Value {
        match &self.described["types"] {
            Value::Object(specs) => specs.get(kind).cloned().unwrap_or_default(),
            _ => json!({"children": !matches!(kind, "text" | "icon" | "image")}),
        }
    }

    fn require_holder(&self, kind: &str) -> Result<()> {
        let spec = self.type_spec(kind);
        let holds = !spec.is_null() && spec["children"].as_bool().unwrap_or(kind == "frame");
        if holds { Ok(()) } else { fail(format!("a {kind} takes no children")) }
    }

    fn require_node(&self, node: &Node) -> Result<()> {
        let source = node.copy_of.as_ref().and_then(|id| self.read(id));
        if source.is_none() {
            let spec = self.type_spec(&node.kind);
            if spec.is_null() || spec["insert"] == false {
                return fail(format!("no type {}", node.kind));
            }
            node.children.iter().try_for_each(|_| self.require_holder(&node.kind))?;
        }
        let copied = source.unwrap_or_default().props;
        let mut new = node.props.iter().filter(|(key, value)| copied.get(key) != Some(value));
        new.try_for_each(|(key, value)| self.require_prop(&node.kind, &node.props, key, Some(value)))
    }

    fn require_prop(&self, kind: &str, props: &Props, key: &str, value: Option<&Scalar>) -> Result<()> {
        let (spec, all) = (self.type_spec(kind), &self.described["props"]);
        let names = |list: &Value| {
            list.get(key).is_some() || list.as_array().is_some_and(|keys| keys.contains(&key.into()))
        };
        if key == "component" && kind == "instance" || key == "reusable" && self.described[key] == true {
            return Ok(());
        }
        let component = props.text("component").and_then(|id| self.read(id));
        let is_taken = match (&spec["props"], self.described["types"].as_object(), component) {
            (Value::Null, Some(_), Some(model)) => {
                return self.require_prop(&model.kind, &model.props, key, value);
            }
            (Value::Null, types, _) => {
                !spec.is_null()
                    && (names(all) || types.into_iter().flatten().any(|(_, spec)| names(&spec["props"])))
            }
            (list, ..) => names(list),
        };
        let spec = all.get(key).map(|spec| serde_json::from_value(spec.clone()).unwrap()).unwrap_or_default();
        let is_rejected = self.flaw == Some(Flaw::RejectsHug) && value == Some(&"hug".into());
        match is_taken && !is_rejected && value.is_none_or(|value| self.holds(key, &spec, value)) {
            true => Ok(()),
            false => fail(format!("a {kind} cannot have {key}: {value:?}")),
        }
    }

    /// The page's table of values.
    fn holds(&self, key: &str, spec: &PropSpec, value: &Scalar) -> bool {
        let (text, declared) = (value.as_str().unwrap_or_default(), json!(spec));
        let (kind, words): (&str, &[&str]) = match (key, prop_kind(key)) {
            (_, Some(PropKind::Size)) => ("length", &["fill", "hug"]),
            (_, Some(PropKind::Length)) if key.starts_with("margin") => ("length", &["auto"]),
            (_, Some(PropKind::Length)) => ("length", &[]),
            ("lineHeight", _) if !text.is_empty() => ("length", &[]),
            (_, Some(PropKind::Number)) => ("number", &[]),
            (_, Some(PropKind::Keyword(words))) => ("word", words),
            (_, Some(PropKind::Color)) | ("glow", _) => ("color", &["transparent"]),
            ("bleed", _) => ("length", &[]),
            _ => (if spec.words.is_some() { "word" } else { "text" }, &[]),
        };
        let is_signed = prop_kind(key).is_none()
            || ["left", "top", "right", "bottom", "margin", "letterSpacing", "rotate"]
                .iter()
                .any(|start| key.starts_with(start));
        let least = spec.min.unwrap_or(if is_signed { f64::MIN } else { 0.0 });
        let range = least..=spec.max.unwrap_or(if key == "opacity" { 1.0 } else { f64::MAX });
        let token = text.strip_prefix("var(--").and_then(|id| self.catalog.get(id.strip_suffix(')')?));
        let bound = token.filter(|_| self.catalog.options().lengths == Lengths::Var);
        let bound_number = bound.and_then(|token| token.px.or(token.value.parse().ok()));
        spec.words.as_ref().map_or(words.contains(&text), |words| words.contains(&text.into()))
            || match (declared["kind"].as_str().unwrap_or(kind), value) {
                ("length" | "number" | "integer", _) if let Some(number) = bound_number => {
                    range.contains(&number)
                }
                ("text", _) if key == "fontFamily" && bound.is_some() => true,
                ("length", _) => text
                    .strip_suffix("px")
                    .and_then(|px| px.parse().ok())
                    .is_some_and(|px| range.contains(&px)),
                ("number", Scalar::Number(number)) => range.contains(number),
                ("integer", Scalar::Number(number)) => range.contains(number) && number.fract() == 0.0,
                ("color", _) => token.is_some_and(|token| {
                    token.rgba.is_some() && spec.roles.iter().all(|role| token.roles.contains(role))
                }),
                ("text", Scalar::Text(_)) => key != "fontFamily" || !text.contains([',', '\'', '(']),
                ("flag", Scalar::Bool(_)) => true,
                _ => false,
            }
    }

    fn bounds(&self, id: &str) -> Option<Bounds> {
        let node = self.read(&self.resolve(id).ok()?)?;
        let px = |key, usual| node.props.get(key).and_then(Scalar::as_px).unwrap_or(usual);
        let outer = node.parent.as_ref().filter(|_| self.flaw == Some(Flaw::MeasuresFromPage));
        let x = px("left", 0.0) + outer.and_then(|parent| self.bounds(parent)).map_or(0.0, |bounds| bounds.x);
        Some(Bounds { x, y: px("top", 0.0), width: px("width", 100.0), height: px("height", 20.0) })
    }
}

impl ToolPort for Editor {
    fn get_selection(&mut self) -> Result<Selection> {
        Ok(Selection { root: "page".into(), ids: self.selected.clone() })
    }

    fn read_nodes(&mut self, ids: &[NodeId]) -> Result<Vec<Option<NodeRecord>>> {
        Ok(ids.iter().map(|id| self.read(id)).collect())
    }

    fn list_tokens(&mut self) -> Result<Option<Catalog>> {
        Ok(Some(self.catalog.clone()))
    }

    fn commit(&mut self, change: &Change) -> Result<()> {
        *self = Self {
            commits: [&self.commits[..], std::slice::from_ref(change)].concat(),
            ..self.after(change)?
        };
        Ok(())
    }

    fn new_id(&mut self) -> Result<Option<NodeId>> {
        Ok(Some(format!("n{}", self.fresh_id()).into()))
    }

    fn describe(&mut self) -> Result<Description> {
        serde_json::from_value(self.described.clone()).map_err(|cause| Error::port(cause.to_string()))
    }

    fn measure(&mut self, change: &Change, ids: &[NodeId]) -> Result<Option<Vec<Option<Bounds>>>> {
        let after =
            if self.flaw == Some(Flaw::MeasuresWithoutChange) { self.clone() } else { self.after(change)? };
        Ok(self.has_canvas.then(|| ids.iter().map(|id| after.bounds(id)).collect()))
    }

    fn can_render(&mut self) -> bool {
        self.has_canvas
    }

    /// A picture of one pixel, with the node's width after its end.
    fn render_node(&mut self, change: &Change, id: &NodeId) -> Result<Option<Vec<u8>>> {
        const PNG: &[u8] = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01\0\0\0\x01\x08\x06\0\0\0\x1f\x15\xc4\x89\
            \0\0\0\rIDATx\xdacd\xf8\xcfP\x0f\0\x03\x86\x01\x80Z4}k\0\0\0\0IEND\xaeB`\x82";
        let width = self.after(change)?.bounds(id).map_or(0, |bounds| bounds.width as u8);
        Ok(Some(match self.flaw {
            Some(Flaw::RendersText) => b"<svg/>".into(),
            Some(Flaw::RendersWithoutChange) => PNG.into(),
            _ => [PNG, &[width]].concat(),
        }))
    }
}
