//! Walks over commits and trees that read each object once.
//!
//! libgit2's own walk parses every commit anew, and its diff opens the folders that both sides share. Hundreds of
//! plans, each with a base of its own, would pay for that hundreds of times.

use std::{
    collections::{BTreeMap, BinaryHeap, HashMap, HashSet},
    sync::Arc,
};

use git2::{ObjectType, Oid, Repository};

use crate::{
    model::{Change, Commit},
    store::git::{Answer, Edit},
    text::FilePath,
};

struct Node {
    commit: Commit,
    parents: Vec<Oid>,
    tree: Oid,
    time: i64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Entry {
    Folder(Oid),
    File { id: Oid, mode: i32 },
}

type Tree = BTreeMap<String, Entry>;

pub struct Objects {
    pub repository: Repository,
    /// Commits whose parents a shallow clone does not have.
    shallow: HashSet<Oid>,
    nodes: HashMap<Oid, Arc<Node>>,
    trees: HashMap<Oid, Arc<Tree>>,
}

impl Objects {
    pub fn new(repository: Repository, shallow: &str) -> Self {
        let shallow = shallow.lines().filter_map(|id| id.parse().ok()).collect();
        Self { repository, shallow, nodes: HashMap::new(), trees: HashMap::new() }
    }

    fn node(&mut self, id: Oid) -> Answer<Arc<Node>> {
        if let Some(node) = self.nodes.get(&id) {
            return Ok(node.clone());
        }
        let found = self.repository.find_commit(id)?;
        let subject = String::from_utf8_lossy(found.summary_bytes().unwrap_or_default()).into_owned();
        let node = Arc::new(Node {
            commit: Commit { id: id.to_string(), subject },
            parents: found.parent_ids().filter(|_| !self.shallow.contains(&id)).collect(),
            tree: found.tree_id(),
            time: found.time().seconds(),
        });
        self.nodes.insert(id, node.clone());
        Ok(node)
    }

    pub fn commit(&mut self, id: Oid) -> Answer<Commit> {
        Ok(self.node(id)?.commit.clone())
    }

    /// Empty for what is not a folder.
    fn children(&mut self, entry: Option<Entry>) -> Answer<Arc<Tree>> {
        let Some(Entry::Folder(id)) = entry else { return Ok(Arc::default()) };
        if let Some(tree) = self.trees.get(&id) {
            return Ok(tree.clone());
        }
        let read = |entry: git2::TreeEntry| {
            let own = match entry.kind() {
                Some(ObjectType::Tree) => Entry::Folder(entry.id()),
                _ => Entry::File { id: entry.id(), mode: entry.filemode() },
            };
            (String::from_utf8_lossy(entry.name_bytes()).into_owned(), own)
        };
        let tree: Arc<Tree> = Arc::new(self.repository.find_tree(id)?.iter().map(read).collect());
        self.trees.insert(id, tree.clone());
        Ok(tree)
    }

    /// `path` counts from the top of the repository.
    pub fn entry(&mut self, commit: Oid, path: &str) -> Answer<Option<Entry>> {
        let mut entry = Some(Entry::Folder(self.node(commit)?.tree));
        for name in path.split('/').filter(|name| !name.is_empty()) {
            entry = self.children(entry)?.get(name).copied();
        }
        Ok(entry)
    }

    /// The files that differ between two versions of the entry at `path`.
    pub fn edits(&mut self, old: Option<Entry>, new: Option<Entry>, path: &FilePath) -> Answer<Vec<Edit>> {
        let (mut edits, mut waiting) = (Vec::new(), vec![(path.clone(), old, new)]);
        while let Some((path, old, new)) = waiting.pop() {
            let (before, after) = (self.children(old)?, self.children(new)?);
            let gone = before.iter().filter(|(name, _)| !after.contains_key(*name));
            waiting.extend(gone.map(|(name, entry)| (path.join(name), Some(*entry), None)));
            let changed = after.iter().filter(|(name, entry)| before.get(*name) != Some(entry));
            waiting.extend(changed.map(|(name, entry)| (path.join(name), before.get(name).copied(), Some(*entry))));
            let (change, blob) = match (old, new) {
                (Some(Entry::File { .. }), Some(Entry::File { id, .. })) if old != new => (Change::Modified, id),
                (None | Some(Entry::Folder(_)), Some(Entry::File { id, .. })) => (Change::Added, id),
                (Some(Entry::File { id, .. }), None | Some(Entry::Folder(_))) => (Change::Deleted, id),
                _ => continue,
            };
            edits.push(Edit { path, change, blob: blob.to_string() });
        }
        Ok(edits)
    }

    /// The commits that `tip` reaches through `onward`, each after those that it leads to.
    fn oldest_first(&mut self, tip: Oid, onward: impl Fn(&mut Self, Oid) -> Answer<Vec<Oid>>) -> Answer<Vec<Oid>> {
        let (mut order, mut seen, mut stack) = (Vec::new(), HashSet::new(), vec![(tip, false)]);
        while let Some((id, parents_are_done)) = stack.pop() {
            if parents_are_done {
                order.push(id);
            } else if seen.insert(id) {
                stack.push((id, true));
                stack.extend(onward(self, id)?.into_iter().rev().map(|parent| (parent, false)));
            }
        }
        Ok(order)
    }

    /// As `git log --remove-empty -- FOLDER` does, it leaves out a merged branch that did not shape the folder, and
    /// stops where the folder began.
    pub fn edits_below(&mut self, tip: Oid, prefix: &FilePath, folder: &FilePath) -> Answer<Vec<(Commit, Vec<Edit>)>> {
        let path = prefix.join(folder);
        let onward = |objects: &mut Self, id: Oid| {
            let (own, mut parents) = (objects.entry(id, &path)?, Vec::new());
            for &parent in &objects.node(id)?.parents {
                match objects.entry(parent, &path)? {
                    None => {}
                    same if same == own => return Ok(vec![parent]),
                    Some(_) => parents.push(parent),
                }
            }
            Ok(parents)
        };
        let mut history = Vec::new();
        for id in self.oldest_first(tip, onward)? {
            let node = self.node(id)?;
            let old = match node.parents[..] {
                [] => None,
                [parent] => self.entry(parent, &path)?,
                _ => continue,
            };
            let new = self.entry(id, &path)?;
            if old != new {
                history.push((node.commit.clone(), self.edits(old, new, folder)?));
            }
        }
        Ok(history)
    }

    /// Goes back in time from both ends, until all that is left lies behind `base`.
    pub fn commits_between(&mut self, base: Oid, tip: Oid) -> Answer<Vec<Commit>> {
        let mut is_behind_base = HashMap::from([(tip, false), (base, true)]);
        let mut queue = BinaryHeap::from([(self.node(tip)?.time, tip), (self.node(base)?.time, base)]);
        let mut oldest_ahead = i64::MAX;
        while let Some((time, id)) = queue.pop() {
            let behind = is_behind_base[&id];
            if !behind {
                oldest_ahead = oldest_ahead.min(time);
            } else if time < oldest_ahead && queue.iter().all(|(_, id)| is_behind_base[id]) {
                break;
            }
            for &parent in &self.node(id)?.parents {
                // Commits of one second come in any order, so one may turn out to be behind after it was passed.
                if is_behind_base.get(&parent).is_none_or(|&known| behind && !known) {
                    is_behind_base.insert(parent, behind);
                    queue.push((self.node(parent)?.time, parent));
                }
            }
        }
        let is_ahead = |id: &Oid| is_behind_base.get(id) == Some(&false);
        let onward = |objects: &mut Self, id| Ok(objects.node(id)?.parents.iter().copied().filter(is_ahead).collect());
        self.oldest_first(tip, onward)?.into_iter().filter(is_ahead).map(|id| self.commit(id)).collect()
    }
}
