//! Reads YAML into a [`Node`], refusing what is too large or too deep before it costs time or memory.

use std::{cell::Cell, fmt};

use serde::de::{self, DeserializeSeed, Deserializer, EnumAccess, MapAccess, SeqAccess, VariantAccess, Visitor};
use yaml_edit::SyntaxKind;

use super::Node;
use crate::text::{
    limits::{FRONTMATTER_BYTES, NESTING_DEPTH},
    words,
};

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum YamlError {
    #[error("line {line} is not valid YAML ({reason}); mend that line")]
    Syntax { line: usize, reason: String },
    #[error("line {0} is a merge-conflict marker; finish the merge first, which `specwalk merge` does for reviews")]
    MergeConflict(usize),
    #[error("its YAML is not a map of keys; mend it, or remove the `---` on the first line")]
    NotAMap,
    #[error("its frontmatter is never closed; add a line of `---` after the last key")]
    Unclosed,
    #[error("its YAML is over the limit of {} MB, aliases expanded; shorten it", FRONTMATTER_BYTES >> 20)]
    TooLarge,
    #[error("its YAML is nested over the limit of {NESTING_DEPTH} levels; flatten it")]
    TooDeep,
}

/// `first_line` is the file's number for the text's first line.
pub fn read_map(text: &str, first_line: usize) -> Result<Node, YamlError> {
    if text.len() > FRONTMATTER_BYTES {
        return Err(YamlError::TooLarge);
    }
    if let Some(index) =
        words::split_lines(text).position(|line| line.starts_with("<<<<<<<") || line.starts_with(">>>>>>>"))
    {
        return Err(YamlError::MergeConflict(first_line + index));
    }
    if words::split_lines(text).any(dashes_nest_too_deep) || brackets_nest_too_deep(text) {
        return Err(YamlError::TooDeep);
    }
    match parse(text, first_line, true) {
        // A key, or the value of someone's `…_hash`, is a list or a map.
        Err(YamlError::Syntax { reason, .. }) if reason.contains("expected a string") => parse(text, first_line, false),
        read => read,
    }
}

fn parse(text: &str, first_line: usize, keeps_spelling: bool) -> Result<Node, YamlError> {
    let budget = Budget { bytes: Cell::new(FRONTMATTER_BYTES), refusal: Cell::new(None) };
    let reader = Reader { budget: &budget, depth: 0, keeps_spelling };
    match reader.deserialize(serde_yaml::Deserializer::from_str(text)) {
        Ok(Node::Null) => Ok(Node::Map(Vec::new())),
        Ok(map @ Node::Map(_)) => Ok(map),
        Ok(_) => Err(YamlError::NotAMap),
        Err(error) => Err(budget.refusal.take().unwrap_or_else(|| {
            let reason = error.to_string();
            if reason.contains("repetition limit") {
                return YamlError::TooLarge;
            }
            let line = first_line + error.location().map_or(0, |at| at.line().saturating_sub(1));
            YamlError::Syntax { line, reason: reason.split(" at line ").next().unwrap_or_default().to_owned() }
        })),
    }
}

/// `- - - a` opens a level with every two bytes, and the parser holds them all before it hands over the first.
fn dashes_nest_too_deep(line: &str) -> bool {
    line.split_ascii_whitespace().take_while(|word| matches!(*word, "-" | "?" | ":")).nth(NESTING_DEPTH).is_some()
}

/// The parser takes quadratic time over nested brackets, so they are counted first.
fn brackets_nest_too_deep(text: &str) -> bool {
    if memchr::memchr2_iter(b'[', b'{', text.as_bytes()).nth(NESTING_DEPTH).is_none() {
        return false;
    }
    // Brackets inside strings do not count, and only the lexer can tell them apart. Its tokens take much memory, and
    // a prefix mostly settles it.
    [text.floor_char_boundary(1 << 16), text.len()].into_iter().any(|end| {
        let mut depth = 0usize;
        yaml_edit::lex(&text[..end]).into_iter().any(|(kind, _)| {
            match kind {
                SyntaxKind::LEFT_BRACKET | SyntaxKind::LEFT_BRACE => depth += 1,
                SyntaxKind::RIGHT_BRACKET | SyntaxKind::RIGHT_BRACE => depth = depth.saturating_sub(1),
                _ => {}
            }
            depth > NESTING_DEPTH
        })
    })
}

struct Budget {
    bytes: Cell<usize>,
    refusal: Cell<Option<YamlError>>,
}

#[derive(Clone, Copy)]
struct Reader<'a> {
    budget: &'a Budget,
    depth: usize,
    /// Keys and hashes are read as they are spelled, even if they look like numbers.
    keeps_spelling: bool,
}

impl Reader<'_> {
    fn refuse<E: de::Error>(self, why: YamlError) -> E {
        self.budget.refusal.set(Some(why));
        E::custom("over a limit")
    }

    fn spend<E: de::Error>(self, node: Node) -> Result<Node, E> {
        let cost = node.text().map_or(0, str::len) + 2;
        let left = self.budget.bytes.get().checked_sub(cost).ok_or_else(|| self.refuse(YamlError::TooLarge))?;
        self.budget.bytes.set(left);
        Ok(node)
    }

    fn bare<E: de::Error>(self, value: impl ToString) -> Result<Node, E> {
        self.spend(Node::Bare(value.to_string()))
    }

    fn inner<E: de::Error>(self) -> Result<Self, E> {
        let inner = Self { depth: self.depth + 1, ..self };
        if inner.depth > NESTING_DEPTH { Err(self.refuse(YamlError::TooDeep)) } else { Ok(inner) }
    }
}

impl<'de> DeserializeSeed<'de> for Reader<'_> {
    type Value = Node;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Node, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Reader<'_> {
    type Value = Node;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("any YAML value")
    }

    fn visit_unit<E: de::Error>(self) -> Result<Node, E> {
        self.spend(Node::Null)
    }

    fn visit_none<E: de::Error>(self) -> Result<Node, E> {
        self.spend(Node::Null)
    }

    fn visit_bool<E: de::Error>(self, value: bool) -> Result<Node, E> {
        self.bare(value)
    }

    fn visit_i64<E: de::Error>(self, value: i64) -> Result<Node, E> {
        self.bare(value)
    }

    fn visit_u64<E: de::Error>(self, value: u64) -> Result<Node, E> {
        self.bare(value)
    }

    fn visit_i128<E: de::Error>(self, value: i128) -> Result<Node, E> {
        self.bare(value)
    }

    fn visit_u128<E: de::Error>(self, value: u128) -> Result<Node, E> {
        self.bare(value)
    }

    fn visit_f64<E: de::Error>(self, value: f64) -> Result<Node, E> {
        self.bare(format!("{value:?}"))
    }

    fn visit_str<E: de::Error>(self, value: &str) -> Result<Node, E> {
        self.spend(value.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut access: A) -> Result<Node, A::Error> {
        let (inner, mut items) = (self.inner()?, Vec::new());
        while let Some(item) = access.next_element_seed(inner)? {
            items.push(item);
        }
        self.spend(Node::List(items))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut access: A) -> Result<Node, A::Error> {
        let (inner, mut entries) = (self.inner()?, Vec::new());
        loop {
            let key = match self.keeps_spelling {
                true => access.next_key::<String>()?.map(|key| self.spend(Node::Text(key))).transpose()?,
                false => access.next_key_seed(inner)?,
            };
            let key = match key {
                Some(Node::Text(key) | Node::Bare(key)) => key,
                Some(_) => String::new(),
                None => break,
            };
            let value = match self.keeps_spelling && key.ends_with("_hash") {
                true => self.spend(access.next_value::<Option<String>>()?.map_or(Node::Null, Node::Text))?,
                false => access.next_value_seed(inner)?,
            };
            entries.push((key, value));
        }
        self.spend(Node::Map(entries))
    }

    /// A tagged value; the tag means nothing here.
    fn visit_enum<A: EnumAccess<'de>>(self, access: A) -> Result<Node, A::Error> {
        access.variant::<String>()?.1.newtype_variant_seed(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hash_that_looks_like_a_number_stays_text() {
        let map = read_map("plan_hash: 12345678901234e5\nspec_hash: 0012345678901234\n", 1).unwrap();
        assert_eq!(map.get("plan_hash").text(), Some("12345678901234e5"));
        assert_eq!(map.get("spec_hash").text(), Some("0012345678901234"));
    }

    #[test]
    fn a_hash_key_may_hold_a_map() {
        assert_eq!(read_map("file_hash: {a: b}", 1).unwrap().get("file_hash").get("a").text(), Some("b"));
    }

    #[test]
    fn a_merged_key_counts_unless_the_map_has_its_own() {
        let map = read_map("a: &a {x: 1, y: 1}\nb: {<<: [*a], y: 2}", 1).unwrap();
        assert_eq!(["x", "y"].map(|key| map.get("b").get(key).text()), [Some("1"), Some("2")]);
    }

    #[test]
    fn errors_name_the_line_of_the_file() {
        assert!(matches!(read_map("a: 1\nb: c: d\n", 2), Err(YamlError::Syntax { line: 3, .. })));
        assert_eq!(read_map("a: 1\n<<<<<<< HEAD\n", 2), Err(YamlError::MergeConflict(3)));
    }

    #[test]
    fn limits_hold_for_depth_and_aliases() {
        assert_eq!(read_map(&format!("a: {}", "[".repeat(100_000)), 1), Err(YamlError::TooDeep));
        assert_eq!(read_map(&format!("a: {}", "[']',".repeat(100_000)), 1), Err(YamlError::TooDeep));
        assert!(read_map(&format!("a: \"{}\"", "[".repeat(100)), 1).is_ok());
        let wide = format!("a: &a \"{}\"\nb: [{}]\n", "x".repeat(10_000), "*a,".repeat(1_000));
        assert_eq!(read_map(&wide, 1), Err(YamlError::TooLarge));
    }
}
