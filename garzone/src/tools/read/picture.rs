//! `picture: true`: the working copy as the user would see it.

#[cfg(feature = "render")]
use self::renderer::draw;
use super::quote::{push, quoted, quoted_up_to};
use crate::error::{Error, ErrorKind, Result};
use crate::message::Image;
use crate::tools::context::ToolContext;
use crate::tools::layouts::Version;
use crate::tools::working_copy::Slot;
use crate::tree::NodeId;

/// A picture is sent again with the next few turns, beside the request's own images.
const MAX_BYTES: usize = 768 << 10;
const MAX_STAND_INS: usize = 8;
/// In one turn, or for a caller with its own loop in one call.
const MAX_PICTURES: usize = 4;

struct Drawing {
    /// The node that it shows.
    id: NodeId,
    bytes: Vec<u8>,
    stand_ins: Vec<String>,
}

pub(in crate::tools) fn can_draw(tools: &mut ToolContext<'_>) -> bool {
    tools.copy.port.can_render() || cfg!(feature = "render") && tools.has_layout()
}

/// Draws each of `roots`, and says in `out` what each picture shows or why there is none.
pub(super) fn add_pictures(out: &mut String, tools: &mut ToolContext<'_>, roots: &[Slot]) -> Result<()> {
    for (tried, &slot) in roots.iter().enumerate() {
        let has_enough = tools.pictures.earlier_in_turn + tried >= MAX_PICTURES;
        let reason =
            tools.pictures.withheld.or(has_enough.then_some("this turn has enough; ask in the next"));
        if let Some(reason) = reason {
            push(out, format_args!("\nNo {}picture: {reason}.", if tried > 0 { "further " } else { "" }));
            break;
        }
        add_picture(out, tools, slot)?;
    }
    Ok(())
}

/// Draws the boards of the edits from `first` on.
pub(in crate::tools) fn add_pictures_of_edits(
    out: &mut String,
    tools: &mut ToolContext<'_>,
    first: usize,
) -> Result<()> {
    let targets: Vec<NodeId> = tools.copy.edits()[first..].iter().map(|edit| edit.target().clone()).collect();
    let mut boards = Vec::new();
    for id in targets {
        // A node that was removed is known only to the original.
        let version = if tools.copy.find(&id)?.is_some() { Version::Working } else { Version::Original };
        if boards.len() > MAX_PICTURES || !tools.with_source(version, |source| source.exists(&id))? {
            continue;
        }
        let board = tools.board_of(version, &id)?.map(|board| tools.copy.find(&board)).transpose()?.flatten();
        boards.extend(board.filter(|board| !boards.contains(board)));
    }
    if boards.is_empty() {
        out.push_str("\nNo picture: no board was edited. Ask readSubtree for one.");
    }
    add_pictures(out, tools, &boards)
}

fn add_picture(out: &mut String, tools: &mut ToolContext<'_>, slot: Slot) -> Result<()> {
    let id = tools.copy.node(slot).id.clone();
    let change = tools.change_so_far();
    let drawn = match tools.copy.render(&change, &id)? {
        Some(bytes) => Ok(Some(Drawing { id, bytes, stand_ins: Vec::new() })),
        None => draw(tools, slot),
    };
    let drawn = drawn.and_then(|drawing| {
        let drawing = drawing.ok_or_else(|| Error::invalid_input("this host draws none"))?;
        Ok((Image::of_design(&drawing.bytes, MAX_BYTES)?, drawing))
    });
    match drawn {
        Ok((image, Drawing { id, stand_ins, .. })) => {
            tools.pictures.drawn.push(image);
            push(out, format_args!("\nPicture of {}.", quoted(&id)));
            for stand_in in stand_ins.iter().take(MAX_STAND_INS) {
                push(out, format_args!("\nStand-in: {}", quoted_up_to(stand_in, 240)));
            }
            if stand_ins.len() > MAX_STAND_INS {
                push(out, format_args!("\n{} more stand-ins.", stand_ins.len() - MAX_STAND_INS));
            }
        }
        // The model can do without, and may have asked for a node with nothing to show.
        Err(error) if error.kind() == ErrorKind::InvalidInput => {
            push(out, format_args!("\nNo picture: {}", quoted_up_to(error.message(), 300)));
        }
        Err(error) => return Err(error),
    }
    Ok(())
}

#[cfg(not(feature = "render"))]
fn draw(_: &mut ToolContext<'_>, _: Slot) -> Result<Option<Drawing>> {
    Ok(None)
}

#[cfg(feature = "render")]
mod renderer {
    use super::{Drawing, Error, NodeId, Result, Slot, ToolContext, Version};
    use crate::layout::{Content, Paint, Scene, SceneNode};
    use crate::project_files::ProjectFiles;
    use crate::render::{Images, Renderer, StandIn, StandInKind, View};

    /// Claude scales a longer side down, and a screen's text is still legible at this size.
    const MAX_SIDE: u32 = 1_568;
    /// A node with no side this long is drawn larger, up to twice.
    const SMALL: f64 = 512.0;

    /// The node in its place on its board. A canvas stands for its only board.
    pub(super) fn draw(tools: &mut ToolContext<'_>, slot: Slot) -> Result<Option<Drawing>> {
        if !tools.has_layout() {
            return Ok(None);
        }
        let node = tools.copy.snapshot(slot);
        let (board, id) = match (tools.board_of(Version::Working, &node.id)?, &node.children[..]) {
            (Some(board), _) => (board, node.id.clone()),
            (None, [only]) => (only.clone(), only.clone()),
            (None, _) => return Err(Error::invalid_input("this is the canvas; give the nodeId of a board")),
        };
        let Some(layout) = tools.layout(Version::Working, &board)? else { return Ok(None) };
        let (fonts, files) = tools.with_source(Version::Working, |source| (source.fonts(), source.files()));
        let allowed = allowed_sources(tools, &layout.scene, &files)?;
        let side = layout.scene.find(&id).map_or(SMALL, |at| layout.boxes[at].bounds.size().max_side());
        let view = View { scale: (SMALL / side).clamp(1.0, 2.0), max_side: Some(MAX_SIDE), in_place: true };
        let picture =
            Renderer::new(fonts).render_with(&layout, &id, &view, Images::new(files).only(allowed))?;
        let stand_ins = StandIn::of_libraries(&tools.host.libraries, &id).chain(picture.stand_ins);
        // A page of products has many photos, mostly missing for one reason.
        let (images, others): (Vec<_>, Vec<_>) = stand_ins.partition(|one| one.kind == StandInKind::Image);
        let image = images.first().map(|first| match images.len() {
            1 => first.to_string(),
            count => format!("{count} images, such as {first}"),
        });
        let stand_ins = others.iter().map(StandIn::to_string).chain(image).collect();
        Ok(Some(Drawing { id, bytes: picture.png, stand_ins }))
    }

    /// The images that the design used before the response, or that the caller gave. Were it any, a model could
    /// read each image of the project by writing its path.
    fn allowed_sources(
        tools: &mut ToolContext<'_>,
        scene: &Scene,
        files: &ProjectFiles,
    ) -> Result<Vec<String>> {
        let shown: Vec<_> = scene.nodes().iter().filter(|node| sources(node).next().is_some()).collect();
        if shown.is_empty() {
            return Ok(Vec::new());
        }
        let is_given = |source: &&str| {
            names(&tools.pictures.request, source)
                || files
                    .resolve(source, u64::MAX)
                    .is_ok_and(|path| tools.pictures.request_files.contains(&path))
        };
        let mut allowed: Vec<String> =
            shown.iter().flat_map(|node| sources(node)).filter(is_given).map(Into::into).collect();
        if let Some(original) = tools.layout(Version::Original, &scene[0].id)? {
            allowed.extend(original.scene.nodes().iter().flat_map(sources).map(Into::into));
        }
        // Those of other boards came by a component, where `a/b/c` shows `b/c` and `c`, or from a node that was read.
        let mut origins: Vec<NodeId> = Vec::new();
        for node in shown {
            let parts = std::iter::successors(Some(node.id.as_str()), |id| Some(id.split_once('/')?.1));
            origins.extend(parts.map(Into::into).chain(node.components.iter().cloned()));
        }
        let read = tools.copy.known_nodes().filter(|node| node.props.text("src").is_some());
        origins.extend(read.map(|node| node.id.clone()));
        let originals = tools.copy.originals(&origins)?;
        allowed.extend(originals.iter().flatten().filter_map(|node| node.props.text("src")).map(Into::into));
        allowed.retain(|source| !tools.pictures.unreviewed.contains(source.as_str()));
        Ok(allowed)
    }

    /// Whether `path` stands in `text`, and not as the end or the start of a longer one.
    fn names(text: &str, path: &str) -> bool {
        let is_in_path = |c: char| c.is_alphanumeric() || "/\\_-".contains(c);
        text.match_indices(path).any(|(at, _)| {
            !text[..at].ends_with(|c| is_in_path(c) || c == '.')
                && !text[at + path.len()..].trim_start_matches('.').starts_with(is_in_path)
        })
    }

    fn sources(node: &SceneNode) -> impl Iterator<Item = &str> {
        let style = &node.style;
        let content = match &style.content {
            Content::Text(text) => &text.fills[..],
            Content::Icon(icon) => &icon.fills,
            Content::None => &[],
        };
        let fills =
            style.fills.iter().chain(content).chain(style.strokes.iter().flat_map(|stroke| &stroke.fills));
        fills.filter_map(|fill| match &fill.paint {
            Paint::Image { source, .. } => Some(&**source),
            _ => None,
        })
    }
}
