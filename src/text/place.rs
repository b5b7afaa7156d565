//! Where something stands: a file of the project and a range of its lines.

use std::{borrow::Borrow, fmt, ops::Deref, sync::Arc};

use serde::{Deserialize, Serialize};

/// A path from the project root, with `/` between its parts. The root itself is the empty path.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub struct FilePath(Arc<str>);

impl FilePath {
    pub fn name(&self) -> &str {
        &self[self.bytes().rposition(|byte| byte == b'/').map_or(0, |slash| slash + 1)..]
    }

    pub fn stem(&self) -> &str {
        self.name().rsplit_once('.').filter(|(stem, _)| !stem.is_empty()).map_or(self.name(), |(stem, _)| stem)
    }

    pub fn folder(&self) -> FilePath {
        self.rsplit_once('/').map_or("", |(folder, _)| folder).into()
    }

    /// Letter case is ignored, so `PLAN.MD` is Markdown too.
    pub fn has_extension(&self, extension: &str) -> bool {
        self.name().rsplit_once('.').is_some_and(|(_, own)| own.eq_ignore_ascii_case(extension))
    }

    pub fn is_markdown(&self) -> bool {
        self.has_extension("md") || self.has_extension("markdown")
    }

    /// Appends a path that the program chose. For one that a document gives, use [`Self::resolve`].
    pub fn join(&self, rest: &str) -> FilePath {
        if self.is_empty() { rest.into() } else { format!("{self}/{rest}").into() }
    }

    /// Follows `relative` from this folder; `None` if it is absolute or leaves the project.
    pub fn resolve(&self, relative: &str) -> Option<FilePath> {
        Self::from_folder(self, relative)
    }

    /// [`Self::resolve`], from the project root.
    pub fn from_root(relative: &str) -> Option<FilePath> {
        Self::from_folder("", relative)
    }

    fn from_folder(folder: &str, relative: &str) -> Option<FilePath> {
        if relative.starts_with(['/', '\\']) || relative.get(1..2) == Some(":") {
            return None;
        }
        let is_plain = |part: &[u8]| !matches!(part, b"" | b"." | b"..") && !part.contains(&b'\\');
        if folder.is_empty() && relative.as_bytes().split(|&byte| byte == b'/').all(is_plain) {
            return Some(relative.into());
        }
        let mut parts: Vec<&str> = Vec::new();
        for part in folder.split('/').chain(relative.split(['/', '\\'])) {
            match part {
                "" | "." => {}
                ".." => drop(parts.pop()?),
                _ => parts.push(part),
            }
        }
        Some(parts.join("/").into())
    }

    /// The rest of the path below `folder`.
    pub fn below(&self, folder: &str) -> Option<&str> {
        if folder.is_empty() { Some(self) } else { self.strip_prefix(folder)?.strip_prefix('/') }
    }
}

impl Deref for FilePath {
    type Target = str;
    fn deref(&self) -> &str {
        &self.0
    }
}

impl Borrow<str> for FilePath {
    fn borrow(&self) -> &str {
        &self.0
    }
}

impl From<&str> for FilePath {
    fn from(path: &str) -> Self {
        Self(path.into())
    }
}

impl From<String> for FilePath {
    fn from(path: String) -> Self {
        Self(path.into())
    }
}

impl From<FilePath> for String {
    fn from(path: FilePath) -> Self {
        path.to_string()
    }
}

impl fmt::Display for FilePath {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(&self.0)
    }
}

/// Lines counted from the file's first, both ends included. Empty when `last < first`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Lines {
    pub first: usize,
    pub last: usize,
}

impl Lines {
    pub fn new(first: usize, last: usize) -> Self {
        Self { first, last }
    }

    pub fn one(line: usize) -> Self {
        Self::new(line, line)
    }

    pub fn contains(self, line: usize) -> bool {
        self.first <= line && line <= self.last
    }

    pub fn count(self) -> usize {
        (self.last + 1).saturating_sub(self.first)
    }
}

/// Its section is the one that [`super::Document::section_at`] gives for the first line.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Place {
    pub path: FilePath,
    pub lines: Lines,
}

impl Place {
    pub fn line(&self) -> usize {
        self.lines.first
    }

    /// Whether `other` starts inside this place.
    pub fn holds(&self, other: &Place) -> bool {
        self.lines.contains(other.line()) && self.path == other.path
    }
}

impl fmt::Display for Place {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}:{}", self.path, self.line())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_resolved_path_stays_in_the_project() {
        let folder = FilePath::from("docs/plans");
        assert_eq!(folder.resolve("../specs/./a.md").as_deref(), Some("docs/specs/a.md"));
        for outside in ["../../../a.md", "/etc/a.md", "C:\\a.md"] {
            assert_eq!(folder.resolve(outside), None);
        }
    }
}
