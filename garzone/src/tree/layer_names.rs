//! Finds a layer of a subtree by its id or its name.

use super::Node;

/// The layers inside a node, by each way of naming them.
pub(crate) struct LayerNames<'a> {
    pub top: &'a Node,
    /// From the surest to the loosest: its id, the end of that, its name, and that in any case or after its parent's.
    tables: [foldhash::HashMap<String, Vec<&'a Node>>; 4],
}

impl<'a> LayerNames<'a> {
    pub fn of(top: &'a Node) -> Self {
        let mut layers = Self { top, tables: Default::default() };
        let mut add =
            |table: usize, key: String, node| layers.tables[table].entry(key).or_default().push(node);
        for (parent, node) in
            top.walk().flat_map(|parent| parent.children.iter().map(move |node| (parent, node)))
        {
            let id = node.id.strip_prefix(&*top.id).and_then(|id| id.strip_prefix('/')).unwrap_or(&node.id);
            add(0, id.into(), node);
            id.match_indices(['/', ':']).for_each(|(at, _)| add(1, id[at + 1..].into(), node));
            // The id also names the variants on the way, which nobody is to need to know.
            if let Some((first, last)) =
                id.split_once('/').and_then(|(first, rest)| Some((first, rest.rsplit_once('/')?.1)))
            {
                add(1, format!("{first}/{last}"), node);
            }
            let Some(name) = node.props.text("name") else { continue };
            add(2, name.into(), node);
            add(3, name.to_lowercase(), node);
            if let Some(outer) = parent.props.text("name") {
                add(3, format!("{outer}/{name}").to_lowercase(), node);
            }
        }
        layers
    }

    pub fn find(&self, key: &str) -> &[&'a Node] {
        let [ids, ends, ..] = &self.tables;
        let by_id = |id: &str| ids.get(id).or(ends.get(id));
        // A read shows an id as `#id`.
        by_id(key).or_else(|| by_id(key.strip_prefix('#')?)).map_or_else(|| self.named(key), Vec::as_slice)
    }

    /// By `Name` or `Parent/Name` alone.
    pub fn named(&self, name: &str) -> &[&'a Node] {
        let [.., names, loose] = &self.tables;
        names.get(name).or_else(|| loose.get(&name.to_lowercase())).map_or(&[], Vec::as_slice)
    }

    /// Whether this is the name of the node that holds the layers.
    pub fn names_top(&self, name: &str) -> bool {
        self.top.props.text("name").is_some_and(|own| own.eq_ignore_ascii_case(name))
    }
}
