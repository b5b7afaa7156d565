//! New definitions for which the plan names no place. They mean the same wherever they stand among their kind, so
//! they are shown, as a guess, where authors usually put them.

use super::{Basis, Job, Placing, anchors, landmarks, pieces};
use crate::{
    source::{
        definitions::{self, Definition, Kind},
        instruction::{self as said, Side},
        language, syntax,
    },
    text::blocks::indent,
};

/// So few definitions of one kind are not kept in groups.
const FEW: usize = 7;
/// In a file with more tests than this, a new one goes into one of their groups.
const MOST_TESTS: usize = 30;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Role {
    Test,
    Method,
    Function,
    Type,
}

impl Role {
    fn of(lines: &[String], at: usize, definition: &Definition) -> Option<Self> {
        let is_marked = language::is_test_code(&lines[syntax::with_preamble(lines, at)..at]);
        let has_receiver = lines[at..].iter().take(2).any(|line| definitions::takes_self(line));
        match definition.kind {
            Kind::Value | Kind::Section => None,
            Kind::Test => Some(Self::Test),
            _ if is_marked || definition.name.to_lowercase().starts_with("test") => Some(Self::Test),
            Kind::Function if has_receiver || indent(&lines[at]) > 0 => Some(Self::Method),
            Kind::Function => Some(Self::Function),
            Kind::Type | Kind::Extension => Some(Self::Type),
        }
    }
}

/// The block's first test, or else its first definition: its role, and the line that defines it.
fn subject(Job { block, .. }: &Job) -> Option<(Role, usize)> {
    let pieces = pieces::split(&block.code, false);
    let roles = pieces
        .iter()
        .filter_map(|piece| Some((Role::of(&block.code, piece.head, piece.defines.as_ref()?)?, piece.head)));
    roles.min_by_key(|(role, _)| *role != Role::Test)
}

/// The file's definitions that the block can stand beside, in order.
fn peers(job: &Job, role: Role, head: &str) -> Vec<usize> {
    let draft = job.draft;
    let has_role = |&at: &usize| draft.defined[at].as_ref().and_then(|it| Role::of(&draft.lines, at, it)) == Some(role);
    let mut found: Vec<usize> = (0..draft.len()).filter(has_role).collect();
    match role {
        Role::Test => {
            // A suite goes beside suites, and a test beside tests.
            let kind = definitions::in_line(head).map(|it| it.kind);
            let opener = definitions::identifier(head.trim_start());
            found.retain(|&at| match kind {
                Some(Kind::Test) => definitions::identifier(draft.lines[at].trim_start()) == opener,
                _ => kind.is_some_and(|kind| draft.is_of_kind(at, kind)),
            });
            let outermost = found.iter().map(|&at| indent(&draft.lines[at])).min().unwrap_or(0);
            found.retain(|&at| indent(head) > outermost || indent(&draft.lines[at]) == outermost);
        }
        Role::Method if head.starts_with("func (") => {
            found.retain(|&at| definitions::receiver(&draft.lines[at]) == definitions::receiver(head));
        }
        Role::Method => return methods_of_one_type(job, &found),
        Role::Function | Role::Type => found.retain(|&at| indent(&draft.lines[at]) == 0 && draft.name_at(at) != "main"),
    }
    found
}

/// The methods of the type that the plan names, or else of the one that has most.
fn methods_of_one_type(job: &Job, methods: &[usize]) -> Vec<usize> {
    let draft = job.draft;
    let owned: Vec<(usize, usize)> =
        methods.iter().filter_map(|&at| Some((landmarks::container_of(draft, at)?, at))).collect();
    let named: Vec<&str> = landmarks::scopes(job).map(|at| draft.name_at(at)).collect();
    // An `impl … for` has only the methods of its trait.
    let takes_methods = |owner: usize| {
        Some(owner) == job.container
            || draft.is_of_kind(owner, Kind::Type) && draft.name_at(owner) != "tests"
            || draft.is_of_kind(owner, Kind::Extension) && !draft.lines[owner].contains(" for ")
    };
    let groups = owned.chunk_by(|one, other| one.0 == other.0).filter(|group| takes_methods(group[0].0));
    let rank = |group: &&[(usize, usize)]| {
        (Some(group[0].0) == job.container, named.contains(&draft.name_at(group[0].0)), group.len())
    };
    groups.max_by_key(rank).into_iter().flatten().map(|&(_, at)| at).collect()
}

pub fn last_of_its_kind(job: &Job) -> Option<usize> {
    let (role, head) = subject(job)?;
    peers(job, role, &job.block.code[head]).pop()
}

/// Whether authors can be relied on to put one more after the last of these. In a long file, they look for its group.
fn has_usual_place(job: &Job, role: Role, peers: &[usize], last: usize) -> bool {
    let draft = job.draft;
    let rest = &draft.lines[draft.extent(last).end..];
    let ends_the_file = rest.iter().all(|line| syntax::is_blank(line) || syntax::is_closer(line));
    let owner = landmarks::container_of(draft, last).map(|at| draft.name_at(at));
    match role {
        _ if draft.is_new() => true,
        Role::Test => peers.len() <= FEW || ends_the_file && peers.len() <= MOST_TESTS,
        Role::Type => ends_the_file,
        Role::Function => peers.len() <= FEW && ends_the_file,
        Role::Method => peers.len() <= FEW || landmarks::scopes(job).any(|at| Some(draft.name_at(at)) == owner),
    }
}

pub fn beside_kin(job: &Job) -> Option<Placing> {
    let Job { block, draft, .. } = job;
    if !pieces::is_definitions(job) || draft.is_markdown || block.near.last_sentence().says(&said::REPLACES) {
        return None;
    }
    let (role, head) = subject(job)?;
    let (peers, own) = (peers(job, role, &block.code[head]), definitions::in_line(&block.code[head])?);
    // It is not new, and it is not clear which of its namesakes it replaces.
    if own.kind != Kind::Extension && peers.iter().any(|&at| draft.defined[at].as_ref() == Some(&own)) {
        return None;
    }
    match peers.last() {
        Some(&last) if has_usual_place(job, role, &peers, last) => {
            anchors::beside(job, Side::After, last, Basis::Kin(draft.name_at(last).to_owned()))
        }
        _ => draft.is_new().then(|| pieces::at_end(job, Basis::NewDefinitions))?,
    }
}
