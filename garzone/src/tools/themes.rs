//! The theme that holds at a node, and the `theme` prop that sets it.

use foldhash::HashMap;

use super::call_error::{CallResult, malformed};
use super::context::ToolContext;
use super::raw_props::RawProps;
use super::read::quote::{quoted, quoted_up_to};
use super::working_copy::{Precondition, Slot};
use crate::error::Result;
use crate::tokens::{Catalog, Theme, spell_theme};
use crate::tree::{NodeRecord, Scalar};

const KEY: &str = "theme";

/// What a call does to a node's own theme.
#[derive(Clone)]
pub(super) enum ThemeWrite {
    /// These axes get these values, and the others stay as they are.
    Set(Theme),
    Unset,
}

impl Default for ThemeWrite {
    fn default() -> Self {
        Self::Set(Theme::new())
    }
}

impl ToolContext<'_> {
    pub fn has_themes(&self) -> bool {
        !self.catalog.axes().is_empty()
    }

    /// Whether `key` sets a theme. A host that takes none may have a prop of its own by that name.
    pub fn is_theme_key(&self, key: &str) -> bool {
        key == KEY && (self.has_themes() || !self.catalog.options().props.contains_key(KEY))
    }

    /// The theme that a node sets for itself and its descendants.
    pub fn own_theme(&self, node: &NodeRecord) -> Theme {
        let text = node.props.text(KEY).filter(|_| self.has_themes());
        text.map(|text| self.catalog.stated_theme(text)).unwrap_or_default()
    }

    /// The node's own theme, over those of its ancestors.
    pub fn theme_at(&mut self, slot: Slot) -> Result<Theme> {
        let mut theme = Theme::new();
        if self.has_themes() {
            for above in self.copy.lineage(slot)?.into_iter().rev() {
                let node = self.copy.effective(above)?;
                theme.extend(self.own_theme(&node));
            }
        }
        Ok(theme)
    }

    /// The catalog with the values that hold at a node.
    pub fn catalog_at(&mut self, slot: Slot) -> Result<Catalog> {
        let theme = self.theme_at(slot)?;
        Ok(self.catalog.under(&theme))
    }

    /// The theme for what is written inside `parent`.
    ///
    /// Where themes change lengths, it decides which token a length is, so the edits rely on it.
    pub fn theme_inside(&mut self, parent: Option<Slot>) -> Result<Theme> {
        let Some(parent) = parent.filter(|_| self.has_themes()) else { return Ok(Theme::new()) };
        for above in self.copy.lineage(parent)? {
            self.rely_on_theme(above);
        }
        self.theme_at(parent)
    }

    fn rely_on_theme(&mut self, slot: Slot) {
        if self.catalog.has_themed_lengths() {
            self.copy.require(slot, Precondition::Prop(KEY.into()));
        }
    }

    /// The theme at a node once `write` is made, where `around` holds for its parent.
    pub fn theme_after(&mut self, slot: Slot, mut around: Theme, write: &ThemeWrite) -> Result<Theme> {
        if let (ThemeWrite::Set(written), true) = (write, self.has_themes()) {
            self.rely_on_theme(slot);
            let node = self.copy.effective(slot)?;
            around.extend(self.own_theme(&node).into_iter().chain(written.clone()));
        }
        Ok(around)
    }

    /// The nodes, grouped by the theme that each has once `write` is made. There is at least one group.
    pub fn by_theme(&mut self, slots: &[Slot], write: &ThemeWrite) -> Result<Vec<(Theme, Vec<Slot>)>> {
        if slots.is_empty() || !self.has_themes() {
            return Ok(vec![(write.theme(), slots.to_vec())]);
        }
        let mut groups: Vec<(Theme, Vec<Slot>)> = Vec::new();
        let (mut places, mut inside) = (HashMap::default(), HashMap::<_, Theme>::default());
        for &slot in slots {
            let parent = self.copy.parent(slot)?;
            let around = match inside.get(&parent) {
                Some(known) => known.clone(),
                None => inside.entry(parent).or_insert(self.theme_inside(parent)?).clone(),
            };
            let place = *places.entry(self.theme_after(slot, around, write)?).or_insert_with_key(|theme| {
                groups.push((theme.clone(), Vec::new()));
                groups.len() - 1
            });
            groups[place].1.push(slot);
        }
        Ok(groups)
    }

    /// Runs `work` with the catalog under `theme`. It must not lay anything out, as layout applies themes itself.
    pub fn under<T>(&mut self, theme: &Theme, work: impl FnOnce(&mut Self) -> T) -> T {
        let themed = self.catalog.under(theme);
        let plain = std::mem::replace(&mut self.catalog, themed);
        let outcome = work(self);
        self.catalog = plain;
        outcome
    }

    /// What these props do to a node's theme. A value that names none is refused when the props are checked.
    pub fn theme_write(&self, props: &RawProps) -> ThemeWrite {
        match props.0.iter().find(|(key, _)| key.eq_ignore_ascii_case(KEY)) {
            Some((_, None)) => ThemeWrite::Unset,
            Some((_, Some(text))) => {
                ThemeWrite::Set(self.catalog.theme_named(&text.to_string()).unwrap_or_default())
            }
            None => ThemeWrite::default(),
        }
    }

    /// The theme that a model names, held to the axes.
    pub fn theme_named(&self, text: &str) -> CallResult<Theme> {
        if !self.has_themes() {
            if self.may_edit_tokens() && self.host.themes.is_some() {
                malformed!(
                    "This design has no themes yet. setTokenValue with a theme, such as Mode=Dark, adds one."
                );
            }
            malformed!("This design has no themes. Leave theme out.");
        }
        match self.catalog.theme_named(text) {
            Ok(theme) if !theme.is_empty() => Ok(theme),
            _ => malformed!(
                "theme cannot be {}. Give Axis=Value, with one value of an axis: {}.",
                quoted_up_to(text, 80),
                self.list_axes(400)
            ),
        }
    }

    /// `"Mode=Light|Dark, Density=Normal|Compact"`, in about `max_bytes`.
    pub fn list_axes(&self, max_bytes: usize) -> String {
        let axes = self.catalog.axes().iter().map(|axis| format!("{}={}", axis.name, axis.values.join("|")));
        quoted_up_to(&axes.collect::<Vec<_>>().join(", "), max_bytes).to_string()
    }

    /// The prop that gives `node` the theme `written`, and keeps the other axes that it sets.
    pub fn merged_theme(&self, node: &NodeRecord, written: &Scalar) -> CallResult<Scalar> {
        if self.host.canvas && node.parent.is_none() {
            malformed!("{} is the canvas. Set theme on the boards in it.", quoted(&node.id));
        }
        let mut theme = self.own_theme(node);
        theme.extend(self.catalog.stated_theme(&written.to_string()));
        Ok(spell_theme(&theme).into())
    }
}

impl ThemeWrite {
    /// The theme of a new node.
    pub fn theme(&self) -> Theme {
        match self {
            Self::Set(theme) => theme.clone(),
            Self::Unset => Theme::new(),
        }
    }
}
