//! Reads the findings that a coding agent proposes, from whatever text it answers with.

use serde_json::Value;

use super::NewFinding;
use crate::{
    engine::Current,
    review::{FindingKey, Severity},
    text::safe,
};

const SHORTEST_QUOTE: usize = 3;
const LONGEST_TEXT: usize = 2_000;

/// With the finding's own words, since a person may well agree with them.
pub fn refusal(position: usize, proposal: &Value, reason: &str) -> String {
    let said = proposal["text"].as_str().map(|text| format!(". It says: {}", safe::shorten(text, LONGEST_TEXT)));
    format!("finding {position}: {reason}{}", said.unwrap_or_default())
}

/// The last list of findings in a text, be it bare, fenced or wrapped in prose.
pub fn find_list(answer: &str) -> Option<Vec<Value>> {
    const STARTS_TRIED: usize = 2_000;
    let (mut found, mut rest) = (None, answer);
    for _ in 0..STARTS_TRIED {
        let Some(start) = rest.find(['{', '[']) else { break };
        let mut values = serde_json::Deserializer::from_str(&rest[start..]).into_iter::<Value>();
        let value = values.next().and_then(Result::ok);
        rest = &rest[start + if value.is_some() { values.byte_offset() } else { 1 }..];
        match value {
            Some(Value::Object(mut object)) if object.get("findings").is_some_and(Value::is_array) => {
                found = object.remove("findings").and_then(|list| serde_json::from_value(list).ok());
            }
            Some(one @ Value::Object(_))
                if found.is_none()
                    && ["check", "quote"].iter().any(|name| one[name].is_string())
                    && !rest.contains('{') =>
            {
                found = Some(vec![one])
            }
            // `[ ]` in prose is a checkbox, and no answer.
            Some(Value::Array(list)) if list.first().map_or(answer.trim() == "[]", Value::is_object) => {
                found = Some(list)
            }
            _ => {}
        }
    }
    found
}

pub fn accept(current: &Current, proposal: &Value, source: &str) -> Result<NewFinding, String> {
    let field = |name: &str| proposal[name].as_str().map(str::trim).filter(|text| !text.is_empty());
    let required = |name: &str| field(name).ok_or_else(|| format!("it has no `{name}`"));
    // A finding that fits no item of the checklist stands under none, in the last phase that can block.
    let item =
        field("check").and_then(|id| current.stored.checks().find(|(_, check)| check.id.eq_ignore_ascii_case(id)));
    let last_phase = || current.stored.phases().iter().rfind(|phase| !phase.advisory);
    let (phase, check) = (item.map(|(phase, _)| phase).or_else(last_phase), item.map(|(_, check)| check.id));
    let (text, quote) = (required("text")?, field("fragment").map_or_else(|| required("quote"), Ok)?);
    if quote.matches(char::is_alphanumeric).count() < SHORTEST_QUOTE {
        return Err("its quote is too short to say where it stands".into());
    }
    let upstream = current.context.upstream();
    let mut paths = current.context.unit.files().chain(upstream.iter().map(|(_, document)| &document.path));
    let Some(place) = paths.find_map(|path| current.stored.sections.find_quote(path, quote)) else {
        return Err(format!("its quote is not in the document: “{}”", safe::shorten(quote, 80)));
    };
    let severity = field("severity").map(|word| Severity::named(word).ok_or(word)).transpose();
    let severity =
        severity.map_err(|word| format!("`{}` is not CRITICAL, WARNING or INFO", safe::shorten(word, 60)))?;
    // The wording of a finding varies from run to run; its item and the lines that it quotes do not.
    let quoted_lines = crate::text::hash::of_content(current.context.text(&place).lines());
    let section =
        current.document(&place).and_then(|it| Some(it.section_at(place.line())?.title.clone())).unwrap_or_default();
    Ok(NewFinding {
        key: FindingKey::of_agent(&format!("{} {section} {quoted_lines}", check.unwrap_or_default())),
        phase: phase.map_or("", |phase| phase.name).to_owned(),
        check: check.map(str::to_owned),
        severity: severity.unwrap_or_default(),
        place,
        quote: Some(quote.to_owned()),
        text: safe::shorten(text, LONGEST_TEXT),
        fix: field("fix").map(|fix| safe::shorten(fix, LONGEST_TEXT)),
        is_question: proposal["question"] == true,
        suggestion: None,
        source: Some(safe::one_line(source)),
    })
}

#[cfg(test)]
mod tests {
    use super::find_list;

    #[test]
    fn the_list_is_found_in_prose_and_fences() {
        let answer = "I read [the plan] {twice}; - [ ] is unticked.\n```json\n{\"findings\": [{\"text\": \"a ] b\"}]}\n```\nDone [1].";
        assert_eq!(find_list(answer).unwrap()[0]["text"], "a ] b");
        assert_eq!(find_list("[{}, {}]").unwrap().len(), 2);
        assert_eq!(find_list("[]").unwrap().len(), 0);
        assert_eq!(find_list("One: {\"check\": \"order\"}").unwrap()[0]["check"], "order");
        assert_eq!(find_list("All fine: - [ ] step"), None);
    }
}
