//! `readSubtree {picture: true}`: the working copy as the user would see it.

use super::quote::{push, quoted};
use crate::error::Result;
use crate::message::Image;
use crate::tools::context::ToolContext;
use crate::tools::proposal::change_of;
use crate::tools::working_copy::Slot;

/// A picture is sent again with the next few turns, beside the request's own images.
const MAX_BYTES: usize = 768 << 10;

pub(in crate::tools) fn can_draw(tools: &mut ToolContext<'_>) -> bool {
    tools.copy.port.can_render()
}

/// Draws the first of `roots`, and says in `out` what the picture shows or why there is none.
pub(super) fn add_picture(out: &mut String, tools: &mut ToolContext<'_>, roots: &[Slot]) -> Result<()> {
    let Some(&slot) = roots.first() else { return Ok(()) };
    let drawn = match tools.pictures.withheld {
        Some(reason) => Err(reason.into()),
        None => draw(tools, slot)?,
    };
    match drawn {
        Ok(image) => {
            push(out, format_args!("\nPicture of {}.", quoted(&tools.copy.node(slot).id)));
            tools.pictures.drawn.push(image);
        }
        Err(reason) => push(out, format_args!("\nNo picture: {reason}.")),
    }
    Ok(())
}

/// The inner error is for the model, which can do without a picture.
fn draw(tools: &mut ToolContext<'_>, slot: Slot) -> Result<Result<Image, String>> {
    let id = tools.copy.node(slot).id.clone();
    let change = change_of("", tools.copy.edits().to_vec(), &tools.catalog);
    let Some(bytes) = tools.copy.port.render(&change, &id)? else {
        return Ok(Err("this host draws none".into()));
    };
    let image = Image::from_bytes(&bytes).and_then(|image| image.fitted(MAX_BYTES));
    Ok(image.map_err(|error| format!("the host's cannot be used, as {error}")))
}
