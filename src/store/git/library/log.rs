//! Reads commits with the files that each changed, from git's raw objects.
//!
//! libgit2's own diff parses both trees whole and opens the folders that they share, which takes several times as
//! long as `git log` does.

use std::{
    cmp::Ordering,
    collections::{BinaryHeap, hash_map},
    rc::Rc,
    thread,
};

use foldhash::HashMap;
use git2::{Odb, Oid};

use crate::{
    engine::HistoryError,
    model::{ChangedFile, Commit, Step, Version},
    store::git::Answer,
    text::FilePath,
};

const ID_BYTES: usize = 20;
/// Fewer commits than this are not worth a thread.
const COMMITS_A_THREAD: usize = 256;
const TREE_BYTES_KEPT: usize = 4 << 20;

struct Header {
    tree: Oid,
    parents: Vec<Oid>,
    time: i64,
    subject: String,
}

pub struct Log<'a> {
    pub objects: &'a Odb<'static>,
    /// The project root, from the top of the work tree.
    pub prefix: &'a FilePath,
    /// The commits at which a shallow clone's history ends, one a line.
    pub shallow: &'a str,
}

impl Log<'_> {
    fn header(&self, id: Oid) -> Answer<Header> {
        let object = self.objects.read(id)?;
        let text = String::from_utf8_lossy(object.data());
        let (head, message) = text.split_once("\n\n").unwrap_or((&text, ""));
        let field = |name: &'static str| head.lines().filter_map(move |line| line.strip_prefix(name));
        let is_cut_off = !self.shallow.is_empty() && self.shallow.contains(&id.to_string());
        let first_paragraph = message.trim_start().lines().map(str::trim_end).take_while(|line| !line.is_empty());
        Ok(Header {
            tree: field("tree ").next().unwrap_or_default().parse()?,
            parents: field("parent ").filter(|_| !is_cut_off).map(str::parse).collect::<Result<_, _>>()?,
            time: field("committer ").next().and_then(|who| who.rsplit(' ').nth(1)?.parse().ok()).unwrap_or(0),
            subject: first_paragraph.collect::<Vec<_>>().join(" "),
        })
    }

    pub fn commit(&self, id: Oid) -> Answer<Commit> {
        Ok(Commit { id: id.to_string(), subject: self.header(id)?.subject })
    }

    pub fn id_at(&self, commit: Oid, path: &FilePath) -> Answer<Option<Oid>> {
        let (mut trees, path) = (Trees::new(self), self.prefix.join(path));
        let folder = trees.folder(Some(self.header(commit)?.tree), &path.folder())?;
        Ok(Entry::all(&trees.read(folder)?).find(|entry| entry.name == path.name().as_bytes()).and_then(Entry::oid))
    }

    /// The `count` newest commits that `tips` reach.
    pub fn steps(&self, tips: &[&str], count: usize) -> Answer<Vec<Step>> {
        let (mut headers, mut queue, mut order) = (HashMap::default(), BinaryHeap::new(), Vec::new());
        let mut found: Vec<Oid> = tips.iter().map(|tip| tip.parse()).collect::<Result<_, _>>()?;
        loop {
            for id in found.drain(..) {
                if let hash_map::Entry::Vacant(unread) = headers.entry(id) {
                    queue.push((unread.insert(self.header(id)?).time, id));
                }
            }
            let Some((_, id)) = queue.pop().filter(|_| order.len() < count) else { break };
            order.push(id);
            found.extend(&headers[&id].parents);
        }
        let threads = thread::available_parallelism().map_or(1, usize::from);
        let (share, headers) = (order.len().div_ceil(threads).max(COMMITS_A_THREAD), &headers);
        // Not the thread pool: its threads may all be waiting for this answer.
        thread::scope(|scope| {
            let mut shares = order.chunks(share);
            let own = shares.next().unwrap_or_default();
            let others: Vec<_> = shares.map(|ids| scope.spawn(move || self.with_files(ids, headers))).collect();
            let mut steps = self.with_files(own, headers)?;
            for other in others {
                steps.extend(other.join().map_err(|_| HistoryError::Failed("its history could not be read".into()))??);
            }
            Ok(steps)
        })
    }

    fn with_files(&self, ids: &[Oid], headers: &HashMap<Oid, Header>) -> Answer<Vec<Step>> {
        let (mut trees, mut steps) = (Trees::new(self), Vec::with_capacity(ids.len()));
        for id in ids {
            let Header { tree, parents, time, subject } = &headers[id];
            let files = match parents[..] {
                [] => trees.compare(None, *tree)?,
                [parent] => trees.compare(Some(headers[&parent].tree), *tree)?,
                _ => Vec::new(),
            };
            let commit = Some(Commit { id: id.to_string(), subject: subject.clone() });
            steps.push(Step { commit, parents: parents.iter().map(Oid::to_string).collect(), time: *time, files });
        }
        Ok(steps)
    }

    pub fn files_between(&self, old: Option<Oid>, new: Oid) -> Answer<Vec<ChangedFile>> {
        let old = old.map(|old| self.header(old)).transpose()?;
        Trees::new(self).compare(old.map(|old| old.tree), self.header(new)?.tree)
    }
}

/// One entry of a tree.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Entry<'a> {
    mode: &'a [u8],
    name: &'a [u8],
    id: &'a [u8],
}

impl<'a> Entry<'a> {
    /// A tree is a run of `MODE NAME\0ID`.
    fn all(mut rest: &'a [u8]) -> impl Iterator<Item = Self> {
        std::iter::from_fn(move || {
            let space = rest.iter().position(|&byte| byte == b' ')?;
            let end = space + memchr::memchr(0, &rest[space..])?;
            let entry =
                Self { mode: &rest[..space], name: &rest[space + 1..end], id: rest.get(end + 1..=end + ID_BYTES)? };
            rest = &rest[end + 1 + ID_BYTES..];
            Some(entry)
        })
    }

    fn is_folder(self) -> bool {
        matches!(self.mode, b"40000" | b"040000")
    }

    /// git sorts a folder as if its name ended in a slash.
    fn order(self, other: Self) -> Ordering {
        let key = |entry: Self| entry.name.iter().copied().chain(entry.is_folder().then_some(b'/'));
        key(self).cmp(key(other))
    }

    fn oid(self) -> Option<Oid> {
        Oid::from_bytes(self.id).ok()
    }

    fn version(self) -> Version {
        let id = self.oid().map(|id| id.to_string()).unwrap_or_default().into();
        if self.mode == b"160000" { Version::Submodule(id) } else { Version::Stored(id) }
    }
}

/// The entries that differ between two trees, each with its other side.
fn differing<'a>(old: &'a [u8], new: &'a [u8]) -> Vec<(Option<Entry<'a>>, Option<Entry<'a>>)> {
    let (mut old, mut new, mut pairs) = (Entry::all(old).peekable(), Entry::all(new).peekable(), Vec::new());
    loop {
        let order = match (old.peek(), new.peek()) {
            (None, None) => return pairs,
            (Some(one), Some(other)) if one == other => {
                (_, _) = (old.next(), new.next());
                continue;
            }
            (Some(one), Some(other)) => one.order(*other),
            (Some(_), None) => Ordering::Less,
            (None, Some(_)) => Ordering::Greater,
        };
        pairs.push((old.next_if(|_| order.is_le()), new.next_if(|_| order.is_ge())));
    }
}

/// Keeps the trees that were read last, since one commit's old trees are the next one's new trees.
struct Trees<'a> {
    log: &'a Log<'a>,
    kept: HashMap<Oid, Rc<[u8]>>,
    bytes: usize,
}

impl<'a> Trees<'a> {
    fn new(log: &'a Log<'a>) -> Self {
        Self { log, kept: HashMap::default(), bytes: 0 }
    }

    fn read(&mut self, id: Option<Oid>) -> Answer<Rc<[u8]>> {
        let Some(id) = id else { return Ok(Rc::default()) };
        if let Some(tree) = self.kept.get(&id) {
            return Ok(tree.clone());
        }
        if self.bytes > TREE_BYTES_KEPT {
            (self.kept, self.bytes) = (HashMap::default(), 0);
        }
        let tree: Rc<[u8]> = self.log.objects.read(id)?.data().into();
        self.bytes += tree.len();
        self.kept.insert(id, tree.clone());
        Ok(tree)
    }

    fn folder(&mut self, mut tree: Option<Oid>, path: &str) -> Answer<Option<Oid>> {
        for name in path.split('/').filter(|name| !name.is_empty()) {
            let entries = self.read(tree)?;
            tree = Entry::all(&entries).find(|it| it.name == name.as_bytes() && it.is_folder()).and_then(Entry::oid);
        }
        Ok(tree)
    }

    fn compare(&mut self, old: Option<Oid>, new: Oid) -> Answer<Vec<ChangedFile>> {
        let (mut files, prefix) = (Vec::new(), self.log.prefix);
        let mut folders = vec![(FilePath::default(), self.folder(old, prefix)?, self.folder(Some(new), prefix)?)];
        while let Some((folder, old, new)) = folders.pop().filter(|(_, old, new)| old != new) {
            let (before, after) = (self.read(old)?, self.read(new)?);
            for (old, new) in differing(&before, &after) {
                let Some(either) = new.or(old) else { continue };
                let path = folder.join(&String::from_utf8_lossy(either.name));
                if !either.is_folder() {
                    let [old, new] = [old, new].map(|entry| entry.map_or(Version::Absent, Entry::version));
                    files.push(ChangedFile { path, old, new });
                } else if old.map(|it| it.id) != new.map(|it| it.id) {
                    folders.push((path, old.and_then(Entry::oid), new.and_then(Entry::oid)));
                }
            }
        }
        Ok(files)
    }
}
