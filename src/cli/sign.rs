//! `specwalk sign`

use clap::Args;

use super::{
    Exit,
    arguments::{Opened, Where, Who},
    output,
};
use crate::{
    engine::Current,
    report::{self, Run, Scope},
    review::{Conflict, State},
    text::Language,
    workspace::{Depth, Error, PrintedIds, Seen},
};

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    place: Where,
    /// Sign only this phase
    #[arg(long, value_name = "NAME")]
    phase: Option<String>,
    #[command(flatten)]
    who: Who,
}

pub fn run(arguments: &Arguments, language: Option<Language>) -> Result<Exit, Error> {
    let Opened { mut session, units, is_whole_chain } = arguments.place.open_named(language, &arguments.who)?;
    if arguments.phase.is_some() && units.len() > 1 && is_whole_chain {
        return Error::refused("--phase belongs to one stage; put intent, spec, plan or result before the topic");
    }
    let (mut reached, mut stopped) = (Vec::new(), false);
    let mut notes = Vec::new();
    for (position, &index) in units.iter().enumerate() {
        let current = session.check(index, Depth::Forced)?;
        if is_whole_chain && current.is_pending() {
            continue;
        }
        let only = arguments.phase.as_deref().map(|name| phase_named(current, name)).transpose()?;
        if !session.sign(index, only)?.is_empty() {
            notes.extend(Seen::of(&session).note_on_unseen_changes(index));
        }
        session.record(index);
        reached.push(session.slots[index].unit.id());
        if is_whole_chain && session.slots[index].state() == State::NeedsWork {
            stopped = position + 1 < units.len();
            break;
        }
    }
    let saved = session.save()?;
    // A verdict line would pass off a signature that is not in its file.
    if !saved.problems.is_empty() && (saved.written.is_empty() || !session.work.steps().is_empty()) {
        output::print_lines(output::written(&saved, session.workspace.language()))?;
        return Ok(output::problems(&saved));
    }
    notes.extend(saved.notes.iter().cloned());
    let run = Run {
        units: reached.iter().filter_map(|unit| session.current(session.index_of(unit)?).ok()).collect(),
        scope: if is_whole_chain { Scope::Chain { stopped } } else { Scope::Named },
        language: session.workspace.language(),
        written: &saved.written,
        notes: &notes,
    };
    PrintedIds::of(&session.workspace).remember(&run.units);
    output::print(&report::text::render(&run, output::paint()))?;
    if saved.conflicts.contains(&Conflict::Lapsed) {
        return Error::refused("the text changed while it was being signed; read it and sign again");
    }
    Ok(output::problems(&saved).max(Exit::blocked_if(run.units.iter().any(|current| current.review.is_blocked()))))
}

fn phase_named(current: &Current, name: &str) -> Result<usize, Error> {
    current.stored.specs.iter().position(|spec| spec.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
        let names: Vec<&str> = current.stored.specs.iter().map(|spec| spec.name).collect();
        Error::Refused(format!("the {} has no phase `{name}`; it has {}", current.stage(), names.join(", ")))
    })
}
