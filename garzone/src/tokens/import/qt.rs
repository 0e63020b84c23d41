//! Colours as Qt writes them.

/// The CSS for a colour whose alpha Qt reads otherwise: first among hex digits, or out of 255.
pub(super) fn color_as_css(value: &str) -> Option<String> {
    if let Some(digits) = value.strip_prefix('#').filter(|digits| digits.len() == 8 && digits.is_ascii()) {
        return Some(format!("#{}{}", &digits[2..], &digits[..2]));
    }
    let (channels, alpha) = value.strip_prefix("rgba(")?.strip_suffix(')')?.rsplit_once(',')?;
    let alpha: u8 = alpha.trim().parse().ok().filter(|alpha| *alpha > 1)?;
    Some(format!("rgba({channels}, {:.3})", f32::from(alpha) / 255.0))
}
