//! The fixed catalog of tools. Every word here is paid for on every turn.

use once_cell::sync::OnceCell;
use serde_json::value::RawValue;

use super::args::{Args, EACH};
use super::call_error::CallResult;
use super::context::ToolContext;
use super::shapes::shape;
use super::{authoring, read, write};
use crate::message::ToolSpec;

/// An argument's name and JSON Schema.
type Argument = (&'static str, &'static str);

pub(super) struct Tool {
    pub name: &'static str,
    description: &'static str,
    required: &'static [Argument],
    optional: &'static [Argument],
    pub run: fn(&mut ToolContext<'_>, &Args<'_>) -> CallResult<String>,
}

const STRING: &str = r#"{"type":"string"}"#;
/// For a small model. Others are told its [`shape`].
const OBJECT: &str = r#"{"type":"object"}"#;
const STRINGS: &str = r#"{"type":"array","items":{"type":"string"}}"#;

const NODE_IDS: Argument = ("nodeIds", STRINGS);
const NODE_ID: Argument = ("nodeId", STRING);
const PARENT_ID: Argument = ("parentId", STRING);
const PROPS: Argument = ("props", OBJECT);
const BEFORE: Argument = ("before", STRING);
const AS: Argument = ("as", STRING);

/// The tools that only read come first. The commonest come last, nearest to the request.
const READ_TOOLS: usize = 3;

pub(super) static TOOLS: [Tool; 12] = [
    Tool {
        name: "getSelection",
        description: "The selected ids.",
        required: &[],
        optional: &[],
        run: read::nodes::get_selection,
    },
    Tool {
        name: "readSubtree",
        description: "Show nodes. To search, give where: {type, name, text, token, component, offToken}.",
        required: &[],
        optional: &[NODE_ID, ("depth", r#"{"type":"integer"}"#), ("where", OBJECT), ("cursor", STRING)],
        run: read::nodes::read_subtree,
    },
    Tool {
        name: "listTokens",
        description: "List tokens by role or part of a name.",
        required: &[],
        optional: &[("group", STRING)],
        run: read::tokens::list_tokens,
    },
    Tool {
        name: "insertSubtree",
        description: "Add nested nodes. subtree: {type, props, children: [subtree], as}.",
        required: &[PARENT_ID, ("subtree", OBJECT)],
        optional: &[BEFORE],
        run: write::insert::insert_subtree,
    },
    Tool {
        name: "wrapNodes",
        description: "Group siblings in a new frame.",
        required: &[NODE_IDS],
        optional: &[PROPS, AS],
        run: write::arrange::wrap_nodes,
    },
    Tool {
        name: "alignNodes",
        description: "Line up the edges of siblings. grid snaps them to the spacing scale.",
        required: &[NODE_IDS],
        optional: &[
            ("edge", r#"{"type":"string","enum":["left","centerX","right","top","centerY","bottom"]}"#),
            ("distribute", r#"{"type":"string","enum":["x","y"]}"#),
            ("grid", r#"{"type":"boolean"}"#),
        ],
        run: write::align::align_nodes,
    },
    Tool {
        name: "swapToken",
        description: "Replace one token or raw value with another token everywhere on the page.",
        required: &[("from", STRING), ("to", STRING)],
        optional: &[("within", STRINGS)],
        run: write::swap::swap_token,
    },
    Tool {
        name: "duplicateNode",
        description: "Duplicate a node. overrides: {id in the original: props}.",
        required: &[NODE_ID],
        optional: &[PARENT_ID, BEFORE, ("overrides", OBJECT), AS],
        run: write::duplicate::duplicate_node,
    },
    Tool {
        name: "moveNodes",
        description: "Move a node into a parent, before a sibling's id or last.",
        required: &[NODE_IDS, PARENT_ID],
        optional: &[BEFORE],
        run: write::arrange::move_nodes,
    },
    Tool {
        name: "removeNodes",
        description: "Remove or delete a node.",
        required: &[NODE_IDS],
        optional: &[],
        run: write::arrange::remove_nodes,
    },
    Tool {
        name: "insertNode",
        description: "Add a new text, icon, image, frame or instance (props.component) to a parent. as \"x\" makes \
                      @x its id.",
        required: &[PARENT_ID, ("type", STRING)],
        optional: &[PROPS, BEFORE, AS],
        run: write::insert::insert_node,
    },
    Tool {
        name: "setProp",
        description: "Change the text, colour, size or layout of a node. props: text, name, icon, src, or CSS \
                      in camelCase; width and height may be fill or hug; null unsets.",
        required: &[NODE_IDS, PROPS],
        optional: &[],
        run: write::set_prop::set_prop,
    },
];

/// The tool that exists only under the caller's grant, and from version 2 of the tools on.
pub(crate) const SET_TOKEN_VALUE: &str = "setTokenValue";

pub(super) static GRANTED_TOOL: Tool = Tool {
    name: SET_TOKEN_VALUE,
    description: "Add a token, or change one for every layer that uses it. value: a colour, px, or another token. \
                  theme, like Mode=Dark, may be new. roles: for a new token only.",
    required: &[("token", STRING), ("value", STRING)],
    optional: &[
        ("theme", STRING),
        (
            "roles",
            r#"{"type":"array","items":{"type":"string","enum":["text","surface","border","icon","accent","spacing","radius"]}}"#,
        ),
    ],
    run: authoring::set_token_value,
};

/// What a tool has gained since version 1. A server declares the tools for its clients, and must not offer what an
/// older one cannot run.
struct Addition {
    tool: &'static str,
    /// The first version of the tools that can run it.
    since: u32,
    /// `None` for a new key or value inside an argument that was there before.
    argument: Option<Argument>,
    /// Follows the tool's description.
    description: &'static str,
}

const OUTLINE: Argument = ("outline", r#"{"type":"boolean"}"#);
const STEP: Argument = ("step", r#"{"type":"number"}"#);
const PICTURE: Argument = ("picture", r#"{"type":"boolean"}"#);

/// Every write takes it, but it is offered only where it often saves calls.
const EACH_ITEM: Argument = (EACH, r#"{"type":"array"}"#);

const fn each(tool: &'static str, description: &'static str) -> Addition {
    Addition { tool, since: 2, argument: Some(EACH_ITEM), description }
}

const fn picture(tool: &'static str) -> Addition {
    Addition { tool, since: 2, argument: Some(PICTURE), description: "picture: see the result." }
}

static ADDITIONS: &[Addition] = &[
    Addition {
        tool: "readSubtree",
        since: 2,
        argument: Some(NODE_IDS),
        description: "Lines are #id type \"name\" props. .a{props} is reused as .a. like #x: x and its layers in order, \
                      but for what is given. An instance shows only texts and overrides unless read by id.",
    },
    Addition {
        tool: "readSubtree",
        since: 2,
        argument: Some(OUTLINE),
        description: "outline: only names and texts, cut short unless with where.",
    },
    Addition {
        tool: "readSubtree",
        since: 2,
        argument: None,
        description: "where.problem: true|overflow|overlap|contrast. where.has, where.lacks: props.",
    },
    Addition {
        tool: "readSubtree",
        since: 2,
        argument: Some(("sizes", r#"{"type":"boolean"}"#)),
        description: "sizes: add boxes in px.",
    },
    Addition {
        tool: "readSubtree",
        since: 2,
        argument: Some(PICTURE),
        description: "picture: also see each drawn.",
    },
    Addition {
        tool: "listTokens",
        since: 2,
        argument: Some(("theme", STRING)),
        description: "theme: values under it.",
    },
    Addition {
        tool: "insertSubtree",
        since: 2,
        argument: None,
        description: "An instance may have overrides, and children for its slot.",
    },
    Addition {
        tool: "insertNode",
        since: 2,
        argument: Some(("overrides", OBJECT)),
        description: "overrides: {instance's layer id or name: props}. A parent may be instance/slot.",
    },
    Addition {
        tool: "setProp",
        since: 2,
        argument: None,
        description: "reusable: true makes a component; component turns copies into its instances, or swaps one.",
    },
    Addition {
        tool: "alignNodes",
        since: 2,
        argument: Some(STEP),
        description: "On a board or page, it does all inside. step: the grid in px.",
    },
    each("setProp", "each: [{id or nodeIds, ...props}] gives many nodes their own props in one call."),
    each(
        "insertSubtree",
        "each: [{parentId, subtree, before}] makes many in one call; outer arguments are defaults.",
    ),
    each(
        "duplicateNode",
        "A layer may go by name, and self is the copy. each: [{nodeId, overrides, ...}] makes many copies; outer arguments are defaults.",
    ),
    each("swapToken", "each: many swaps."),
    each(SET_TOKEN_VALUE, "each: many tokens."),
    picture("setProp"),
    picture("insertSubtree"),
    picture("duplicateNode"),
];

/// How much of the tools a model is told of.
#[derive(Clone, Copy)]
pub(crate) struct ToolOffer {
    /// From 1. One that is newer than [`ALL`](Self::ALL)'s counts as that.
    pub version: u32,
    pub pictures: bool,
    pub edit_tokens: bool,
    /// For a small model: no `each` or notation of reads, and objects without members. Its server may hold it to their order.
    pub is_brief: bool,
}

impl ToolOffer {
    pub const ALL: Self = Self { version: 2, pictures: true, edit_tokens: true, is_brief: false };
    /// How many different offers there are.
    pub const COUNT: usize = 8 * Self::ALL.version as usize;

    pub fn specs(self) -> &'static [ToolSpec] {
        let version = self.version.clamp(1, Self::ALL.version) as usize;
        let granted = (self.edit_tokens && version > 1).then_some(&GRANTED_TOOL);
        let choices = [self.is_brief, granted.is_some(), self.pictures];
        let index = choices.into_iter().fold(version - 1, |index, choice| 2 * index + usize::from(choice));
        SPECS[index].get_or_init(|| TOOLS.iter().chain(granted).map(|tool| tool.spec(self)).collect())
    }

    /// A number below [`COUNT`](Self::COUNT), if `specs` are an offer's own and so never change.
    pub fn index_of(specs: &[ToolSpec]) -> Option<usize> {
        SPECS.iter().position(|own| own.get().is_some_and(|own| std::ptr::eq(&**own, specs)))
    }

    fn has(self, addition: &Addition) -> bool {
        let has_pictures = self.pictures && (!self.is_brief || is_read_tool(addition.tool));
        addition.since <= self.version
            && (has_pictures || addition.argument != Some(PICTURE))
            && !(self.is_brief && matches!(addition.argument, Some(EACH_ITEM | NODE_IDS | OUTLINE | STEP)))
    }
}

static SPECS: [OnceCell<Vec<ToolSpec>>; ToolOffer::COUNT] = [const { OnceCell::new() }; ToolOffer::COUNT];

impl Tool {
    /// The arguments that it takes, some of which are not worth the words to offer them.
    pub fn argument_names(&self) -> Vec<&'static str> {
        let mut names: Vec<_> = self.arguments(ToolOffer::ALL).map(|(name, _)| *name).collect();
        match self.name {
            "insertNode" => names.push("children"),
            "insertSubtree" => names.push(AS.0),
            "duplicateNode" => names.push("props"),
            _ => {}
        }
        for name in [EACH, PICTURE.0] {
            names.extend((!is_read_tool(self.name) && !names.contains(&name)).then_some(name));
        }
        names
    }

    pub fn required_names(&self) -> Vec<&'static str> {
        self.required.iter().map(|(name, _)| *name).collect()
    }

    fn additions(&self, offer: ToolOffer) -> impl Iterator<Item = &'static Addition> {
        ADDITIONS.iter().filter(move |addition| addition.tool == self.name && offer.has(addition))
    }

    fn arguments(&self, offer: ToolOffer) -> impl Iterator<Item = &'static Argument> {
        let added = self.additions(offer).filter_map(|addition| addition.argument.as_ref());
        self.required.iter().chain(self.optional).chain(added)
    }

    fn spec(&self, offer: ToolOffer) -> ToolSpec {
        let property = |(name, schema): &Argument| {
            let shape = shape(self.name, name, offer.version).filter(|_| !offer.is_brief);
            format!("\"{name}\":{}", shape.as_deref().unwrap_or(schema))
        };
        let properties: Vec<String> = self.arguments(offer).map(property).collect();
        let required: Vec<String> = self.required.iter().map(|(name, _)| format!("\"{name}\"")).collect();
        let mut schema = format!(r#"{{"type":"object","properties":{{{}}}"#, properties.join(","));
        // Any argument may stand in the items of `each` instead.
        if !required.is_empty() && self.arguments(offer).all(|argument| *argument != EACH_ITEM) {
            schema += &format!(r#","required":[{}]"#, required.join(","));
        }
        let parameters = RawValue::from_string(schema + "}").expect("the schemas above are JSON");
        let mut description = self.description.to_owned();
        self.additions(offer).for_each(|addition| description.extend([" ", addition.description]));
        ToolSpec { name: self.name.into(), description, parameters }
    }
}

/// The twelve tools, with the JSON Schema of their arguments.
pub fn tool_specs() -> &'static [ToolSpec] {
    ToolOffer { edit_tokens: false, ..ToolOffer::ALL }.specs()
}

/// Whether `name` is one of the tools that change nothing.
pub fn is_read_tool(name: &str) -> bool {
    TOOLS[..READ_TOOLS].iter().any(|tool| tool.name == name)
}
