//! Theme switches that need no script: radio buttons, and a rule for each way that they can be set.

use std::collections::BTreeMap;

use super::escape::Escaped;
use crate::document::{Document, Theme, ThemeAxis};

/// Axes that would multiply the settings past this get no switch.
const MOST_SETTINGS: usize = 64;
/// Themes that nodes set, past this many different ones, are not applied.
const MOST_SCOPES: usize = 64;

pub(super) struct ThemeSwitches<'a> {
    document: &'a Document,
    axes: Vec<ThemeAxis>,
    /// Each theme that holds at some node, whatever the switches say. The first is empty.
    scopes: Vec<Theme>,
}

impl<'a> ThemeSwitches<'a> {
    pub fn new(document: &'a Document) -> Self {
        let (mut axes, mut settings) = (document.themes(), 1);
        axes.retain(|axis| {
            let has_switch = axis.values.len() > 1 && settings * axis.values.len() <= MOST_SETTINGS;
            settings *= if has_switch { axis.values.len() } else { 1 };
            has_switch
        });
        Self { document, axes, scopes: vec![Theme::new()] }
    }

    /// The scope of a node that sets `own` inside the scope `outer`.
    pub fn scope(&mut self, outer: usize, own: Theme) -> usize {
        if own.is_empty() {
            return outer;
        }
        let theme: Theme = self.scopes[outer].clone().into_iter().chain(own).collect();
        match self.scopes.iter().position(|scope| *scope == theme) {
            Some(scope) => scope,
            None if self.scopes.len() == MOST_SCOPES => outer,
            None => {
                self.scopes.push(theme);
                self.scopes.len() - 1
            }
        }
    }

    pub fn switches(&self) -> String {
        let mut html = String::new();
        for (number, axis) in self.axes.iter().enumerate() {
            let chosen = self.document.theme().get(&axis.name).or(axis.values.first());
            html += &format!("<div role=radiogroup aria-label=\"{0}\"><b>{0}</b>", Escaped(&axis.name));
            for (at, value) in axis.values.iter().enumerate() {
                let checked = if Some(value) == chosen { " checked" } else { "" };
                html += &format!(
                    "<label><input type=radio name=a{number} id=a{number}-{at}{checked}>{}</label>",
                    Escaped(value)
                );
            }
            html += "</div>";
        }
        html
    }

    /// A rule for each scope under each setting, with what `declare` makes of the tokens' values there.
    pub fn rules(&self, declare: impl Fn(&BTreeMap<String, String>) -> String) -> String {
        let mut settings = vec![(String::from("body"), Theme::new())];
        for (number, axis) in self.axes.iter().enumerate() {
            let choices = settings.iter().flat_map(|(selector, theme)| {
                axis.values.iter().enumerate().map(move |(at, value)| {
                    let theme = theme.clone().into_iter().chain([(axis.name.clone(), value.clone())]);
                    (format!("{selector}:has(#a{number}-{at}:checked)"), theme.collect())
                })
            });
            settings = choices.collect();
        }
        let mut selectors: BTreeMap<Theme, Vec<String>> = BTreeMap::new();
        for (selector, setting) in settings {
            for (number, scope) in self.scopes.iter().enumerate() {
                let theme = setting.clone().into_iter().chain(scope.clone()).collect();
                selectors.entry(theme).or_default().push(format!("{selector} .s{number}"));
            }
        }
        let rule = |(theme, selectors): (Theme, Vec<String>)| {
            format!("{}{{{}}}\n", selectors.join(","), declare(&self.document.values_under(&theme)))
        };
        selectors.into_iter().map(rule).collect()
    }
}
