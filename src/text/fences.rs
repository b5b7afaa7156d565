//! Finds code fences the way their authors meant them.
//!
//! CommonMark closes a `markdown` fence at the end of a `bash` fence nested in it, and then reads the rest of the
//! file inside out. Real plans do that often enough that fences are paired here, not by pulldown-cmark.

use super::Lines;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Fence {
    /// With its marker lines.
    pub lines: Lines,
    /// Without them.
    pub code: Lines,
    /// The first word of the info string, in lower case.
    pub language: String,
}

struct Marker<'a> {
    line: usize,
    indent: usize,
    symbol: u8,
    length: usize,
    info: &'a str,
}

impl<'a> Marker<'a> {
    fn read(line: usize, text: &'a str) -> Option<Self> {
        let rest = text.trim_ascii_start();
        let symbol = *rest.as_bytes().first().filter(|symbol| matches!(symbol, b'`' | b'~'))?;
        let length = rest.bytes().take_while(|&byte| byte == symbol).count();
        let info = rest[length..].trim();
        let is_fence = length >= 3 && !info.contains(char::from(symbol));
        is_fence.then(|| Self { line, indent: super::blocks::indent(text), symbol, length, info })
    }

    fn answers(&self, opener: &Marker) -> bool {
        self.symbol == opener.symbol && self.length >= opener.length && self.indent <= opener.indent + 3
    }

    fn language(&self) -> String {
        self.info.split([' ', ',', '{', ':']).next().unwrap_or_default().to_lowercase()
    }
}

pub(super) fn find<'a>(lines: impl Iterator<Item = (usize, &'a str)>, last_line: usize) -> Vec<Fence> {
    let markers: Vec<Marker> = lines.filter_map(|(number, text)| Marker::read(number, text)).collect();
    let (mut fences, mut next) = (Vec::with_capacity(markers.len() / 2), 0);
    // Once nesting has run off the end of the file it would do so again, which would take quadratic time.
    let mut nesting_balances = true;
    while let Some(opener) = markers.get(next) {
        next += 1;
        let language = opener.language();
        let answers = || markers[next..].iter().enumerate().filter(|(_, marker)| marker.answers(opener));
        // A bare marker that is followed by an opening one, or by none, is a stray closing fence.
        if opener.info.is_empty() && answers().next().is_none_or(|(_, marker)| !marker.info.is_empty()) {
            continue;
        }
        let mut closer = None;
        if nesting_balances && matches!(language.as_str(), "markdown" | "md") {
            let mut depth = 1;
            closer = answers().find(|(_, marker)| {
                depth += if marker.info.is_empty() { -1 } else { 1 };
                depth == 0
            });
            nesting_balances = closer.is_some();
        }
        let closer = closer.or_else(|| answers().find(|(_, marker)| marker.info.is_empty()));
        let (end, code_end, skip) = match closer {
            Some((index, marker)) => (marker.line, marker.line - 1, index + 1),
            None => (last_line, last_line, markers.len()),
        };
        let (lines, code) = (Lines::new(opener.line, end), Lines::new(opener.line + 1, code_end));
        fences.push(Fence { lines, code, language });
        next += skip;
    }
    fences
}

#[cfg(test)]
mod tests {
    fn spans(text: &str) -> Vec<(usize, usize)> {
        let found = super::find((1..).zip(text.lines()), text.lines().count());
        found.iter().map(|fence| (fence.lines.first, fence.lines.last)).collect()
    }

    #[test]
    fn a_shell_fence_nests_in_a_markdown_fence_of_the_same_length() {
        assert_eq!(spans("```markdown\n```bash\nls\n```\n# in\n```\n# out"), [(1, 6)]);
    }

    #[test]
    fn a_stray_closing_fence_swallows_nothing() {
        assert_eq!(spans("```\n# real\n```sh\nls\n```\n```\n# real too"), [(3, 5)]);
    }

    #[test]
    fn longer_and_tilde_fences_hold_shorter_ones() {
        assert_eq!(spans("````md\n```\nx\n```\n````\n  ~~~\n```\n  ~~~"), [(1, 5), (6, 8)]);
    }
}
