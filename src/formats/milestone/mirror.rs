//! Finds the sentences that tell an executor to copy existing code, and the code that they name.

use foldhash::HashSet;

use super::{slice::SlicePlan, tags::Span};
use crate::text::{Words, safe, words};

const GAP: usize = 40;

pub struct Claim {
    pub offset: usize,
    pub sentence: String,
    pub phrase: String,
    pub code: Vec<String>,
}

/// Those that no `pattern_ref` of the slice backs.
pub fn unbacked(plan: &SlicePlan) -> Vec<Claim> {
    let source = &plan.source;
    let lower = source.prose.to_ascii_lowercase();
    let present: Vec<&str> = phrases().iter().copied().filter(|phrase| lower.contains(telling_part(phrase))).collect();
    if present.is_empty() {
        return Vec::new();
    }
    let references = source.tags("pattern_ref", &source.all());
    let named = references.iter().flat_map(|tag| ["at", "symbol"].map(|name| tag.filled(name)));
    let backed: HashSet<String> = named.flatten().flat_map(forms).collect();
    let exempt = source.tags("pattern_refs", &source.all());
    let claim = |span: Span| {
        let (at, phrase) = present.iter().find_map(|phrase| find(&lower[span.clone()], phrase))?;
        let offset = span.start + at;
        let sentence = without_tags(&source.text[span]);
        let code = code_tokens(&sentence);
        let is_backed = code.iter().flat_map(|token| forms(token)).any(|form| backed.contains(&form));
        let counts = !code.is_empty() && !is_backed && !exempt.iter().any(|block| block.whole.contains(&offset));
        counts.then(|| Claim { offset, sentence: safe::one_line(&sentence), phrase, code })
    };
    sentences(&source.prose, &source.text).into_iter().filter_map(claim).collect()
}

fn phrases() -> &'static [&'static str] {
    static PHRASES: Words = Words::named("mirroring");
    &PHRASES
}

/// A word of the phrase that survives a line break inside it, and ASCII lower-casing.
fn telling_part(phrase: &str) -> &str {
    phrase.split([' ', '*']).filter(|word| word.is_ascii()).max_by_key(|word| word.len()).unwrap_or(phrase)
}

/// The phrase's offset in a sentence, and its words there.
fn find(sentence: &str, phrase: &str) -> Option<(usize, String)> {
    let at = sentence.find(telling_part(phrase))?;
    let text = safe::one_line(&sentence.to_lowercase());
    let found = match (phrase.split_once(" … "), phrase.strip_suffix('*')) {
        (Some((start, end)), _) => {
            let rest = &text[words::find_word(&text, start)? + start.len()..];
            words::find_word(rest, end).is_some_and(|gap| gap <= GAP + 1)
        }
        (_, Some(stem)) => text.split(|c: char| !c.is_alphanumeric()).any(|word| word.starts_with(stem)),
        // `a.rs:1:1` and `src/mirror.rs` are names.
        _ => words::find_word(&text, phrase).is_some_and(|start| {
            let after = &text[start + phrase.len()..];
            let goes_on =
                after.strip_prefix(['.', '/', ':']).is_some_and(|rest| rest.starts_with(char::is_alphanumeric));
            let is_cardinality = phrase == "1:1" && after.trim_start().starts_with("relation");
            !text[..start].ends_with(['/', ':', '.']) && !goes_on && !is_cardinality
        }),
    };
    found.then(|| (at, phrase.trim_end_matches('*').to_owned()))
}

/// A sentence ends at `.`, `!` or `?` before a space or a tag, at a closing tag, at a blank line, and before a bullet.
fn sentences(prose: &str, text: &str) -> Vec<Span> {
    let (mut spans, mut start) = (Vec::new(), 0);
    for (at, byte) in prose.bytes().enumerate().filter(|(_, byte)| b".!?<\n".contains(byte)) {
        let rest = &text[at + 1..];
        let ends = match byte {
            b'<' => rest.starts_with('/'),
            b'\n' => ["\n", "- ", "* ", "+ "].iter().any(|mark| rest.trim_start_matches([' ', '\t']).starts_with(mark)),
            _ => rest.starts_with([' ', '\n', '<']) && !["e.g", "i.e"].iter().any(|short| text[..at].ends_with(short)),
        };
        if ends {
            spans.push(start..at);
            let tag = rest.bytes().take_while(|&it| byte == b'<' && (it.is_ascii_alphabetic() || b"/_".contains(&it)));
            start = at + 1 + tag.count();
        }
    }
    spans.push(start..prose.len());
    spans
}

fn without_tags(sentence: &str) -> String {
    let mut rest = sentence.trim_start_matches('>').trim_start();
    while let Some((_, after)) = rest.strip_prefix('<').and_then(|tag| tag.split_once('>')) {
        rest = after.trim_start();
    }
    rest.to_owned()
}

fn code_tokens(sentence: &str) -> Vec<String> {
    let is_code = |word: &&str| {
        let is_camel = word.starts_with(|c: char| c.is_ascii_uppercase())
            && word
                .as_bytes()
                .windows(3)
                .any(|it| it[0].is_ascii_lowercase() && it[1].is_ascii_uppercase() && it[2].is_ascii_lowercase());
        let is_path = word.rsplit_once('/').is_some_and(|(_, name)| name.contains('.'));
        is_camel || is_path || word.contains("::") || word.contains("->")
    };
    let bare = words::without_code(sentence);
    let loose = bare
        .split_whitespace()
        .map(|word| word.trim_matches(|c: char| !c.is_alphanumeric() && c != '_').trim_end_matches("'s"));
    let all = words::code_spans(sentence).chain(loose.filter(is_code));
    all.filter(|token| token.chars().count() >= 3).map(str::to_owned).collect()
}

/// The ways in which two mentions of the same code may agree.
pub fn forms(token: &str) -> Vec<String> {
    let lower = token.trim().to_lowercase();
    let bare = lower.split_once('(').map_or(&*lower, |(name, _)| name);
    let is_line = |end: &str| !end.is_empty() && end.bytes().all(|byte| byte.is_ascii_digit() || byte == b'-');
    let whole = bare.rsplit_once(':').filter(|(_, end)| is_line(end)).map_or(bare, |(path, _)| path);
    let name = whole.rsplit(['/', '\\']).next().unwrap_or(whole);
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    let parts = name.split("::").flat_map(|part| part.split("->"));
    [whole, stem].into_iter().chain(parts).filter(|form| !form.is_empty()).map(str::to_owned).collect()
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::text::Document;

    fn claims(action: &str) -> Vec<String> {
        let text = format!(
            "<pattern_refs><pattern_ref symbol=\"Share::run\" at=\"src/share.rs:3\" behavior=\"mirrors `x.y`\"/></pattern_refs><action>{action}</action>"
        );
        let plan = SlicePlan::read(Arc::new(Document::new("a.md".into(), text)), "S001");
        unbacked(&plan).into_iter().map(|claim| format!("{}: {}", claim.phrase, claim.code.join(" "))).collect()
    }

    #[test]
    fn a_claim_needs_a_phrase_and_code_in_one_sentence() {
        assert_eq!(claims("Mirror `lend_book` here."), ["mirror: lend_book"]);
        assert_eq!(claims("Follow the\n  LoanStore retry pattern"), ["follow the … pattern: LoanStore"]);
        assert_eq!(claims("Übernimm das Muster aus lib/a.php"), ["übernimm das muster: lib/a.php"]);
        assert_eq!(claims("Port `lend_book` 1:1."), ["1:1: lend_book"]);
        for action in [
            "`Loan` has a 1:1 relationship with `Book`",
            "Mirror the tone. Edit `a.rs`.",
            "Edit src/mirror.rs:1:1",
            "Set `mirror` in `config`",
        ] {
            assert_eq!(claims(action), [""; 0], "{action}");
        }
    }

    #[test]
    fn any_form_of_a_reference_backs_a_claim() {
        for code in ["`Share::run()`", "`share`", "src/share.rs:9", "`$this->run`"] {
            assert_eq!(claims(&format!("Mirror {code} in `other.rs`")), [""; 0], "{code}");
        }
    }
}
