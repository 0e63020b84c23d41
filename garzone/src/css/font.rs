//! Fonts as designers name them, in CSS.

use super::value::{Kind, Value};

/// The number for a name of a weight, such as `semi-bold` or `Bold Italic`.
pub(crate) fn named_weight(name: &str) -> Option<u16> {
    let name = name.replace(['-', '_', ' '], "").to_ascii_lowercase();
    // Tokens Studio also knows the German names, which some typefaces have.
    Some(match name.strip_suffix("italic").or(name.strip_suffix("oblique")).unwrap_or(&name) {
        "thin" | "hairline" => 100,
        "extralight" | "ultralight" | "extraleicht" => 200,
        "light" | "leicht" => 300,
        "regular" | "normal" | "book" | "buch" => 400,
        "medium" | "kraeftig" | "kräftig" => 500,
        "semibold" | "demibold" | "halbfett" => 600,
        "bold" | "dreiviertelfett" => 700,
        "extrabold" | "ultrabold" | "fett" => 800,
        "black" | "heavy" | "super" | "extrafett" => 900,
        "extrablack" | "ultrablack" | "ultra" => 950,
        _ => return None,
    })
}

/// A weight as CSS, unless it is that already or is not known.
pub(crate) fn weight_as_css(name: &str) -> Option<String> {
    named_weight(name).filter(|_| !matches!(name, "normal" | "bold")).map(|weight| weight.to_string())
}

/// A list of fonts with quotes around each name that needs them, as `Source Sans 3` does. `None` if none does.
pub(crate) fn quoted_families(list: &str) -> Option<String> {
    let needs_quotes = |name: &str| {
        !name.contains(['"', '\'', '(', ')', '\\'])
            && !Value::parse(name)
                .parts()
                .all(|part| matches!(part.kind, Kind::Word(word) if !word.contains('.')))
    };
    let quoted = |name: &str| if needs_quotes(name) { format!("\"{name}\"") } else { name.to_owned() };
    let names = || list.split(',').map(str::trim);
    names().any(needs_quotes).then(|| names().map(quoted).collect::<Vec<_>>().join(", "))
}
