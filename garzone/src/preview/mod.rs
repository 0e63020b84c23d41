//! A document, or a change to one, as a self-contained HTML page.
//!
//! A page has no script and loads nothing. A document's text stays text, and its values are parsed and
//! written anew, so neither can become markup, a style rule or a request.
//!
//! ```
//! use garzone::{Document, preview};
//!
//! let document = Document::parse(r#"{"id": "title", "type": "text", "props": {"text": "<Hello>"}}"#)?;
//! assert!(preview::page(&document).contains("&lt;Hello&gt;"));
//! # Ok::<(), garzone::Error>(())
//! ```

mod diff;
mod drawing;
mod escape;
mod graphics;
mod marks;
mod sheet;
mod snapshot;
mod style;
mod themes;

#[cfg(feature = "cli")]
pub(crate) use diff::{Diff, DiffEntry, Effect, PropChange};
#[cfg(feature = "cli")]
pub(crate) use snapshot::{ChildPosition, Layer};

use self::drawing::Drawing;
use self::escape::Escaped;
use self::marks::{Marks, boards};
use self::sheet::Sheet;
use crate::document::Document;
use crate::error::Result;
use crate::port::Change;

/// The most nodes that a page draws. It says so if it leaves any out.
pub const MAX_NODES: usize = 50_000;

const POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'";

/// The page of a document: each board, with its instances expanded, and a switch for each theme axis.
pub fn page(document: &Document) -> String {
    let mut sheet = Sheet::new(document);
    let mut drawing = Drawing::new(document, None, MAX_NODES);
    let boards: String = boards(document).iter().map(|board| drawing.board(board, &mut sheet)).collect();
    let name = document.path().and_then(|path| path.file_name()).map(|name| name.to_string_lossy());
    let main = format!("<section>{boards}</section>");
    assemble(name.as_deref().unwrap_or("Preview"), "", &main, drawing.is_cut(), &sheet)
}

/// The page of a change: each board that it affects, before and after, with the affected nodes marked.
///
/// The change may be pending, or one that `document` has committed. Fails if it is neither.
pub fn change(document: &Document, change: &Change) -> Result<String> {
    let (before, after) = document.around(change)?;
    let marks = Marks::between(&before, &after, change);
    let mut sheet = Sheet::new(&after);
    let mut sides = [("Before", &before), ("After", &after)]
        .map(|(title, side)| (title, Drawing::new(side, Some(&marks), MAX_NODES / 2)));
    let mut main = marks.notes();
    for board in &marks.boards {
        main += "<div class=pair>";
        for (title, drawing) in &mut sides {
            main += &format!(
                "<section class={}><h2>{title}</h2>{}</section>",
                title.to_lowercase(),
                drawing.board(board, &mut sheet)
            );
        }
        main += "</div>";
    }
    let legend = format!("<label><input type=checkbox id=marks checked>Marks</label>{}", marks.legend());
    let title = if change.label.is_empty() { "Change" } else { &change.label };
    Ok(assemble(title, &legend, &main, sides.iter().any(|(_, drawing)| drawing.is_cut()), &sheet))
}

/// A page as a fragment for another page, such as a notebook: a sandboxed frame that shares no style with it.
pub fn embed(page: &str) -> String {
    const STYLE: &str = "width:100%;height:560px;border:1px solid #8884;border-radius:6px;resize:vertical";
    format!(
        "<iframe sandbox=\"\" title=\"Design preview\" style=\"{STYLE}\" srcdoc=\"{}\"></iframe>",
        Escaped(page)
    )
}

fn assemble(title: &str, legend: &str, main: &str, is_cut: bool, sheet: &Sheet) -> String {
    let notice = if is_cut {
        format!("<p class=notice>Only the first {MAX_NODES} nodes are drawn.</p>")
    } else {
        String::new()
    };
    format!(
        "<!doctype html>\n<html><head><meta charset=utf-8>\n\
         <meta http-equiv=Content-Security-Policy content=\"{POLICY}\">\n\
         <meta name=viewport content=\"width=device-width\"><link rel=icon href=\"data:,\">\n\
         <title>{title}</title>\n<style>\n{base}{rules}</style></head>\n\
         <body><header><h1>{title}</h1>{legend}{switches}<label><input type=checkbox id=fit checked>Fit</label></header>\n\
         {notice}<main>{main}</main></body></html>\n",
        title = Escaped(title),
        base = include_str!("page.css"),
        rules = sheet.rules(),
        switches = sheet.themes.switches(),
    )
}
