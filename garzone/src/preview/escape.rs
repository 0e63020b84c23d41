//! Text that cannot become markup.

use std::fmt::{self, Display};

/// Text for an element or a quoted attribute.
pub(super) struct Escaped<'a>(pub &'a str);

impl Display for Escaped<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const SPECIAL: [char; 6] = ['\0', '&', '<', '>', '"', '\''];
        const ENTITIES: [&str; 6] = ["&#xfffd;", "&amp;", "&lt;", "&gt;", "&quot;", "&#39;"];
        self.0.split_inclusive(SPECIAL).try_for_each(|run| {
            match SPECIAL.iter().position(|&c| run.ends_with(c)) {
                Some(at) => write!(f, "{}{}", &run[..run.len() - 1], ENTITIES[at]),
                None => f.write_str(run),
            }
        })
    }
}
