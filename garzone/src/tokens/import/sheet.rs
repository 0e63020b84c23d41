//! CSS custom properties, with Tailwind 4's `@theme` and shadcn/ui's use of it.

use foldhash::{HashMap, HashSet};

use super::qt;
use super::selector::{RuleScope, names_class, scopes};
use super::state::Import;
use super::theme::{Themes, is_default, is_variant};
use crate::css::sheet::{Item, walk};
use crate::error::Result;
use crate::tokens::variable::{Numbers, Provenance, Rank};
use crate::tokens::{Role, Rule, Variable};

/// A class with this many custom properties is a theme: no component has so many.
const THEME_SIZE: usize = 48;
/// A class with this many is a theme if it mostly redefines tokens.
const SMALL_THEME_SIZE: usize = 4;
/// A property that this many classes set is a choice, such as that of an accent.
const CHOICES: usize = 3;
/// The largest multiple of Tailwind's spacing unit that is a step.
const MOST_UNITS: u16 = 96;

/// The custom properties that stand together in one rule.
struct Block<'i> {
    path: Vec<&'i str>,
    scopes: Vec<RuleScope>,
    properties: Vec<(String, Property<'i>)>,
}

#[derive(Clone, Copy)]
struct Property<'i> {
    value: &'i str,
    is_computed: bool,
}

/// The custom properties of one sheet.
#[derive(Default)]
pub(super) struct Blocks<'i> {
    all: Vec<Block<'i>>,
    /// The initial values of `@property` rules.
    registered: Vec<(String, Property<'i>)>,
    /// The properties that the sheet's own styles read.
    used: HashSet<&'i str>,
}

impl<'i> Blocks<'i> {
    /// Takes in a declaration that stands within the rules of `path`.
    pub(super) fn push(&mut self, path: &[&'i str], name: &str, value: &'i str, is_computed: bool) {
        if !name.starts_with("--") {
            let registered = path.last().and_then(|head| head.strip_prefix("@property")).map(str::trim);
            match registered.filter(|_| name.eq_ignore_ascii_case("initial-value")) {
                // Tailwind registers its utilities' own.
                Some(name) if name.starts_with("--") && !name.starts_with("--tw-") => {
                    self.registered.push((name.to_owned(), Property { value, is_computed }));
                }
                _ => self
                    .used
                    .extend(value.split("var(").skip(1).filter_map(|call| call.split([',', ')']).next())),
            }
            return;
        }
        let property = (name.to_owned(), Property { value, is_computed });
        let is_same_rule =
            |other: &[&str]| other.iter().map(|head| head.as_ptr()).eq(path.iter().map(|head| head.as_ptr()));
        match self.all.last_mut().filter(|block| is_same_rule(&block.path)) {
            Some(block) => block.properties.push(property),
            None => self.all.push(Block {
                path: path.to_vec(),
                scopes: scopes(path, None),
                properties: vec![property],
            }),
        }
    }
}

impl Block<'_> {
    /// The words after `@theme`, if it is such a rule.
    fn theme_flags(&self) -> Option<&str> {
        self.path.last()?.strip_prefix("@theme")
    }
}

pub(super) fn read(import: &mut Import, provenance: &Provenance, css: &str) -> Result<()> {
    let mut blocks = Blocks::default();
    walk(css, |item| {
        if let Item::AtRule(rule, _) = item
            && let Some(prefix) = tailwind_prefix(rule)
        {
            import.tailwind_prefix = Some(prefix.to_owned());
        }
        if let Item::Declaration(found) = item {
            blocks.push(found.path, found.name, found.value, false);
        }
    })?;
    read_blocks(import, provenance, blocks);
    Ok(())
}

pub(super) fn read_blocks(import: &mut Import, provenance: &Provenance, blocks: Blocks<'_>) {
    let Blocks { all: mut blocks, registered, used } = blocks;
    import.has_sheets = true;
    promote_app_class(&mut blocks);

    let is_global = |block: &&Block<'_>| {
        block.scopes.iter().any(|scope| matches!(scope, RuleScope::Root | RuleScope::Theme(_)))
    };
    let global: HashSet<&str> = blocks
        .iter()
        .filter(is_global)
        .flat_map(|block| &block.properties)
        .map(|(name, _)| name.as_str())
        .collect();
    let on_root = blocks.iter().filter(|block| block.scopes.contains(&RuleScope::Root));
    let on_root: HashSet<&str> =
        on_root.flat_map(|block| &block.properties).map(|(name, _)| name.as_str()).collect();
    let fallback = Provenance { rank: Rank::Conditional, layered: true, ..provenance.clone() };
    let no_rule = Block { path: Vec::new(), scopes: Vec::new(), properties: Vec::new() };
    for (name, property) in registered.iter().filter(|(name, _)| !on_root.contains(name.as_str())) {
        add(import, &fallback, &no_rule, name, *property);
    }
    let is_class = |block: &Block<'_>| block.scopes.iter().any(|scope| matches!(scope, RuleScope::Class(_)));
    let mut classes: HashMap<&str, usize> = HashMap::default();
    for (name, _) in blocks.iter().filter(|block| is_class(block)).flat_map(|block| &block.properties) {
        *classes.entry(name).or_default() += 1;
    }
    // The page has one of `.red`, `.blue` and so on. A component's variants differ: the sheet styles it with them.
    let is_choice = |name: &str| {
        classes.get(name).is_some_and(|&count| count >= CHOICES)
            && !on_root.contains(name)
            && (global.contains(name) || !provenance.is_found && !used.contains(name))
    };
    for block in &blocks {
        let redefined = block.properties.iter().filter(|(name, _)| global.contains(name.as_str())).count();
        // In a folder, a sheet with nothing global is more likely a component's than a theme's.
        let lacks_root = global.is_empty() && !provenance.is_found;
        let size = block.properties.len();
        let is_theme = |class: &str| {
            // `.navbar-dark` redefines a token or two, and yet is no theme.
            let is_whole = size >= SMALL_THEME_SIZE || matches!(class, "light" | "dark");
            lacks_root || size >= THEME_SIZE || (redefined * 2 > size && is_whole)
        };
        let standings =
            block.scopes.iter().map(|scope| standing(&mut import.themes, scope, is_theme, lacks_root));
        let (rank, theme) = standings.max().unwrap_or((Rank::Local, None));
        // A file's own rank and theme, from its name, stand in for those of its root.
        let rank = if rank == Rank::Base { provenance.rank } else { rank };
        let theme = theme.map(Into::into).or_else(|| provenance.theme.clone());
        let provenance =
            Provenance { rank, theme, private: rank == Rank::Local, layered: true, ..provenance.clone() };
        for (name, property) in &block.properties {
            let is_chosen = rank <= Rank::Other && is_class(block) && is_choice(name);
            let first = import.count();
            add(import, if is_chosen { &fallback } else { &provenance }, block, name, *property);
            if let Some(variable) = import.builder.variables.get_mut(first) {
                variable.is_styled_with = used.contains(name.as_str());
            }
        }
    }
}

/// Where `.app` holds the tokens and a theme such as `.app.theme--dark` overrides some, `.app` is the root.
fn promote_app_class(blocks: &mut [Block<'_>]) {
    let size = |block: &Block<'_>| block.properties.len();
    let on_root: usize =
        blocks.iter().filter(|block| block.scopes.contains(&RuleScope::Root)).map(size).sum();
    let classes = blocks.iter().filter(|block| size(block) > on_root).filter_map(|block| {
        let Some(RuleScope::Class(name)) = block.scopes.first() else { return None };
        let class = block.path.last()?.split(',').next()?.trim().to_ascii_lowercase();
        (class.get(1..) == Some(name) && !is_variant(name)).then_some((block, class))
    });
    let Some((base, class)) = classes.rev().max_by_key(|(block, _)| size(block)) else { return };
    let names: HashSet<_> = base.properties.iter().map(|(name, _)| name.as_str()).collect();
    let promoted: Vec<_> = blocks.iter().map(|block| scopes(&block.path, Some(&class))).collect();
    let themes = blocks.iter().zip(&promoted).filter(|(block, scopes)| {
        scopes.iter().any(|scope| matches!(scope, RuleScope::Theme(_)))
            && block.properties.iter().any(|(name, _)| names.contains(name.as_str()))
    });
    let (mut is_named, mut has_default, mut overridden) = (false, false, HashSet::<&str>::default());
    for (theme, scopes) in themes {
        is_named |= theme.path.iter().any(|head| names_class(head, &class));
        has_default |= scopes.iter().any(|scope| matches!(scope, RuleScope::Theme(name) if is_default(name)));
        overridden.extend(theme.properties.iter().filter_map(|(name, _)| names.get(name.as_str())));
    }
    // Unless the themes are written on the class, it may be one of them.
    let is_a_theme = has_default || overridden.len() * 2 > names.len() && names.len() >= SMALL_THEME_SIZE;
    if is_named || !overridden.is_empty() && !is_a_theme {
        blocks.iter_mut().zip(promoted).for_each(|(block, scopes)| block.scopes = scopes);
    }
}

/// The `tw` of `@import "tailwindcss" prefix(tw)`.
fn tailwind_prefix(rule: &str) -> Option<&str> {
    let after = rule.strip_prefix("@import")?.split_once("tailwindcss")?.1;
    Some(after.split_once("prefix(")?.1.split_once(')')?.0.trim())
}

/// Tailwind writes each variable of `@theme` to the page with the prefix before its name.
pub(super) fn apply_prefix(prefix: &str, variables: &mut [Variable]) {
    for variable in variables {
        if variable.in_theme_rule {
            variable.id = variable.id.take().map(|id| format!("{prefix}-{id}"));
        } else if matches!(variable.roles, Some((_, Some(Rule::Multiple)))) {
            variable.css = variable.css.take().map(|css| css.replace("--", &format!("--{prefix}-")));
        }
    }
}

/// The rank of a scope's definitions, and the theme that they need unless it is the default or the chosen one.
fn standing<'a>(
    themes: &mut Themes,
    scope: &'a RuleScope,
    is_theme: impl Fn(&str) -> bool,
    lacks_root: bool,
) -> (Rank, Option<&'a str>) {
    let mut under = |name: &'a str| {
        let rank = themes.rank_of_rule(name);
        (rank, matches!(rank, Rank::Other | Rank::NearChosen).then_some(name))
    };
    match scope {
        RuleScope::Root => (Rank::Base, None),
        RuleScope::Conditional(name) => (Rank::Conditional, name.as_deref().and_then(|name| under(name).1)),
        RuleScope::Local if lacks_root => (Rank::Conditional, None),
        RuleScope::Local => (Rank::Local, None),
        RuleScope::Class(class) if !is_theme(class) => (Rank::Local, None),
        RuleScope::Theme(name) | RuleScope::Class(name) => under(name),
    }
}

fn add(import: &mut Import, provenance: &Provenance, block: &Block<'_>, name: &str, property: Property<'_>) {
    let Property { value, is_computed: computed } = property;
    let flags = block.theme_flags();
    if value.eq_ignore_ascii_case("initial") || name.ends_with('*') {
        if flags.is_some() {
            import.reset_namespace(name);
        }
        return;
    }
    let target = value.strip_prefix("var(").and_then(|call| call.strip_suffix(')'));
    if value.is_empty() || target == Some(name) {
        return;
    }
    // OBS sets some variables itself, from its settings.
    let is_qt = block.path.last().is_some_and(|head| head.eq_ignore_ascii_case("@OBSThemeVars"));
    let text = is_qt.then(|| qt::color_as_css(value)).flatten().unwrap_or_else(|| on_one_line(value));
    let mut variable = Variable {
        numbers: Numbers::Css,
        computed,
        is_in_code: is_qt,
        ..Variable::new(name, text).id(&name[2..])
    };
    let is_tailwinds = flags.is_some() || block.path.contains(&"@layer theme");
    if is_tailwinds {
        variable.tailwind.push(name[2..].to_owned());
        // The unit is the first step too.
        variable.tailwind.extend((name == "--spacing").then(|| "spacing-1".to_owned()));
    }
    let mut provenance = provenance.clone();
    if let Some(flags) = flags {
        variable.in_theme_rule = true;
        // shadcn/ui hands `--card` to Tailwind as `--color-card`.
        variable.synonym =
            name.strip_prefix("--color-").is_some_and(|rest| target == Some(&format!("--{rest}")));
        // Tailwind writes no `reference` variable to the page, and lets any other theme override a `default` one.
        provenance.private |= flags.contains("reference");
        if flags.contains("default") {
            provenance.rank = provenance.rank.min(Rank::Default);
        }
        if let Some(size) = name.strip_prefix("--text-") {
            variable.font_size = Some(!size.contains("--") && !size.starts_with("shadow"));
        }
    }
    import.add(variable, &provenance);
    if name == "--spacing" && is_tailwinds {
        // A step that the sheet states wins over its multiple.
        add_multiples(import, &Provenance { rank: Rank::Other, theme: None, ..provenance });
    }
}

/// Tailwind's `--spacing` is a unit. Its whole and half multiples are the scale.
fn add_multiples(import: &mut Import, provenance: &Provenance) {
    if std::mem::replace(&mut import.has_multiples, true) {
        return;
    }
    for units in (1..=MOST_UNITS * 2).filter(|&halves| halves != 2).map(|halves| f32::from(halves) / 2.0) {
        let css = format!("calc(var(--spacing) * {units})");
        let variable = Variable {
            roles: Some((Role::Spacing.into(), Some(Rule::Multiple))),
            css: Some(css.clone()),
            tailwind: vec![format!("spacing-{units}")],
            ..Variable::new(format!("--spacing-{units}"), css).id(format!("spacing-{units}"))
        };
        import.add(variable, provenance);
    }
}

/// A value on one line, so that a sheet gives the same tokens however it is laid out.
fn on_one_line(value: &str) -> String {
    crate::css::split_values(value).join(" ")
}
