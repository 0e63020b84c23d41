//! What a file says of a token besides its value: its type, its scopes and its name in code.

use super::json::Json;
use crate::tokens::variable::Numbers;
use crate::tokens::words::{has, words};
use crate::tokens::{Role, Roles, Rule, TokenKind, Variable};

/// Applies a DTCG, Tokens Studio or Figma type.
pub(super) fn apply_type(variable: &mut Variable, name: &str) {
    let mut role =
        |roles: Roles| variable.roles = Some((roles, (!roles.is_empty()).then_some(Rule::Metadata)));
    variable.kind = Some(match name {
        "color" | "colour" | "Color" | "COLOR" => TokenKind::Color,
        "dimension" | "sizing" => TokenKind::Dimension,
        "spacing" | "space" => {
            role(Role::Spacing.into());
            TokenKind::Dimension
        }
        "borderRadius" | "radius" => {
            role(Role::Radius.into());
            TokenKind::Dimension
        }
        "borderWidth" | "letterSpacing" | "paragraphSpacing" => {
            role(Roles::default());
            TokenKind::Dimension
        }
        "fontSizes" | "fontSize" => {
            variable.font_size = Some(true);
            TokenKind::Dimension
        }
        "number" | "FLOAT" => TokenKind::Number,
        "opacity" => {
            variable.numbers = Numbers::Css;
            TokenKind::Number
        }
        "lineHeights" | "lineHeight" => {
            variable.numbers = Numbers::LineHeight;
            TokenKind::Number
        }
        "fontFamily" | "fontFamilies" => TokenKind::FontFamily,
        "fontWeight" | "fontWeights" => TokenKind::FontWeight,
        "shadow" | "boxShadow" => TokenKind::Shadow,
        "typography" | "border" | "gradient" | "transition" | "duration" | "cubicBezier" | "strokeStyle"
        | "boolean" | "BOOLEAN" | "asset" | "text" => TokenKind::Other,
        // `other`, `string` and private types say nothing, so the value decides.
        _ => return,
    });
}

/// Applies the `$extensions` of Garzone, Figma, Primer and Carbon.
pub(super) fn apply_extensions(variable: &mut Variable, extensions: &Json<'_>) {
    for (vendor, data) in extensions.entries() {
        match &**vendor {
            "garzone" => {
                if let Ok(Some(roles)) = data.at("roles").to::<Option<Roles>>() {
                    *variable = std::mem::take(variable).roles(roles);
                }
                variable.font_size = data.get("fontSize").map(Json::is_set).or(variable.font_size);
            }
            "com.figma.scopes" => apply_scopes(variable, data),
            "com.figma.codeSyntax" => apply_code_syntax(variable, data),
            "com.ibm.carbon" => apply_scopes(variable, data.at("properties")),
            "com.figma" | "org.primer.figma" => {
                apply_scopes(variable, data.at("scopes"));
                apply_code_syntax(variable, data.at("codeSyntax"));
            }
            _ => {}
        }
    }
}

/// Applies the list of places where a design tool offers the token.
pub(super) fn apply_scopes(variable: &mut Variable, scopes: &Json<'_>) {
    let Json::Array(scopes) = scopes else { return };
    let names = || scopes.iter().filter_map(Json::str);
    // Figma's numbers are px or per cent, by where they are used. One that may be used anywhere says so by name.
    let is_anywhere = scopes.is_empty() || names().any(|name| name == "ALL_SCOPES");
    let words = if is_anywhere && variable.kind == Some(TokenKind::Number) {
        words(&variable.name)
    } else {
        Vec::new()
    };
    let is_only = |scope: &str| !scopes.is_empty() && names().all(|name| name.ends_with(scope));
    if is_only("OPACITY") || has!(words, "opacity") {
        variable.numbers = Numbers::Opacity;
    } else if is_only("LINE_HEIGHT")
        || has!(words, "leading" | "lineheight")
        || has!(words, "line") && has!(words, "height")
    {
        variable.numbers = Numbers::LineHeight;
    }
    if names().any(|name| matches!(name, "ALL_SCOPES" | "ALL_FILLS" | "all")) {
        return;
    }
    let fills_frames = names().any(|name| name == "FRAME_FILL");
    let mut roles: Roles = names()
        .filter_map(|name| match name {
            "TEXT_FILL" | "fgColor" | "text" => Some(Role::Text),
            "FRAME_FILL" | "bgColor" | "background" => Some(Role::Surface),
            "STROKE_COLOR" | "borderColor" | "border" | "stroke" => Some(Role::Border),
            "SHAPE_FILL" | "fill" | "icon" if !fills_frames => Some(Role::Icon),
            "GAP" | "gap" => Some(Role::Spacing),
            "CORNER_RADIUS" | "radius" => Some(Role::Radius),
            _ => None,
        })
        .collect();
    if scopes.is_empty() && variable.roles.is_none() {
        // A colour that is offered nowhere is there only for others to refer to.
        roles = Role::Primitive.into();
    }
    if !roles.is_empty() {
        variable.roles = Some((roles, Some(Rule::Metadata)));
    }
    if names().any(|name| matches!(name, "FONT_SIZE" | "fontSize")) {
        variable.font_size = Some(true);
    }
    if names().any(|name| {
        matches!(
            name,
            "GAP" | "CORNER_RADIUS" | "FONT_SIZE" | "WIDTH_HEIGHT" | "STROKE_FLOAT" | "EFFECT_FLOAT"
        ) || matches!(name, "LETTER_SPACING" | "PARAGRAPH_SPACING" | "PARAGRAPH_INDENT")
    }) {
        variable.numbers = Numbers::Lengths;
    } else if is_only("FONT_WEIGHT") || is_only("FONT_STYLE") {
        variable.kind = Some(TokenKind::FontWeight);
    }
}

/// Takes the id from Figma's code syntax for the web, if that is a custom property.
pub(super) fn apply_code_syntax(variable: &mut Variable, syntax: &Json<'_>) {
    let Some(code) = syntax.at("WEB").str().or(syntax.at("web").str()).map(str::trim) else { return };
    let inner = code.strip_prefix("var(").and_then(|call| call.split([',', ')']).next()).unwrap_or(code);
    if let Some(id) = inner.trim().strip_prefix("--").filter(|id| !id.contains(char::is_whitespace)) {
        variable.id = Some(id.to_owned());
    }
}

/// Applies a description, unless it is empty.
pub(super) fn apply_description(variable: &mut Variable, description: &Json<'_>) {
    if let Some(text) = description.str().filter(|text| !text.is_empty()) {
        variable.description = Some(text.to_owned());
    }
}
