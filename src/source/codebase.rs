//! The source files of one tree, found the way plans name them.

use std::sync::{Arc, OnceLock};

use foldhash::HashMap;

use crate::{
    engine::{Cache, Context, PathKind, Project, Tree, Unshown},
    text::{Document, FilePath, encoding},
};

/// It lists the tree only when a path is not there as it is written.
pub struct Codebase {
    tree: Arc<dyn Tree>,
    project: Arc<dyn Project>,
    kept: Arc<Kept>,
}

/// It is kept in the project's memo, and so must not hold the project.
#[derive(Default)]
struct Kept {
    files: OnceLock<Vec<FilePath>>,
    by_name: OnceLock<HashMap<Box<str>, Vec<usize>>>,
    kinds: Cache<FilePath, Option<PathKind>>,
    texts: Cache<FilePath, Result<Arc<Document>, Unshown>>,
}

/// The path from the project root; `None` if it lies outside, or stands for more than one file.
pub fn inside(named: &str) -> Option<FilePath> {
    let leaves_open = |(at, byte)| match byte {
        b'*' | b'{' | b'<' | 0 => true,
        b'~' | b'$' => at == 0,
        b':' => named[at..].starts_with("://"),
        // `[...slug]` is how a route is named.
        b'.' => named[at..].starts_with("...") && !named[..at].ends_with(['[', '.']),
        _ => false,
    };
    let is_open = named.bytes().enumerate().any(leaves_open) || !named.is_ascii() && named.contains('…');
    FilePath::from_root(named).filter(|path| !is_open && !path.is_empty())
}

/// Whether `end` is the last parts of `path`.
pub fn ends_in(path: &str, end: &str) -> bool {
    path.strip_suffix(end).is_some_and(|start| start.is_empty() || start.ends_with('/'))
}

/// How many folders two paths have in common, from the top.
pub fn nearness(one: &str, other: &str) -> usize {
    one.split('/').zip(other.split('/')).take_while(|(one, other)| one == other).count()
}

impl Codebase {
    /// The work tree.
    pub fn of(context: &Context) -> Arc<Self> {
        context.cached(|context| Self::of_project(context.project.clone()))
    }

    pub fn of_project(project: Arc<dyn Project>) -> Self {
        Self { tree: project.work_tree(), kept: project.memo().get(Kept::default), project }
    }

    /// The work tree as it is at this moment, whatever was read before.
    pub fn fresh(context: &Context) -> Arc<Self> {
        Self::of_tree(context, context.project.work_tree())
    }

    pub fn of_tree(context: &Context, tree: Arc<dyn Tree>) -> Arc<Self> {
        Arc::new(Self { tree, project: context.project.clone(), kept: Arc::default() })
    }

    pub fn files(&self) -> &[FilePath] {
        self.kept.files.get_or_init(|| self.tree.files())
    }

    /// Makes the list of all files ahead of its first use.
    pub fn list(&self) {
        self.named("").count();
    }

    /// Whether [`Self::files`] answers at once.
    pub fn is_listed(&self) -> bool {
        self.kept.by_name.get().is_some()
    }

    pub fn kind(&self, path: &FilePath) -> Option<PathKind> {
        // Plans name the same few folders again and again, and nothing is in a folder that is not there.
        self.has_top_of(path).then(|| self.kind_at(path)).flatten()
    }

    fn kind_at(&self, path: &str) -> Option<PathKind> {
        self.kept.kinds.known(path).unwrap_or_else(|| self.kept.kinds.get(path.into(), || self.tree.kind(&path.into())))
    }

    pub fn has_file(&self, path: &FilePath) -> bool {
        self.kind(path) == Some(PathKind::File)
    }

    /// The files of this name, in any folder.
    pub fn named(&self, name: &str) -> impl Iterator<Item = &FilePath> + use<'_> {
        let by_name = self.kept.by_name.get_or_init(|| {
            let mut by_name: HashMap<Box<str>, Vec<usize>> = HashMap::default();
            for (index, path) in self.files().iter().enumerate() {
                by_name.entry(path.name().into()).or_default().push(index);
            }
            by_name
        });
        by_name.get(name).into_iter().flatten().map(|&index| &self.files()[index])
    }

    /// The files that a path may mean: itself, those that end in it, or one that it ends in.
    pub fn find(&self, named: &str) -> Vec<FilePath> {
        let Some(path) = inside(named) else { return self.in_another_checkout(named) };
        match self.kind(&path) {
            Some(PathKind::File) => return vec![path],
            Some(PathKind::Folder) => return Vec::new(),
            None => {}
        }
        let mut namesakes = self.named(path.name()).peekable();
        if namesakes.peek().is_none() {
            return Vec::new();
        }
        let by_ending: Vec<FilePath> = namesakes.filter(|file| ends_in(file, &path)).cloned().collect();
        if by_ending.is_empty() && !self.has_top_of(&path) { self.in_another_checkout(named) } else { by_ending }
    }

    /// An author's own checkout, spelt out in front of the path. No file outside the project is looked at.
    fn in_another_checkout(&self, named: &str) -> Vec<FilePath> {
        let endings = named.match_indices('/').filter_map(|(at, _)| inside(&named[at + 1..]));
        let mut known =
            endings.filter(|ending| !named.starts_with("..") && ending.contains('/') && self.has_file(ending));
        known.next().into_iter().collect()
    }

    /// Whether the path's first folder is there.
    pub fn has_top_of(&self, path: &FilePath) -> bool {
        path.bytes().position(|byte| byte == b'/').is_none_or(|end| self.kind_at(&path[..end]).is_some())
    }

    pub fn is_ignored(&self, path: &FilePath) -> bool {
        // git is asked last, as opening a large repository takes long.
        self.tree.matches_ignore_rule(path) && self.project.history().ok().is_none_or(|git| git.is_ignored(path))
    }

    pub fn read(&self, path: &FilePath) -> Result<Arc<Document>, Unshown> {
        self.kept.texts.get(path.clone(), || {
            let path = FilePath::from_root(path).ok_or(Unshown::Outside)?;
            if self.has_file(&path) && self.is_ignored(&path) {
                return Err(Unshown::Ignored);
            }
            let bytes = self.tree.bytes(&path)?;
            let text = match encoding::decode(bytes.clone()) {
                Ok((text, _)) => text,
                Err(encoding::DecodeError::Binary) => return Err(Unshown::Binary),
                // Source in an old encoding is mostly ASCII, and is only read here.
                Err(_) => String::from_utf8_lossy(&bytes).replace("\r\n", "\n"),
            };
            Ok(Arc::new(Document::new(path, text)))
        })
    }

    /// The text of one of [`Self::files`], if it has one of the words. It is not kept.
    pub fn text_with(&self, path: &FilePath, has_word: impl Fn(&[u8]) -> bool) -> Option<String> {
        let bytes = self.tree.listed_bytes(path).filter(|bytes| has_word(bytes) && !bytes.contains(&0))?;
        Some(String::from_utf8_lossy(&bytes).into_owned())
    }
}

#[cfg(test)]
mod tests {
    use super::inside;

    #[test]
    fn only_a_path_to_one_file_of_the_project_is_inside() {
        for named in ["src/a.rs", "app/[...slug]/page.tsx", "docs/план.md"] {
            assert_eq!(inside(named).as_deref(), Some(named));
        }
        for named in ["src/.../a.rs", "src/…/a.rs", "src/*.rs", "<name>.rs", "https://a.b/c", "~/a", "../a", ""] {
            assert_eq!(inside(named), None, "{named}");
        }
        assert_eq!(inside("app/[...slug]/.../page.tsx"), None);
    }
}
