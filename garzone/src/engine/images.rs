//! Which images go with a turn. Each one costs as much as pages of text, every time that it is sent.

use crate::error::{Error, ErrorKind, Result};
use crate::message::{Image, Message, Speaker};

/// The most images that a request may have.
const MAX_IMAGES: usize = 8;
/// How many turns a picture goes with.
const PICTURE_TURNS: usize = 3;

const NOT_SHOWN: &str = "Note: the images of this message are no longer shown.";

/// A request's images, which share [`Image::MAX_BYTES`].
pub(super) fn for_request(mut images: Vec<Image>, takes_images: bool) -> Result<Vec<Image>> {
    let count = images.len();
    if count > 0 && !takes_images {
        return Err(Error::invalid_input(
            "the request has images, and this model or driver takes none; a driver of your own says that it \
             does with `takes_images`",
        ));
    }
    if count > MAX_IMAGES {
        return Err(Error::invalid_input(format!(
            "a request takes up to {MAX_IMAGES} images, and this one has {count}"
        )));
    }
    // The smallest go first, and leave the rest of their share to the others.
    let mut order: Vec<usize> = (0..count).collect();
    order.sort_by_key(|&at| images[at].bytes().len());
    let mut room = Image::MAX_BYTES;
    for (done, at) in order.into_iter().enumerate() {
        let fitted = images[at].clone().fitted(room / (count - done));
        images[at] = fitted.map_err(|error| error.at(format_args!("images[{at}]")))?;
        room = room.saturating_sub(images[at].bytes().len());
    }
    Ok(images)
}

/// Takes the images out of these messages, and tells the model so. Says whether there were any.
pub(super) fn remove(messages: &mut [Message]) -> bool {
    remove_with(messages, NOT_SHOWN)
}

fn remove_with(messages: &mut [Message], note: &str) -> bool {
    let mut had_any = false;
    for message in messages.iter_mut().filter(|message| !message.images.is_empty()) {
        message.images = Vec::new();
        message.content.extend(["\n", note]);
        had_any = true;
    }
    had_any
}

/// Of the messages that follow the request, keeps the pictures of the latest turn that has any, while it is recent.
pub(super) fn remove_old_pictures(turns: &mut [Message]) {
    let mut has_newer = false;
    for (age, turn) in turns.rsplit_mut(|message| message.role == Speaker::Assistant).enumerate() {
        if has_newer || age >= PICTURE_TURNS {
            remove(turn);
        }
        has_newer |= turn.iter().any(|message| !message.images.is_empty());
    }
}

/// After `error`, takes out all images but the request's own if they may be its cause. Says whether it did.
pub(super) fn remove_refused(messages: &mut [Message], request_at: usize, error: &Error) -> bool {
    // Servers answer an image that they cannot take with 400, 404, 413 or 500, in words of their own.
    use ErrorKind::{Config, ContentFilter, ContextLength, InvalidInput, Provider};
    if !matches!(error.kind(), Config | ContentFilter | ContextLength | InvalidInput | Provider) {
        return false;
    }
    let note = "Note: the provider refused the picture, so it is not shown. Go on without it.";
    remove(&mut messages[..request_at]) | remove_with(&mut messages[request_at + 1..], note)
}
