//! Catches the name of an icon that its set lacks, where the set's names are known.

use crate::layout::{Content, Theme};
use crate::render::{Icons, MissingIcon};
use crate::tools::call_error::CallResult;
use crate::tools::context::ToolContext;
use crate::tools::layouts::Version;
use crate::tools::read::quote::quoted;
use crate::tree::{Edit, NodeId, Scalar, Text};

const MAX_TOLD: usize = 12;

/// Checks the icons that the edits from `first` on have named.
///
/// Only a .pen file names a set. In Garzone's format the names may be the application's own, so it gives a note.
pub(in crate::tools) fn check_icon_names(tools: &mut ToolContext<'_>, first: usize) -> CallResult<String> {
    let mut named: Vec<(NodeId, Text)> = Vec::new();
    for edit in &tools.copy.edits()[first..] {
        match edit {
            Edit::Set { id, key, value: Some(Scalar::Text(name)), .. } if key == "icon" => {
                named.push((id.clone(), name.clone()));
            }
            Edit::Insert { node, .. } => {
                let new = node.walk().filter(|node| node.copy_of.is_none());
                named.extend(new.filter_map(|node| Some((node.id.clone(), node.props.text("icon")?.into()))));
            }
            _ => {}
        }
    }
    if named.is_empty() || tools.copy.draft().is_none_or(|draft| draft.source().is_none()) {
        return Ok(String::new());
    }
    let mut faults = Vec::new();
    let note = tools.with_source(Version::Working, |source| {
        let (fonts, mut icons) = (source.fonts(), Icons::default());
        for (id, name) in named {
            let set = source.styled(&id, &Theme::new()).and_then(|node| match &node.style.content {
                Content::Icon(icon) => icon.set.clone(),
                _ => None,
            });
            let found =
                icons.check(set.as_deref().unwrap_or_default(), &name, &mut |family| fonts.face(family));
            let Err(MissingIcon::Name { set: set_name, nearest }) = found else { continue };
            let lack = format!("The icon set {} has no {}.", quoted(&set_name), quoted(&name));
            let nearest: Vec<String> = nearest.iter().map(|name| quoted(name).to_string()).collect();
            match (set, nearest.join(", ")) {
                (Some(_), names) if names.is_empty() => {
                    faults.push(format!("{lack} Call again with a plainer name."))
                }
                (Some(_), names) => faults.push(format!("{lack} Call again with one of: {names}.")),
                (None, names) if names.is_empty() => return format!(" {lack}"),
                (None, names) => return format!(" {lack} The nearest are {names}."),
            }
            if faults.len() == MAX_TOLD {
                break;
            }
        }
        String::new()
    });
    faults.iter().for_each(|fault| tools.memory.faults.add(fault));
    Ok(note)
}
