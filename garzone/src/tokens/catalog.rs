//! A project's tokens, indexed.

use std::sync::Arc;

use foldhash::HashMap;

use super::{Options, Token};

/// An immutable set of tokens with its options. Clones share it.
#[derive(Clone, Debug)]
pub struct Catalog(Arc<Indexed>);

#[derive(Debug)]
struct Indexed {
    tokens: Vec<Token>,
    by_id: HashMap<String, usize>,
    options: Options,
}

impl Catalog {
    /// A catalog of tokens that are already resolved.
    pub fn new(tokens: Vec<Token>, options: Options) -> Self {
        let by_id = tokens.iter().enumerate().map(|(at, token)| (token.id.clone(), at)).collect();
        Self(Arc::new(Indexed { tokens, by_id, options }))
    }

    /// Every token, in the order of its files.
    pub fn tokens(&self) -> &[Token] {
        &self.0.tokens
    }

    /// The token with this id.
    pub fn get(&self, id: &str) -> Option<&Token> {
        self.0.by_id.get(id).map(|&at| &self.0.tokens[at])
    }

    /// How it is enforced.
    pub fn options(&self) -> &Options {
        &self.0.options
    }
}
