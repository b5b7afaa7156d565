//! JSON as a tree whose values know their lines.

use serde::Deserialize;
use serde_json::value::RawValue;

use super::{Document, Lines, limits::NESTING_DEPTH};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Json {
    /// For a member of an object, they start at its key.
    pub lines: Lines,
    pub value: Value,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Value {
    Null,
    Truth(bool),
    /// As written.
    Number(String),
    Text(String),
    List(Vec<Json>),
    Map(Vec<(String, Json)>),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct JsonError {
    pub line: usize,
    pub reason: String,
}

impl From<serde_json::Error> for JsonError {
    fn from(error: serde_json::Error) -> Self {
        let reason = error.to_string().split(" at line ").next().unwrap_or_default().to_owned();
        Self { line: error.line().max(1), reason }
    }
}

static ABSENT: Json = Json { lines: Lines { first: 1, last: 1 }, value: Value::Null };

impl Json {
    pub fn read(text: &str) -> Result<Self, JsonError> {
        let line_breaks = memchr::memchr_iter(b'\n', text.as_bytes()).collect();
        Reader { text, line_breaks }.value(serde_json::from_str(text)?, 0)
    }

    pub fn of(document: &Document) -> Result<Self, JsonError> {
        Self::read(document.slice(Lines::new(1, document.line_count())))
    }

    pub fn null() -> Self {
        ABSENT.clone()
    }

    pub fn line(&self) -> usize {
        self.lines.first
    }

    /// Of a repeated key the last counts, as it does in JavaScript.
    pub fn find(&self, key: &str) -> Option<&Json> {
        self.entries().iter().rfind(|(own, _)| own == key).map(|(_, value)| value)
    }

    /// Null if this is no object, or has no such key.
    pub fn get(&self, key: &str) -> &Json {
        self.find(key).unwrap_or(&ABSENT)
    }

    /// The first of these members that holds something; null if none does.
    pub fn first_of(&self, keys: &[&str]) -> &Json {
        keys.iter().map(|key| self.get(key)).find(|value| !value.is_empty()).unwrap_or(&ABSENT)
    }

    /// A string or a number, trimmed, unless it is blank.
    pub fn text(&self) -> Option<&str> {
        match &self.value {
            Value::Text(text) | Value::Number(text) => Some(text.trim()).filter(|text| !text.is_empty()),
            _ => None,
        }
    }

    pub fn items(&self) -> &[Json] {
        if let Value::List(items) = &self.value { items } else { &[] }
    }

    /// The items of a list, or any other value as a list of one.
    pub fn each(&self) -> &[Json] {
        match &self.value {
            Value::List(items) => items,
            Value::Null => &[],
            _ => std::slice::from_ref(self),
        }
    }

    pub fn entries(&self) -> &[(String, Json)] {
        if let Value::Map(entries) = &self.value { entries } else { &[] }
    }

    pub fn is_map(&self) -> bool {
        matches!(self.value, Value::Map(_))
    }

    /// Null, blank, or made of nothing else.
    pub fn is_empty(&self) -> bool {
        match &self.value {
            Value::Null => true,
            Value::Truth(_) | Value::Number(_) => false,
            Value::Text(text) => text.trim().is_empty(),
            Value::List(items) => items.iter().all(Self::is_empty),
            Value::Map(entries) => entries.iter().all(|(_, value)| value.is_empty()),
        }
    }

    /// This value and all those inside it, in the order of the text.
    pub fn walk(&self) -> impl Iterator<Item = &Json> {
        let mut waiting = vec![self];
        std::iter::from_fn(move || {
            let next = waiting.pop()?;
            waiting.extend(next.items().iter().chain(next.entries().iter().map(|(_, value)| value)).rev());
            Some(next)
        })
    }

    /// Every string and number inside it, with its line.
    pub fn texts(&self) -> impl Iterator<Item = (usize, &str)> {
        self.walk().filter_map(|json| Some((json.line(), json.text()?)))
    }
}

/// serde_json hands out each value as a slice of the text, and the slice's address tells its line.
struct Reader<'a> {
    text: &'a str,
    line_breaks: Vec<usize>,
}

impl Reader<'_> {
    fn line_at(&self, address: usize) -> usize {
        self.line_breaks.partition_point(|&offset| offset < address - self.text.as_ptr().addr()) + 1
    }

    fn value(&self, raw: &RawValue, depth: usize) -> Result<Json, JsonError> {
        let (text, start) = (raw.get(), raw.get().as_ptr().addr());
        let lines = Lines::new(self.line_at(start), self.line_at(start + text.len()));
        let value = match text.as_bytes()[0] {
            b'[' | b'{' if depth >= NESTING_DEPTH => {
                let reason = format!("it is nested over the limit of {NESTING_DEPTH} levels");
                return Err(JsonError { line: lines.first, reason });
            }
            b'[' => {
                let items: Vec<&RawValue> = serde_json::from_str(text)?;
                Value::List(items.into_iter().map(|item| self.value(item, depth + 1)).collect::<Result<_, _>>()?)
            }
            b'{' => {
                let members: Members = serde_json::from_str(text)?;
                let members = members.0.into_iter().map(|(key, value)| self.member(key, value, depth + 1));
                Value::Map(members.collect::<Result<_, _>>()?)
            }
            b'"' => Value::Text(string(raw)?),
            b'n' => Value::Null,
            b't' | b'f' => Value::Truth(text == "true"),
            _ => Value::Number(text.to_owned()),
        };
        Ok(Json { lines, value })
    }

    fn member(&self, key: &RawValue, value: &RawValue, depth: usize) -> Result<(String, Json), JsonError> {
        let mut value = self.value(value, depth)?;
        value.lines.first = self.line_at(key.get().as_ptr().addr());
        Ok((string(key)?, value))
    }
}

/// An object's members in their order, repeated keys included.
#[derive(Deserialize)]
struct Members<'a>(#[serde(borrow, with = "tuple_vec_map")] Vec<(&'a RawValue, &'a RawValue)>);

/// Read as bytes, because half a surrogate pair is valid JSON but no character.
fn string(raw: &RawValue) -> Result<String, JsonError> {
    let bytes: serde_bytes::ByteBuf = serde_json::from_str(raw.get())?;
    Ok(String::from_utf8_lossy(&bytes).replace("\u{fffd}\u{fffd}\u{fffd}", "\u{fffd}"))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn values_know_their_lines() {
        let json = Json::read("{\n \"a\":\n  [1,\n   \"b\"\n  ],\n \"c\": null\n}").unwrap();
        assert_eq!((json.lines, json.get("a").lines), (Lines::new(1, 7), Lines::new(2, 5)));
        assert_eq!(json.texts().collect::<Vec<_>>(), [(3, "1"), (4, "b")]);
        assert_eq!(json.first_of(&["c", "z", "a"]).line(), 2);
    }

    #[test]
    fn escapes_are_decoded() {
        let json = Json::read(r#""a\n\u00e9\u0041\ud83d\ude00\ud83d\u0042\/""#).unwrap();
        assert_eq!(json.text(), Some("a\néA😀\u{fffd}B/"));
    }

    #[test]
    fn a_fault_has_its_line() {
        let deep = "[".repeat(100_000) + &"]".repeat(100_000);
        for (text, line, reason) in [
            ("{\n\"a\": \"\\d\"}", 2, "invalid escape"),
            ("[\n\n\"a\tb\"]", 3, "control character (\\u0000-\\u001F) found while parsing a string"),
            ("[1,\n]", 2, "expected value"),
            ("{\"a\": 1,\n}", 2, "key must be a string"),
            ("{} x", 1, "trailing characters"),
            ("", 1, "EOF while parsing a value"),
            (&deep, 1, "it is nested over the limit of 64 levels"),
        ] {
            assert_eq!(Json::read(text), Err(JsonError { line, reason: reason.into() }));
        }
    }

    proptest! {
        #[test]
        fn it_accepts_what_serde_json_accepts(text in r#"([\[\]{}:," \n\\é-]|"a"|\\u00e9|true|0|1|\.5){0,10}"#) {
            let expected = serde_json::from_str::<serde::de::IgnoredAny>(&text).is_ok();
            prop_assert_eq!(Json::read(&text).is_ok(), expected);
        }
    }
}
