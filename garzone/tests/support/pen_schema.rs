//! Checks a .pen file against the published schema of its version. It shares no code with `Document`.

use serde_json::Value;

/// What in the file does not fit, as `id.member: why`. An instance and an override may have any node's members.
pub fn faults(text: &str) -> Vec<String> {
    let root: Value = serde_json::from_str(text.trim_start_matches('\u{feff}')).expect("JSON");
    let minor = root["version"].as_str().and_then(|version| version.strip_prefix("2.")?.parse().ok());
    let mut checker =
        Checker { minor: minor.expect("a version 2.x"), variables: &root["variables"], faults: Vec::new() };
    for (name, variable) in root["variables"].as_object().into_iter().flatten() {
        if name.contains(':') || !checker.is_definition(variable) {
            checker.faults.push(format!("variables.{name}: {variable} does not fit"));
        }
    }
    items(&root["children"]).iter().for_each(|node| checker.node(node));
    checker.faults
}

const ENTITY: &str =
    "type id name context reusable theme enabled opacity flipX flipY layoutPosition metadata rotation x y";
const SIZE: &str = "width height";
const STROKE: &str = "stroke strokeWidth strokeLinecap strokeLinejoin strokeAlignment";
const LAYOUT: &str = "layout gap layoutIncludeStroke padding justifyContent alignItems";
const TEXT: &str = "content fontFamily fontSize fontWeight letterSpacing fontStyle underline lineHeight textAlign \
                    textAlignVertical strikethrough href";

/// The items of a list, or else the value alone.
fn items(value: &Value) -> &[Value] {
    match value {
        Value::Array(items) => items,
        Value::Null => &[],
        _ => std::slice::from_ref(value),
    }
}

fn is_one_of(word: &str, words: &str) -> bool {
    words.split(' ').any(|known| known == word)
}

fn is_word(value: &Value, words: &str) -> bool {
    value.as_str().is_some_and(|word| is_one_of(word, words))
}

/// Whether it is an object that has the `required` members, and of whose members each `fits`.
fn is_object(value: &Value, required: &[&str], fits: impl Fn(&str, &Value) -> bool) -> bool {
    value.as_object().is_some_and(|members| {
        required.iter().all(|key| members.contains_key(*key))
            && members.iter().all(|(key, value)| fits(key, value))
    })
}

struct Checker<'a> {
    /// Of the version.
    minor: u32,
    variables: &'a Value,
    faults: Vec<String>,
}

impl Checker<'_> {
    /// The members of a type besides those of every node, or `None` if this version has no such type.
    fn members_of(&self, kind: &str) -> Option<String> {
        let graphics = format!("{SIZE} {STROKE} fill effect");
        Some(match (kind, self.minor) {
            ("frame", _) => format!("{graphics} {LAYOUT} cornerRadius children clip placeholder slot"),
            ("group", ..=10) => format!("{SIZE} {LAYOUT} children effect"),
            ("group", _) => "children effect".into(),
            ("rectangle", _) => format!("{graphics} cornerRadius"),
            ("ellipse", _) => format!("{graphics} innerRadius startAngle sweepAngle"),
            ("polygon", _) => format!("{graphics} polygonCount cornerRadius"),
            ("path", _) => format!("{graphics} fillRule geometry viewBox"),
            ("line", ..=16) => graphics,
            ("text", _) => format!("{graphics} {TEXT} textGrowth"),
            ("note" | "context", _) => format!("{SIZE} {TEXT}"),
            ("prompt", _) => format!("{SIZE} {TEXT} model"),
            ("icon_font", ..=12) => format!("{SIZE} effect fill weight iconFontName iconFontFamily"),
            ("icon", 12..) => format!("{SIZE} effect fill weight icon library"),
            ("script", 11..) => format!("{SIZE} clip scriptUri inputs"),
            ("browser", 18..) => {
                format!("{SIZE} {STROKE} effect cornerRadius url deviceId zoom scrollX scrollY")
            }
            _ => return None,
        })
    }

    fn node(&mut self, node: &Value) {
        let (id, kind) = (node["id"].as_str().unwrap_or_default(), node["type"].as_str().unwrap_or_default());
        if id.is_empty() || id.contains('/') {
            self.faults.push(format!("{id}.id: it must be a string without a slash"));
        }
        match self.members_of(kind) {
            _ if kind == "ref" && node["ref"].is_string() => self.members(id, node, None),
            Some(members) => self.members(id, node, Some(&format!("{ENTITY} {members}"))),
            None => self.faults.push(format!("{id}.type: this version has no {kind}")),
        }
    }

    fn members(&mut self, id: &str, object: &Value, allowed: Option<&str>) {
        for (key, value) in object.as_object().into_iter().flatten() {
            if allowed.is_some_and(|allowed| !is_one_of(key, allowed)) {
                self.faults.push(format!("{id}.{key}: its type has no such member"));
            } else if !self.fits(key, value) {
                self.faults.push(format!("{id}.{key}: {value} does not fit"));
            }
        }
        items(&object["children"]).iter().for_each(|child| self.node(child));
        for (path, entry) in object["descendants"].as_object().into_iter().flatten() {
            match entry.get("type") {
                Some(_) => self.node(entry),
                None => self.members(&format!("{id}/{path}"), entry, None),
            }
        }
    }

    /// Whether it names a variable of this type, or one from another file.
    fn is_variable(&self, value: &Value, kind: &str) -> bool {
        let name = value.as_str().and_then(|text| text.strip_prefix('$'));
        name.is_some_and(|name| self.variables.get(name).is_none_or(|variable| variable["type"] == kind))
    }

    fn is_number(&self, value: &Value) -> bool {
        value.is_number() || self.is_variable(value, "number")
    }

    fn is_flag(&self, value: &Value) -> bool {
        value.is_boolean() || self.is_variable(value, "boolean")
    }

    fn is_string(&self, value: &Value) -> bool {
        value.as_str().is_some_and(|text| !text.starts_with('$')) || self.is_variable(value, "string")
    }

    fn is_color(&self, value: &Value) -> bool {
        let is_hex = |digits: &str| {
            matches!(digits.len(), 3 | 6 | 8) && digits.bytes().all(|digit| digit.is_ascii_hexdigit())
        };
        value.as_str().and_then(|text| text.strip_prefix('#')).is_some_and(is_hex)
            || self.is_variable(value, "color")
    }

    fn is_definition(&self, variable: &Value) -> bool {
        let mut values = items(&variable["value"]).iter().map(|themed| themed.get("value").unwrap_or(themed));
        values.all(|value| match variable["type"].as_str() {
            Some("color") => self.is_color(value),
            Some("number") => self.is_number(value),
            Some("string") => self.is_string(value),
            kind => kind == Some("boolean") && self.is_flag(value),
        })
    }

    /// One number, or a list of one of these lengths.
    fn is_numbers(&self, value: &Value, lengths: &[usize]) -> bool {
        value.as_array().is_none_or(|list| lengths.contains(&list.len()))
            && !value.is_null()
            && items(value).iter().all(|item| self.is_number(item))
    }

    fn is_numbers_under(&self, value: &Value, required: &[&str], keys: &str) -> bool {
        is_object(value, required, |key, number| is_one_of(key, keys) && self.is_number(number))
    }

    fn is_width(&self, value: &Value) -> bool {
        self.is_number(value) || self.is_numbers_under(value, &[], "top right bottom left")
    }

    fn fits(&self, key: &str, value: &Value) -> bool {
        let is_separate_stroke = self.minor >= 12;
        match key {
            _ if value.is_null() => false,
            "x" | "y" => value.is_number(),
            "name" | "context" | "href" | "geometry" | "ref" => value.is_string(),
            "enabled" | "flipX" | "flipY" | "clip" | "underline" | "strikethrough" => self.is_flag(value),
            "opacity" | "rotation" | "gap" | "fontSize" | "letterSpacing" | "lineHeight" | "weight"
            | "innerRadius" | "startAngle" | "sweepAngle" | "polygonCount" => self.is_number(value),
            "content" if self.minor <= 10 && value.is_array() => true,
            "content" | "fontFamily" | "fontWeight" | "fontStyle" | "icon" | "library" | "iconFontName"
            | "iconFontFamily" | "model" => self.is_string(value),
            "width" | "height" => {
                let behavior = value.as_str().and_then(|text| text.split('(').next());
                self.is_number(value)
                    || behavior.is_some_and(|word| is_one_of(word, "fit_content fill_container"))
            }
            "padding" => self.is_numbers(value, &[2, 4]),
            "cornerRadius" => self.is_numbers(value, &[4]),
            "layout" => is_word(value, "none vertical horizontal"),
            "layoutPosition" => is_word(value, "auto absolute"),
            "justifyContent" => is_word(value, "start center end space_between space_around"),
            "alignItems" => is_word(value, "start center end"),
            "textAlign" => is_word(value, "left center right justify"),
            "textAlignVertical" => is_word(value, "top middle bottom"),
            "textGrowth" => is_word(value, "auto fixed-width fixed-width-height"),
            "fill" => self.are_fills(value),
            "stroke" => {
                is_separate_stroke && self.are_fills(value)
                    || self.minor <= 12 && self.is_stroke_object(value)
            }
            "strokeWidth" => is_separate_stroke && self.is_width(value),
            "strokeLinecap" | "strokeLinejoin" | "strokeAlignment" => is_separate_stroke && value.is_string(),
            "effect" => items(value).iter().all(|effect| self.is_effect(effect)),
            "children" => value.is_array(),
            _ => true,
        }
    }

    fn is_stroke_object(&self, stroke: &Value) -> bool {
        is_object(stroke, &[], |key, value| match key {
            "fill" => self.are_fills(value),
            "thickness" => self.is_width(value),
            "dashPattern" => value.as_array().is_some_and(|dashes| dashes.iter().all(Value::is_number)),
            _ => is_one_of(key, "align join miterAngle cap"),
        })
    }

    fn are_fills(&self, fills: &Value) -> bool {
        !fills.is_null() && items(fills).iter().all(|fill| self.is_color(fill) || self.is_fill_object(fill))
    }

    fn is_fill_object(&self, fill: &Value) -> bool {
        let kind = fill["type"].as_str().unwrap_or_default();
        let required: &[&str] = if kind == "color" { &["type", "color"] } else { &["type"] };
        is_object(fill, required, |key, value| match (kind, key) {
            (_, "type") => is_word(value, "color gradient image mesh_gradient shader"),
            (_, "enabled") => self.is_flag(value),
            (_, "blendMode") | ("image" | "shader", "url") => value.is_string(),
            ("color", _) => key == "color" && self.is_color(value),
            (_, "opacity") | ("gradient", "rotation") => self.is_number(value),
            ("gradient", "gradientType") => is_word(value, "linear radial angular"),
            ("gradient", "center") => self.is_numbers_under(value, &[], "x y"),
            ("gradient", "size") => self.is_numbers_under(value, &[], SIZE),
            ("gradient", "colors") => items(value).iter().all(|stop| {
                is_object(stop, &["color", "position"], |key, value| match key {
                    "color" => self.is_color(value),
                    _ => key == "position" && self.is_number(value),
                })
            }),
            ("image", "mode") => {
                self.minor < 20 && is_word(value, "stretch fill fit")
                    || self.minor > 17 && is_word(value, "stretch cover contain")
            }
            ("image", "transform") => self.minor > 17,
            ("mesh_gradient", "colors") => items(value).iter().all(|color| self.is_color(color)),
            ("mesh_gradient", "columns" | "rows" | "points") | ("shader", "uniforms") => true,
            _ => false,
        })
    }

    fn is_effect(&self, effect: &Value) -> bool {
        is_object(effect, &["type"], |key, value| match (effect["type"].as_str().unwrap_or_default(), key) {
            (_, "type") => is_word(value, "blur background_blur shadow shader"),
            (_, "enabled") => self.is_flag(value),
            ("blur" | "background_blur", "radius") | ("shadow", "blur") => self.is_number(value),
            ("shadow", "spread") => self.minor < 20 && self.is_number(value),
            ("shadow", "shadowType") => is_word(value, "inner outer"),
            ("shadow", "offset") => self.is_numbers_under(value, &["x", "y"], "x y"),
            ("shadow", "color") => self.is_color(value),
            ("shadow", "blendMode") | ("shader", "url" | "uniforms") => true,
            _ => false,
        })
    }
}
