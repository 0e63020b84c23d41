//! Fills: one or a list of colours, gradients and images, the last on top.

use super::variables::{Binder, Bindings};
use crate::document::format::VetoReason;
use crate::document::json::{Json, quote};
use crate::guard::{Piece, PieceKind, split_at_commas};
use crate::tree::Scalar;

/// Each `gradientType`, with its CSS function.
const GRADIENTS: [(&str, &str); 3] =
    [("linear", "linear-gradient"), ("radial", "radial-gradient"), ("angular", "conic-gradient")];

/// Each `objectFit`, with its image mode up to version 2.17 or so, and since.
const FITS: [(&str, &str, &str); 3] =
    [("cover", "fill", "cover"), ("contain", "fit", "contain"), ("fill", "stretch", "stretch")];

/// Whether a fill or an effect is of this type, and not switched off.
pub(super) fn is_on(layer: Json, kind: &str) -> bool {
    layer.has("type", kind) && layer.get("enabled").is_none_or(|flag| flag.0 != "false")
}

fn is_color(fill: Json) -> bool {
    fill.0.starts_with('"') && fill.0 != "\"\"" || is_on(fill, "color")
}

/// The topmost colour.
pub(super) fn color(fills: Json) -> Option<Json> {
    let fill = fills.each().filter(|fill| is_color(*fill)).last()?;
    if fill.is_object() { fill.get("color") } else { Some(fill) }
}

pub(super) fn image(fills: Json) -> Option<Json> {
    fills.each().filter(|fill| is_on(*fill, "image")).last()
}

pub(super) fn object_fit(image: Json) -> Option<&'static str> {
    let mode = image.get("mode")?;
    FITS.iter().find(|(_, old, new)| mode.is(old) || mode.is(new)).map(|(css, ..)| *css)
}

/// A list of fills or effects while it is edited.
pub(super) struct Stack {
    pub layers: Vec<String>,
    was_list: bool,
}

impl Stack {
    pub fn of(held: Option<Json>) -> Self {
        let layers: Vec<String> = held.into_iter().flat_map(Json::each).map(|layer| layer.0.into()).collect();
        Self { was_list: held.is_some_and(Json::is_array) && !layers.is_empty(), layers }
    }

    fn last(&self, wanted: impl Fn(Json) -> bool) -> Option<usize> {
        self.layers.iter().rposition(|layer| wanted(Json(layer)))
    }

    fn put(&mut self, at: usize, key: &str, value: Option<&str>) {
        self.layers[at] = Json(&self.layers[at]).with(key, value);
    }

    pub fn remove(&mut self, unwanted: impl Fn(Json) -> bool) {
        self.layers.retain(|layer| !unwanted(Json(layer)));
    }

    /// Its JSON, or `None` if nothing is left.
    pub fn finish(mut self) -> Option<String> {
        if self.layers.len() > 1 || self.was_list && !self.layers.is_empty() {
            Some(format!("[{}]", self.layers.join(",")))
        } else {
            self.layers.pop()
        }
    }

    /// Sets the topmost colour. A new one goes beneath gradients and images, as in CSS.
    pub fn set_color(&mut self, color: Option<String>) {
        let Some(color) = color else { return self.remove(is_color) };
        match self.last(is_color).or_else(|| self.last(|fill| fill.has("type", "color") || fill.0 == "\"\""))
        {
            Some(at) if Json(&self.layers[at]).is_object() => {
                self.put(at, "color", Some(&color));
                if !is_color(Json(&self.layers[at])) {
                    self.put(at, "enabled", Some("true"));
                }
            }
            Some(at) => self.layers[at] = color,
            None => self.layers.insert(0, color),
        }
    }

    pub fn set_src(&mut self, url: Option<&str>, has_css_modes: Option<bool>) {
        match (url.map(quote), self.last(|fill| is_on(fill, "image"))) {
            (None, _) => self.remove(|fill| is_on(fill, "image")),
            (Some(url), Some(at)) => self.put(at, "url", Some(&url)),
            (Some(url), None) => {
                let mode = if has_css_modes == Some(true) { "" } else { r#","mode":"fill""# };
                self.layers.push(format!(r#"{{"type":"image","enabled":true,"url":{url}{mode}}}"#));
            }
        }
    }

    pub fn set_fit(&mut self, fit: Option<&str>, has_css_modes: Option<bool>) -> Result<(), VetoReason> {
        let at = self.last(|fill| is_on(fill, "image")).ok_or("objectFit needs an image; set src first")?;
        let mode =
            |fit| FITS.iter().find(|(css, ..)| *css == fit).ok_or("objectFit is cover, contain or fill");
        let held = Json(&self.layers[at]).get("mode");
        let has_css_modes =
            has_css_modes.unwrap_or_else(|| held.is_some_and(|mode| mode.is("cover") || mode.is("contain")));
        let mode =
            fit.map(mode).transpose()?.map(|(_, old, new)| quote(if has_css_modes { new } else { old }));
        self.put(at, "mode", mode.as_deref());
        Ok(())
    }

    /// Rewrites the layers of this type, in order, with one item each of a CSS list that has the topmost first.
    pub fn rewrite(
        &mut self,
        kind: &str,
        mut wanted: Vec<&[Piece]>,
        mut rewrite: impl FnMut(Option<Json>, &[Piece]) -> Result<String, VetoReason>,
    ) -> Result<(), VetoReason> {
        for layer in std::mem::take(&mut self.layers) {
            if !is_on(Json(&layer), kind) {
                self.layers.push(layer);
            } else if let Some(pieces) = wanted.pop() {
                self.layers.push(rewrite(Some(Json(&layer)), pieces)?);
            }
        }
        while let Some(pieces) = wanted.pop() {
            self.layers.push(rewrite(None, pieces)?);
        }
        Ok(())
    }
}

/// The layers of this type as a CSS list.
pub(super) fn css_list(layers: Json, kind: &str, css: impl Fn(Json) -> String) -> Option<Scalar> {
    let mut list: Vec<_> = layers.each().filter(|layer| is_on(*layer, kind)).map(css).collect();
    list.reverse();
    (!list.is_empty()).then(|| list.join(", ").into())
}

fn rounded(number: f64) -> f64 {
    (number * 100.0).round() / 100.0 + 0.0
}

fn number_at(object: Json, key: &str, bindings: &Bindings) -> Option<f64> {
    bindings.literal(object.get(key)?).number()
}

/// CSS turns clockwise, and a .pen file the other way.
fn css_angle(gradient: Json, bindings: &Bindings) -> f64 {
    rounded((-number_at(gradient, "rotation", bindings).unwrap_or(0.0)).rem_euclid(360.0))
}

fn css_position(stop: Json, bindings: &Bindings) -> f64 {
    rounded(number_at(stop, "position", bindings).unwrap_or(0.0) * 100.0)
}

pub(super) fn gradients_css(fills: Json, bindings: &Bindings) -> Option<Scalar> {
    css_list(fills, "gradient", |gradient| {
        let (kind, function) = GRADIENTS
            .into_iter()
            .find(|(kind, _)| gradient.has("gradientType", kind))
            .unwrap_or(GRADIENTS[0]);
        let angle = (kind == "linear").then(|| format!("{}deg", css_angle(gradient, bindings)));
        let stops = gradient.get("colors").into_iter().flat_map(Json::each).map(|stop| {
            let color =
                stop.get("color").and_then(|color| bindings.css(color)).unwrap_or("transparent".into());
            format!("{color} {}%", css_position(stop, bindings))
        });
        format!("{function}({})", angle.into_iter().chain(stops).collect::<Vec<_>>().join(", "))
    })
}

/// `object` with this colour, which keeps its spelling if it is the same.
pub(super) fn with_color(object: Json, color: &Piece, binder: &mut Binder) -> Result<String, VetoReason> {
    if object.get("color").and_then(|held| binder.bindings.css(held)).is_some_and(|held| held == color.text) {
        return Ok(object.0.into());
    }
    Ok(object.with("color", Some(&binder.color(&color.text)?)))
}

/// A gradient from CSS, with whatever else `held` says of it.
pub(super) fn gradient(
    held: Option<Json>,
    pieces: &[Piece],
    binder: &mut Binder,
) -> Result<String, VetoReason> {
    const FORM: &str =
        "write backgroundImage as linear-gradient(90deg, var(--a) 0%, var(--b) 100%); an image is src";
    let [Piece { kind: PieceKind::Gradient(function), inside, .. }] = pieces else { return Err(FORM.into()) };
    let (kind, _) = GRADIENTS.into_iter().find(|(_, name)| name == function).ok_or(FORM)?;
    let mut stops: Vec<_> = split_at_commas(inside).collect();
    let angle = stops.first().copied().and_then(angle).filter(|_| kind == "linear");
    stops.drain(..usize::from(angle.is_some()));
    if stops.len() < 2 {
        return Err(FORM.into());
    }

    let blank = Json(
        r#"{"type":"gradient","gradientType":"","enabled":true,"rotation":0,"size":{"width":1,"height":1}}"#,
    );
    let mut gradient = held.unwrap_or(blank).0.to_owned();
    if kind != "linear" || Json(&gradient).get("gradientType").is_some() {
        gradient = Json(&gradient).with("gradientType", Some(&quote(kind)));
    }
    let angle = angle.unwrap_or(180.0).rem_euclid(360.0);
    if kind == "linear" && angle != css_angle(Json(&gradient), binder.bindings) {
        gradient = Json(&gradient).with("rotation", Some(&(360.0 - angle).rem_euclid(360.0).to_string()));
    }
    let mut held_stops = held.and_then(|held| held.get("colors")).into_iter().flat_map(Json::each);
    let (last, mut colors) = (stops.len() - 1, Vec::new());
    for (at, stop) in stops.into_iter().enumerate() {
        let (color, percent) = match stop {
            [color] => (color, rounded(100.0 * at as f64 / last as f64)),
            [color, Piece { kind: PieceKind::Percent(percent), .. }] => (color, rounded(*percent)),
            [color, start] if start.px() == Some(0.0) => (color, 0.0),
            _ => return Err(FORM.into()),
        };
        if color.kind != PieceKind::Color {
            return Err(FORM.into());
        }
        let held = held_stops.next().filter(|stop| stop.is_object());
        let stop = with_color(held.unwrap_or(Json("{}")), color, binder)?;
        let is_there = held.is_some_and(|held| css_position(held, binder.bindings) == percent);
        colors.push(if is_there {
            stop
        } else {
            Json(&stop).with("position", Some(&(percent / 100.0).to_string()))
        });
    }
    Ok(Json(&gradient).with("colors", Some(&format!("[{}]", colors.join(",")))))
}

fn angle(pieces: &[Piece]) -> Option<f64> {
    match pieces {
        [Piece { kind: PieceKind::Angle(degrees), .. }] => Some(*degrees),
        [to, sides @ ..] if to.is_keyword("to") => {
            let toward = |side: &str| f64::from(sides.iter().any(|piece| piece.is_keyword(side)));
            let (across, up) = (toward("right") - toward("left"), toward("top") - toward("bottom"));
            // Any other word, such as a colour space, would be lost.
            let is_plain = across.abs() + up.abs() == sides.len() as f64 && !sides.is_empty();
            is_plain.then(|| across.atan2(up).to_degrees().round())
        }
        _ => None,
    }
}
