//! JSON as a tree whose values know their lines.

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
    pub fault: Fault,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    #[error("the text ends too early")]
    EarlyEnd,
    #[error("{0} is expected")]
    Expected(&'static str),
    #[error("a string holds a raw line break or control character")]
    ControlCharacter,
    #[error("a string holds a backslash that starts no escape")]
    BadEscape,
    #[error("it is nested over the limit of {NESTING_DEPTH} levels")]
    TooDeep,
}

static ABSENT: Json = Json { lines: Lines { first: 1, last: 1 }, value: Value::Null };

impl Json {
    pub fn read(text: &str) -> Result<Self, JsonError> {
        let mut reader = Reader { text, at: 0, line: 1 };
        let read = reader.value(0).and_then(|json| match reader.peek() {
            None => Ok(json),
            Some(_) => Err(Fault::Expected("the end of the file")),
        });
        read.map_err(|fault| JsonError { line: reader.line, fault })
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

struct Reader<'a> {
    text: &'a str,
    at: usize,
    line: usize,
}

impl Reader<'_> {
    /// The next byte that is not white space.
    fn peek(&mut self) -> Option<u8> {
        loop {
            match *self.text.as_bytes().get(self.at)? {
                b'\n' => self.line += 1,
                b' ' | b'\t' | b'\r' => {}
                byte => return Some(byte),
            }
            self.at += 1;
        }
    }

    fn take(&mut self, byte: u8) -> bool {
        let found = self.peek() == Some(byte);
        self.at += usize::from(found);
        found
    }

    fn require(&mut self, byte: u8, name: &'static str) -> Result<(), Fault> {
        self.peek().ok_or(Fault::EarlyEnd)?;
        self.take(byte).then_some(()).ok_or(Fault::Expected(name))
    }

    fn value(&mut self, depth: usize) -> Result<Json, Fault> {
        let byte = self.peek().ok_or(Fault::EarlyEnd)?;
        let first = self.line;
        let value = match byte {
            b'[' | b'{' if depth >= NESTING_DEPTH => return Err(Fault::TooDeep),
            b'[' => Value::List(self.sequence(b']', |reader| reader.value(depth + 1))?),
            b'{' => Value::Map(self.sequence(b'}', |reader| reader.member(depth + 1))?),
            b'"' => Value::Text(self.string()?),
            _ => self.bare()?,
        };
        Ok(Json { lines: Lines::new(first, self.line), value })
    }

    fn sequence<T>(&mut self, close: u8, item: impl Fn(&mut Self) -> Result<T, Fault>) -> Result<Vec<T>, Fault> {
        self.at += 1;
        let mut items = Vec::new();
        while !self.take(close) {
            if !items.is_empty() {
                self.require(b',', "a comma or a closing bracket")?;
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    fn member(&mut self, depth: usize) -> Result<(String, Json), Fault> {
        let key = self.string()?;
        let first = self.line;
        self.require(b':', "a colon")?;
        let mut value = self.value(depth)?;
        value.lines.first = first;
        Ok((key, value))
    }

    fn string(&mut self) -> Result<String, Fault> {
        self.require(b'"', "a key in double quotes")?;
        let mut text = String::new();
        loop {
            let rest = &self.text[self.at..];
            let end = rest.bytes().position(|byte| matches!(byte, b'"' | b'\\' | ..b' ')).ok_or(Fault::EarlyEnd)?;
            text.push_str(&rest[..end]);
            self.at += end + 1;
            match rest.as_bytes()[end] {
                b'"' => return Ok(text),
                b'\\' => text.push(self.escape().ok_or(Fault::BadEscape)?),
                _ => return Err(Fault::ControlCharacter),
            }
        }
    }

    fn escape(&mut self) -> Option<char> {
        let letter = *self.text.as_bytes().get(self.at)?;
        if let Some(index) = b"\"\\/bfnrt".iter().position(|&known| known == letter) {
            self.at += 1;
            return Some(char::from(b"\"\\/\x08\x0c\n\r\t"[index]));
        }
        let first = self.code_unit(self.at)?;
        self.at += 5;
        let second = self.text[self.at..].starts_with('\\').then(|| self.code_unit(self.at + 1)).flatten();
        // Half a surrogate pair is valid JSON, but no character.
        let character = char::decode_utf16([first].into_iter().chain(second)).next()?.unwrap_or('\u{fffd}');
        self.at += 6 * (character.len_utf16() - 1);
        Some(character)
    }

    /// The `uXXXX` at this offset.
    fn code_unit(&self, at: usize) -> Option<u16> {
        let digits = self.text.get(at..at + 5)?.strip_prefix('u').filter(|digits| !digits.starts_with('+'))?;
        u16::from_str_radix(digits, 16).ok()
    }

    fn bare(&mut self) -> Result<Value, Fault> {
        let rest = &self.text[self.at..];
        let length = rest.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || b"+-.".contains(byte)).count();
        self.at += length;
        match &rest[..length] {
            "null" => Ok(Value::Null),
            "true" => Ok(Value::Truth(true)),
            "false" => Ok(Value::Truth(false)),
            word if serde_json::from_str::<serde::de::IgnoredAny>(word).is_ok() => Ok(Value::Number(word.to_owned())),
            _ => Err(Fault::Expected("a value")),
        }
    }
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
        let deep = "[".repeat(100_000);
        for (text, line, fault) in [
            ("{\n\"a\": \"\\d\"}", 2, Fault::BadEscape),
            ("[\n\n\"a\tb\"]", 3, Fault::ControlCharacter),
            ("[1,\n]", 2, Fault::Expected("a value")),
            ("{\"a\": 1,\n}", 2, Fault::Expected("a key in double quotes")),
            ("{} x", 1, Fault::Expected("the end of the file")),
            ("", 1, Fault::EarlyEnd),
            (&deep, 1, Fault::TooDeep),
        ] {
            assert_eq!(Json::read(text), Err(JsonError { line, fault }));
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
