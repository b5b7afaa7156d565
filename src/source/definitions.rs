//! What a line of code defines, in any of the usual languages. It reads shapes, and parses nothing.

use std::{ops::Range, sync::LazyLock};

use regex::Regex;

use super::syntax;
use crate::text::{Words, blocks::indent};

static MODIFIERS: Words = Words::named("code-modifiers");
static FUNCTIONS: Words = Words::named("code-functions");
static TYPES: Words = Words::named("code-types");
static VALUES: Words = Words::named("code-values");
static TESTS: Words = Words::named("code-tests");
static SCENARIOS: Words = Words::named("code-scenarios");
pub static KEYWORDS: Words = Words::named("code-keywords");

/// `Type name(arguments) {`, as methods are written where no keyword starts them.
static METHOD: LazyLock<Regex> =
    pattern!(r#"^(?:[A-Za-z0-9_<>\[\],.*&:?]+ +)*[*&]?([A-Za-z_][A-Za-z0-9_]*)(?:<[^(]*>)? ?\([^"'`]*\{$"#);

static SIGNATURE: LazyLock<Regex> = pattern!(r"(?:^| )([A-Za-z_][A-Za-z0-9_]*)(?:<[A-Za-z, ]*>)?\(");
static EXTENSION: LazyLock<Regex> =
    pattern!(r"^(?:impl(?:<[^ ]*>|<.*?>)?|extension) (?:.* for )?(?:[a-z_]+::)*([A-Za-z_][A-Za-z0-9_]*).*\{$");

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Function,
    /// It has members: a class, a struct, a module.
    Type,
    /// More methods for a type that is defined elsewhere: an `impl` or an `extension`.
    Extension,
    Value,
    /// It is named by its title.
    Test,
    /// A heading of a Markdown file.
    Section,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Definition {
    pub name: String,
    pub kind: Kind,
}

pub fn is_name_part(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

pub fn identifier(text: &str) -> &str {
    &text[..text.find(|c| !is_name_part(c)).unwrap_or(text.len())]
}

pub fn in_line(line: &str) -> Option<Definition> {
    let mut code = line.trim();
    while let Some((_, rest)) = code.split_once(' ').filter(|(word, _)| MODIFIERS.contains(word)) {
        code = rest;
    }
    let (modifiers, is_outermost) = (&line.trim()[..line.trim().len() - code.len()], indent(line) == 0);
    let (name, kind) = by_keyword(code, is_outermost)
        .or_else(|| extension(code))
        .or_else(|| by_shape(code, is_outermost))
        .or_else(|| by_access(modifiers, code))?;
    (!name.is_empty()).then(|| Definition { name: name.to_owned(), kind })
}

fn by_keyword(code: &str, is_outermost: bool) -> Option<(&str, Kind)> {
    let (word, rest) = code.split_once(' ')?;
    if FUNCTIONS.contains(&word) {
        // A method of Go has its receiver first.
        let rest = if rest.starts_with('(') { rest.split_once(") ")?.1 } else { rest.trim_start_matches("self.") };
        return Some((identifier(rest), Kind::Function));
    }
    if TYPES.contains(&word) {
        let is_declaration = rest[identifier(rest).len()..].trim_start().starts_with(|c: char| !c.is_alphabetic())
            || [" struct", " interface", " extends", " implements", " do"].iter().any(|next| rest.contains(next))
            || rest.split(' ').count() <= 2;
        return is_declaration.then(|| (identifier(rest), Kind::Type));
    }
    let is_function = rest.ends_with("=> {") && rest.contains(" = (") || rest.contains(" = async (");
    (VALUES.contains(&word) && (is_outermost || is_function) && !syntax::is_import(code))
        .then(|| (identifier(rest), Kind::Value))
}

fn extension(code: &str) -> Option<(&str, Kind)> {
    let head = EXTENSION.captures(Some(code).filter(|it| it.starts_with("impl") || it.starts_with("extension"))?)?;
    Some((head.get(1)?.as_str(), Kind::Extension))
}

/// A method whose brace stands on a later line, as in C#, is known by its `public` or `private`.
fn by_access<'a>(modifiers: &str, code: &'a str) -> Option<(&'a str, Kind)> {
    let has_access = modifiers
        .split(' ')
        .any(|word| ["public", "private", "protected", "internal", "static", "async"].contains(&word));
    let name = SIGNATURE.captures(Some(code).filter(|_| has_access)?)?.get(1)?;
    let is_field = code[..name.start()].contains('=') || KEYWORDS.contains(&name.as_str());
    (!is_field).then_some((name.as_str(), Kind::Function))
}

/// The type in `func (s *Shelf) lend()`.
pub fn receiver(line: &str) -> Option<&str> {
    line.strip_prefix("func (")?.split(')').next()?.rsplit([' ', '*']).next()
}

/// Whether a line of a function's head makes it a method.
pub fn takes_self(line: &str) -> bool {
    let first_parameter = line.split_once('(').map_or(line, |(_, rest)| rest).trim_start().trim_start_matches("&mut ");
    receiver(line).is_some()
        || first_parameter.trim_start_matches('&').strip_prefix("self").is_some_and(|it| it.starts_with([',', ')']))
}

fn by_shape(code: &str, is_outermost: bool) -> Option<(&str, Kind)> {
    let word = identifier(code);
    let rest = &code[word.len()..];
    if TESTS.contains(&word)
        && let Some(title) = rest.strip_prefix(['(', ' '])
        && let Some(quote) = title.chars().next().filter(|c| "\"'`".contains(*c))
    {
        return Some((title[1..].split(quote).next()?, Kind::Test));
    }
    if SCENARIOS.contains(&word)
        && let Some((_, title)) = rest.split_once(": ").filter(|(kind, _)| kind.len() < 10)
    {
        return Some((title, Kind::Test));
    }
    let is_constant = word.len() > 2 && !word.contains(char::is_lowercase) && word.contains(char::is_uppercase);
    if is_constant && (rest.starts_with(" = ") || rest.starts_with(": ") && rest.contains(" = ")) {
        return Some((word, Kind::Value)).filter(|_| is_outermost || rest.starts_with(" = "));
    }
    if !code.ends_with('{') || KEYWORDS.contains(&word) || code.contains("=>") && !code.contains("): ") {
        return None;
    }
    let is_closed = code.matches('(').count() == code.matches(')').count();
    let name = METHOD.captures(code).filter(|_| is_closed)?.get(1)?.as_str();
    (!KEYWORDS.contains(&name)).then_some((name, Kind::Function))
}

/// What each line defines. In Markdown, that is its sections.
pub fn in_lines(lines: &[String], is_markdown: bool) -> Vec<Option<Definition>> {
    if !is_markdown {
        return lines.iter().map(|line| in_line(line)).collect();
    }
    let mut in_fence = false;
    let section = |line: &String| {
        in_fence ^= line.trim_start().starts_with("```");
        let title = line.trim_start_matches('#').strip_prefix(' ').filter(|_| !in_fence && line.starts_with('#'))?;
        Some(Definition { name: title.trim().to_owned(), kind: Kind::Section })
    };
    lines.iter().map(section).collect()
}

/// The lines of what starts at `start`: a section up to the next of its rank, or else a statement.
pub fn extent(lines: &[String], defined: &[Option<Definition>], start: usize) -> Range<usize> {
    if defined[start].as_ref().is_none_or(|definition| definition.kind != Kind::Section) {
        return syntax::statement(lines, start);
    }
    let rank = |at: usize| lines[at].bytes().take_while(|&byte| byte == b'#').count();
    let next =
        (start + 1..lines.len()).find(|&at| defined[at].is_some() && rank(at) <= rank(start)).unwrap_or(lines.len());
    start..next - lines[..next].iter().rev().take_while(|line| syntax::is_blank(line)).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn definitions_are_read_in_the_usual_languages() {
        let lines = [
            "    async def renew(self, loan):",
            "func (s *Shelf) renew(loan Loan) error {",
            "pub(crate) fn renew<T>(loan: T) {",
            "export default async function renew(loan) {",
            "  private async renew(loan: Loan): Promise<void> {",
            "    public List<Loan> renew(Loan loan) throws Late {",
            "  const renew = async (loan) => {",
            "type renew struct {",
            "renew() {",
            "impl<T: Clone> Default for renew<T> {",
            "pub extern \"C\" fn renew(loan: u32) {",
            "    private async Task<(Loan Old, int Days)> renew(",
            "  it('renew', () => {",
        ];
        for line in lines {
            assert_eq!(in_line(line).map(|it| it.name).as_deref(), Some("renew"), "{line}");
        }
    }

    #[test]
    fn calls_conditions_and_local_values_define_nothing() {
        let lines = [
            "  if (late) {",
            "renew(loan, {",
            "  const due = 3;",
            "} else if (late) {",
            "type the title here",
            "each((loan) => {",
        ];
        for line in lines {
            assert_eq!(in_line(line), None, "{line}");
        }
    }
}
