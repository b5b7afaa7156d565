//! YAML as a small tree: read within limits, and changed line by line.

mod emit;
mod patch;
mod read;

pub use emit::quoted;
pub use patch::patch;
pub use read::{YamlError, read_map};

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub enum Node {
    #[default]
    Null,
    Text(String),
    /// A number, a date or a truth value: written without quotes.
    Bare(String),
    List(Vec<Node>),
    Map(Vec<(String, Node)>),
}

impl Node {
    /// [`Node::Null`] if this is no map, or has no such key.
    pub fn get(&self, key: &str) -> &Node {
        self.find(key).unwrap_or(&Node::Null)
    }

    /// Of a repeated key the last counts, and a merge (`<<`) brings keys in, as for the gate hook.
    pub fn find(&self, key: &str) -> Option<&Node> {
        self.find_own(key).or_else(|| match self.find_own("<<")? {
            Self::List(maps) => maps.iter().find_map(|map| map.find(key)),
            map => map.find(key),
        })
    }

    /// Without what a merge brings in.
    pub fn find_own(&self, key: &str) -> Option<&Node> {
        self.entries().iter().rfind(|(own, _)| own == key).map(|(_, value)| value)
    }

    /// Any scalar but null, as text.
    pub fn text(&self) -> Option<&str> {
        match self {
            Self::Text(text) | Self::Bare(text) => Some(text),
            _ => None,
        }
    }

    pub fn items(&self) -> &[Node] {
        if let Self::List(items) = self { items } else { &[] }
    }

    pub fn entries(&self) -> &[(String, Node)] {
        if let Self::Map(entries) = self { entries } else { &[] }
    }

    pub fn is_map(&self) -> bool {
        matches!(self, Self::Map(_))
    }

    /// The value under `key`, added as null if it is not there. Anything but a map is replaced by one.
    pub fn entry(&mut self, key: &str) -> &mut Node {
        if !self.is_map() {
            *self = Self::Map(Vec::new());
        }
        let Self::Map(entries) = self else { unreachable!("made a map above") };
        let index = entries.iter().rposition(|(own, _)| own == key).unwrap_or_else(|| {
            entries.push((key.to_owned(), Node::Null));
            entries.len() - 1
        });
        &mut entries[index].1
    }

    pub fn remove(&mut self, key: &str) {
        if let Self::Map(entries) = self {
            entries.retain(|(own, _)| own != key);
        }
    }

    /// Equal but for quoting and the order of keys.
    pub fn says_the_same(&self, other: &Node) -> bool {
        match (self, other) {
            (Self::List(own), Self::List(other)) => {
                own.len() == other.len() && own.iter().zip(other).all(|(a, b)| a.says_the_same(b))
            }
            (Self::Map(own), Self::Map(theirs)) => {
                let agrees = |((key, value), (same_key, same)): (&(String, Node), &(String, Node))| {
                    key == same_key && value.says_the_same(same)
                        || other.find_own(key).is_some_and(|found| self.get(key).says_the_same(found))
                };
                own.len() == theirs.len() && own.iter().zip(theirs).all(agrees)
            }
            (Self::Null, Self::Null) => true,
            _ => self.text().is_some() && self.text() == other.text(),
        }
    }
}

impl From<&str> for Node {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}
