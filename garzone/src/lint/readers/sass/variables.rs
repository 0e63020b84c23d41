//! What the variables of Sass and Less stand for at one place of a sheet.

use std::rc::Rc;

use foldhash::HashMap;

use super::super::local::raw_color_in;
use super::super::reading::COMPUTED;
use super::super::spelling::css_reference;
use super::spelling::Modules;
use crate::css::value::{Kind, Value};
use crate::tokens::{Catalog, Token};
use crate::tree::Text;

pub struct Variables<'t> {
    catalog: &'t Catalog,
    modules: Rc<Modules>,
    /// The sheet's own, outermost block first. Each has its CSS if it is a raw colour or a reference.
    scopes: Vec<HashMap<String, Option<Text>>>,
}

/// To Sass, `_` and `-` are one letter.
fn key(name: &str) -> String {
    if name.starts_with('@') { name.to_owned() } else { name.replace('_', "-") }
}

impl<'t> Variables<'t> {
    pub fn new(catalog: &'t Catalog, modules: Rc<Modules>) -> Self {
        Self { catalog, modules, scopes: vec![HashMap::default()] }
    }

    pub fn is_at_top(&self) -> bool {
        self.scopes.len() == 1
    }

    pub fn enter(&mut self, parameters: impl IntoIterator<Item = String>) {
        self.scopes.push(HashMap::default());
        parameters.into_iter().for_each(|name| self.assign(&name, COMPUTED));
    }

    pub fn leave(&mut self) {
        self.scopes.pop();
    }

    pub fn assign(&mut self, name: &str, css: &str) {
        if self.token(name).is_some() {
            // At the top this is the token's definition, or a theme's value for it.
            if self.is_at_top() {
                return self.modules.define(name);
            }
            self.modules.hide(name);
        }
        let parsed = Value::parse(css);
        let is_reference =
            css != COMPUTED && parsed.parts().only().is_some_and(|part| matches!(part.kind, Kind::Var(_)));
        let known = if is_reference { Some(css) } else { raw_color_in(css) };
        if let Some(scope) = self.scopes.last_mut() {
            scope.insert(key(name), known.map(Text::from));
        }
    }

    pub fn css(&self, namespace: &str, name: &str) -> Option<Text> {
        let own = key(name);
        match self.scopes.iter().rev().find_map(|scope| scope.get(&own)).filter(|_| namespace.is_empty()) {
            Some(css) => css.clone(),
            None => {
                self.token(name).inspect(|token| self.modules.note_use(namespace, token)).map(css_reference)
            }
        }
    }

    fn token(&self, name: &str) -> Option<&'t Token> {
        let token = self.catalog.named(name).or_else(|| self.catalog.named(&key(name)));
        token.filter(|token| token.language.is_some())
    }
}
