//! Puts the instruction to ask for reviews into an agent's Markdown, between two marks, and takes it out.

use super::{Agent, Direction};
use crate::text::safe;

const INSTRUCTION: &str = include_str!("../../../assets/agents/instruction.md");
/// What makes a file of its own a skill of Claude Code's.
const SKILL_HEADER: &str = include_str!("../../../assets/agents/skill-header.md");
const START: &str = "<!-- specwalk: start -->\n";
const END: &str = "<!-- specwalk: end -->";

#[derive(Debug, thiserror::Error)]
#[error("it has only one of specwalk's two marks (`{END}` and its start); remove that one and run this again")]
pub struct LoneMark;

/// The file's new text; empty if nothing is left in it. `program` calls specwalk.
pub fn edit(text: &str, agent: Agent, program: &str, direction: Direction) -> Result<String, LoneMark> {
    let header = if agent == Agent::Claude { SKILL_HEADER } else { "" };
    let own = INSTRUCTION.replace("{specwalk}", program).replace("{name}", &safe::shell_word(agent.name()));
    let block = format!("{START}{own}{END}\n");
    Ok(match (around_block(text)?, direction) {
        (Some((before, after)), Direction::Add) => format!("{before}{block}{after}"),
        (Some((before, after)), Direction::Remove) => {
            let before = before.strip_suffix('\n').filter(|rest| rest.ends_with('\n')).unwrap_or(before);
            Some(format!("{before}{after}")).filter(|rest| rest != header).unwrap_or_default()
        }
        (None, Direction::Add) => match if text.is_empty() { header } else { text } {
            "" => block,
            before => format!("{}\n\n{block}", before.strip_suffix('\n').unwrap_or(before)),
        },
        (None, Direction::Remove) => text.to_owned(),
    })
}

/// The text before and after the block, if there is one.
fn around_block(text: &str) -> Result<Option<(&str, &str)>, LoneMark> {
    let Some((before, rest)) = text.split_once(START) else {
        return if text.contains(END) { Err(LoneMark) } else { Ok(None) };
    };
    let (_, after) = rest.split_once(END).ok_or(LoneMark)?;
    Ok(Some((before, after.strip_prefix('\n').unwrap_or(after))))
}
