//! The markers that git leaves in a file that it could not merge.

use super::{Document, Lines};

/// The languages of a fence in which markers may be an example of what git prints.
const EXAMPLE_LANGUAGES: [&str; 6] = ["", "text", "txt", "plain", "diff", "console"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Marker {
    pub line: usize,
    pub may_be_an_example: bool,
}

/// The lines of a body that open or close a conflict.
pub fn markers(document: &Document) -> impl Iterator<Item = Marker> {
    document.lines(document.body()).filter(|line| is_marker(line.text)).map(|line| {
        let fence = document.fences_in(Lines::new(0, line.number)).last().filter(|it| it.code.contains(line.number));
        Marker {
            line: line.number,
            may_be_an_example: fence.is_some_and(|it| EXAMPLE_LANGUAGES.contains(&&*it.language)),
        }
    })
}

/// Agents write an edit between `<<<<<<< SEARCH` and `>>>>>>> REPLACE`, which is no conflict.
pub fn is_marker(line: &str) -> bool {
    let label = line.strip_prefix("<<<<<<< ").or_else(|| line.strip_prefix(">>>>>>> "));
    label.is_some_and(|label| !matches!(label.trim(), "SEARCH" | "REPLACE"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(text: &str) -> Vec<(usize, bool)> {
        markers(&Document::new("a.md".into(), text.into())).map(|it| (it.line, it.may_be_an_example)).collect()
    }

    #[test]
    fn markers_count_in_prose_and_in_code_but_an_agents_edit_does_not() {
        assert_eq!(found("a\n<<<<<<< HEAD\n=======\n```rust\n>>>>>>> other\n```\n"), [(2, false), (5, false)]);
        assert_eq!(found("```\n<<<<<<< HEAD\n```\n"), [(2, true)]);
        assert_eq!(found("<<<<<<< SEARCH\na\n=======\nb\n>>>>>>> REPLACE\n <<<<<<< HEAD\n"), []);
    }
}
