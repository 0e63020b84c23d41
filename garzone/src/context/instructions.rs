//! The caller's own rules for a model.

use crate::error::{Error, Result};

/// The most bytes of instructions: a long style guide has a tenth of that.
const MAX_BYTES: usize = 256 << 10;

/// The paragraph that a system message gets for `text`, or `None` if that is blank.
pub(crate) fn instructions_paragraph(text: &str) -> Result<Option<String>> {
    if text.len() > MAX_BYTES {
        let bytes = text.len();
        return Err(Error::invalid_input(format!(
            "instructions take at most {MAX_BYTES} bytes, and these have {bytes}"
        )));
    }
    let lines: Vec<&str> = text.trim_start_matches('\u{feff}').trim().lines().collect();
    Ok((!lines.is_empty()).then(|| format!("Follow these house rules too:\n{}", lines.join("\n"))))
}
