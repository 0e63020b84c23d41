//! Folds arithmetic on lengths: `calc()`, `min()`, `max()`, `clamp()`, and the bare sums of token files.

use cssparser::match_ignore_ascii_case;

use super::value::{Kind, Part, Parts};

/// What an expression comes to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Quantity {
    /// A number without a unit. Added to a length, it counts px.
    Number(f64),
    /// So many px plus so many percent.
    Length {
        /// The fixed part.
        px: f64,
        /// The relative part.
        percent: f64,
    },
}

impl Quantity {
    /// A fixed length.
    pub fn px(px: f64) -> Self {
        Self::Length { px, percent: 0.0 }
    }

    /// The px of a fixed length, or the number itself; `None` if a percentage is involved.
    pub fn fixed(self) -> Option<f64> {
        let (px, percent) = self.px_and_percent();
        (percent == 0.0).then_some(px)
    }

    pub fn px_and_percent(self) -> (f64, f64) {
        match self {
            Self::Number(number) => (number, 0.0),
            Self::Length { px, percent } => (px, percent),
        }
    }

    fn plus(self, other: Self) -> Self {
        let ((px, percent), (more_px, more_percent)) = (self.px_and_percent(), other.px_and_percent());
        match (self, other) {
            (Self::Number(_), Self::Number(_)) => Self::Number(px + more_px),
            _ => Self::Length { px: px + more_px, percent: percent + more_percent },
        }
    }

    fn map(self, change: impl Fn(f64) -> f64) -> Self {
        match self {
            Self::Number(number) => Self::Number(change(number)),
            Self::Length { px, percent } => Self::Length { px: change(px), percent: change(percent) },
        }
    }

    fn times(self, other: Self) -> Option<Self> {
        match (self, other) {
            (Self::Number(factor), any) | (any, Self::Number(factor)) => Some(any.map(|n| n * factor)),
            _ => None,
        }
    }

    fn over(self, other: Self) -> Option<Self> {
        match other {
            Self::Number(divisor) => Some(self.map(|n| n / divisor)),
            Self::Length { .. } => Some(Self::Number(self.fixed()? / other.fixed()?)),
        }
    }
}

/// Folds a length or a number, with or without `calc()` around it. One rem is `rem` px.
///
/// `leaf` is asked about every part that is not plain arithmetic, such as a reference or `1em`. The result is `None`
/// if it gives `None`, and for text that is no arithmetic, such as `4px 8px`.
pub fn fold_parts<'a>(
    mut parts: Parts<'a>,
    rem: f64,
    leaf: &mut dyn FnMut(Part<'a>) -> Option<Quantity>,
) -> Option<Quantity> {
    let mut total = product(&mut parts, rem, leaf)?;
    while let Some(next) = parts.first() {
        // The sign is read with the product. In `{a}+2` it is part of the number, but `4px -2px` is a list.
        let joins = matches!(next.kind, Kind::Delim(_)) || !next.is_spaced();
        if !joins || !next.text().starts_with(['+', '-']) {
            return None;
        }
        total = total.plus(product(&mut parts, rem, leaf)?);
    }
    let (px, percent) = total.px_and_percent();
    (px.is_finite() && percent.is_finite()).then_some(total)
}

fn product<'a>(
    parts: &mut Parts<'a>,
    rem: f64,
    leaf: &mut dyn FnMut(Part<'a>) -> Option<Quantity>,
) -> Option<Quantity> {
    let mut total = power(parts, rem, leaf)?;
    while let Some(sign) = parts.first().filter(|part| part.is_delim('*') || part.is_delim('/')) {
        parts.next();
        let other = power(parts, rem, leaf)?;
        total = if sign.is_delim('*') { total.times(other)? } else { total.over(other)? };
    }
    Some(total)
}

/// Tokens Studio writes a type scale as `{body} * 1.25^2`.
fn power<'a>(
    parts: &mut Parts<'a>,
    rem: f64,
    leaf: &mut dyn FnMut(Part<'a>) -> Option<Quantity>,
) -> Option<Quantity> {
    let base = factor(parts, rem, leaf)?;
    if parts.first().is_none_or(|part| part.text() != "^") {
        return Some(base);
    }
    parts.next();
    match (base, factor(parts, rem, leaf)?) {
        // `-2^2` may be read in two ways.
        (Quantity::Number(base @ 0.0..), Quantity::Number(times)) => Some(Quantity::Number(base.powf(times))),
        _ => None,
    }
}

fn factor<'a>(
    parts: &mut Parts<'a>,
    rem: f64,
    leaf: &mut dyn FnMut(Part<'a>) -> Option<Quantity>,
) -> Option<Quantity> {
    let mut sign = 1.0;
    let part = loop {
        match parts.next()? {
            part if part.is_delim('-') => sign = -sign,
            part if part.is_delim('+') => {}
            part => break part,
        }
    };
    let quantity = match *part.kind {
        Kind::Number(number) => Quantity::Number(number),
        Kind::Percent(percent) => Quantity::Length { px: 0.0, percent },
        Kind::Function(ref name) => match_ignore_ascii_case! { name,
            "" | "calc" => fold_parts(part.inside, rem, leaf)?,
            "min" | "max" | "clamp" | "round" | "roundto" | "floor" | "ceil" | "abs" | "trunc" | "mod" | "sqrt"
            | "pow" | "exp" | "log" | "log2" | "log10" | "cbrt" | "hypot" => {
                let arguments = part.inside.split(',').map(|argument| fold_parts(argument, rem, leaf));
                call(name, &arguments.collect::<Option<Vec<_>>>()?)?
            },
            _ => leaf(part)?,
        },
        _ => part.px(rem).map(Quantity::px).or_else(|| leaf(part))?,
    };
    Some(quantity.map(|n| n * sign))
}

fn call(name: &str, arguments: &[Quantity]) -> Option<Quantity> {
    let numbers = arguments.iter().map(|argument| argument.fixed()).collect::<Option<Vec<_>>>()?;
    let result = match (name.to_ascii_lowercase().as_str(), &numbers[..]) {
        ("min", all) => all.iter().copied().reduce(f64::min)?,
        ("max", all) => all.iter().copied().reduce(f64::max)?,
        ("clamp", &[least, wanted, most]) => wanted.min(most).max(least),
        ("round" | "roundto", &[number]) => number.round(),
        ("round", &[number, step]) => (number / step).round() * step,
        ("roundto", &[number, digits]) => (number * 10f64.powf(digits)).round() / 10f64.powf(digits),
        ("floor", &[number]) => number.floor(),
        ("ceil", &[number]) => number.ceil(),
        ("abs", &[number]) => number.abs(),
        ("trunc", &[number]) => number.trunc(),
        ("mod", &[number, step]) => number - step * (number / step).floor(),
        ("sqrt", &[number]) => number.sqrt(),
        ("cbrt", &[number]) => number.cbrt(),
        ("hypot", all) => all.iter().copied().fold(0.0, f64::hypot),
        ("log2", &[number]) => number.log2(),
        ("log10", &[number]) => number.log10(),
        ("pow", &[base, times]) => base.powf(times),
        ("exp", &[times]) => times.exp(),
        ("log", &[number]) => number.ln(),
        ("log", &[number, base]) => number.log(base),
        _ => return None,
    };
    let unitless = arguments.iter().all(|argument| matches!(argument, Quantity::Number(_)));
    Some(if unitless { Quantity::Number(result) } else { Quantity::px(result) })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::css::value::Value;

    fn folded(text: &str) -> Option<Quantity> {
        fold_parts(Value::parse(text).parts(), 16.0, &mut |part| match part.reference()? {
            "--unit" | "{size.unit}" | "$unit" | "size.2xl" => Some(Quantity::px(4.0)),
            "--scaling" => Some(Quantity::Number(0.5)),
            _ => None,
        })
    }

    #[test]
    fn folds_css_and_the_arithmetic_of_token_files() {
        for (text, px) in [
            ("1.1rem", 17.6),
            ("CALC(8PX * var(--scaling))", 4.0),
            ("calc((1rem - 4px) / 3 + 2px * 2)", 8.0),
            ("calc(1px - 2px - 3px)", -4.0),
            ("{size.unit}*2+1", 9.0),
            ("{size.unit}-1", 3.0),
            ("-{size.unit}", -4.0),
            ("$unit * 3", 12.0),
            ("size.2xl + 1", 5.0),
            ("roundTo({size.unit} * 1.3)", 5.0),
            ("sqrt(16) * 1px + pow(2, 3) + round(4 * exp(1)) + round(10 * log(10))", 46.0),
            ("hypot(3px, 4px) + cbrt(8) * log2(8) * log10(100)", 17.0),
            ("clamp(2px, 1rem, max(3px, 9px))", 9.0),
        ] {
            assert_eq!(folded(text), Some(Quantity::px(px)), "{text}");
        }
        assert_eq!(folded("2 * 3"), Some(Quantity::Number(6.0)));
        assert_eq!(folded("calc(50% - 1rem)"), Some(Quantity::Length { px: -16.0, percent: 50.0 }));
    }

    #[test]
    fn what_has_no_fixed_size_does_not_fold() {
        let deep = format!("{}1px{}", "(".repeat(10_000), ")".repeat(10_000));
        for text in [
            "",
            "1em",
            "4px 8px",
            "4px -2px",
            "calc(1px",
            "1px * 1px",
            "1px / 0",
            "var(--absent)",
            "min(1px, 5%)",
            "1e99px",
            "red",
            "1px +",
            &deep,
        ] {
            assert_eq!(folded(text), None, "{text}");
        }
    }
}
