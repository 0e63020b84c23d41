//! What an expression of Sass, Less or a script comes to, as far as that can be told without running it.

use std::rc::Rc;

use foldhash::HashMap;

use crate::tokens::Variable;

/// The most groups inside one another.
const MAX_DEPTH: usize = 32;
/// The most bytes in one group, counting a shared part each time.
const MAX_BYTES: usize = 32 << 20;
/// The most of a computed expression that is kept.
const SHOWN_BYTES: usize = 200;

#[derive(Clone, Debug, Default)]
pub(super) enum Data {
    #[default]
    Null,
    Bool(bool),
    Number(f64),
    Text(Rc<str>),
    /// What only running the code would give, as it is written.
    Computed(Rc<str>),
    Group(Rc<Group>),
    /// A script's function, by its number.
    Function(usize),
}

/// A map, or a list whose keys are its places.
#[derive(Clone, Debug, Default)]
pub(super) struct Group {
    pub entries: Vec<(Rc<str>, Data)>,
    /// What stands between the items of a list.
    pub separator: Option<&'static str>,
    /// Whether it has more entries, which could not be read.
    pub is_partial: bool,
    places: HashMap<Rc<str>, usize>,
    depth: usize,
    bytes: usize,
}

impl Group {
    pub fn list(separator: &'static str, items: impl IntoIterator<Item = Data>) -> Self {
        let mut list = Self { separator: Some(separator), ..Self::default() };
        items.into_iter().for_each(|item| list.push(item));
        list
    }

    pub fn push(&mut self, item: Data) {
        self.set(&self.entries.len().to_string(), item);
    }

    pub fn set(&mut self, key: &str, value: Data) {
        self.depth = self.depth.max(value.group().map_or(0, |inner| inner.depth) + 1);
        self.bytes = self.bytes.saturating_add(key.len() + value.bytes());
        match self.places.get(key) {
            Some(&at) => self.entries[at].1 = value,
            None => {
                let key: Rc<str> = key.into();
                self.places.insert(key.clone(), self.entries.len());
                self.entries.push((key, value));
            }
        }
    }

    pub fn get(&self, key: &str) -> Option<&Data> {
        self.places.get(key).map(|&at| &self.entries[at].1)
    }

    /// Takes the entries of `other`. With `is_deep`, two maps under one key are merged too.
    pub fn merge(&mut self, other: &Self, is_deep: bool) {
        self.is_partial |= other.is_partial;
        for (key, value) in &other.entries {
            match self.get(key).and_then(Data::map).zip(value.map()).filter(|_| is_deep) {
                Some((own, more)) => {
                    let mut both = own.clone();
                    both.merge(more, true);
                    self.set(key, both.into());
                }
                None => self.set(key, value.clone()),
            }
        }
    }
}

impl From<Group> for Data {
    fn from(group: Group) -> Self {
        if group.depth > MAX_DEPTH || group.bytes > MAX_BYTES {
            return Self::computed("…");
        }
        Self::Group(group.into())
    }
}

impl Data {
    pub fn text(text: &str) -> Self {
        Self::Text(text.into())
    }

    pub fn computed(source: &str) -> Self {
        let shown: Vec<_> = source[..source.floor_char_boundary(SHOWN_BYTES)].split_whitespace().collect();
        Self::Computed(shown.join(" ").into())
    }

    pub fn group(&self) -> Option<&Group> {
        if let Self::Group(group) = self { Some(group) } else { None }
    }

    pub fn map(&self) -> Option<&Group> {
        self.group().filter(|group| group.separator.is_none())
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        self.group()?.get(key)
    }

    /// About how much work it is to go through it.
    pub fn bytes(&self) -> usize {
        match self {
            Self::Text(text) | Self::Computed(text) => text.len() + 8,
            Self::Group(group) => group.bytes + 8,
            _ => 8,
        }
    }

    /// Its text, if all of it is literal.
    pub fn literal(&self) -> Option<String> {
        match self {
            Self::Bool(flag) => Some(flag.to_string()),
            Self::Number(number) => Some(number.to_string()),
            Self::Text(text) => Some(text.to_string()),
            Self::Group(group) => {
                let separator = group.separator.filter(|_| !group.is_partial)?;
                let items = group.entries.iter().filter(|(_, item)| !matches!(item, Self::Null));
                Some(items.map(|(_, item)| item.literal()).collect::<Option<Vec<_>>>()?.join(separator))
            }
            Self::Null | Self::Computed(_) | Self::Function(_) => None,
        }
    }

    /// The variable that holds it, unless it is nothing that a style could use.
    pub fn variable(&self, name: &str) -> Option<Variable> {
        let (text, computed) = match self {
            Self::Null | Self::Bool(_) | Self::Function(_) => return None,
            Self::Computed(source) => (source.to_string(), true),
            _ => self.literal().map_or_else(|| ("…".into(), true), |text| (text, false)),
        };
        (!text.is_empty()).then(|| Variable { computed, is_in_code: true, ..Variable::new(name, text) })
    }
}
