//! Expands the text of a read, by the rules of docs/tools.md and with none of the code that writes it.

use std::collections::{BTreeMap, HashMap};

use garzone::{CallStatus, Session, ToolPort};
use serde_json::{Value, json};

pub type Spelled = BTreeMap<String, String>;

/// One node of a read, with its styles and its repeat spelled out.
#[derive(Clone, Debug, Default)]
pub struct Row {
    pub id: String,
    /// The row above it, or the node that its heading names.
    pub above: Option<String>,
    pub level: usize,
    pub kind: Option<String>,
    pub props: Spelled,
    pub notes: Vec<String>,
    /// The instance whose component this row only differs from.
    pub instance: Option<String>,
}

/// Every page of a read.
pub fn pages(session: &mut Session<impl ToolPort>, mut arguments: Value) -> Vec<String> {
    let mut pages = Vec::new();
    loop {
        let result = session.call("readSubtree", &arguments.to_string()).unwrap();
        assert_eq!(result.status, CallStatus::Ok, "{}", result.content);
        let after = result.content.rsplit_once("</design>").unwrap().1;
        let cursor = after.split_once("with cursor \"").map(|(_, rest)| json!(rest.split('"').next()));
        pages.push(result.content);
        assert!(pages.len() < 2_000, "the cursors do not end");
        let Some(cursor) = cursor else { return pages };
        arguments = json!({"cursor": cursor});
    }
}

struct Reader<'a> {
    rest: &'a str,
    styles: &'a mut HashMap<String, Spelled>,
}

impl Reader<'_> {
    fn eat(&mut self, start: &str) -> bool {
        self.rest.strip_prefix(start).map(|rest| self.rest = rest).is_some()
    }

    fn until(&mut self, is_end: impl Fn(&str) -> bool) -> String {
        let end = self.rest.char_indices().map(|(at, _)| at).find(|at| is_end(&self.rest[*at..]));
        let (word, rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        self.rest = rest;
        word.into()
    }

    /// A word or a quoted text. One that was cut ends in `…`.
    fn value(&mut self) -> String {
        if !self.rest.starts_with('"') {
            return self.until(|rest| {
                rest.starts_with([' ', ',', '=', '{', '}']) || rest.starts_with(": ") || rest == ":"
            });
        }
        let mut strings = serde_json::Deserializer::from_str(self.rest).into_iter::<String>();
        let text = strings.next().unwrap().unwrap();
        self.rest = &self.rest[strings.byte_offset()..];
        if self.eat("(+") {
            self.until(|rest| rest.starts_with(')'));
            self.eat(")");
            return text + "…";
        }
        if self.eat("…") { text + "…" } else { text }
    }

    fn style(&mut self) -> Spelled {
        let mut props = Spelled::new();
        while !self.eat("}") {
            self.eat(" ");
            let key = self.value();
            assert!(self.eat("="), "{}", self.rest);
            props.insert(key, self.value());
        }
        props
    }

    /// A node up to the next one, and the id that it is like.
    fn row(&mut self) -> (Row, Option<String>) {
        assert!(self.eat("#"), "{}", self.rest);
        let (mut row, mut like) = (Row { id: self.value(), ..Row::default() }, None);
        while self.eat(" ") {
            if self.eat("like #") {
                like = Some(self.value());
            } else if self.eat("(") {
                row.notes.push(self.until(|rest| rest.starts_with(')')).replace('"', ""));
                self.eat(")");
            } else if self.eat(".") {
                let name = self.value();
                if self.eat("{") {
                    let style = self.style();
                    assert!(self.styles.insert(name.clone(), style).is_none());
                }
                row.props.extend(self.styles[&name].clone());
            } else {
                let (is_quoted, word) = (self.rest.starts_with('"'), self.value());
                match (self.eat("="), is_quoted) {
                    (true, _) if word == "parent" => row.above = self.eat("#").then(|| self.value()),
                    (true, _) => _ = row.props.insert(word, self.value()),
                    (false, true) => _ = row.props.insert("name".into(), word),
                    (false, false) => row.kind = Some(word),
                }
            }
        }
        (row, like)
    }
}

/// The nodes of one page, in its order.
pub fn rows(page: &str) -> Vec<Row> {
    let body = page.split_once("<design>\n").unwrap().1.rsplit_once("</design>").unwrap().0;
    let (mut rows, mut styles) = (Vec::<Row>::new(), HashMap::new());
    let (mut font, mut heading) = (Spelled::new(), None);
    for line in body.lines() {
        let mut reader = Reader { rest: line.trim_start(), styles: &mut styles };
        if reader.eat("text{") {
            font = reader.style();
        } else if reader.eat("In #") {
            heading = Some(reader.value());
        } else if reader.rest.starts_with('#') {
            let mut level = line.len() - reader.rest.len();
            let (mut row, like) = reader.row();
            let mut model = like.map(|like| rows.iter().position(|row| row.id == like).unwrap());
            let first_level = model.map(|model| (level, rows[model].level));
            loop {
                if let (Some(at), Some((own, theirs))) = (&mut model, first_level) {
                    let other = &rows[*at];
                    (level, row.kind) = (own + other.level - theirs, other.kind.clone());
                    row.props = other.props.clone().into_iter().chain(row.props).collect();
                    *at += 1;
                }
                let above = rows.iter().rfind(|row| row.level < level);
                let is_open = |row: &&Row| !row.notes.iter().any(|note| note == "own children");
                let is_instance = row.kind.is_none() && row.props.contains_key("component");
                row.instance = if is_instance {
                    Some(row.id.clone())
                } else {
                    above.filter(is_open).and_then(|above| above.instance.clone())
                };
                (row.level, row.above) =
                    (level, row.above.or(above.map(|above| above.id.clone())).or(heading.clone()));
                let is_text =
                    row.kind.as_deref().map_or(row.props.contains_key("text"), |kind| kind == "text");
                if is_text && row.instance.is_none() && model.is_none() {
                    row.props = font.clone().into_iter().chain(row.props).collect();
                }
                rows.push(row);
                level += usize::from(reader.eat(": "));
                if reader.rest.is_empty() {
                    break;
                }
                reader.eat(", ");
                row = reader.row().0;
            }
        }
    }
    rows
}

/// The ids on some pages, in their order.
pub fn ids(pages: &[String]) -> Vec<String> {
    pages.iter().flat_map(|page| rows(page)).map(|row| row.id).collect()
}
