//! The hashes that a review hangs on. Each is the first 16 hex digits of a SHA-256.

use std::borrow::Cow;

use sha2::{Digest, Sha256};

use super::blocks;

pub fn of(text: &str) -> String {
    finish(Sha256::new_with_prefix(text))
}

pub fn of_bytes(bytes: &[u8]) -> String {
    finish(Sha256::new_with_prefix(bytes))
}

/// Of the parts joined.
pub fn of_parts<'a>(parts: impl IntoIterator<Item = &'a str>) -> String {
    let mut digest = Sha256::new();
    parts.into_iter().for_each(|part| digest.update(part));
    finish(digest)
}

/// Each line plus `\n`.
pub fn of_lines<'a>(lines: impl IntoIterator<Item = &'a str>) -> String {
    of_parts(lines.into_iter().flat_map(|line| [line, "\n"]))
}

/// Like [`of_lines`], but blind to ticked checkboxes and trailing spaces.
pub fn of_content<'a>(lines: impl IntoIterator<Item = &'a str>) -> String {
    of(&unticked(lines, 4_096))
}

/// The text that [`of_content`] hashes, in about `length` bytes.
pub(super) fn unticked<'a>(lines: impl IntoIterator<Item = &'a str>, length: usize) -> String {
    let mut text = String::with_capacity(length + 1);
    for line in lines {
        let line = line.trim_end();
        match blocks::checkbox(line) {
            Some(mark) => text.extend([&line[..mark], " ", &line[mark + 1..]]),
            None => text.push_str(line),
        }
        text.push('\n');
    }
    text
}

/// Like [`of_content`], but blind also to what Kiro does as it ticks: it adds blank lines, and drops the `*` of `[ ]*`.
pub fn of_substance<'a>(lines: impl IntoIterator<Item = &'a str>) -> String {
    let unstarred = |line: &'a str| match blocks::checkbox(line).filter(|mark| line[mark + 2..].starts_with('*')) {
        Some(mark) => Cow::Owned([&line[..mark + 2], &line[mark + 3..]].concat()),
        None => Cow::Borrowed(line),
    };
    let kept: Vec<Cow<str>> = lines.into_iter().filter(|line| !line.trim().is_empty()).map(unstarred).collect();
    of_content(kept.iter().map(|line| &**line))
}

fn finish(digest: Sha256) -> String {
    let first = digest.finalize().iter().take(8).fold(0u64, |sum, &byte| sum << 8 | u64::from(byte));
    format!("{first:016x}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_is_what_sha256sum_prints() {
        assert_eq!(of_lines(["abc"]), "edeaaff3f1774ad2");
    }

    #[test]
    fn substance_outlives_kiros_way_of_ticking() {
        assert_eq!(of_substance(["- [ ]* 1. Test", "  - a"]), of_substance(["- [x] 1. Test", "", "", "  - a"]));
        assert_ne!(of_substance(["- [ ] 1. Test"]), of_substance(["- [ ] 1. Ship"]));
    }

    #[test]
    fn content_ignores_ticks_and_trailing_spaces_only() {
        assert_eq!(of_content(["  - [x] ship  ", "1. [~] go"]), of_lines(["  - [ ] ship", "1. [ ] go"]));
        assert_ne!(of_content(["see a[x] here"]), of_content(["see a[ ] here"]));
    }
}
