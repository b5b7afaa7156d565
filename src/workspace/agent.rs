//! Judgement from a coding agent: the brief that goes out, and the findings that come back.

use std::time::Duration;

use foldhash::HashSet;
use serde_json::Value;

use super::{Depth, Error, NewFinding, Session, Workspace};
use crate::{
    engine::Current,
    report,
    review::{FindingKey, Severity},
    store::{Bounds, advisor::Advisor, config::UserConfig, settings_file::SettingsFile},
    text::safe,
};

const ADVISOR_PATIENCE_SECONDS: u64 = 600;
const SHORTEST_QUOTE: usize = 3;
const LONGEST_TEXT: usize = 2_000;

#[derive(Debug, Default)]
pub struct Imported {
    pub added: usize,
    /// Those that the review has already.
    pub known: usize,
    /// Each with its position in the answer and the reason.
    pub refused: Vec<String>,
}

impl Imported {
    pub fn summary(&self) -> String {
        format!("{} imported, {} already there, {} refused", self.added, self.known, self.refused.len())
    }
}

/// The command that a user has chosen to be asked for a coding agent's judgement.
pub struct AdvisorChoice<'a> {
    workspace: &'a Workspace,
}

impl<'a> AdvisorChoice<'a> {
    pub fn of(workspace: &'a Workspace) -> Self {
        Self { workspace }
    }

    /// It may have been chosen since this project was opened.
    pub fn command(&self) -> Result<Option<String>, Error> {
        Ok(match &self.workspace.user.advisor {
            Some(command) => Some(command.clone()),
            None => UserConfig::load()?.advisor,
        })
    }

    /// Writes it into the user's configuration, and returns that file's name.
    pub fn remember(&self, command: &str) -> Result<String, Error> {
        let Some(path) = UserConfig::file() else {
            return Error::refused("the choice cannot be remembered, as your home folder is not known; set HOME");
        };
        let file = SettingsFile::read(&path)?;
        if self.command()?.is_none() {
            // At the top, as further down it might fall into a table.
            file.write(&format!("advisor = {}\n{}", toml::Value::from(command), file.text()), Bounds::Anywhere)?;
        }
        Ok(path.display().to_string())
    }
}

impl Session {
    /// For a unit that has been checked.
    pub fn brief(&self, index: usize) -> Result<String, Error> {
        let current = self.current(index)?;
        let is_stale = !current.stale_upstream().is_empty();
        let open = current
            .stored
            .checks()
            .filter(|(phase, check)| current.asks(check) && (is_stale || !current.review.has_passed(phase.name)));
        let questions: Vec<_> = open.map(|(_, check)| (check, self.evidence(index, check))).collect();
        let is_outside = self.workspace.outside_path(&current.context.unit.path).is_some();
        Ok(report::brief::render(current, &questions, is_outside))
    }

    /// Pipes the brief through a command that the user has chosen.
    pub fn ask_advisor(&mut self, index: usize, command: &str) -> Result<Advisor, Error> {
        let patience =
            Duration::from_secs(self.workspace.user.advisor_timeout_seconds.unwrap_or(ADVISOR_PATIENCE_SECONDS));
        self.check(index, Depth::Checked)?;
        let brief = self.brief(index)?;
        Advisor::start(command, self.workspace.root(), brief, patience)
            .map_err(|error| Error::Refused(error.to_string()))
    }

    /// Adds the findings in an agent's answer, open and marked with their `source`.
    pub fn import(&mut self, index: usize, answer: &str, source: &str) -> Result<Imported, Error> {
        let current = self.check(index, Depth::Checked)?;
        let Some(proposed) = find_list(answer) else {
            return Error::refused(
                "the answer has no JSON list of findings; `specwalk brief` shows the shape that it needs",
            );
        };
        let mut keys: HashSet<FindingKey> = current.review.findings.iter().map(|finding| finding.key.clone()).collect();
        let (mut imported, mut new) = (Imported::default(), Vec::new());
        for (position, proposal) in (1..).zip(&proposed) {
            match accept(current, proposal, source) {
                Ok(finding) if keys.insert(finding.key.clone()) => new.push(finding),
                Ok(_) => imported.known += 1,
                Err(reason) => imported.refused.push(refusal(position, proposal, &reason)),
            }
        }
        imported.added = new.len();
        self.raise(index, new).map(|()| imported)
    }
}

/// With the finding's own words, since a person may well agree with them.
fn refusal(position: usize, proposal: &Value, reason: &str) -> String {
    let said = proposal["text"].as_str().map(|text| format!(". It says: {}", safe::shorten(text, LONGEST_TEXT)));
    format!("finding {position}: {reason}{}", said.unwrap_or_default())
}

/// The last list of findings in a text, be it bare, fenced or wrapped in prose.
fn find_list(answer: &str) -> Option<Vec<Value>> {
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

fn accept(current: &Current, proposal: &Value, source: &str) -> Result<NewFinding, String> {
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
