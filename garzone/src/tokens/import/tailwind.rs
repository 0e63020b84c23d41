//! Tailwind's functions in the values of tokens.

use foldhash::HashMap;

use crate::css::tailwind::Call;
use crate::css::value::{Parts, Value as Parsed};
use crate::tokens::Variable;
use crate::tokens::variable::Value;

/// Puts plain CSS in the place of each call. A value that needs a part of the theme that is out of sight is computed.
pub(super) fn expand_functions(variables: &mut [Variable]) {
    let has_call = |text: &str| ["theme(", "--alpha(", "--spacing("].iter().any(|name| text.contains(name));
    let is_wanted =
        |one: &Variable| !one.computed && matches!(&one.value, Value::Text(text) if has_call(text));
    if !variables.iter().any(is_wanted) {
        return;
    }
    let keys =
        variables.iter().flat_map(|one| one.tailwind.iter().map(|key| (key.clone(), one.name.clone())));
    let names: HashMap<_, _> = keys.collect();
    for variable in variables.iter_mut().filter(|one| is_wanted(one)) {
        let Value::Text(text) = &variable.value else { continue };
        let expanded = expand(text, Parsed::parse(text).parts(), &names);
        match expanded {
            Some(plain) => variable.value = Value::Text(plain),
            None => variable.computed = true,
        }
    }
}

fn expand(text: &str, parts: Parts<'_>, names: &HashMap<String, String>) -> Option<String> {
    let token = |key: &str| names.get(key).map(|name| format!("{{{name}}}"));
    let faded = |color: &str, alpha: &str| match alpha.parse::<f64>() {
        Ok(fraction) => format!("color-mix(in oklab, {color} {}%, transparent)", fraction * 100.0),
        Err(_) => format!("color-mix(in oklab, {color} {alpha}, transparent)"),
    };
    let (mut out, mut from) = (String::new(), parts.span().start);
    for part in parts {
        let inner = part.inside.span();
        out.push_str(&text[from..part.span().start]);
        from = part.span().end;
        out.push_str(&match Call::of(part) {
            Some(Call::Spacing(units)) => {
                format!("calc({} * ({}))", token("spacing")?, expand(text, units, names)?)
            }
            Some(Call::Alpha(color, alpha)) => faded(&expand(text, color, names)?, alpha.text()),
            Some(Call::Theme(key, None)) => token(&key?)?,
            Some(Call::Theme(key, Some(alpha))) => faded(&token(&key?)?, alpha),
            None if part.inside.is_empty() => part.text().to_owned(),
            None => [
                &text[part.span().start..inner.start],
                &expand(text, part.inside, names)?,
                &text[inner.end..from],
            ]
            .concat(),
        });
    }
    Some(out)
}
