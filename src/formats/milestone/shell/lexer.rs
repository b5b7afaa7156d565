//! Splits shell text into its simple commands, those inside substitutions included.

use crate::text::limits::NESTING_DEPTH;

/// Words that may stand before a command.
const KEYWORDS: [&str; 14] =
    ["if", "then", "elif", "else", "while", "until", "do", "done", "fi", "!", "{", "}", "coproc", "esac"];

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Word {
    /// Without its quotes.
    pub text: String,
    /// It holds a variable or a substitution, so only running it would tell its value.
    pub expands: bool,
}

impl Word {
    pub fn is_assignment(&self) -> bool {
        let name = self.text.split_once('=').map_or("", |(name, _)| name.trim_end_matches('+'));
        name.starts_with(|c: char| !c.is_ascii_digit())
            && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Step {
    /// With its line, counted from 0. It has at least one word.
    Run(Vec<Word>, usize),
    /// A function gets this name.
    Define(String),
    /// A subshell starts or ends, and with it the effect of a `cd`.
    Enter,
    Leave,
    /// This quote or bracket, opened on this line, is never closed.
    Unclosed(char, usize),
}

pub fn steps(script: &str) -> Vec<Step> {
    let mut lexer = Lexer { rest: script, line: 0, steps: Vec::new(), here_documents: Vec::new(), depth: 0 };
    lexer.list(None);
    lexer.steps
}

struct Lexer<'a> {
    rest: &'a str,
    line: usize,
    steps: Vec<Step>,
    /// The end markers of those that start on the next line.
    here_documents: Vec<String>,
    depth: usize,
}

/// What the words being read are.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Reading {
    Command,
    /// `for x in a b`, up to its end.
    LoopHeader,
    /// `case x`, up to its `in`.
    CaseHeader,
    /// Up to the `)`.
    CasePattern,
    /// Up to the `]]`.
    Test,
    FunctionName,
}

impl Lexer<'_> {
    fn next(&mut self) -> Option<char> {
        let c = self.rest.chars().next()?;
        self.rest = &self.rest[c.len_utf8()..];
        self.line += usize::from(c == '\n');
        Some(c)
    }

    fn take(&mut self, text: &str) -> bool {
        let found = self.rest.starts_with(text);
        text.chars().take_while(|_| found).for_each(|_| _ = self.next());
        found
    }

    fn skip_line(&mut self) {
        self.rest = &self.rest[self.rest.find('\n').unwrap_or(self.rest.len())..];
    }

    fn skip_blanks(&mut self) {
        while self.take(" ") || self.take("\t") || self.take("\\\n") {}
    }

    /// Reads commands up to `close`, or to the end.
    fn list(&mut self, close: Option<char>) {
        let (mut words, mut reading, mut first_line, opened) = (Vec::new(), Reading::Command, self.line, self.line);
        loop {
            self.skip_blanks();
            let Some(c) = self.rest.chars().next() else {
                self.finish(&mut words, first_line);
                return self
                    .steps
                    .extend(close.map(|close| Step::Unclosed(if close == ')' { '(' } else { close }, opened)));
            };
            match (c, reading) {
                ('#', _) => self.skip_line(),
                ('(' | ')' | '|' | '&' | '<' | '>', Reading::Test) | ('(' | '|' | '\n', Reading::CasePattern) => {
                    _ = self.next()
                }
                (')', Reading::CasePattern) => reading = self.next().map_or(reading, |_| Reading::Command),
                _ if Some(c) == close => {
                    self.next();
                    return self.finish(&mut words, first_line);
                }
                ('<' | '>', _) => self.redirect(close),
                ('&', _) if self.rest.starts_with("&>") => _ = self.next(),
                ('(', _) => self.parenthesis(&mut words),
                ('\n' | ';' | '&' | '|' | ')', _) => {
                    self.finish(&mut words, first_line);
                    let ends_branch = self.take(";;") || self.take(";&");
                    reading = if ends_branch { Reading::CasePattern } else { Reading::Command };
                    if !ends_branch && self.next() == Some('\n') {
                        self.skip_here_documents();
                    }
                }
                _ => {
                    first_line = if words.is_empty() { self.line } else { first_line };
                    let word = self.word(close);
                    let is_descriptor =
                        self.rest.starts_with(['<', '>']) && word.text.bytes().all(|it| it.is_ascii_digit());
                    if !is_descriptor {
                        reading = self.place(word, reading, &mut words);
                    }
                }
            }
        }
    }

    /// Adds a word to the command being read, if it belongs to one, and says what is read next.
    fn place(&mut self, word: Word, reading: Reading, words: &mut Vec<Word>) -> Reading {
        match (reading, &*word.text) {
            (Reading::CaseHeader, "in") => return Reading::CasePattern,
            (Reading::CasePattern, "esac") | (Reading::Test, "]]") | (Reading::LoopHeader, "do") => {}
            (Reading::FunctionName, _) => self.steps.push(Step::Define(word.text)),
            (Reading::Command, _) if !words.is_empty() => words.push(word),
            (Reading::Command, "for" | "select") => return Reading::LoopHeader,
            (Reading::Command, "case") => return Reading::CaseHeader,
            (Reading::Command, "function") => return Reading::FunctionName,
            (Reading::Command, "[[") => return Reading::Test,
            (Reading::Command, text) if KEYWORDS.contains(&text) || word.is_assignment() => {}
            (Reading::Command, _) => words.push(word),
            _ => return reading,
        }
        Reading::Command
    }

    fn finish(&mut self, words: &mut Vec<Word>, line: usize) {
        if !words.is_empty() {
            self.steps.push(Step::Run(std::mem::take(words), line));
        }
    }

    fn parenthesis(&mut self, words: &mut Vec<Word>) {
        if self.take("()") {
            self.steps.extend(words.pop().map(|name| Step::Define(name.text)));
        } else if self.rest.starts_with("((") {
            self.skip_brackets('(', ')');
        } else {
            self.next();
            self.subshell(')');
        }
    }

    fn subshell(&mut self, close: char) {
        if self.depth >= NESTING_DEPTH {
            self.rest = "";
            return;
        }
        self.depth += 1;
        self.steps.push(Step::Enter);
        self.list(Some(close));
        self.steps.push(Step::Leave);
        self.depth -= 1;
    }

    /// Arithmetic, an array or `${...}`, from its opening bracket on.
    fn skip_brackets(&mut self, open: char, close: char) {
        let mut depth = 0usize;
        while let Some(c) = self.next() {
            depth = (depth + usize::from(c == open)).saturating_sub(usize::from(c == close));
            if depth == 0 {
                break;
            }
        }
    }

    fn redirect(&mut self, close: Option<char>) {
        if self.take("<(") || self.take(">(") {
            return self.subshell(')');
        }
        let starts_document = !self.rest.starts_with("<<<") && (self.take("<<-") || self.take("<<"));
        self.rest = self.rest.trim_start_matches(['<', '>']);
        _ = self.take("&") || self.take("|");
        self.skip_blanks();
        let target = self.word(close);
        self.here_documents.extend(starts_document.then_some(target.text));
    }

    fn skip_here_documents(&mut self) {
        for marker in std::mem::take(&mut self.here_documents) {
            while !self.rest.is_empty() {
                let is_end = self.rest.lines().next().is_some_and(|line| line.trim() == marker);
                self.skip_line();
                self.next();
                if is_end {
                    break;
                }
            }
        }
    }

    fn word(&mut self, close: Option<char>) -> Word {
        let mut word = Word::default();
        while let Some(c) = self.rest.chars().next() {
            if c == '(' && word.text.ends_with('=') {
                self.skip_brackets('(', ')');
            } else if " \t\n;&|()<>".contains(c) || Some(c) == close {
                break;
            } else if c == '\'' || c == '"' {
                self.quoted(c, c == '"', &mut word);
            } else if self.rest.starts_with("$'") {
                self.next();
                self.quoted('\'', true, &mut word);
            } else {
                self.character(&mut word, |_| true);
            }
        }
        word
    }

    fn quoted(&mut self, quote: char, has_escapes: bool, word: &mut Word) {
        let opened = self.line;
        self.next();
        while !self.rest.is_empty() && !self.rest.starts_with(quote) {
            match quote {
                '"' => self.character(word, |c| "$`\"\\".contains(c)),
                _ => {
                    _ = has_escapes && self.take("\\");
                    word.text.extend(self.next());
                }
            }
        }
        if self.next().is_none() {
            self.steps.push(Step::Unclosed(quote, opened));
        }
    }

    /// One character, escape or expansion. A backslash escapes what `escapable` accepts.
    fn character(&mut self, word: &mut Word, escapable: fn(char) -> bool) {
        match self.next() {
            Some('\\') if self.take("\n") => {}
            Some('\\') if self.rest.starts_with(escapable) => word.text.extend(self.next()),
            Some(c @ ('$' | '`')) => {
                word.expands = true;
                word.text.push('$');
                if c == '`' {
                    self.subshell('`');
                } else if self.rest.starts_with("((") {
                    self.skip_brackets('(', ')');
                } else if self.rest.starts_with('{') {
                    self.skip_brackets('{', '}');
                } else if self.take("(") {
                    self.subshell(')');
                }
            }
            c => word.text.extend(c),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn names(script: &str) -> String {
        let name = |step| match step {
            Step::Run(words, _) => Some(words[0].text.clone()),
            Step::Unclosed(mark, _) => Some(format!("unclosed{mark}")),
            _ => None,
        };
        steps(script).into_iter().filter_map(name).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn every_command_is_found_and_nothing_else() {
        for (script, expected) in [
            ("a && b || c | d; e & f |& g", "a b c d e f g"),
            ("X=1 Y=(p q) a 'b; c' \"d | e\" f\\;g # h", "a"),
            ("a \"$(b \"x\" | c)\" `d` $((1 + 2)) ${e:-f g}", "b c d a"),
            ("2>&1 a >out <in &>all; b < <(c)", "a c b"),
            ("if ! a; then b; elif c; then { d; }; else (e); fi", "a b c d e"),
            ("for x in p $(a); do b; done; for ((i=0; i<2; i++)); do c; done", "a b c"),
            ("case $x in\n p|q) a;;\n (*) b;;\nesac; c", "a b c"),
            ("[[ -f x && ( y < z ) ]] && a", "a"),
            ("a \\\n  b &&\n c \"two\nlines\"", "a c"),
            ("a <<-'END'\nnot this\n  END\nb <<< word", "a b"),
            ("f() { a; }; function g { b; }", "a b"),
            ("a $'it\\'s `x`'; b '\\'", "a b"),
            ("a it's; b $(c", "unclosed' a"),
        ] {
            assert_eq!(names(script), expected, "{script}");
        }
    }

    #[test]
    fn a_command_knows_its_line() {
        assert!(matches!(steps("a 'x\ny' &&\n b \\\n c")[1], Step::Run(_, 2)));
    }

    #[test]
    fn deep_nesting_ends() {
        assert!(names(&"$(".repeat(100_000)).contains("unclosed("));
    }

    proptest! {
        #[test]
        fn any_text_is_read_to_its_end(script in r#"([ \n;&|()<>`'"$\\{}#=é1]|case |in |\[\[ |for ){0,30}"#) {
            prop_assert!(steps(&script).iter().all(|step| !matches!(step, Step::Run(words, _) if words.is_empty())));
        }
    }
}
